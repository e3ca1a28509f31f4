import assert from "node:assert/strict";
import { test } from "node:test";
import { pathFor, tidied } from "../src/browser/links.ts";

const HOME = "http://club.test";

test("an address loses what a chat put behind it", () => {
  for (const [given, meant] of [
    ["/", "/"],
    ["/).", "/"],
    ["/r/7GQ2M4XD/", "/r/7GQ2M4XD"],
    ["/r/7gq2-m4xd).", "/r/7gq2-m4xd"],
    ["/r/7GQ2M4XD로", "/r/7GQ2M4XD"],
    ["/r/7GQ2M4XD%", "/r/7GQ2M4XD"],
    ["/r/7GQ2M4XD/?utm_source=chat#seat=00ff).", "/r/7GQ2M4XD?utm_source=chat#seat=00ff"],
    ["/m/00ff>", "/m/00ff"],
    ["/t/7GQ2M4XD로", "/t/7GQ2M4XD"],
    ["/t/7GQ2M4XD/tv).", "/t/7GQ2M4XD/tv"],
    ["/tournaments/new.", "/tournaments/new"],
    ["/help/。", "/help"],
    ["/practice?top=-0.6&stroke=normal).", "/practice?top=-0.6&stroke=normal"],
  ])
    assert.equal(tidied(HOME + given).href, HOME + meant);
});

test("a code is found in whatever is pasted", () => {
  for (const [typed, path] of [
    [" 7gq2 m4xd. ", "/r/7GQ2M4XD"],
    [`come (${HOME}/r/7GQ2-M4XD/?fbclid=a_b), now`, "/r/7GQ2M4XD"],
    [`${HOME}/r/7GQ2M4XD#seat=00ff.`, "/r/7GQ2M4XD#seat=00ff"],
    [`${HOME}/m/00ff).`, "/m/00ff"],
    [`${HOME}/r/7GQ2M4XD9`, undefined],
    [`${HOME}/t/7GQ2M4XD.`, "/t/7GQ2M4XD"],
    ["7GQ2M4X", undefined],
  ])
    assert.equal(pathFor(typed), path, typed);
});
