// Getting members into a club, and through a match.

import { expect } from "@playwright/test";
import { expectAccessible } from "./axe.ts";
import { FLAT, PHONE } from "./club.ts";
import {
  button,
  getReady,
  link,
  scoreTheOpening,
  select,
  textBox,
  waitForScreen,
  waitForWaitingRoom,
} from "./screens.ts";

export const PASSWORD = "a long password";
export const SMALL = { ...FLAT, ...PHONE };

/** Its path. */
export async function printedLink(club) {
  await expect.poll(() => club.printed).toMatch(/\/invite#\w{64}/);
  return /\/invite#\w+/.exec(club.printed)[0];
}

export async function pathIn(field) {
  const { pathname, hash } = new URL(await field.inputValue());
  return pathname + hash;
}

export async function submitName(page, action, name, password = PASSWORD) {
  await textBox(page, "Name").fill(name);
  await textBox(page, "Password").fill(password);
  await button(page, action).click();
}

export async function expectSignedIn(page, name) {
  await expect(page.locator(".account-link")).toHaveText(name);
  // The form goes on to the next screen only after the name has been drawn.
  await expect(page).not.toHaveURL((url) => /^\/sign-(in|up)$/.test(url.pathname));
}

export async function signUp(club, name, path = "/sign-up", options = SMALL) {
  const page = await club.open(path, options);
  await submitName(page, "Sign up", name);
  await expectSignedIn(page, name);
  return page;
}

export async function signIn(club, name, options = SMALL) {
  const page = await club.open("/sign-in", options);
  await submitName(page, "Sign in", name);
  await expectSignedIn(page, name);
  return page;
}

export async function organiser(club, name = "Host") {
  const page = await signUp(club, name, await printedLink(club));
  await waitForScreen(page, "Organise the club");
  return page;
}

export async function toLobby(page) {
  await link(page, "Carom").click();
}

/** From the lobby. Gives the room's path. */
export async function createRoom(page, choose) {
  await link(page, "Create a room").click();
  await choose?.();
  await button(page, "Create").click();
  await waitForWaitingRoom(page);
  return new URL(page.url()).pathname;
}

export async function sitIn(club, page, room) {
  await page.goto(club.url + room);
  await button(page, "Sit here").first().click();
  await expect(button(page, "I'm ready")).toBeVisible();
}

/** The host opens, and has one point to make. */
export async function startShortMatch(host, other) {
  await select(host, "Target").selectOption("10");
  await expect(other.locator(".seat").first()).toContainText(/Target 10$/);
  await getReady(other);
  await getReady(host);
}

export async function winShortMatch(host, other) {
  await startShortMatch(host, other);
  await scoreTheOpening(host);
  await waitForScreen(host, "You win!");
}

export function marked(within) {
  return within.locator(".member:has(.shield)");
}

export function tile(page, name) {
  return page
    .locator(".tiles > div")
    .filter({ has: page.getByText(name, { exact: true }) })
    .locator("b");
}

/** It passes axe-core, and fits the window's width. */
export async function expectUsable(page, screen) {
  await expectAccessible(page, screen);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize().width);
}
