// The coach at the table, in a review and in the drills.

import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { expectAccessible } from "./axe.ts";
import { BIN, FLAT, PHONE, test } from "./club.ts";
import { signUp } from "./members.ts";
import {
  button,
  expectTableClear,
  getReady,
  link,
  notices,
  picture,
  press,
  scores,
  scoreTheOpening,
  select,
  sitDown,
  text,
  waitForDrawing,
  waitForScreen,
  waitForTurn,
} from "./screens.ts";

const LAYOUT = "/practice?game=three-cushion&target=3&white=700,400&yellow=1900,900&red1=1500,300";

/** Once they have stopped changing. */
async function askForHints(page, name = "Hint") {
  await button(page, name).click();
  await expect(page.locator(".routes")).toHaveAttribute("aria-busy", "false");
  return page.locator(".routes button");
}

/** By key, since a second tap on Shoot would be taken for a double tap. */
async function followHint(page, name?) {
  const best = (await askForHints(page, name)).first();
  await best.click();
  await expect(best).toHaveAttribute("aria-pressed", "true");
  await press(page, "Space");
}

/** It stops short of every ball. */
async function missSoftly(page) {
  await waitForTurn(page);
  await press(page, `${"ArrowDown ".repeat(10)}Space`);
}

/** In the steps of the keys: 0.05° of aim, 5 % of power, and 0.1 of side and of top. */
async function heldSteps(page) {
  const [aim, power] = await page.locator(".stepper > span").allTextContents();
  const tip = await page.locator(".tip button").getAttribute("aria-label");
  const numbers = `${aim} ${power} ${tip}`.replaceAll("−", "-").match(/-?[\d.]+/g);
  return [0.05, 5, 0.1, 0.1].map((step, index) => numbers[index] / step);
}

/** As a player who remembers a shot would. The keys are sent in the page, since there are hundreds. */
async function shootByHand(page, wanted) {
  const [aim, ...others] = (await heldSteps(page)).map((held, index) => Math.round(wanted[index] - held));
  const presses = (count, less, more, shiftKey = false) =>
    Array(Math.abs(count)).fill({ code: count < 0 ? less : more, shiftKey, bubbles: true });
  const keys = [
    ...presses(Math.trunc(aim / 10), "ArrowRight", "ArrowLeft"),
    ...presses(aim % 10, "ArrowRight", "ArrowLeft", true),
    ...presses(others[0], "ArrowDown", "ArrowUp"),
    ...presses(others[1], "KeyA", "KeyD"),
    ...presses(others[2], "KeyS", "KeyW"),
  ];
  await page.evaluate((keys) => {
    for (const key of keys) document.body.dispatchEvent(new KeyboardEvent("keydown", key));
  }, keys);
  await press(page, "Space");
}

async function reviewed(page) {
  await expect(page.locator(".review")).toHaveAttribute("aria-busy", "false");
  return page.getByRole("dialog");
}

async function photograph(page, name) {
  await waitForDrawing(page.locator("canvas").last());
  await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
}

test("on a phone in Korean: miss, learn why, follow a hint and review the match", async ({ club }) => {
  const page = await club.open(`${LAYOUT}&aim=-5.5&power=60&side=0.4&top=0.4`, {
    ...FLAT,
    ...PHONE,
    locale: "ko",
  });
  await expect(picture(page, "두께: 5/8")).toBeInViewport();
  await expect(button(page, "왜?")).toBeDisabled();
  await button(page, "치기").tap();
  await expect(page.getByRole("status")).toHaveText(/^실패/);
  await photograph(page, "missed");

  await button(page, "왜?").tap();
  await expect(page.locator(".advice")).toHaveText(/더 .* 쳤으면 득점이었습니다/);
  await expect(button(page, "이대로 다시 치기")).toBeInViewport({ ratio: 1 });
  await photograph(page, "why");
  await expectAccessible(page, "why it missed");
  await button(page, "이대로 다시 치기").tap();
  await press(page, "Space");
  await expect(scores(page)).toHaveText(["1"]);

  const routes = await askForHints(page, "힌트");
  expect(await routes.count()).toBeGreaterThanOrEqual(2);
  for (const route of await routes.all())
    await expect(route).toHaveText(/^\p{Script=Hangul}+\d+%.*(팁|당점).*힘\s\d+%/u);
  await expectTableClear(page);
  await photograph(page, "hints");
  await expectAccessible(page, "hints");
  await routes.first().tap();
  await photograph(page, "loaded");
  await button(page, "치기").tap();
  await expect(scores(page)).toHaveText(["2"]);
  await expect(routes).toHaveCount(0);
  await followHint(page, "힌트");
  await expect(scores(page)).toHaveText(["3"]);

  await page.reload();
  await button(page, "복기").tap();
  const review = await reviewed(page);
  await expect(review).toContainText("4샷 중 3샷 득점");
  await expect(review.locator("rect.scored")).toHaveCount(3);
  await photograph(page, "review");
  await expectAccessible(page, "a review");
  await review.getByRole("button", { name: /^샷 1/ }).tap();
  await expect(review).toContainText("쳤으면 득점이었습니다");
  await photograph(page, "costly");
  await link(page, "이 배치 쳐 보기").tap();
  await expect(page).toHaveURL(/white=700,400&.*aim=354.5&power=60/);
  await expect(scores(page)).toHaveText(["0"]);
  await page.goBack();
  await expect(await reviewed(page)).toContainText("4샷 중 3샷 득점");
});

test("thickness follows the aim, on the side that the player sees", async ({ club }) => {
  const page = await club.open("/practice?white=635,635&red1=1270,635&aim=0", FLAT);
  await expect(picture(page, "Thickness: 8/8")).toBeVisible();
  await expect(button(page, "Hint")).toBeDisabled();
  await press(page, "ArrowRight ".repeat(6).trim());
  const half = picture(page, "Thickness: 4/8");
  const [object, own] = [
    await half.locator(".red1").boundingBox(),
    await half.locator(".struck").boundingBox(),
  ];
  expect((own.x - object.x) / object.width).toBeCloseTo(0.5, 1);
  await press(page, "ArrowRight ".repeat(7).trim());
  await expect(picture(page, "Thickness: Rail")).toBeVisible();
  await page.goto(`${club.url}/practice?no_aim_line=true`);
  await waitForTurn(page);
  await expect(page.locator(".thickness")).toHaveCount(0);
});

test("against people nobody gets a hint, and the review comes after the match", async ({ club }) => {
  const { room } = await club.carom("create");
  const mina = await club.seat(room, "Mina", FLAT);
  const joon = await club.seat(room, "Joon", FLAT);
  const watcher = await club.open(`/r/${room}`, FLAT);
  await missSoftly(mina);
  await missSoftly(joon);
  await waitForTurn(mina);
  for (const page of [mina, joon, watcher]) {
    await expect(scores(page)).toHaveCount(2);
    await press(page, "KeyH KeyY");
    await expect(page.locator(".coaching button, .hints, dialog")).toHaveCount(0);
  }
  const drills = await club.openTab(joon.context(), "/practice/drills", FLAT);
  await expect(drills.getByText("None is waiting.")).toBeVisible();
  await button(mina, "Resign").click();
  await button(mina.getByRole("dialog"), "Resign").click();
  await expect(button(joon, "Why?")).toBeEnabled();
  await expect(link(drills, "Play them again (1)")).toBeVisible();

  await joon.goto(club.url + (await link(joon, "Review").getAttribute("href")));
  await expect(await reviewed(joon)).toContainText("0 of 1 scored");
  await expect(select(joon, "Player")).toHaveValue("1");
  // Joon had yellow, and a lone player has white.
  const position = await link(joon, "Try this position").getAttribute("href");
  await select(joon, "Player").selectOption("Mina");
  await expect(link(joon, "Try this position")).toHaveAttribute("href", /^(?!.*white=)/);
  await button(joon, "Close").click();
  await expect(await askForHints(joon)).not.toHaveCount(0);
  const yellow = await joon.evaluate(
    () => JSON.parse(localStorage["carom.misses"])[0].layout.balls_mm.yellow,
  );
  expect(position).toContain(`white=${yellow}&`);

  await joon.goto(`${club.url}/practice/drills`);
  await link(joon, "Play them again (1)").click();
  await followHint(joon);
  await expect(text(joon, "Made with help, so it will come back.")).toBeVisible();
});

test("a room that allows hints says so, and gives them to players and spectators", async ({ club }) => {
  const mina = await club.open("/new", FLAT);
  await mina.getByRole("checkbox", { name: /^Hints allowed/ }).check();
  await button(mina, "Create").click();
  await getReady(mina);
  const room = new URL(mina.url()).pathname.slice("/r/".length);
  const joon = await club.open(`/r/${room}`, FLAT);
  await sitDown(joon, "Joon");
  await expect(text(joon, "Hints allowed")).toBeVisible();
  await getReady(joon);
  await expect(button(joon, "Hint")).toBeDisabled();
  const watcher = await club.open(`/r/${room}`, FLAT);
  await expect(await askForHints(watcher)).not.toHaveCount(0);
  await followHint(mina);
  await expect(scores(joon)).toHaveText(["10", "0"]);
  await expect(watcher.locator(".routes")).toHaveCount(0);
});

test("in a room with the AI a guest has the coach, and a member, whose handicap is at stake, has not", async ({
  club,
}) => {
  const [guest, member] = [await club.open("/", FLAT), await signUp(club, "Mina")];
  for (const [page, count] of [
    [guest, 1],
    [member, 0],
  ]) {
    await page.goto(`${club.url}/new`);
    await button(page, "Create").click();
    await button(page, "Add AI").click();
    await expect(button(page, "Add AI")).toHaveCount(0);
    await getReady(page);
    await expect(scores(page)).toHaveCount(2);
    await expect(button(page, "Hint")).toHaveCount(count);
  }
});

test("a sound shot that cue error spoils is not corrected", async ({ club }) => {
  // The shot only just scores, and the page's dice are fixed.
  const page = await club.open(`${LAYOUT}&cue_error=true&power=60&aim=3.6`, {
    ...FLAT,
    prepare: (page) => page.addInitScript(() => Object.assign(Math, { random: () => 0.25 })),
  });
  await waitForTurn(page);
  await press(page, "Space");
  await button(page, "Why?").click();
  await expect(page.locator(".advice")).toHaveText(/Cue error made it miss/);
  await page.reload();
  await button(page, "Why?").click();
  await expect(page.locator(".advice")).toHaveText(/Cue error made it miss/);
  await expect(text(page, "This game has cue error, so that shot can still miss.")).toBeVisible();
  await button(page, "Close").click();
  await button(page, "Review").click();
  await expect(link(page, "Try this position")).toHaveAttribute("href", /^(?!.*cue_error)/);
});

test("under cue error it is the aimed shot that is corrected", async ({ club }) => {
  const page = await club.open("/", {
    ...FLAT,
    prepare: (page) => page.addInitScript(() => Object.assign(Math, { random: () => 0.25 })),
  });
  const advice = [];
  for (const hasError of [false, true]) {
    await page.goto(`${club.url}${LAYOUT}&aim=-5.5&power=60&side=0.4&top=0.4&cue_error=${hasError}`);
    await waitForTurn(page);
    await press(page, "Space");
    await button(page, "Why?").click();
    await expect(page.locator(".advice")).toHaveText(/^It would have scored/);
    const words = await page.locator(".advice").textContent();
    await button(page, "Try it that way").click();
    advice.push([words, await heldSteps(page)]);
  }
  expect(advice[1]).toEqual(advice[0]);
});

test("hints are those of carom hint, and close when a new game changes only the target", async ({ club }) => {
  const page = await club.open("/practice?game=three-cushion", FLAT);
  const { routes } = JSON.parse(
    execFileSync(`${BIN}/carom`, ["hint"], { input: '{"game":"three-cushion"}' }),
  );
  await expect((await askForHints(page)).locator(".chance")).toHaveText(
    routes.map(({ chance }) => `${Math.round(100 * chance)}%`),
  );
  await button(page, "New game").click();
  await select(page, "Your target").selectOption("10");
  await button(page, "Start").click();
  await expect(button(page, "Hint")).toHaveAttribute("aria-pressed", "false");
});

test("an answer that fails says so, and can be asked for again", async ({ club }) => {
  // The coach refuses the first call of each of these names.
  const spoil = () => {
    const [post, spoilt] = [
      Worker.prototype.postMessage,
      new Set(["start-hints", "why-missed", "review", "drill"]),
    ];
    Worker.prototype.postMessage = function (call, ports) {
      post.call(this, spoilt.delete(call[0]) ? ["spoilt"] : call, ports);
    };
  };
  const page = await club.open("/practice", {
    ...FLAT,
    ...PHONE,
    prepare: (page) => page.addInitScript(spoil),
  });
  const recover = async (name, answer) => {
    await expect(text(page, "The coach could not work that out.")).toBeVisible();
    await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
    await button(page, "Try again").click();
    await expect(page.locator(answer)).toBeVisible();
  };
  await missSoftly(page);
  for (const [name, answer] of [
    ["Hint", ".routes"],
    ["Review", ".review"],
    ["Why?", ".advice"],
  ]) {
    await button(page, name).click();
    await recover(name.replace("?", ""), `${answer}[aria-busy=false]`);
    await press(page, "Escape");
  }
  await page.goto(`${club.url}/practice/drills?set=follow&grade=easy`);
  await recover("drill", ".drill-line");
  expect(club.errors.splice(0)).toEqual(Array(4).fill(expect.stringContaining("no such call")));
});

test("a drill counts when made unaided, in every tab, whatever storage held", async ({ club }) => {
  const damage = (page) =>
    page.addInitScript(() => {
      localStorage["carom.drills-made"] ??= '{"a":1}';
      localStorage["carom.misses"] ??= '[null,7,{"layout":{}}]';
    });
  const list = await club.open("/practice/drills", { ...FLAT, ...PHONE, prepare: damage });
  await expect(list.getByText("None is waiting.")).toBeVisible();
  await expectAccessible(list, "the drills");
  await list.screenshot({ path: test.info().outputPath("drills.png") });
  const page = await club.openTab(list.context(), "/practice/drills?set=follow&grade=easy", FLAT);
  await expect(text(page, "Follow · Easy · No. 1 · 0/10 made")).toBeVisible();
  await list.evaluate(() => localStorage.setItem("carom.misses", "{"));
  await expect(await askForHints(page)).toHaveText([/^Follow/]);
  await page.locator(".routes button").click();
  await photograph(page, "drill");
  const answer = await heldSteps(page);
  await press(page, "Space");
  await expect(text(page, "Made with help, so it will come back.")).toBeVisible();
  await expectAccessible(page, "a drill");
  await button(page, "Next").click();
  await expect(page).toHaveURL(/number=2$/);

  await page.goto(`${club.url}/practice/drills?set=follow&grade=easy`);
  await waitForTurn(page);
  await shootByHand(page, answer);
  await expect(text(page, "Made!")).toBeVisible();
  await expect(link(list, "Follow Easy 1/10")).toBeVisible();
  await link(list, "Follow Easy 1/10").click();
  await expect(text(list, "Follow · Easy · No. 2 · 1/10 made")).toBeVisible();
});

test("a miss comes back until it is made", async ({ club }) => {
  const page = await club.open("/practice", FLAT);
  await missSoftly(page);
  await page.goto(`${club.url}/practice/drills?set=misses`);
  await missSoftly(page);
  await expect(page.locator(".drill-line")).toHaveText(/1 left.*(Miss|Foul)/);
  await button(page, "Next").click();
  await expect(text(page, "Score by any route.")).toBeVisible();
  await scoreTheOpening(page);
  await expect(page.locator(".drill-line")).toHaveText(/0 leftMade!/);
  await button(page, "Next").click();
  await expect(page.getByText("None is waiting.")).toBeVisible();
});

test("after one visit to the lobby the coach works with no server", async ({ club }) => {
  club.host = "localhost";
  const page = await club.open("/", FLAT);
  await page.evaluate(async () => void (await navigator.serviceWorker.ready));
  await club.kill();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await page.goto(`${club.url}/practice/ai`);
  await select(page, "Your target").selectOption("10");
  await button(page, "Start").click();
  await followHint(page);
  await waitForScreen(page, "You win!");
  await button(page, "Review").click();
  await expect(await reviewed(page)).toContainText("1 of 1 scored");
  await page.goto(`${club.url}/practice/drills?set=follow&grade=easy`);
  await expect(text(page, "Score by this route: follow.")).toBeVisible();
});

test("over plain http a lost coach is explained, and a game under way has it at hand", async ({ club }) => {
  const [early, late] = [await club.open("/practice", FLAT), await club.open("/practice", FLAT)];
  const fetched = late
    .context()
    .waitForEvent(
      "requestfinished",
      (request) => request.url().endsWith(".wasm") && late.workers().length > 1,
    );
  await missSoftly(late);
  await missSoftly(late);
  await fetched;
  await waitForTurn(early);
  await club.kill();
  await button(early, "Hint").click();
  await expect.poll(() => notices(early)).toEqual(["The coach could not be loaded. Check your connection."]);
  await expect(button(early, "Hint")).toHaveAttribute("aria-pressed", "false");
  await expect(await askForHints(late)).not.toHaveCount(0);
});
