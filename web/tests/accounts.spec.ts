// Members' accounts, and what organisers do.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { FLAT, test } from "./club.ts";
import {
  createRoom,
  expectSignedIn,
  expectUsable,
  marked,
  organiser,
  PASSWORD,
  pathIn,
  printedLink,
  SMALL,
  signIn,
  signUp,
  sitIn,
  startShortMatch,
  submitName,
  tile,
  winShortMatch,
} from "./members.ts";
import {
  button,
  dialog,
  link,
  notices,
  picture,
  select,
  sitDown,
  text,
  textBox,
  waitForScreen,
  waitForTurn,
} from "./screens.ts";

const SIGNED_OUT = "You have been signed out. Sign in again.";

function manage(page, name) {
  return button(page.locator(".listing li", { hasText: name }), "Manage").click();
}

/** By the keyboard, since the lobby's list of members may arrive in the middle of a click, and move the link. */
function follow(lobbyLink) {
  return lobbyLink.press("Enter");
}

test("signing up says what is wrong, and all tabs sign in and out together", async ({ club }) => {
  await signUp(club, "Mina");
  const page = await club.open("/sign-up", SMALL);
  const tab = await club.openTab(page.context(), "/", FLAT);
  await submitName(page, "Sign up", "MINA");
  await expect(text(page, "A member already has that name, or one that looks like it.")).toBeVisible();
  await submitName(page, "Sign up", "Joon", "short");
  await expect(page.getByText("A password needs 8 to 128 characters")).toBeVisible();
  await expectUsable(page, "signing up");
  // A tab that is still loading would not outlast the loss of the network.
  await expect(textBox(tab, "Your name")).toBeVisible();
  await page.context().setOffline(true);
  await submitName(page, "Sign up", "Joon");
  await expect(text(page, "The server cannot be reached.")).toBeVisible();
  await page.context().setOffline(false);
  await button(page, "Sign up").dblclick();
  for (const each of [page, tab]) await expectSignedIn(each, "Joon");
  expect(await page.evaluate(() => document.cookie + JSON.stringify(localStorage))).not.toMatch(
    /[0-9a-f]{64}/,
  );
  await follow(link(page, "Account"));
  await button(page, "Sign out").click();
  await expect(textBox(tab, "Your name")).toBeVisible();
  await link(page, "Sign in").click();
  await submitName(page, "Sign in", "Joon", "not the password");
  await expect(text(page, "That name or password is wrong.")).toBeVisible();
  await button(page, "한국어").click();
  await expect(text(page, "이름이나 비밀번호가 맞지 않습니다.")).toBeVisible();
  await expectUsable(page, "signing in, in Korean");
});

test("a member who is signed in becomes organiser by the link, which works once", async ({ club }) => {
  const [mina, path] = [await signUp(club, "Mina"), await printedLink(club)];
  await mina.goto(`${club.url}/organise`);
  await waitForScreen(mina, "Only an organiser can do that.");
  await mina.goto(club.url + path);
  await expect(mina).toHaveURL(`${club.url}/invite`);
  await mina.reload();
  await button(mina, "Make me the organiser").click();
  await waitForScreen(mina, "Organise the club");
  await mina.goto(club.url + path);
  await waitForScreen(mina, "That link has been used or has expired. Ask an organiser for another.");
});

test("a member looks after their devices, password, bots and data", async ({ club }) => {
  const [mina, joon] = [await signUp(club, "Mina"), await signUp(club, "Joon")];
  const room = await createRoom(mina);
  await sitIn(club, joon, room);
  await winShortMatch(mina, joon);
  const laptop = await signIn(club, "Mina", FLAT);
  await mina.goto(`${club.url}/account`);
  await button(mina, "Sign it out").click();
  await expect.poll(() => notices(laptop)).toContain(SIGNED_OUT);
  await expect(link(laptop, "Sign in")).toBeVisible();

  await textBox(mina, "Bot's name").fill("Robo");
  await button(mina, "Add a bot account").dblclick();
  const key = await textBox(mina, "Key").inputValue();
  const asBot = () =>
    fetch(`http://127.0.0.1:${club.port}/api/me`, { headers: { authorization: `Bearer ${key}` } });
  expect((await (await asBot()).json()).member.name).toBe("Robo");
  await button(mina, "Close").click();
  await expect(picture(mina, "Bot")).toBeVisible();
  await expectUsable(mina, "the account");
  await button(mina, "New key").click();
  await button(mina.getByRole("dialog"), "New key").click();
  await expect(textBox(mina, "Key")).not.toHaveValue(key);
  expect((await asBot()).status).toBe(401);
  await button(mina, "Close").click();

  const tab = await club.openTab(mina.context(), room, FLAT);
  await expect(tab.locator(".scores")).toBeVisible();
  await textBox(mina, "Current password").fill(PASSWORD);
  await textBox(mina, "New password").fill("another password");
  await button(mina, "Change the password").click();
  await expect.poll(() => notices(mina)).toContain("Your password has been changed.");
  // The old key's socket has been closed by now, so only one with the new key can hear this.
  await textBox(joon, "Say something").fill("still there?");
  await button(joon, "Send").click();
  await expect(tab.getByRole("log")).toContainText("still there?");
  await expectSignedIn(tab, "Mina");
  expect(await notices(tab)).not.toContain(SIGNED_OUT);
  await tab.close();
  const [download] = await Promise.all([
    mina.waitForEvent("download"),
    button(mina, "Export my matches as CSV").click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toContain("Joon");

  await button(mina, "Delete my account").click();
  await textBox(mina.getByRole("dialog"), "Password").fill("another password");
  await button(mina, "Delete it for good").click();
  await expect(textBox(mina, "Your name")).toBeVisible();
  await mina.goto(`${club.url}/members/Mina`);
  await expect(text(mina, "There is no such member.")).toBeVisible();
});

test("an organiser sets a handicap, gives a password link, and bans a member in mid-match", async ({
  club,
}) => {
  const [host, mina, joon] = [await organiser(club), await signUp(club, "Mina"), await signUp(club, "Joon")];
  await manage(host, "Joon");
  await select(host, "Four-ball handicap").selectOption("200");
  await expect(button(host, "Mute")).toBeEnabled();
  await expectUsable(host, "managing a member");
  await button(host, "Make a link for a lost password").click();
  await joon.goto(club.url + (await pathIn(textBox(host, "Link"))));
  await expect(joon).toHaveURL(`${club.url}/new-password`);
  await textBox(joon, "New password").fill("another password");
  await expectUsable(joon, "a new password");
  await button(joon, "Set the password").click();
  await follow(link(joon, "My profile"));
  await expect(tile(joon, "Handicap")).toHaveText("200");

  await sitIn(club, joon, await createRoom(mina));
  await expect(select(joon, "Target")).toHaveValue("200");
  await startShortMatch(mina, joon);
  await waitForTurn(mina);
  await button(host, "Close").click();
  await button(host, "Ban").click();
  await waitForScreen(host, "Ban Member Joon?");
  await button(host, "Ban").click();
  await waitForScreen(mina, "You win!");
  await link(joon.locator("header"), "Sign in").click();
  await submitName(joon, "Sign in", "Joon", "another password");
  await expect(text(joon, "An organiser has banned this account.")).toBeVisible();
  await expect(button(host, "Lift the ban")).toBeVisible();
  await button(host, "Close").click();
  await button(host, "Log").click();
  await expect(host.locator(".listing li")).toContainText([
    "Banned Joon",
    "Made a password link for Joon",
    "Set the handicap of Joon: Four-ball 200",
  ]);
  await expectUsable(host, "the log");
});

test("a seated member who is signed out from elsewhere signs in and plays on", async ({ club }) => {
  const [mina, joon] = [await signUp(club, "Mina"), await signUp(club, "Joon")];
  await sitIn(club, joon, await createRoom(mina));
  await startShortMatch(mina, joon);
  const laptop = await signIn(club, "Mina", FLAT);
  await follow(link(laptop, "Account"));
  await button(laptop, "Sign it out").click();
  await waitForScreen(mina, SIGNED_OUT);
  await expect(link(mina.locator("main"), "Sign in")).toBeVisible();
  await mina.reload();
  await link(mina.locator("main"), "Sign in").click();
  await submitName(mina, "Sign in", "Mina");
  await waitForTurn(mina);
});

test("an organiser mutes and removes a guest in a private room, and closes it", async ({ club }) => {
  const [host, mina] = [await organiser(club), await signUp(club, "Mina")];
  const guest = await club.open(await createRoom(mina), FLAT);
  await sitDown(guest, "Pest");
  await button(host, "Rooms").click();
  await manage(host, "Pest");
  const pest = host.locator("dialog li", { hasText: "Pest" });
  await expectUsable(host, "managing a room");
  await button(pest, "Mute").click();
  await expect.poll(() => notices(host)).toContain("Pest is muted in this room.");
  await textBox(guest, "Say something").fill("hello");
  await button(guest, "Send").click();
  await expect.poll(async () => `${await notices(guest)}`).toContain("muted");
  await button(pest, "Remove").click();
  await button(dialog(host, "Remove Pest?"), "Remove").click();
  await waitForScreen(guest, "You were removed from this room, and cannot come back.");
  await manage(host, "Mina");
  await button(host, "Close the room").click();
  await expect(host.getByText("Everyone in it is put out")).toBeVisible();
  await button(host, "Close the room").click();
  await expect(mina.getByRole("heading", { name: "closed this room" })).toBeVisible();
});

test("a closed club asks for its password and an invitation, and seats only members", async ({
  unstartedClub: club,
}) => {
  await club.start("--password", "chalk", "--members-only", "--sign-up", "invite");
  const givePassword = async (page) => {
    await textBox(dialog(page, "Club password"), "Password").fill("chalk");
    await button(page, "Continue").click();
  };
  const host = await club.open(await printedLink(club), SMALL);
  await submitName(host, "Sign up", "Host");
  await givePassword(host);
  await waitForScreen(host, "Organise the club");
  const laptop = await signIn(club, "Host", FLAT);
  const room = await createRoom(laptop);

  const guest = await club.open("/sign-up", SMALL);
  await expect(text(guest, "Signing up needs an invitation from an organiser.")).toBeVisible();
  await guest.goto(`${club.url}/members/Host`);
  await button(guest, "Enter the password").click();
  await givePassword(guest);
  await expect(marked(guest.locator("h1"))).toHaveText("Host");
  await guest.goto(club.url + room);
  await expect(text(guest, "Only members can sit down here.")).toBeVisible();
  await expect(button(guest, "Sit here")).toBeDisabled();
});

test("a guest's paths load none of the club, and a server without one is not asked for it", async ({
  club,
}) => {
  const asked = [];
  const prepare = async (page) => {
    page.on("request", (request) => asked.push(new URL(request.url()).pathname));
  };
  const guest = await club.open("/", { ...FLAT, prepare });
  await createRoom(guest);
  expect(asked.filter((path) => /\/api\/me|\/assets\/club/.test(path))).toEqual([]);

  const mina = await signUp(club, "Mina");
  // As the first release serves the page.
  await mina.addInitScript(() =>
    document.addEventListener("readystatechange", () =>
      document.querySelector("link[rel=manifest]")?.remove(),
    ),
  );
  // The lobby that is open may still be asking who is online.
  const lobby = mina.url();
  await mina.goto("about:blank");
  asked.length = 0;
  await prepare(mina);
  await mina.goto(lobby);
  await expect(textBox(mina, "Your name")).toBeVisible();
  await expect(text(mina, "No public room is open just now.")).toBeVisible();
  await expect(link(mina, "Sign in")).toHaveCount(0);
  expect(asked.filter((path) => /\/api\/(me|club)|\/assets\/club/.test(path))).toEqual([]);
});
