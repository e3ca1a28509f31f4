// Members at play: figures, fair targets, rated matches, challenges, and seats that follow them.

import { expect } from "@playwright/test";
import { FLAT, test } from "./club.ts";
import {
  createRoom,
  expectUsable,
  marked,
  organiser,
  pathIn,
  SMALL,
  signIn,
  signUp,
  sitIn,
  startShortMatch,
  submitName,
  tile,
  toLobby,
  winShortMatch,
} from "./members.ts";
import {
  button,
  checkBox,
  getReady,
  link,
  notices,
  picture,
  scoreTheOpening,
  select,
  sitDown,
  text,
  textBox,
  waitForScreen,
  waitForTurn,
  waitForWaitingRoom,
} from "./screens.ts";

async function handicapsOf(club, ids) {
  const answer = await fetch(`http://127.0.0.1:${club.port}/api/handicaps?members=${ids}`);
  return (await answer.json()).items.map(({ target }) => `${target}`);
}

/** They come after the room, and move its buttons. */
function waitForFairTargets(page) {
  return expect(page.locator(".fair li")).toHaveCount(2);
}

test("a host invites two people, who play, see their figures, and get fair targets after a restart", async ({
  unstartedClub: club,
}) => {
  await club.start("--sign-up", "invite");
  const host = await organiser(club);
  const invite = async (name) => {
    await button(host, "Make an invitation").click();
    const path = await pathIn(textBox(host, "Link"));
    await button(host, "Close").click();
    return signUp(club, name, path);
  };
  const [mina, joon] = [await invite("Mina"), await invite("준호")];
  await expect(textBox(mina, "Your name")).toHaveCount(0);
  await expect(link(mina, "My profile")).toBeVisible();
  await expectUsable(mina, "a member's lobby");
  await sitIn(club, joon, await createRoom(mina));
  const first = await handicapsOf(club, [2, 3]);
  await expect(mina.locator(".fair li b")).toHaveText(first);
  await expect(text(mina, "Provisional")).toHaveCount(2);
  await expect(select(joon, "Target")).toHaveValue(first[1]);
  await expectUsable(mina, "a waiting room with fair targets");
  await winShortMatch(mina, joon);
  await expect(marked(mina.locator(".scores"))).toHaveText(["Mina", "준호"]);
  await expect(mina.locator(".changed")).toContainText("Average1.000");
  await expect(mina.locator(".changed")).toContainText("Wins0 → 1");
  await expectUsable(mina, "what a match changed");

  await club.kill();
  await club.start("--sign-up", "invite");
  expect(club.printed).not.toContain("invite#");
  await mina.goto(`${club.url}/members/Mina`);
  for (const [name, figure] of Object.entries({ Matches: "1", Wins: "1", Average: "1.000", "High run": "1" }))
    await expect(tile(mina, name)).toHaveText(figure);
  await expect(picture(mina, "Over 1 match, the average went from 1.000 to 1.000.")).toBeVisible();
  await expect(mina.locator(".plot small")).toHaveText(["0.00", "0.25", "0.50", "0.75", "1.00"]);
  await expect(mina.locator(".rivals li")).toHaveText(["준호1 won, 0 lost"]);
  await expect(mina.locator(".result")).toHaveText(["Won"]);
  await expectUsable(mina, "a profile");
  await link(mina, "Replay").click();
  await expect(marked(mina.locator(".lineup"))).toHaveText(["Mina", "준호"]);
  await joon.goto(`${club.url}/ranking`);
  await expect(joon.locator(".ranking tbody tr").first()).toContainText("1Mina1.000");
  await expectUsable(joon, "the ranking");

  await toLobby(mina);
  await sitIn(club, joon, await createRoom(mina));
  const next = await handicapsOf(club, [2, 3]);
  expect(Number(next[0])).toBeGreaterThan(Number(first[0]));
  await expect(joon.locator(".fair li b")).toHaveText(next);
  await expect(select(mina, "Target")).toHaveValue(next[0]);
  await select(joon, "Target").selectOption("10");
  await button(joon, `Play to my handicap of ${next[1]}`).click();
  await expect(mina.locator(".fair b.good")).toHaveText(next);
});

test("a result offers a rematch at the new handicap", async ({ club }) => {
  const [mina, joon] = [await signUp(club, "Mina"), await signUp(club, "Joon")];
  await sitIn(club, joon, await createRoom(mina));
  await winShortMatch(mina, joon);
  const [target] = await handicapsOf(club, [1, 2]);
  await button(mina, `Rematch at my handicap of ${target}`).click();
  await expect(button(mina, "Not ready yet")).toBeVisible();
  await button(joon, "Waiting room").click();
  await waitForFairTargets(joon);
  await getReady(joon);
  await expect(joon.locator(".score small").first()).toHaveText(`/${target}`);
});

test("a guest cannot pass for a member, and names stay text", async ({ club }) => {
  const name = "<b>&/%?#\"'=1+1).";
  const mina = await signUp(club, name);
  const guest = await club.open(await createRoom(mina), SMALL);
  await sitDown(guest, name);
  for (const page of [mina, guest]) {
    await textBox(page, "Say something").fill("<i>hello</i>");
    await button(page, "Send").click();
    await expect(textBox(page, "Say something")).toHaveValue("");
  }
  await expect(guest.locator(".who > b")).toHaveText([name, `${name} (2)`]);
  await expect(guest.getByRole("log").locator("p")).toHaveCount(2);
  for (const part of [".seat", "[role=log]"]) await expect(marked(guest.locator(part))).toHaveText([name]);
  const [profile] = await Promise.all([
    guest.context().waitForEvent("page"),
    guest.locator(".seat a").click(),
  ]);
  await expect(profile.locator("h1")).toHaveText(name);
  expect((await profile.reload()).status()).toBe(200);
  await expect(profile.locator("h1")).toHaveText(name);
});

test("a challenge is declined, and another is accepted, played and rated", async ({ club }) => {
  const [mina, joon, sora] = [
    await signUp(club, "Mina"),
    await signUp(club, "Joon"),
    await signUp(club, "Sora"),
  ];
  await link(joon, "Practice").click();
  await mina.goto(`${club.url}/members/Sora`);
  await link(mina, "Challenge").click();
  await checkBox(mina, /^Rated/).check();
  await button(mina, "Send the challenge").dblclick();
  await expect(sora.locator(".challenge p")).toHaveText("Mina challenges you.Four-ball · Two · Rated");
  await expect(button(sora, "Decline")).toBeEnabled();
  await expectUsable(sora, "a challenge");
  await button(sora, "Decline").click();
  await expect(text(mina, "Sora has declined.")).toBeVisible();
  await expect(sora.locator(".challenge")).toHaveCount(0);

  const guest = await club.open(new URL(mina.url()).pathname, FLAT);
  await expect(text(guest, "Only members can sit down here.")).toBeVisible();
  await expect(button(guest, "Sit here")).toBeDisabled();
  await button(mina, "Challenge a member").click();
  await button(mina.locator("dialog li", { hasText: "Joon" }), "Challenge").click();
  await button(joon, "Accept").click();
  await expect(button(joon, "I'm ready")).toBeVisible();
  await expect(select(joon, "Target")).toHaveCount(0);
  await startShortMatch(mina, joon);

  await sora.goto(`${club.url}/members/Joon/challenge`);
  await button(sora, "Send the challenge").click();
  await expect.poll(() => notices(joon)).toContain("Sora challenges you.");
  await expect(joon.locator(".challenge")).toHaveCount(0);
  await scoreTheOpening(mina);
  await expect(joon.locator(".challenge")).toContainText("Sora challenges you.");
  await expect(mina.locator(".changed")).toContainText("Rating1662?");
  await expect(text(joon.locator(".lineup"), "Rated")).toBeVisible();
  await button(joon, "Accept").click();
  await expect(marked(sora.locator(".seat"))).toHaveText(["Sora", "Joon"]);
});

test("the host makes a room rated, and the other is asked again", async ({ club }) => {
  const [mina, joon] = [await signUp(club, "Mina"), await signUp(club, "Joon")];
  await sitIn(club, joon, await createRoom(mina));
  await waitForFairTargets(joon);
  await getReady(joon);
  await checkBox(mina, /^Rated/).check();
  await expect(text(joon, "Matches here are now rated.")).toBeVisible();
  await expect(button(joon, "I'm ready")).toBeVisible();
  await expect(joon.locator(".fair")).toHaveCount(0);
});

test("a member goes on with a match on another device, and after a reload there", async ({ club }) => {
  const [mina, joon] = [await signUp(club, "Mina"), await signUp(club, "Joon")];
  await sitIn(club, joon, await createRoom(mina));
  await startShortMatch(mina, joon);
  await waitForTurn(mina);
  const laptop = await signIn(club, "Mina", FLAT);
  await link(laptop, "Play on").click();
  await waitForTurn(laptop);
  await waitForScreen(mina, "Your seat has moved to another tab or device.");
  await laptop.reload();
  await scoreTheOpening(laptop);
  await waitForScreen(laptop, "You win!");
});

test("a member whose cookie has gone is never seated as a guest", async ({ club }) => {
  const [mina, joon] = [await signUp(club, "Mina"), await signUp(club, "Joon")];
  const room = await createRoom(mina);
  await joon.goto(club.url + room);
  await waitForWaitingRoom(joon);
  await joon.route("**/api/me", (route) => route.abort());
  await joon.context().clearCookies();
  await button(joon, "Sit here").click();
  await expect.poll(() => notices(joon)).toContain("You have been signed out. Sign in again.");
  await joon.unroute("**/api/me");
  await expect(text(mina, "Free seat")).toBeVisible();
  await link(joon, "Sign in").click();
  await submitName(joon, "Sign in", "Joon");
  await expect(joon).toHaveURL(club.url + room);
  await button(joon, "Sit here").click();
  await expect(marked(mina.locator(".seat"))).toHaveText(["Mina", "Joon"]);
});

test("two members play a quick match to their handicaps", async ({ club }) => {
  const pages = [await signUp(club, "Mina"), await signUp(club, "Joon")];
  const targets = await handicapsOf(club, [1, 2]);
  for (const page of pages) {
    await select(page, "Target").selectOption("10");
    await expect(page.getByText("you play to your handicaps")).toBeVisible();
    await button(page, "Find a match").click();
  }
  await expect(pages[0].locator(".score small")).toHaveText(targets.map((target) => `/${target}`));
});

test("two friends queue as partners", async ({ club }) => {
  const search = async (name, action) => {
    const page = await club.open("/", SMALL);
    await textBox(page, "Your name").fill(name);
    await button(page, "2 v 2").click();
    await button(page, action).click();
    await expect(page).toHaveURL(/\/r\//);
    return page;
  };
  const mina = await search("Mina", "Queue with a friend");
  await waitForScreen(mina, "Waiting for your friend…");
  const path = await pathIn(textBox(mina, "Partner's link"));
  await mina.reload();
  expect(await pathIn(textBox(mina, "Partner's link"))).toBe(path);
  await expectUsable(mina, "waiting for a friend");
  await search("Sora", "Find a match");
  const joon = await club.open(path.replace("four-ball", "darts"), SMALL);
  await waitForScreen(joon, "That link is damaged. Ask your friend to send it again.");
  await joon.goto(`${club.url}${path}).`);
  await textBox(joon, "Your name").fill("Joon");
  await expectUsable(joon, "a friend's link");
  await button(joon, "Queue together").click();
  await expect(text(mina, "Your partner is Joon.")).toBeVisible();
  await search("Tae", "Find a match");
  await expect(mina.locator(".scores li", { hasText: "Mina" })).toContainText("Joon");
});
