// The building game, as a player meets it.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { button, PHONE, press, STILL, test } from "./club.ts";

async function begin(club, options) {
  const { room } = await club.carom("create --game building --seats 1");
  const page = await club.seat(room, "Mina", { ...STILL, ...options });
  await expect(page.locator(".count")).toHaveText("0 / 2000 pieces");
  return page;
}

test("pieces snap, a doomed one is warned of and falls, and the record replays", async ({ club }) => {
  const page = await begin(club);
  const [count, readout] = [page.locator(".count"), page.locator(".readout")];
  await press(page, "ArrowUp Space");
  await expect(count).toHaveText(/^1 /);
  const saved = page.waitForEvent("download");
  await button(page, "Save blueprint").click();
  const { pieces } = JSON.parse(readFileSync(await (await saved).path(), "utf8"));
  expect(pieces).toMatchObject([{ kind: "wood-pole-2", at: [expect.any(Number), 1, expect.any(Number)] }]);

  // Search for the pole's upper half with the pointer.
  const { x, y, width, height } = await page.locator(".site canvas").boundingBox();
  let step = 0;
  await expect(async () => {
    const across = [0, -1, 1, -2, 2][step++ % 5];
    await page.mouse.move(x + width / 2 + across * 8, y + height * 0.585 - 48);
    await expect(readout).toContainText("Will stand, with 73.8", { timeout: 500 });
  }).toPass({ intervals: [0] });
  await expect(readout).toContainText("support 100.0 of 100, on the ground");
  await press(page, "KeyQ KeyQ KeyQ KeyQ");
  await expect(readout).toContainText("Would fall");
  await press(page, "Space");
  await button(page, "I'm done").click();
  const replay = await page.getByRole("link", { name: "Replay" }).getAttribute("href");
  await expect(count).toHaveText(/^1 /);
  await page.goto(club.url + replay);
  await page.getByLabel("Moment").fill("0");
  await expect(count).toHaveText(/^1 /);
  await button(page, "Play").click();
  await expect(button(page, "Play")).toHaveAttribute("aria-pressed", "false");
});

test("a phone builds by tapping, and loads blueprints in batches", async ({ club }) => {
  const page = await begin(club, PHONE);
  const count = page.locator(".count");
  await page.locator(".site canvas").tap({ position: { x: 170, y: 300 } });
  await button(page, "Place here").tap();
  await expect(count).toHaveText(/^1 /);
  const load = (text) =>
    page
      .locator("[type=file]")
      .setInputFiles({ name: "a.json", mimeType: "text/plain", buffer: Buffer.from(text) });
  await load('{"pieces":[{"kind":"glass","at":[0,0,0]}]}');
  await expect(page.locator(".notices")).toContainText('no piece called "glass"');
  const pole = (_, n) => ({ kind: "wood-pole-1", at: [40 + (n % 25), 0.5, Math.floor(n / 25)] });
  await load(`\ufeff${JSON.stringify({ pieces: Array.from({ length: 500 }, pole) })}`);
  await expect(count).toHaveText(/^501 /);
  await button(page, "Example bridge").tap();
  await button(page, "I'm done").tap();
  await expect(page.locator(".ending")).toBeVisible();
  await expect(count).toHaveText(/^529 /);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
