import assert from "node:assert/strict";
import { test } from "node:test";
import { passTime } from "./browser.ts";

const { getJson, sendForKey } = await import("../src/online/http.ts");

for (const [outcome, status] of [
  ["fulfilled", 200],
  ["rejected", 403],
]) {
  test(`no request goes out until one for a key has been answered, here with ${status}`, async () => {
    const [asked, { promise, resolve }] = [[], Promise.withResolvers()];
    globalThis.fetch = async (path) => {
      asked.push(path);
      return path === "/api/me" ? Response.json({}) : promise;
    };
    const settled = Promise.allSettled([sendForKey("PUT", "me/password", {}), getJson("me")]);
    await passTime(1000);
    assert.deepEqual(asked, ["/api/me/password"]);
    resolve(Response.json({}, { status }));
    assert.deepEqual(
      (await settled).map(({ status }) => status),
      [outcome, "fulfilled"],
    );
    assert.deepEqual(asked, ["/api/me/password", "/api/me"]);
  });
}
