// A tournament in the hall: its bracket on the wall, and its matches on the television.

import { expect } from "@playwright/test";
import { FLAT, test } from "./club.ts";
import { expectUsable, SMALL } from "./members.ts";
import { button, scores, text } from "./screens.ts";
import { answerCall, botAccounts, founders, RESIGN, SCORING_OPENING, tournament } from "./tournaments.ts";

test("a bracket of 128 turns round by round on a phone, and prints whole on one page", async ({ club }) => {
  const [boss] = await founders(club, "Host");
  const names = Array.from({ length: 128 }, (_, index) => `선수 ${index + 1}`);
  const bots = await botAccounts(club, names);
  const page = await club.open("/", SMALL);
  // The most that are printed side by side, and the most of all.
  for (const count of [32, 128]) {
    const terms = { name: "가".repeat(60), format: "knock-out", bots: true, third_place: true };
    const cup = await tournament(club, boss, terms, bots.slice(0, count));
    await cup.act({ type: "start" });
    await page.goto(club.url + cup.path);
    await expect(page.locator(".on-screen .rounds b")).toHaveText([
      `Round of ${count}`,
      `Round of ${count / 2}`,
    ]);
    await page.emulateMedia({ media: "print" });
    await expect(page.locator(".pairing:visible")).toHaveCount(count);
    const printed = await page.locator(".pairing:visible bdi").allTextContents();
    expect(printed.sort()).toEqual(names.slice(0, count).sort());
    for (const format of ["A4", "Letter"])
      expect(`${await page.pdf({ format })}`.match(/\/Type \/Page\b/g), format).toHaveLength(1);
    await page.emulateMedia({ media: null });
    await cup.act({ type: "cancel" });
  }
  for (let round = 0; round < 5; round++) await button(page, "Later ›").click();
  await expect(button(page, "Later ›")).toBeDisabled();
  await expect(page.locator(".on-screen :is(.rounds b, .caption)")).toHaveText([
    "Semi-finals",
    "Final",
    "Third place",
  ]);
  await expectUsable(page, "a bracket");
});

test("the television follows each match with no click, through a restart, on one socket", async ({
  club,
}) => {
  const [boss, mina, joon, sora, tae] = await founders(club, "Host", "Mina", "Joon", "Sora", "Tae");
  const cup = await tournament(club, boss, { format: "knock-out", target: 20 }, [sora, mina, joon, tae]);
  const sockets = [];
  const prepare = async (page) => {
    page.on("websocket", (socket) => sockets.push(socket));
    await page.clock.install();
  };
  const tv = await club.open(`${cup.path}/tv`, { ...FLAT, viewport: { width: 1280, height: 720 }, prepare });
  const passResult = async () => {
    // A result's time runs from the tick that notes it.
    await tv.clock.fastForward(1000);
    await tv.clock.fastForward(9000);
  };
  const openCount = () => sockets.filter((socket) => !socket.isClosed()).length;
  await expect(tv.locator(".entrants li")).toHaveText(["Sora", "Mina", "Joon", "Tae"]);
  await cup.act({ type: "start" });
  const [asMina] = [await answerCall(club, mina), await answerCall(club, joon)];
  await expect(tv.locator(".scores .name")).toHaveText(["Mina", "Joon"]);
  asMina(SCORING_OPENING);
  await expect(scores(tv)).toHaveText(["10", "0"]);
  for (const part of [".cloth canvas", ".scores", ".bracket"])
    await expect(tv.locator(part)).toBeInViewport({ ratio: 0.99 });
  await expectUsable(tv, "the television");
  const [asTae] = [await answerCall(club, tae), await answerCall(club, sora)];
  await expect(tv.locator(".beside")).toContainText("In play");
  await tv.clock.fastForward(61_000);
  await expect(tv.locator(".scores .name")).toHaveText(["Sora", "Tae"]);
  asTae(RESIGN);
  await expect(tv.locator(".headline")).toContainText("Winner: Sora");
  await passResult();
  await expect(scores(tv)).toHaveText(["10", "0"]);

  await club.kill();
  await expect(text(tv, "Connection lost. Reconnecting…")).toBeVisible();
  await club.start();
  await answerCall(club, mina);
  (await answerCall(club, joon))(RESIGN);
  await expect(tv.locator(".headline")).toContainText("Winner: Mina");
  const [asSora] = [await answerCall(club, sora), await answerCall(club, mina)];
  // The result's time may have run out by itself, and then the final is on show already.
  const finalIsOn = tv
    .locator(".beside", { hasText: "In play" })
    .or(tv.locator(".scores", { hasText: "Sora" }));
  await expect(finalIsOn).not.toHaveCount(0);
  await passResult();
  await expect(tv.locator(".scores .name")).toHaveText(["Sora", "Mina"]);
  await expect.poll(openCount).toBe(1);
  asSora(RESIGN);
  await expect(tv.locator(".beside .champion")).toHaveText("Winner: Mina");
  await passResult();
  await expect(tv.locator(".cloth canvas")).toBeHidden();
  await expect.poll(openCount).toBe(0);
});
