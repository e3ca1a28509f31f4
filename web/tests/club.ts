// A real server for each test, and pages that must log no error.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";

const BIN = resolve(import.meta.dirname, "../..", process.env.CARGO_TARGET_DIR ?? "target", "debug");
/** The browser's own notes on a server that is down or wants a password. */
const NETWORK_NOTES = /^WebSocket connection to .* failed|^Failed to load resource.*(40[014]|ERR_)/;

class Club {
  port = 0;
  children = [];
  errors = [];
  contexts = [];

  constructor(browser, folder) {
    Object.assign(this, { browser, folder });
  }

  get url() {
    return `http://club.test:${this.port}`;
  }

  async start(...flags) {
    this.server = this.run("carom-server", [
      "--listen",
      `127.0.0.1:${this.port}`,
      "--database",
      `${this.folder}/carom.db`,
      ...flags,
    ]);
    const [banner] = await once(createInterface(this.server.stdout), "line");
    this.port = banner.split(":").at(-1);
  }

  async kill() {
    this.server.kill("SIGKILL");
    await once(this.server, "exit");
  }

  run(program, flags) {
    const child = spawn(`${BIN}/${program}`, flags, { stdio: ["ignore", "pipe", "ignore"] });
    this.children.push(child);
    return child;
  }

  /** Gives the last line of its JSON. */
  async carom(words) {
    const child = this.run("carom", [
      ...words.split(" "),
      "--json",
      "--server",
      `http://127.0.0.1:${this.port}`,
    ]);
    let last: string;
    for await (last of createInterface(child.stdout));
    return JSON.parse(last ?? "null");
  }

  /** In a browser of its own. */
  async open(path, { prepare, ...options } = {}) {
    const context = await this.browser.newContext(options);
    this.contexts.push(context);
    const page = await context.newPage();
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on(
      "console",
      (note) => note.type() === "error" && !NETWORK_NOTES.test(note.text()) && this.errors.push(note.text()),
    );
    page.on(
      "request",
      (request) => request.url().startsWith(this.url) || this.errors.push(`loaded ${request.url()}`),
    );
    await prepare?.(page);
    await page.goto(this.url + path);
    return page;
  }

  /** Seats a person, who is then ready. */
  async seat(room, name, options) {
    const page = await this.open(`/r/${room}`, options);
    await page.getByLabel("Your name").fill(name);
    await button(page, "Sit here").first().click();
    await button(page, "I'm ready").click();
    return page;
  }
}

export const test = base.extend({
  club: async ({ browser }, use, info) => {
    const club = new Club(browser, info.outputPath());
    await club.start();
    await use(club);
    for (const context of club.contexts) await context.close();
    for (const child of club.children) child.kill("SIGKILL");
    expect(club.errors).toEqual([]);
  },
});

/** Shots end at once. */
export const STILL = { reducedMotion: "reduce" };
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export function scores(page) {
  return page.locator(".score b");
}

export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

export async function scoreTheOpening(page) {
  await expect(page.locator(".shoot")).toBeEnabled();
  await press(page, "ArrowRight ArrowRight ArrowRight Period Period KeyW KeyW KeyW KeyW KeyW Space");
}
