// Resident bots: playing one from the lobby, and their ladder.

import { expect } from "@playwright/test";
import { test } from "./club.ts";
import { expectUsable, SMALL, toLobby } from "./members.ts";
import { button, link, select, text, waitForTurn } from "./screens.ts";
import { answerCall, api, botAccounts, RESIGN } from "./tournaments.ts";

function reside(club, bot, residence) {
  return api(club, bot, "PUT", "me/residence", residence);
}

test("a guest plays a bot with one click, within its terms", async ({ club }) => {
  const [robo, picky, busy] = await botAccounts(club, ["Robo", "Picky", "Busy"]);
  await reside(club, robo, { games: ["four-ball"], most_scores: 2, least_clock_s: 600 });
  await reside(club, picky, { members_only: true });
  await reside(club, busy, { free: 0 });
  const guest = await club.open("/", SMALL);
  await expect(guest.locator(".bots li .row")).toHaveText(["Four-ball", "Members only", "Busy"]);
  await expectUsable(guest, "the lobby's bots");
  await button(guest, "Play Robo: Four-ball").dblclick();
  await expect(guest.locator(".awaited")).toHaveText(/^Robo is on its way/);
  await answerCall(club, robo);
  await waitForTurn(guest);
  await expect(guest.locator(".score small").first()).toHaveText("/20");
});

test("a bot that refuses or does not come is named, and can be asked again", async ({ club }) => {
  const [robo] = await botAccounts(club, ["Robo"]);
  await reside(club, robo, {});
  const { items } = await api(club, undefined, "GET", "bots");
  await reside(club, robo, { free: 0 });
  const prepare = async (page) => {
    // The lobby's list is a moment old.
    await page.route("**/api/bots", (route) => route.fulfill({ json: { items } }));
    await page.clock.install();
  };
  const guest = await club.open("/", { ...SMALL, prepare });
  await button(guest, "Play Robo: Three-cushion").click();
  await expect(guest.locator(".awaited p")).toHaveText(/^Robo cannot play: .*busy/);
  await expectUsable(guest, "a bot's refusal");
  await reside(club, robo, {});
  // A reload would break the request off, which the page keeps as a refusal.
  await Promise.all([guest.waitForResponse("**/api/challenges"), button(guest, "Ask again").click()]);
  await expect(guest.locator(".awaited")).toHaveText(/^Robo is on its way/);
  await guest.reload();
  await guest.clock.fastForward(31_000);
  await expect(guest.locator(".awaited p")).toHaveText(/^Robo has not come/);
  await button(guest, "Add AI").click();
  await expect(guest.locator(".awaited")).toHaveCount(0);
  await expect(button(guest, "I'm ready")).toBeVisible();
});

test("the ladder shows a match in play, and then the rating and the replay", async ({ club }) => {
  const [robo] = await botAccounts(club, ["Robo"]);
  // The page loads first, because the shot clock soon ends the match of a bot that never shoots.
  const guest = await club.open("/ladder", SMALL);
  await expect(text(guest, "No bot has a rating yet.")).toBeVisible();
  await toLobby(guest);
  await reside(club, robo, { ladder: true });
  const asRobo = await answerCall(club, robo);
  await link(guest, "Bots' ladder").click();
  await expect(text(guest, "No bot has a rating yet.")).toBeVisible();
  await expect(guest.locator(".rungs .level")).toContainText([
    "AI (Max)",
    "AI (Hard)",
    "AI (Normal)",
    "AI (Easy)",
  ]);
  await link(guest, "Watch").click();
  await expect(guest.locator(".scores")).toContainText("Robo");
  asRobo(RESIGN);
  await link(guest.locator(".ending"), "Bots' ladder").click();
  const rating = guest.locator(".rungs li", { hasText: "Robo" }).locator(".rating");
  await expect(rating).toBeVisible();
  const rung = (await api(club, undefined, "GET", "ladder")).rungs.find(({ name }) => name === "Robo");
  await expect(rating).toHaveText(`${rung.rating}± ${2 * rung.rating_deviation}`);
  await select(guest, "Matches of").selectOption("Robo");
  await expect(guest.locator(".gain")).toHaveText([/^−\d+$/]);
  await expectUsable(guest, "the ladder");
  await link(guest, "Replay").click();
  await expect(text(guest, "How it ended: Robo resigned.")).toBeVisible();
});
