// The main paths in Firefox, against an opponent in Chromium. Puppeteer drives Firefox, so its pages differ.

import { expect } from "@playwright/test";
import { startFirefox } from "../tools/firefox.ts";
import { test as clubTest, FLAT } from "./club.ts";
import { startWithHarmlessFoes } from "./fight.ts";
import { button, MISMATCH, notices, OPENING_KEYS, recordNotices, waitForScreen } from "./screens.ts";

const test = clubTest.extend({
  firefox: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const firefox = await startFirefox();
      await use(firefox);
      await firefox.close();
    },
    { scope: "worker" },
  ],
  fox: async ({ firefox, unstartedClub: club }, use) => {
    const context = await firefox.createBrowserContext();
    const fox = await context.newPage();
    fox.setDefaultTimeout(60_000);
    fox.on("pageerror", (error) => club.errors.push(error.message));
    await fox.evaluateOnNewDocument(recordNotices);
    await use(fox);
    await context.close();
  },
});
// One after another, so that Firefox starts once.
test.describe.configure({ mode: "default" });

function control(fox, name) {
  return fox.locator(`::-p-xpath((//button[not(@disabled)] | //a)[normalize-space() = "${name}"])`);
}

/** Of what the texts of the matching parts are, or come to be. */
function expectTexts(fox, selector) {
  return expect.poll(() => fox.$$eval(selector, (parts) => parts.map((part) => part.textContent)));
}

/** Gives its code. */
async function createRoom(fox) {
  await control(fox, "Create").click();
  await control(fox, "I'm ready").wait();
  return fox.$eval(".code", (code) => code.textContent);
}

/** Puppeteer clicks where a button was, so it must wait for what moves the buttons. */
async function seatJoon(club, fox, room) {
  const joon = await club.seat(room, "Joon", FLAT);
  await expectTexts(fox, ".seat .badge.good").toEqual(["Ready"]);
  return joon;
}

test("Firefox plays a match through a restart of the server and a reload, and replays it", async ({
  club,
  fox,
}) => {
  await fox.goto(club.url);
  await fox.locator(".hero input").fill("Mina");
  await control(fox, "Create a room").click();
  const room = await createRoom(fox);
  await fox.select(".seat.own select", "10");
  const joon = await seatJoon(club, fox, room);
  await fox.locator(".chat input").fill("Good luck");
  await control(fox, "Send").click();
  await expect(joon.getByRole("log")).toContainText("Good luck");
  await control(fox, "I'm ready").click();
  await expect(button(joon, "Resign")).toBeVisible();
  await control(fox, "Shoot").wait();

  await club.kill();
  await expectTexts(fox, ".banner").toEqual(["Connection lost. Reconnecting…"]);
  await club.start();
  await expectTexts(fox, ".banner").toEqual([]);
  await fox.reload();
  await control(fox, "Shoot").wait();
  for (const key of OPENING_KEYS.split(" ")) await fox.keyboard.press(key);
  await waitForScreen(joon, "Winner: Mina");
  await expectTexts(fox, ".ending h2").toEqual(["You win!"]);
  expect(await notices(fox)).not.toContain(MISMATCH);

  await fox.goto(await fox.$eval(".ending a", (replay) => replay.href));
  await control(fox, "Next").click();
  await expectTexts(fox, ".score b").toEqual(["10", "0"]);
  await expectTexts(fox, ".warning").toEqual([]);
});

test("Firefox finds a quick match", async ({ club, fox }) => {
  await fox.goto(club.url);
  await control(fox, "Find a match").click();
  await button(await club.open("/", FLAT), "Find a match").click();
  await expectTexts(fox, ".score b").toEqual(["0", "0"]);
});

test("Firefox opens practice with no server, its gauge shoots, and the AI answers", async ({ club, fox }) => {
  club.host = "localhost";
  await fox.goto(club.url);
  await fox.evaluate(async () => void (await navigator.serviceWorker.ready));
  await club.kill();
  await fox.goto(`${club.url}/practice/ai`);
  await control(fox, "Start").click();
  await control(fox, "Shoot").wait();
  const { x, y, width } = await (await fox.$(".gauge")).boundingBox();
  await fox.mouse.move(x + width / 2, y + 10);
  await fox.mouse.down();
  await fox.mouse.move(x + width / 2, y + 30);
  await fox.mouse.up();
  await expectTexts(fox, ".verdict small").toEqual([" AI (Normal)"]);
});

for (const game of ["building", "arena"]) {
  test(`Firefox plays ${game} to a result`, async ({ unstartedClub: club, fox }) => {
    await startWithHarmlessFoes(club);
    await fox.goto(`${club.url}/new/${game}`);
    const joon = await seatJoon(club, fox, await createRoom(fox));
    await control(fox, "I'm ready").click();
    await fox.waitForSelector("canvas");
    await button(joon, "Resign").click();
    await button(joon.getByRole("dialog"), "Resign").click();
    await expect.poll(() => notices(fox)).toContain("Joon resigned.");
    await control(fox, "Resign").click();
    await fox.locator("dialog .danger").click();
    await expectTexts(fox, ".ending .why").toEqual([expect.stringContaining("Joon resigned.")]);
    expect(await notices(fox)).not.toContain(MISMATCH);
  });
}
