// At the billiards table, nothing is lost unasked, nothing acts by accident, and nothing hides the cloth.

import { expect } from "@playwright/test";
import { FLAT, PHONE, test } from "./club.ts";
import {
  button,
  dialog,
  heading,
  link,
  picture,
  press,
  scores,
  scoreTheOpening,
  spinButton,
  text,
  textBox,
  waitForScreen,
  waitForTurn,
} from "./screens.ts";

const VIEWPORTS = [PHONE.viewport, { width: 640, height: 360 }];

/** No time passes, so a shot rolls until it is skipped, and any two taps are a double tap. */
function stopTime(page) {
  return page.evaluate(() => {
    const nowMs = performance.now();
    performance.now = () => nowMs;
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => nowMs });
  });
}

/** The cue error's seed is drawn at random. */
function loadDice(page) {
  return page.addInitScript(() => void Object.assign(Math, { random: () => 0.5 }));
}

async function doubleTap(page, control) {
  const { x, y, width, height } = await control.boundingBox();
  for (let tap = 0; tap < 2; tap++) await page.touchscreen.tap(x + width / 2, y + height / 2);
}

function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function innings(page) {
  return page.getByRole("row", { name: "Innings" }).getByRole("cell");
}

async function type(page, field, value) {
  await spinButton(page, field).fill(value);
  await spinButton(page, field).blur();
}

async function openShared(club, page, label) {
  await button(page, "Share").click();
  const { pathname, search } = new URL(await textBox(dialog(page, "Share"), label).inputValue());
  const friend = await club.open(pathname + search, FLAT);
  await waitForTurn(friend);
  return friend;
}

for (const viewport of VIEWPORTS) {
  const phone = { ...FLAT, ...PHONE, viewport };

  test(`${viewport.width} px wide, Shoot keeps its place, and a double tap on Skip only skips`, async ({
    club,
  }) => {
    const page = await club.open("/practice", { ...phone, reducedMotion: "no-preference" });
    await waitForTurn(page);
    await stopTime(page);
    const shoot = await button(page, "Shoot").boundingBox();
    await doubleTap(page, button(page, "Shoot"));
    await expect(button(page, "Skip")).toBeVisible();
    expect(await button(page, "Shoot").boundingBox()).toEqual(shoot);
    const cue = await page.evaluate(() => localStorage["carom.solo-game"]);
    await doubleTap(page, button(page, "Skip"));
    await waitForTurn(page);
    await expect(innings(page)).toHaveText(["1"]);
    expect(cue).toContain("power_permille");
    expect(await page.evaluate(() => localStorage["carom.solo-game"])).toBe(cue);
  });

  test(`${viewport.width} px wide, neither the tip's button nor its pad covers the table`, async ({
    club,
  }) => {
    const page = await club.open("/practice", { ...phone, locale: "ko-KR" });
    const [table, tip, pad] = [page.locator(".table canvas"), page.locator(".tip"), page.locator(".pad")];
    await waitForTurn(page);
    expect(overlap(await tip.boundingBox(), await table.boundingBox())).toBe(false);
    await tip.getByRole("button").tap();
    await button(page, "끊어치기").tap();
    await expect(tip).toHaveText("끊어치기");
    for (const part of [tip, pad])
      expect(overlap(await part.boundingBox(), await table.boundingBox())).toBe(false);
    for (const part of [table, tip, pad]) await expect(part).toBeInViewport({ ratio: 0.99 });
  });

  test(`${viewport.width} px wide, a chosen contact and the table are both in view`, async ({ club }) => {
    const page = await club.open("/practice?power=100", phone);
    await waitForTurn(page);
    await button(page, "Shoot").tap();
    const rows = page.locator(".contacts button");
    for (const row of [rows.last(), rows.first()]) {
      await row.tap();
      await expect(row).toHaveAttribute("aria-current", "true");
      for (const part of [row, picture(page, "Table"), button(page, "Back to the game")])
        await expect(part).toBeInViewport({ ratio: 0.95 });
    }
    await button(page, "Back to the game").tap();
    await expect(button(page, "Shoot")).toBeInViewport({ ratio: 0.95 });
  });
}

test("where a shot ends at once, a double tap or a double click shoots once", async ({ club }) => {
  const page = await club.open("/practice?white=635,635", { ...FLAT, ...PHONE });
  await waitForTurn(page);
  await stopTime(page);
  await doubleTap(page, button(page, "Shoot"));
  await expect(innings(page)).toHaveText(["1"]);
  await button(page, "+5%").tap();
  await button(page, "Shoot").dblclick();
  await expect(page.locator(".last")).toContainText("Power 50 %");
  await expect(innings(page)).toHaveText(["2"]);
});

test("a match against the AI outlives Help and a reload, and New game asks first", async ({ club }) => {
  const page = await club.open("/practice/ai", FLAT);
  await button(page, "Hard").click();
  await button(page, "Start").click();
  await scoreTheOpening(page);
  await expect(scores(page)).toHaveText(["10", "0"]);
  await button(page, "Help").click();
  await link(page, "Rules and lessons").click();
  await waitForScreen(page, "Rules and lessons");
  await page.goBack();
  await expect(scores(page)).toHaveText(["10", "0"]);
  await page.reload();
  await expect(page.locator(".scores")).toContainText("AI (Hard)");
  await expect(page.getByRole("status")).toHaveText(/^Scored/);

  await button(page, "New game").click();
  await button(dialog(page, "End this match?"), "Play on").click();
  await expect(scores(page)).toHaveText(["10", "0"]);
  await button(page, "New game").click();
  await button(page, "End the match").click();
  await waitForScreen(page, "Play the AI");
  await page.reload();
  await waitForScreen(page, "Play the AI");
});

test("the match that a search offers is kept, apart from the other one", async ({ club }) => {
  const page = await club.open("/", { ...FLAT, prepare: (page) => page.clock.install() });
  await button(page, "Find a match").click();
  await expect(button(page, "Cancel")).toBeEnabled();
  await page.clock.fastForward(15_000);
  await button(page, "Play the AI while you wait").click();
  await scoreTheOpening(page);
  await expect(scores(page)).toHaveText(["10", "0"]);
  await button(page, "Back to the search").click();
  await page.reload();
  await button(page, "Play the AI while you wait").click();
  await expect(scores(page)).toHaveText(["10", "0"]);
  await button(page, "Cancel the search").click();
  await link(page, "Play the AI").click();
  await waitForScreen(page, "Play the AI");
});

test("a kept game that cannot be read gives way to a new one", async ({ club }) => {
  const prepare = (page) =>
    page.addInitScript(() => localStorage.setItem("carom.solo-game", '{"game":{"position":7}}'));
  const page = await club.open("/practice", { ...FLAT, prepare });
  await scoreTheOpening(page);
  await expect(scores(page)).toHaveText(["10"]);
});

test("a layout placed by hand outlives a reload and a lesson, and a link starts afresh", async ({ club }) => {
  const page = await club.open("/practice", FLAT);
  const expectWhiteAt = async (x) => {
    await button(page, "Move balls").click();
    await expect(spinButton(page, "White x")).toHaveValue(x);
  };
  await button(page, "Move balls").click();
  await type(page, "White x", "900");
  await page.reload();
  await expectWhiteAt("900");
  await button(page, "Help").click();
  await link(page, "Rules and lessons").click();
  await link(page, "Half ball").click();
  await expectWhiteAt("635");
  await type(page, "White x", "700");
  await page.reload();
  await expectWhiteAt("700");
  await page.goBack();
  await link(page, "Half ball").click();
  await expectWhiteAt("635");
  await page.goBack();
  await waitForScreen(page, "Rules and lessons");
  await page.goBack();
  await expectWhiteAt("900");
  await button(page, "New game").click();
  await expect(dialog(page, "New game")).toContainText("A new game clears this layout and its score.");
});

test("a place where a ball cannot lie is refused with the reason", async ({ club }) => {
  const page = await club.open("/practice?white=635,635&red1=1270,635&red2=2000,635", FLAT);
  await button(page, "Move balls").click();
  const reason = page.locator(".place").getByRole("alert");
  for (const [typed, why] of [
    ["9999", "To keep the ball on the cloth, x must be from 33 to 2507."],
    ["1990", "Red 2 is in the way there."],
    ["", "To keep the ball on the cloth, x must be from 33 to 2507."],
  ]) {
    await type(page, "White x", typed);
    await expect(reason).toHaveText(why);
    await expect(spinButton(page, "White x")).toHaveValue("635");
  }
  await type(page, "White x", "33");
  await expect(reason).toHaveCount(0);
  await expect(spinButton(page, "White x")).toHaveValue("33");
});

test("a retry or a moved ball takes the verdict down, and a retry never undoes a layout", async ({
  club,
}) => {
  const page = await club.open("/practice", FLAT);
  const verdict = page.locator(".verdict");
  await scoreTheOpening(page);
  await expect(verdict).toHaveText("Scored!");
  await button(page, "Retry").click();
  await expect(verdict).toBeEmpty();
  await expect(page.locator(".contacts")).toHaveCount(0);
  await press(page, "Space");
  await expect(verdict).toHaveText("Scored!");
  await button(page, "Move balls").click();
  await type(page, "White x", "1500");
  await expect(verdict).toBeEmpty();
  await expect(button(page, "Retry")).toBeDisabled();
  await press(page, "KeyR Space");
  await button(page, "Retry").click();
  await button(page, "Move balls").click();
  await expect(spinButton(page, "White x")).toHaveValue("1500");
});

test("help tells a phone of touches, and a desktop of keys", async ({ club }) => {
  const phone = await club.open("/practice", { ...FLAT, ...PHONE });
  await button(phone, "Help").tap();
  await expect(heading(phone, "Playing by touch")).toBeVisible();
  await link(phone, "Rules and lessons").click();
  await waitForScreen(phone, "Rules and lessons");
  await expect(heading(phone, "Playing by touch")).toBeVisible();
  await expect(text(phone, "W A S D")).toBeHidden();
  await text(phone, "Keys").tap();
  await expect(text(phone, "W A S D")).toBeVisible();
  const desktop = await club.open("/help", FLAT);
  await expect(text(desktop, "W A S D")).toBeVisible();
  await expect(heading(desktop, "Playing by touch")).toHaveCount(0);
});

test("a lesson that is not about scoring says what its own shot showed", async ({ club }) => {
  const page = await club.open("/help", FLAT);
  for (const [lesson, shown] of [
    ["Half ball", "The red went along the line of centres."],
    ["Soft: follows", "The draw wore off, and white followed."],
    ["Reverse", "Reverse side narrowed the rebound."],
    ["Plain: short", "With no side, white landed short."],
  ]) {
    await link(page, lesson).click();
    await waitForTurn(page);
    await press(page, "Space");
    await expect(page.getByRole("status")).toHaveText(shown);
    await press(page, "KeyR KeyW Space");
    await expect(page.getByRole("status")).toHaveText(/^Cue ball ran [\d.]+ m$/);
    await page.goBack();
  }
});

test("a shared finishing shot gets the same verdict", async ({ club }) => {
  const page = await club.open(
    "/practice?finishing_shots=2&target=10&white=635,635&red1=1000,668&red2=1330,330&aim=0&power=25",
    FLAT,
  );
  await waitForTurn(page);
  await press(page, "Space");
  await expect(scores(page)).toHaveText(["10"]);
  await button(page, "Move balls").click();
  for (const [field, mm] of Object.entries({
    "White x": "635",
    "White y": "635",
    "Red 1 x": "1000",
    "Red 1 y": "668",
    "Red 2 x": "1330",
    "Red 2 y": "330",
  }))
    await type(page, field, mm);
  // The same shot again, which scored the first time.
  const aimDeg = Number.parseFloat(
    await page
      .locator(".stepper span")
      .first()
      .innerText()
      .then((shown) => shown.split("\n").at(-1)),
  );
  const turns = Math.round(2 * (aimDeg > 180 ? aimDeg - 360 : aimDeg));
  for (let turn = 0; turn < Math.abs(turns); turn++)
    await press(page, turns > 0 ? "ArrowRight" : "ArrowLeft");
  await press(page, "Space");
  await expect(page.getByRole("status")).toHaveText("Miss: 0 of 3 cushions.");
  const friend = await openShared(club, page, "Your last shot");
  await expect(friend.locator(".scores")).toContainText("2 finishing shots to go");
  await press(friend, "Space");
  await expect(friend.getByRole("status")).toHaveText("Miss: 0 of 3 cushions.");
});

test("a shared last shot gets no second cue error", async ({ club }) => {
  const page = await club.open("/practice?cue_error=true", { ...FLAT, prepare: loadDice });
  await scoreTheOpening(page);
  const friend = await openShared(club, page, "Your last shot");
  await press(friend, "Space");
  await expect(friend.locator(".last")).toHaveText(await page.locator(".last").textContent());
});

test("one's own miss can be studied after the AI has shot, and the AI waits meanwhile", async ({ club }) => {
  const page = await club.open("/practice/ai", { hasWebGl: false });
  const verdict = page.getByRole("status");
  await button(page, "Start").click();
  await waitForTurn(page);
  await stopTime(page);
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    window.askedOfAi = 0;
    Worker.prototype.postMessage = function (...words) {
      // The coach has a worker too, but only the AI is sent a match.
      if (words[0][0]?.position) window.askedOfAi++;
      postMessage.apply(this, words);
    };
  });
  await expect(button(page, "My last shot")).toBeDisabled();
  await press(page, "Space");
  await button(page, "My last shot").click();
  await expect(button(page, "Back to the game")).toBeEnabled();
  const own = await page.locator(".contacts").textContent();
  expect(await page.evaluate(() => window.askedOfAi)).toBe(0);
  await button(page, "Back to the game").click();
  await expect(button(page, "Skip")).toBeVisible();
  expect(await page.evaluate(() => window.askedOfAi)).toBe(1);
  await button(page, "My last shot").click();
  await expect(verdict).toHaveText(/^(Miss|Foul).* You$/);
  await expect(page.locator(".contacts")).toHaveText(own);
});

test("word of an absent player does not cover the table", async ({ club }) => {
  const { room } = await club.carom("create");
  const mina = await club.seat(room, "Mina", { ...FLAT, ...PHONE });
  const joon = await club.seat(room, "Joon", FLAT);
  await waitForTurn(mina);
  await joon.close();
  const word = mina.locator(".absences");
  await expect(word).toContainText("Joon");
  expect(overlap(await word.boundingBox(), await picture(mina, "Table").boundingBox())).toBe(false);
});

test("in a room too, one's own last shot stays within reach", async ({ club }) => {
  const { room } = await club.carom("create");
  const [mina, joon] = [await club.seat(room, "Mina", FLAT), await club.seat(room, "Joon", FLAT)];
  for (const page of [mina, joon]) {
    await waitForTurn(page);
    await press(page, "Space");
  }
  await expect(mina.getByRole("status")).toHaveText(/ Joon$/);
  await button(mina, "My last shot").click();
  await expect(mina.getByRole("status")).toHaveText(/ Mina$/);
  await button(mina, "Back to the game").click();
  await expect(mina.getByRole("status")).toHaveText(/ Joon$/);
});
