// A tournament as its organiser, its entrants and its spectators meet it.

import { expect } from "@playwright/test";
import { FLAT, test } from "./club.ts";
import { createRoom, expectUsable, SMALL, submitName, toLobby } from "./members.ts";
import {
  button,
  checkBox,
  dialog,
  link,
  scoreTheOpening,
  select,
  spinButton,
  text,
  textBox,
  waitForScreen,
} from "./screens.ts";
import { answerCall, api, founders, openAs, RESIGN, tournament } from "./tournaments.ts";

const ORGANISERS_BUTTONS = /^(Start the tournament|Pause|Add a|Late entry|Withdraw an|Cancel the|Manage)/;
/** 준호 and 소라, a row each, as Korean Excel saves them. */
const IN_CP949 = Buffer.from("c1d8c8a30d0abcd2b6f30d0a", "hex");

/** Presses the button that sends the open dialog, which then closes. */
async function confirm(page, label) {
  await button(page.getByRole("dialog"), label).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

function box(page, first, second) {
  return page.locator("button.pairing", { hasText: first }).filter({ hasText: second });
}

async function downloaded(page, label) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}

test("an organiser makes a tournament, and enters a list that has to be put right", async ({ club }) => {
  const [boss] = await founders(club, "Host", "Mina", "<b>Tae", "준호", "소라");
  const host = await openAs(club, boss, "/");
  await link(host, "Tournaments").click();
  await link(host, "New tournament").click();
  await textBox(host, "Name of the tournament").fill("<i>Friday</i>");
  await select(host, "Format").selectOption("Groups and knock-out");
  await select(host, "Number of groups").selectOption("2");
  await select(host, "Go on from each").selectOption("1");
  await checkBox(host, "Everyone meets twice").check();
  await select(host, "Time to come to a match").selectOption("10 min");
  await expect(checkBox(host, /^Rated/)).toBeDisabled();
  await select(host, "Target").selectOption("200");
  await button(host, "Three-cushion").click();
  await select(host, "Target").selectOption("12");
  await checkBox(host, /^Rated/).check();
  await expectUsable(host, "the form");
  await button(host, "Create the tournament").dblclick();
  await waitForScreen(host, "<i>Friday</i>");
  const { items } = await (await fetch(`http://127.0.0.1:${club.port}/api/tournaments`)).json();
  expect(items.map(({ terms }) => terms)).toMatchObject([
    {
      format: "groups",
      groups: 2,
      advance: 1,
      twice: true,
      no_show_s: 600,
      target: 12,
      rated: true,
      rules: { game: "three-cushion" },
    },
  ]);
  await expect(button(host, "Start the tournament")).toBeDisabled();

  await button(host, "Add a list").click();
  await textBox(host, "Entry list").fill("Mina\nNobody\nmina");
  await button(host, "Enter them all").click();
  await expect(host.locator("form [role=alert]")).toContainText(/2.*Nobody.*3.*mina/is);
  await expect(button(host, "Read it as Korean Excel's (CP949)")).toHaveCount(0);
  await expectUsable(host, "a list with faults");
  await textBox(host, "Entry list").fill("Mina");
  await confirm(host, "Enter them all");
  await button(host, "Add a list").click();
  await host
    .locator("input[type=file]")
    .setInputFiles({ name: "명단.csv", mimeType: "text/csv", buffer: IN_CP949 });
  await expect(text(host, "명단.csv")).toBeVisible();
  await button(host, "Enter them all").click();
  await confirm(host, "Read it as Korean Excel's (CP949)");
  await button(host, "Add a name").click();
  await textBox(host, "Member's name").fill("<b>Tae");
  await confirm(host, "Add");
  await expect(host.locator(".entrants li")).toHaveText(["Mina", "준호", "소라", "<b>Tae"]);
  await expectUsable(host, "the entrants");
  await button(host, "Start the tournament").click();
  await confirm(host, "Start the tournament");
  await expect(host.locator("caption")).toHaveText(["Group A", "Group B"]);
  await expect(host.locator(".on-now li")).toHaveCount(2);
  await expectUsable(host, "the groups");

  await host.goto(`${club.url}/tournaments/new`);
  const loseAnswer = async (route) => {
    const request = route.request();
    await api(club, boss, "POST", request.url().split("/api/")[1], request.postDataJSON());
    await route.abort();
  };
  await host.route(/tournaments\?id=/, loseAnswer, { times: 1 });
  await textBox(host, "Name of the tournament").fill("Saturday");
  await button(host, "Create the tournament").click();
  await expect(host.locator("form [role=alert]")).toBeVisible();
  await textBox(host, "Name of the tournament").fill("Sunday");
  await button(host, "Create the tournament").click();
  await link(host, "Open the tournament").click();
  await waitForScreen(host, "Saturday");
});

test("a member is called from practice, plays, and is called again from another room", async ({ club }) => {
  const [boss, ...members] = await founders(club, "Host", "Mina", "Joon", "Sora");
  const cup = await tournament(club, boss, { format: "knock-out" }, [members[2], members[0], members[1]]);
  const mina = await openAs(club, members[0], "/practice");
  const listeningTab = () => mina.evaluate(() => localStorage.getItem("carom.listening-tab"));
  await expect.poll(listeningTab).toMatch(/\w/);
  // One download of the club's code and styles fails.
  for (const file of [/\/club-[^/]*\.js$/, /\/club-[^/]*\.css$/])
    await mina.route(file, (route) => route.abort(), { times: 1 });
  await Promise.all([
    mina.waitForEvent("requestfailed", (request) => request.url().includes("/club-")),
    mina.reload(),
  ]);
  await cup.act({ type: "start" });
  await expect(mina.locator(".call")).toContainText(
    /You are called to play Joon\.[45]:\d\d to come · Friday/,
  );
  await expect(mina).toHaveTitle(/^● Your match is called/);
  await expectUsable(mina, "a call");
  await button(mina, "Play now").click();
  await expect(mina.locator(".seat .badge")).toHaveText(["Here", "Still to come"]);
  await expect(mina.getByRole("timer")).toHaveText(/^Walkover in [45]:\d\d$/);
  await expect(mina.locator("main").locator("button, select")).toHaveText(["Send"]);
  await expectUsable(mina, "a booked room");
  await mina.reload();
  await expect(mina.locator(".seat.own")).toContainText("MinaHere");
  await expect(mina.locator(".call")).toHaveCount(0);

  await expect.poll(listeningTab).toMatch(/\w/);
  const firstTab = await listeningTab();
  const other = await club.openTab(mina.context(), cup.path, FLAT);
  await expect(other.locator(".call")).toContainText("You are waiting for Joon in another tab.");
  await expect(other.locator(".call [role=timer]")).toHaveCount(0);
  await button(other.locator(".call"), "Play now").click();
  await expect(button(mina, "Play here")).toBeVisible();
  await button(mina, "Play now").click();
  await expect(mina.locator(".seat.own")).toContainText("MinaHere");
  expect(await listeningTab()).not.toBe(firstTab);
  // A browser gives a tab that is closed only a moment for its last events, but waits for one that is left.
  await other.goto("about:blank");
  await other.close();
  await expect.poll(listeningTab).toBe(firstTab);

  await cup.act({ type: "pause" });
  await answerCall(club, members[1]);
  await scoreTheOpening(mina);
  await waitForScreen(mina, "You win!");
  await expect(button(mina, /^(Rematch|Leave|Waiting room)/)).toHaveCount(0);
  await link(mina.locator(".ending"), "Back to the tournament").click();
  await expect(box(mina, "Mina", "Joon").locator("b")).toHaveText(["10", "0"]);
  await expect(text(mina, "Still to play: Sora")).toBeVisible();
  await expect(mina.locator(".call")).toHaveCount(0);
  await box(mina, "Mina", "Joon").click();
  await expect(link(dialog(mina, /^Match/), "Replay")).toHaveAttribute("href", /^\/m\/\w{32}$/);
  await button(mina, "Close").click();

  await toLobby(mina);
  // The card comes late, and moves the buttons below it.
  await expect(link(mina, "Friday")).toBeVisible();
  await createRoom(mina);
  await cup.act({ type: "resume" });
  await button(mina, "Play now").click();
  await expect(text(mina, "Final")).toBeVisible();
  const { number } = await cup.between("Mina", "Sora");
  await cup.act({ type: "result", number, winner: "Mina", walkover: true, reason: "Sora went home" });
  await waitForScreen(mina, "This room has been closed.");
  await expect(text(mina, "Sora went home")).toBeVisible();
  await mina.reload();
  await expect(text(mina, "Sora went home")).toBeVisible();
  await expectUsable(mina, "a closed room");
  await link(mina, "Back to the tournament").click();
  await expect(text(mina, "Winner: Mina")).toBeVisible();
  expect(await downloaded(mina, "Matches as CSV")).toMatch(/^\ufeff.*Mina,.*Joon/s);
  expect(await downloaded(mina, "Standings as CSV")).toMatch(/^\ufeff.*Mina.*Sora.*Joon/s);
});

test("a result from a real table is corrected, once the organiser has seen what that undoes", async ({
  club,
}) => {
  const [boss, ...members] = await founders(club, "Host", "Mina", "Joon", "Sora", "Tae");
  const cup = await tournament(club, boss, { format: "knock-out", target: 50 }, members);
  await cup.act({ type: "start" });
  const host = await openAs(club, boss, cup.path);
  await box(host, "Mina", "Tae").click();
  await button(host, "Play on a real table").click();
  await confirm(host, "Play on a real table");
  await button(host.locator(".on-now li", { hasText: "On a real table" }), "Manage").click();
  await button(host, "Enter the result").click();
  await select(host, "Winner").selectOption("Mina");
  for (const [name, figures] of Object.entries({ Mina: [50, 4, 3], Tae: [20, 4, 1] }))
    for (const [index, label] of ["Score", "Innings", "High run"].entries())
      await spinButton(host.getByRole("group", { name }), label).fill(`${figures[index]}`);
  await expectUsable(host, "entering a result");
  await confirm(host, "Save the result");
  await expect(host.locator(".on-now li")).toHaveCount(1);
  await box(host, "Joon", "Sora").click();
  await button(host, "Enter the result").click();
  await select(host, "Winner").selectOption("Sora");
  await cup.beats("Joon", "Sora");
  await expect(button(host, "Save the result")).toHaveCount(0);
  await confirm(host, "Close");
  await cup.beats("Mina", "Joon");
  await expect(text(host, "Winner: Mina")).toBeVisible();

  await box(host, "Mina", "Tae").click();
  await expect(host.locator(".match-figures tbody tr")).toHaveText(["Mina41.2503", "Tae40.5001"]);
  await button(host, "Correct the result").click();
  await select(host, "Winner").selectOption("Tae");
  await checkBox(host, /^Walkover/).check();
  await textBox(host, "Reason").fill("Mina had a stand-in");
  await button(host, "Save the result").dblclick();
  await expect(host.locator("dialog .warning")).toContainText(/also undo these matches:Mina.*Joon.*Final/);
  await expectUsable(host, "what a correction undoes");
  expect((await cup.read()).winner).toBe("Mina");
  await confirm(host, "Undo them and go on");
  await expect(box(host, "Tae", "Joon")).toBeVisible();
  await expect(host.locator(".notes li").first()).toContainText(
    /^Result corrected.*Mina had a stand-inIt undid/,
  );
  await button(host, "Matches").click();
  await expect(host.locator(".printed .matches li")).toHaveCount(3);

  await button(host.locator(".printed li", { hasText: "Sora" }), "Manage").click();
  await button(host, "Have it played again").click();
  await textBox(host, "Reason").fill("A ball was moved");
  await button(host, "Have it played again").click();
  await confirm(host, "Undo them and go on");
  await expect(host.locator(".printed .matches li")).toHaveText([/Walkover/, /Called/]);

  await cup.beats("Joon", "Sora");
  await cup.act({ type: "withdraw", entrant: "Joon" });
  await expect(text(host, "Winner: Tae")).toBeVisible();
  await expect(button(host, /^(Pause|Add a|Late entry|Withdraw an|Cancel the)/)).toHaveText(["Late entry"]);
  await button(host, "Late entry").click();
  await textBox(host, "Member's name").fill("Joon");
  await confirm(host, "Add");
  await expect(button(host, "Pause")).toBeVisible();
});

test("a table says why one entrant is above another, through a late entry, a pause and a withdrawal", async ({
  club,
}) => {
  const [boss, ...members] = await founders(club, "Host", "Mina", "Joon", "Sora", "Tae");
  const league = await tournament(club, boss, { target: 50 }, members.slice(0, 3));
  await league.act({ type: "start" });
  await league.beats("Mina", "Joon", [50, 5, 2], [30, 5, 1]);
  await league.beats("Joon", "Sora", [50, 5, 4], [20, 5, 1]);
  const host = await openAs(club, boss, league.path);
  await button(host, "Pause").click();
  await expect(
    text(host, "No match is called and no walkover is given until an organiser resumes."),
  ).toBeVisible();
  await button(host, "Late entry").click();
  await textBox(host, "Member's name").fill("Tae");
  await confirm(host, "Add");
  await league.beats("Sora", "Mina", [50, 5, 2], [30, 5, 1]);
  await expect(host.locator(".standings .entrant")).toHaveText(["Joon", "Mina", "Sora", "Tae"]);
  await expect(host.locator(".ground")).toHaveText([
    "Ahead on high run",
    "Ahead on average",
    "Ahead on points",
  ]);
  await expect(host.locator(".deciding")).toHaveText(["4", "0.800", "2"]);
  await expectUsable(host, "a table");
  await button(host, "Resume").click();
  await expect(button(host, "Pause")).toBeVisible();
  await button(host, "Withdraw an entrant").click();
  await select(host, "Entrant").selectOption("Sora");
  await confirm(host, "Withdraw");
  await expect(host.locator(".standings tr", { hasText: "Sora" })).toContainText("Withdrawn");
  await button(host, "Cancel the tournament").click();
  await textBox(host, "Reason").fill("The hall closes");
  await confirm(host, "Cancel the tournament");
  await expect(host.locator(".heading .badge")).toHaveText("Cancelled");
  await expect(host.locator(".notes p")).toContainText(["Cancelled", "Withdrawn · Sora", "Resumed"]);
  await expect(button(host, ORGANISERS_BUTTONS)).toHaveCount(0);
});

test("a guest only looks, and a member enters with a partner and withdraws", async ({ club }) => {
  const [boss] = await founders(club, "Host", "Mina", "준호");
  const cup = await tournament(club, boss, { pairs: true, name: "복식 대회" });
  const page = await club.open("/tournaments/new", SMALL);
  await waitForScreen(page, "That is for members. Sign in first.");
  await page.goto(`${club.url}/t/00000000`);
  await waitForScreen(page, "There is no such tournament. Check the link.");
  await toLobby(page);
  await link(page, "복식 대회").click();
  await expect(text(page, "Nobody has entered yet.")).toBeVisible();
  await expect(button(page, ORGANISERS_BUTTONS)).toHaveCount(0);
  await expect(button(page, "Enter the tournament")).toHaveCount(0);
  await link(page.locator("main"), "Sign in").click();
  await submitName(page, "Sign in", "Mina");
  await textBox(page, "Your partner's name").fill("Nobody");
  await button(page, "Enter the tournament").click();
  await expect(page.locator("form [role=alert]")).toContainText("Nobody");
  await textBox(page, "Your partner's name").fill("준호");
  await button(page, "Enter the tournament").dblclick();
  await expect(page.locator(".entrants li")).toHaveText(["Mina + 준호"]);
  await expect(button(page, ORGANISERS_BUTTONS)).toHaveCount(0);
  await button(page, "한국어").click();
  await expectUsable(page, "an entry in Korean");
  await button(page, "참가 취소").click();
  await confirm(page, "참가 취소");
  await expect(text(page, "아직 참가자가 없습니다.")).toBeVisible();
  expect((await cup.read()).entrants).toBe(0);
  await page.goto(`${club.url}/tournaments`);
  await expect(link(page, "복식 대회")).toBeVisible();
  await expect(link(page, "대회 만들기")).toHaveCount(0);
  await expectUsable(page, "the list in Korean");
  await page.goto(`${club.url}/tournaments/new`);
  await expect(page.locator("h1")).toContainText("운영자만");
});

test("behind the club's password, a guest follows a match to its room and its replay", async ({
  unstartedClub: club,
}) => {
  await club.start();
  const [boss, ...members] = await founders(club, "Host", "Mina", "Joon");
  await club.kill();
  await club.start("--password", "chalk");
  const cup = await tournament(club, boss, {}, members);
  await cup.act({ type: "start" });
  const guest = await club.open(cup.path, FLAT);
  await button(guest, "Enter the password").click();
  await textBox(guest, "Password").fill("chalk");
  await button(guest, "Continue").click();
  const mina = await answerCall(club, members[0]);
  await expect(guest.locator(".on-now li")).toContainText("Waiting for Joon");
  await expect(button(guest, ORGANISERS_BUTTONS)).toHaveCount(0);
  await link(guest, "Watch").click();
  await expect(guest.locator(".seat")).toHaveCount(2);
  await expect(guest.locator("main").getByRole("button")).toHaveCount(0);
  await answerCall(club, members[1]);
  await expect(guest.locator(".scores")).toBeVisible();
  mina(RESIGN);
  await link(guest.locator(".ending"), "Back to the tournament").click();
  await expect(text(guest, "Winner: Joon")).toBeVisible();
  expect(await downloaded(guest, "Standings as CSV")).toMatch(/Joon.*Mina/s);
  await button(guest, "Matches").click();
  await guest.reload();
  await link(guest, "Replay").click();
  await expect(text(guest, "How it ended: Mina resigned.")).toBeVisible();
});
