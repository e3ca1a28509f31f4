// A saved building comes back whole.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { BIN, PHONE, test } from "./club.ts";
import { Gate } from "./gate.ts";
import { button, dialog, getReady, MISMATCH, notices, text } from "./screens.ts";
import { begin, expectCount, expectNotice, load, pixelOf, poles, site } from "./site.ts";

const WHOLE = "The whole blueprint stands.";

async function save(page) {
  const download = page.waitForEvent("download");
  await button(page, "Save blueprint").tap();
  return JSON.parse(readFileSync(await (await download).path(), "utf8"));
}

function stability(blueprint) {
  const input = JSON.stringify(blueprint);
  return JSON.parse(execFileSync(`${BIN}/carom`, ["stability", "-", "--json"], { input }).toString()).pieces;
}

test("a building whose first support was replaced stands after saving, however slow the network", async ({
  club,
}) => {
  const page = await begin(club, PHONE);
  const [foot, top] = [1, 3].map((y) => ({ kind: "wood-pole-2", at: [3, y, 5] }));
  const newFoot = { kind: "iron-pole-2", at: [5, 1, 5] };
  const beam = { kind: "iron-beam-2", at: [4, 2, 5] };
  await load(page, [foot, top, ...poles(30), newFoot, beam]);
  await expectNotice(page, WHOLE);
  await button(page, "Remove").tap();
  await site(page).tap({ position: await pixelOf(page, [3, 0.6, 5]) });
  await button(page, "Remove this").tap();
  await expectCount(page, 33);
  const saved = await save(page);
  expect(stability(saved).map(({ stands }) => stands)).toEqual(Array(33).fill(true));

  // The second is the file that the first release saved.
  for (const pieces of [saved.pieces, [top, ...poles(30), newFoot, beam]]) {
    const gate = new Gate();
    const other = await begin(club, { ...PHONE, prepare: gate.prepare });
    gate.allow(1);
    await load(other, pieces, saved.rocks);
    await expect.poll(() => gate.heard.some((message) => message.includes('"type":"tick"'))).toBe(true);
    gate.allow();
    await expectNotice(other, WHOLE);
    expect(await notices(other)).not.toContain(MISMATCH);
    expect(await save(other)).toEqual(saved);
  }
});

test("a blueprint takes its rocks to a new room", async ({ club }) => {
  const page = await begin(club, PHONE);
  const rocks = [{ min: [-3, 0, -1], max: [-1, 4, 1] }];
  const pieces = [{ kind: "iron-beam-2", at: [0, 3, 0], yaw: 0 }];
  await load(page, pieces, rocks);
  await button(dialog(page, "Other rocks"), "Load here").tap();
  await expect(text(page, "Fallen or not placed: 1 of 1")).toBeVisible();

  await load(page, pieces, rocks);
  const opened = page.context().waitForEvent("page");
  await button(page, "New room with its rocks").tap();
  const tab = await opened;
  const hasRocks = text(tab, "The site has the blueprint's rocks.");
  await expect(hasRocks).toBeVisible();
  await tab.reload();
  await expect(hasRocks).toBeVisible();
  await button(tab, "Solo").tap();
  await button(tab, "Create").tap();
  await getReady(tab);
  await button(tab, "Build it").tap();
  await expectCount(tab, 1);
  await expect(tab.locator(".load")).toHaveCount(0);
  expect(await save(tab)).toEqual({ rocks, pieces });
  await expectCount(page, 0);
});

test("another tool's blueprint is named for what it is", async ({ club }) => {
  const page = await begin(club, PHONE);
  const buffer = Buffer.from("#Name: hut\n#Pieces\nwood_pole;0;1;0");
  await page.locator("[type=file]").setInputFiles({ name: "a.json", mimeType: "text/plain", buffer });
  await expectNotice(page, "That is not a blueprint. A blueprint is a JSON file, as Save blueprint makes.");
});
