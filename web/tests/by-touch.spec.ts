// The building game and the arena from start to finish on a phone, with each screen checked by axe-core.

import { mkdirSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { en } from "../src/text/en.ts";
import { ko } from "../src/text/ko.ts";
import { expectAccessible } from "./axe.ts";
import { PHONE, test } from "./club.ts";
import { button, link, waitForDrawing, withoutTimers } from "./screens.ts";
import { load } from "./site.ts";

const PHONES = [
  { locale: "en-GB", words: en, viewport: { width: 360, height: 640 } },
  { locale: "ko-KR", words: ko, viewport: { width: 640, height: 360 } },
];

/** Nobody's blow does harm, so the fight lasts however long the checks take. */
const HARMLESS = {
  c_item: "Name,Grade,AtkSpeed,DelayBeforeAtk,DelayAfterAtk,Damage\nsword,1,1400,450,950,0",
  e_mobb: "Name,AtkSpeed,DelayBeforeAtk,DelayAfterAtk,Damage\nslime,100,900,900,0",
};

async function check(page, screen) {
  await expectAccessible(page, screen);
  const widthPx = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(widthPx, screen).toBe(page.viewportSize().width);
}

async function begin(club, game, { words, ...phone }) {
  const page = await club.open(`/new/${game}`, { ...PHONE, ...phone });
  await expect(button(page, words.create)).toBeVisible();
  await check(page, "new room");
  await button(page, words.seatings[1]).tap();
  await button(page, words.create).tap();
  await expect(button(page, words.ready)).toBeVisible();
  await check(page, "waiting room");
  await button(page, words.ready).tap();
  await waitForDrawing(page.locator("canvas"));
  return page;
}

async function finish(club, page, { words }) {
  const record = await link(page, words.replay).getAttribute("href");
  await expect(page.locator(".ending.card")).toBeInViewport({ ratio: 0.99 });
  await check(page, "result");
  await button(page, words.hideResult).tap();
  await check(page, "result put away");
  await page.goto(club.url + record);
  await waitForDrawing(page.locator("canvas"));
  await check(page, "replay");
}

for (const phone of PHONES) {
  const name = `${phone.locale}, ${phone.viewport.width} px wide`;

  test(`building by touch: ${name}`, async ({ club }) => {
    const page = await begin(club, "building", phone);
    const site = page.locator("canvas");
    const { width, height } = await site.boundingBox();
    const tapSite = () => site.tap({ position: { x: width / 2, y: 0.72 * height } });
    await tapSite();
    await expect(page.locator(".readout .good")).toBeVisible();
    await check(page, "aiming");
    await tapSite();
    await load(page, [{ kind: "stone-block", at: [0, 9, 0] }], [{ min: [0, 0, 0], max: [1, 9, 1] }]);
    await expect(page.getByRole("dialog")).toBeVisible();
    await check(page, "other rocks");
    await button(page, /^(Load here|여기에 불러오기)$/).tap();
    await expect(page.locator(".load .bad")).toBeVisible();
    await check(page, "missing pieces");
    await button(page, /^(I'm done|다 지었어요)$/).tap();
    await finish(club, page, phone);
  });

  test(`the arena by touch: ${name}`, async ({ unstartedClub: club }) => {
    const folder = `${club.folder}/sheets`;
    mkdirSync(folder, { recursive: true });
    for (const [sheet, rows] of Object.entries(HARMLESS)) writeFileSync(`${folder}/${sheet}.csv`, rows);
    await club.start("--sheets", `arena=${folder}`);
    const page = await begin(club, "arena", phone);
    await check(page, "fight");
    for (const skill of await page.locator(".arena-skills button").all()) await skill.tap({ force: true });
    await check(page, "skills cooling");
    await button(page, phone.words.resign).tap();
    await check(page, "resigning");
    await button(page.getByRole("dialog"), phone.words.resign).tap();
    await finish(club, page, phone);
  });
}

test("taps that go on as a match ends do not reach Rematch", async ({ club }) => {
  const page = await begin(club, "building", PHONES[0]);
  const rematch = button(page, en.rematch);
  const tapBlindly = async () => {
    await expect(rematch).toBeInViewport();
    const { x, y } = await rematch.boundingBox();
    await page.touchscreen.tap(x + 20, y + 20);
  };
  await withoutTimers(page, async () => {
    await button(page, "I'm done").tap();
    await tapBlindly();
  });
  await tapBlindly();
  // This one waits until the button can be hit, and fails if an earlier tap has put the card away.
  await rematch.tap();
  await expect(rematch).toHaveCount(0);
});
