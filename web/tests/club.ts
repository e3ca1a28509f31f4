// A real server for each test, and pages that must log no error.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";
import { getReady, recordNotices, sitDown } from "./screens.ts";

export const BIN = resolve(import.meta.dirname, "../..", process.env.CARGO_TARGET_DIR ?? "target", "debug");
export const DIST = resolve(import.meta.dirname, "../dist");
/** BUILT_IN_PAGE is for a server that was built with the `page` feature. */
const PAGE_FLAGS = process.env.BUILT_IN_PAGE ? [] : ["--page-dir", DIST];
/** The browser's own notes on a server that is down or wants a password. */
const NETWORK_NOTES =
  /^WebSocket (connection to .* failed|is already in CLOSING)|^Failed to load resource.*(40[01349]|502|ERR_)/;

/** Shots end at once. */
export const STILL = { reducedMotion: "reduce" };
/** Also draws the flat table, since WebGL in software is most of what a page costs. */
export const FLAT = { ...STILL, hasWebGl: false };
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

class Club {
  /** Browsers trust `localhost` like https, and give it a service worker. */
  host = "club.test";
  port = 0;
  scheme = "http";
  pageFlags = PAGE_FLAGS;
  children = [];
  errors = [];
  contexts = [];

  constructor(browser, folder) {
    Object.assign(this, { browser, folder });
  }

  get url() {
    return `${this.scheme}://${this.host}:${this.port}`;
  }

  /** On a free port the first time, and on that same port after `kill`. */
  async start(...flags) {
    const [address, database] = [`127.0.0.1:${this.port}`, `${this.folder}/carom.db`];
    this.server = this.run("carom-server", [
      "--listen",
      address,
      "--database",
      database,
      ...this.pageFlags,
      ...flags,
    ]);
    this.printed = "";
    this.server.stdout.on("data", (text) => (this.printed += text));
    const [banner] = await Promise.race([
      once(createInterface(this.server.stdout), "line"),
      once(this.server, "close").then(() => []),
    ]);
    expect(banner, `the server stopped: ${this.server.log}`).toBeDefined();
    this.port = banner.split(":").at(-1);
  }

  async kill() {
    await kill(this.server);
  }

  run(program, flags) {
    const child = spawn(`${BIN}/${program}`, flags, { stdio: ["ignore", "pipe", "pipe"] });
    child.log = "";
    child.stderr.on("data", (text) => (child.log += text));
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
    expect(last, `carom ${words}: ${child.log}`).toBeDefined();
    return JSON.parse(last);
  }

  /** In a browser of its own. */
  async open(path, { prepare, hasWebGl = true, ...options } = {}) {
    const context = await this.browser.newContext(options);
    this.contexts.push(context);
    return this.openTab(context, path, { prepare, hasWebGl });
  }

  async openTab(context, path, { prepare, hasWebGl = true }) {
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
    await page.addInitScript(recordNotices);
    if (!hasWebGl) await page.addInitScript(removeWebGl);
    await prepare?.(page);
    await page.goto(this.url + path);
    return page;
  }

  /** Seats a person, who is then ready. */
  async seat(room, name, options) {
    const page = await this.open(`/r/${room}`, options);
    await sitDown(page, name);
    await getReady(page);
    return page;
  }

  async close() {
    for (const context of this.contexts) await context.close();
    await Promise.all(this.children.map(kill));
  }
}

/** A page's network, for a test to cut. Give its `prepare` to `open`. */
export class Network {
  isDown = false;

  prepare = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) => {
      if (this.isDown) return socket.close();
      this.ends = [socket, socket.connectToServer()];
    });

  async cut() {
    this.isDown = true;
    await Promise.all(this.ends.map((end) => end.close()));
  }
}

async function kill(child) {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

function removeWebGl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "2d" ? getContext.call(this, kind, ...rest) : null;
  };
}

export const test = base.extend({
  /** For a test that gives the server flags of its own. */
  unstartedClub: async ({ browser }, use, info) => {
    const club = new Club(browser, info.outputPath());
    await use(club);
    await club.close();
    expect(club.errors).toEqual([]);
  },
  club: async ({ unstartedClub }, use) => {
    await unstartedClub.start();
    await use(unstartedClub);
  },
});
