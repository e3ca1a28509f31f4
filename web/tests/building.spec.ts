// The building game, as a player meets it.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { Vector3 } from "three";
import { firstCamera, fitCamera } from "../src/building/camera.ts";
import { PHONE, STILL, test } from "./club.ts";
import { button, link, notices, picture, press, slider, waitForDrawing } from "./screens.ts";

async function begin(club, options) {
  const { room } = await club.carom("create --game building --seats 1");
  const page = await club.seat(room, "Mina", { ...STILL, ...options });
  await expect(page.locator(".count")).toHaveText("0 / 2000 pieces");
  await waitForDrawing(site(page));
  return page;
}

function site(page) {
  return picture(page, "The building site");
}

/** Where on the canvas a point of the site is drawn. */
async function pixelOf(page, pointM) {
  const [{ width, height }, camera] = [await site(page).boundingBox(), firstCamera()];
  fitCamera(camera, width, height);
  camera.updateMatrixWorld();
  const { x, y } = new Vector3(...pointM).project(camera);
  return { x: (width * (1 + x)) / 2, y: (height * (1 - y)) / 2 };
}

test("pieces snap, a doomed one is warned of and falls, and the record replays", async ({ club }) => {
  const page = await begin(club);
  const [count, readout] = [page.locator(".count"), page.locator(".readout")];
  await press(page, "ArrowUp");
  await expect(readout).toHaveText("Will stand, with 100.0");
  await press(page, "Space");
  await expect(count).toHaveText(/^1 /);
  const saved = page.waitForEvent("download");
  await button(page, "Save blueprint").click();
  const { pieces } = JSON.parse(readFileSync(await (await saved).path(), "utf8"));
  expect(pieces).toMatchObject([{ kind: "wood-pole-2", at: [expect.any(Number), 1, expect.any(Number)] }]);

  const [x, , z] = pieces[0].at;
  await site(page).hover({ position: await pixelOf(page, [x, 1.6, z]) });
  await expect(readout).toContainText("Will stand, with 73.8");
  await expect(readout).toContainText("support 100.0 of 100, on the ground");
  await press(page, "KeyQ KeyQ KeyQ KeyQ");
  await expect(readout).toContainText("Would fall");
  await press(page, "Space");
  await button(page, "I'm done").click();
  const replay = await link(page, "Replay").getAttribute("href");
  await expect(count).toHaveText(/^1 /);
  await page.goto(club.url + replay);
  const moment = slider(page, "Moment");
  const last = await moment.getAttribute("max");
  await moment.fill("0");
  await expect(moment).toHaveAttribute("aria-valuetext", `0 / ${last}`);
  await expect(count).toHaveText(/^1 /);
  await button(page, "Play").click();
  await expect(moment).toHaveValue(last);
  await expect(button(page, "Play")).toHaveAttribute("aria-pressed", "false");
});

test("a phone builds by tapping, and loads blueprints in batches", async ({ club }) => {
  const page = await begin(club, PHONE);
  const count = page.locator(".count");
  await site(page).tap({ position: await pixelOf(page, [3, 0, 5]) });
  await button(page, "Place here").tap();
  await expect(count).toHaveText(/^1 /);
  const load = (text) =>
    page
      .locator("[type=file]")
      .setInputFiles({ name: "a.json", mimeType: "text/plain", buffer: Buffer.from(text) });
  await load('{"pieces":[{"kind":"glass","at":[0,0,0]}]}');
  await expect.poll(() => notices(page)).toContainEqual(expect.stringContaining('no piece called "glass"'));
  const pole = (_, n) => ({ kind: "wood-pole-1", at: [40 + (n % 25), 0.5, Math.floor(n / 25)] });
  await load(`\ufeff${JSON.stringify({ pieces: Array.from({ length: 500 }, pole) })}`);
  await expect(count).toHaveText(/^501 /);
  await button(page, "Example bridge").tap();
  await expect(count).toHaveText(/^529 /);
  await button(page, "I'm done").tap();
  await expect(page.locator(".ending")).toBeVisible();
  await expect(count).toHaveText(/^529 /);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
