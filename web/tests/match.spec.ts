// What a room tells its players: how a match ended, what a pass costs, and that the network is gone.

import { expect } from "@playwright/test";
import { FLAT, PHONE, test } from "./club.ts";
import { startWithHarmlessFoes } from "./fight.ts";
import {
  button,
  dialog,
  getReady,
  heading,
  link,
  notices,
  scores,
  scoreTheOpening,
  select,
  sitDown,
  slider,
  text,
  textBox,
  waitForTurn,
} from "./screens.ts";

const RECONNECTING = "Connection lost. Reconnecting…";
const CUE_FIGURES = ".gauge b, .stepper > span";

function why(page) {
  return page.locator(".why");
}

async function resign(page) {
  await button(page, "Resign").click();
  await button(dialog(page, "Resign this match?"), "Resign").click();
}

async function say(page, line) {
  await textBox(page, "Say something").fill(line);
  await textBox(page, "Say something").press("Enter");
}

function setHidden(page, value) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);
}

/** A network that loses messages one way, and says nothing. A socket that has lost one never recovers. */
class SilentNetwork {
  /** "commands" or "answers". */
  loses;

  prepare = async (page) => {
    await page.route("**/*", (route) =>
      this.loses && route.request().method() === "HEAD" ? route.abort() : route.fallback(),
    );
    await page.routeWebSocket(/\/ws$/, (socket) => {
      const server = socket.connectToServer();
      let lost: string | undefined;
      socket.onMessage((text) => {
        lost ??= this.loses;
        if (lost !== "commands") server.send(text);
      });
      server.onMessage((text) => lost || socket.send(text));
    });
    await page.addInitScript(() => {
      window.banners = [];
      new MutationObserver(() => {
        const banner = document.querySelector(".banner")?.textContent;
        if (banner && banner !== window.banners.at(-1)) window.banners.push(banner);
      }).observe(document, { childList: true, characterData: true, subtree: true });
    });
  };
}

test("the third pass is warned of and asked about, and the result says so", async ({ club }) => {
  const { room } = await club.carom("create --clock-s 600");
  const mina = await club.seat(room, "Mina", { ...FLAT, ...PHONE });
  const joon = await club.seat(room, "Joon", FLAT);
  const warning = text(mina, "A third pass or late turn forfeits");
  for (const page of [mina, joon, mina, joon]) {
    await waitForTurn(page);
    await expect(text(page, "A third pass or late turn forfeits")).toHaveCount(0);
    await expect(page.locator(CUE_FIGURES)).toHaveText(["45%", /^Aim\d+\.\d\d°$/, /^Power45\s%$/]);
    await button(page, "Pass").click();
    await expect(page.locator(".turn.own")).toHaveCount(0);
  }
  await expect(joon.locator(CUE_FIGURES)).toHaveText(["–", "Aim–", "Power–"]);
  await expect(joon.locator(".tip .point")).toHaveCount(0);
  await waitForTurn(mina);
  await mina.evaluate(() => scrollTo(0, 0));
  await expect(warning).toBeInViewport({ ratio: 1 });
  await button(mina, "Pass").click();
  await button(dialog(mina, "Pass a third time?"), "Play on").click();
  await waitForTurn(mina);
  await button(mina, "Pass").click();
  await button(mina, "Pass and forfeit").click();
  await expect(heading(joon, "You win!")).toBeVisible();
  await expect(why(joon)).toHaveText("Mina forfeited by three passes or late turns in a row.");
});

test("who resigns a match of three can leave, and the result says why after a reload", async ({ club }) => {
  const { room } = await club.carom("create --seats 3");
  const mina = await club.seat(room, "Mina", FLAT);
  const joon = await club.seat(room, "Joon", FLAT);
  const sora = await club.seat(room, "Sora", FLAT);
  await waitForTurn(mina);
  await resign(joon);
  await expect(button(joon, "Leave")).toBeVisible();
  for (const name of ["Resign", "Pass", "Shoot"]) await expect(button(joon, name)).toHaveCount(0);
  await button(joon, "Leave").click();
  await expect(heading(joon, "Send a link, and play.")).toBeVisible();
  await expect.poll(() => notices(mina)).toContain("Joon resigned.");
  await resign(sora);
  const reasons = "Joon resigned. Sora resigned.";
  await expect(why(mina)).toHaveText(reasons);
  await mina.reload();
  await expect(why(mina)).toHaveText(reasons);
  await mina.goto(club.url + (await link(mina, "Replay").getAttribute("href")));
  await expect(mina.locator(".headline")).toContainText(reasons);
});

test("a win by reaching the target says so, and so does its replay", async ({ club }) => {
  const { room } = await club.carom("create --ai 1:easy");
  const page = await club.open(`/r/${room}`, FLAT);
  await sitDown(page, "Mina");
  await select(page, "Target").first().selectOption("10");
  await getReady(page);
  await scoreTheOpening(page);
  const reason = "Mina reached the target of 10.";
  await expect(why(page)).toHaveText(reason);
  await page.goto(club.url + (await link(page, "Replay").getAttribute("href")));
  await slider(page, "Shot").fill("1");
  await expect(page.locator(".headline")).toContainText(reason);
});

test("a forfeit for absence is told from a resignation", async ({ club }) => {
  // A real absence takes a minute.
  const prepare = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) =>
      socket.connectToServer().onMessage((text) => socket.send(text.replace('"resigned"', '"gone"'))),
    );
  const { room } = await club.carom("create --ai 1:easy");
  const page = await club.seat(room, "Mina", { ...FLAT, prepare });
  await resign(page);
  await expect(why(page)).toHaveText("Mina stayed away, and forfeited.");
});

for (const [game, decision] of [
  ["arena", ""],
  ["building", " Everyone on the site is done."],
]) {
  test(`${game}: who resigns can leave, and the result and the replay say why`, async ({
    unstartedClub: club,
  }) => {
    await startWithHarmlessFoes(club);
    const { room } = await club.carom(`create --game ${game} --seats 2`);
    const [mina, joon] = [await club.seat(room, "Mina", FLAT), await club.seat(room, "Joon", FLAT)];
    await resign(joon);
    await expect(button(joon, "Leave")).toBeVisible();
    await expect(button(mina, "Resign")).toBeVisible();
    if (decision) await button(mina, "I'm done").click();
    else await resign(mina);
    const reasons = decision ? `Joon resigned.${decision}` : "Mina resigned. Joon resigned.";
    await expect(why(mina)).toHaveText(reasons);
    await mina.goto(club.url + (await link(mina, "Replay").getAttribute("href")));
    await expect(why(mina)).toHaveText(`How it ended: ${reasons}`);
  });
}

for (const loses of ["commands", "answers"]) {
  test(`a shot on a network that silently loses ${loses} is reported, and is played once`, async ({
    club,
  }) => {
    const network = new SilentNetwork();
    const { room } = await club.carom("create --seats 1");
    const page = await club.seat(room, "Mina", { ...FLAT, prepare: network.prepare });
    await waitForTurn(page);
    await page.evaluate(() => (window.banners = []));
    network.loses = loses;
    await scoreTheOpening(page);
    await expect(text(page, RECONNECTING)).toBeVisible();
    expect(await page.evaluate(() => window.banners)).toEqual(["Sending…", RECONNECTING]);
    network.loses = undefined;
    await waitForTurn(page);
    await expect(page.locator(".banner")).toHaveCount(0);
    await expect(scores(page)).toHaveText(["10"]);
    // A second copy that counted as new would have been refused, with a notice.
    expect(await notices(page)).toEqual([]);
  });
}

test("the dialog says that a password is wrong, and stays until it is right", async ({
  unstartedClub: club,
}) => {
  await club.start("--password", "chalk");
  const page = await club.open("/", { ...FLAT, ...PHONE });
  await button(page, "Enter the password").first().click();
  const asking = dialog(page, "Club password");
  const [field, refusal] = [textBox(asking, "Password"), text(asking, "That is not the club's password.")];
  await expect(field).toBeVisible();
  await expect(refusal).toHaveCount(0);
  await field.fill("cue");
  await field.press("Enter");
  await expect(refusal).toBeInViewport();
  await field.fill("chalk");
  await field.press("Enter");
  await expect(text(page, "No public room is open just now.")).toBeVisible();
  await expect(asking).toHaveCount(0);
});

test("on a phone, chat and notices leave the score in view, and a half-typed line is kept", async ({
  club,
}) => {
  const { room } = await club.carom("create");
  const mina = await club.seat(room, "Mina", { ...FLAT, ...PHONE });
  await textBox(mina, "Say something").fill("good lu");
  const joon = await club.seat(room, "Joon", FLAT);
  await waitForTurn(mina);
  await mina.reload();
  await expect(textBox(mina, "Say something")).toHaveValue("good lu");
  // So that a notice or a line in the header stays until it has been measured.
  await mina.evaluate(() => {
    const { setTimeout } = window;
    window.setTimeout = (action, ms) => (ms === 6000 ? 0 : setTimeout(action, ms));
  });
  const expectAboveScore = async (cover) => {
    for (const viewport of [{ width: 640, height: 360 }, PHONE.viewport]) {
      await mina.setViewportSize(viewport);
      await mina.evaluate(() => scrollTo(0, 0));
      const [{ y, height }, score] = [await cover.boundingBox(), await mina.locator(".scores").boundingBox()];
      expect(y + height).toBeLessThanOrEqual(score.y);
    }
  };
  const [peek, line] = [mina.locator(".peek"), "a long line of chat ".repeat(8).trim()];
  await say(joon, line);
  await expect(peek).toHaveText(`Joon ${line}`);
  await expectAboveScore(peek);
  await peek.tap();
  await expect(mina.getByRole("log")).toBeInViewport();
  await button(mina, "Pass").click();
  await waitForTurn(joon);
  await button(joon, "Pass").click();
  await expect(mina.locator(".notices")).toContainText("Joon passed.");
  await expectAboveScore(mina.locator(".notices"));
  await say(mina, "good luck");
  await expect(joon.getByRole("log")).toContainText("Mina good luck");
  await mina.reload();
  await expect(textBox(mina, "Say something")).toHaveValue("");
});

test("a line of chat that the network lost goes back into the field", async ({ club }) => {
  const network = new SilentNetwork();
  const { room } = await club.carom("create");
  const page = await club.seat(room, "Mina", { ...FLAT, prepare: network.prepare });
  network.loses = "commands";
  await say(page, "anyone?");
  await expect(textBox(page, "Say something")).toHaveValue("");
  network.loses = undefined;
  await button(page, "Not ready yet").click();
  await expect(textBox(page, "Say something")).toHaveValue("anyone?");
});

test("the screen stays awake in a match, and a hidden tab is called to it and to its turn", async ({
  club,
}) => {
  // A club's plain http has no wake lock of its own.
  const prepare = (page) =>
    page.addInitScript(() => {
      window.lockCount = 0;
      navigator.wakeLock = {
        async request() {
          window.lockCount++;
          return { release: () => window.lockCount-- };
        },
      };
    });
  const { room } = await club.carom("create");
  const mina = await club.open(`/r/${room}`, FLAT);
  await sitDown(mina, "Mina");
  const joon = await club.seat(room, "Joon", { hasWebGl: false, prepare });
  const expectLocks = (count) => expect.poll(() => joon.evaluate(() => window.lockCount)).toBe(count);
  await expectLocks(0);
  await setHidden(joon, true);
  await getReady(mina);
  await expect(joon).toHaveTitle("● The match has begun · Carom");
  await setHidden(joon, false);
  await expect(joon).toHaveTitle("Carom");
  await expectLocks(1);
  await setHidden(joon, true);
  await expectLocks(0);
  await waitForTurn(mina);
  await button(mina, "Pass").click();
  await expect(joon).toHaveTitle("● Your turn · Carom");
  await setHidden(joon, false);
  await expectLocks(1);
  await resign(mina);
  await expectLocks(0);
});
