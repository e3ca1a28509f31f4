// Members and tournaments made through the routes, so that a test spends its time on the screens that it is about.

import { randomBytes } from "node:crypto";
import { expect } from "@playwright/test";
import { FEATURES, PROTOCOL } from "../src/generated/constants.ts";
import { PASSWORD, printedLink, SMALL } from "./members.ts";

const BOTS_PER_MEMBER = 16;

export async function api(club, who, method, path, body) {
  const answer = await fetch(`http://127.0.0.1:${club.port}/api/${path}`, {
    method,
    headers: { "content-type": "application/json", ...(who && { authorization: `Bearer ${who.key}` }) },
    body: JSON.stringify(body),
  });
  const text = await answer.text();
  expect(answer.ok, `${method} ${path}: ${text}`).toBe(true);
  return text && JSON.parse(text);
}

/** The first is the organiser. */
export async function founders(club, ...names) {
  const [invite, members] = [(await printedLink(club)).split("#")[1], []];
  for (const name of names) {
    const body = { name, password: PASSWORD, invite: members[0] ? undefined : invite };
    members.push(await api(club, members[0], "POST", "members", body));
  }
  return members;
}

/** They need no password, so many are made quickly. */
export async function botAccounts(club, names) {
  const bots = [];
  let owner: unknown;
  for (const [index, name] of names.entries()) {
    if (index % BOTS_PER_MEMBER === 0)
      owner = await api(club, undefined, "POST", "members", { name: `Owner ${index}`, password: PASSWORD });
    bots.push({ ...(await api(club, owner, "POST", "me/bots", { name })), isBot: true });
  }
  return bots;
}

/** In a browser that is signed in already. */
export async function openAs(club, { key }, path, options = SMALL) {
  const { member } = await api(club, { key }, "GET", "me");
  const prepare = async (page) => {
    await page.context().addCookies([{ name: `carom-key-${club.port}`, value: key, url: club.url }]);
    await page.addInitScript((json) => localStorage.setItem("carom.member", json), JSON.stringify(member));
  };
  return club.open(path, { ...options, prepare });
}

/** Four-ball to one scoring shot, seeded in the order of entry. */
export async function tournament(club, organiser, terms, entrants = []) {
  const body = { name: "Friday", target: 10, seeding: "entry", ...terms };
  const { tournament: id } = await api(club, organiser, "POST", "tournaments", body);
  const act = (act) => api(club, organiser, "POST", `tournaments/${id}/acts`, act);
  const read = () => api(club, organiser, "GET", `tournaments/${id}`);
  for (let first = 0; first < entrants.length; first += 32)
    await act({
      type: "enter",
      entrants: entrants.slice(first, first + 32).map(({ member }) => [member]),
    });
  const between = async (...names) =>
    (await read()).matches.find(({ entrants }) => names.every((name) => entrants.includes(name)));
  /** `lines` has each one's score, innings and high run, the winner's first. */
  const beats = async (winner, loser, ...lines) => {
    const { number, entrants } = await between(winner, loser);
    const sides = lines.map(([score, innings, high_run]) => ({ score, innings, high_run }));
    if (entrants[0] !== winner) sides.reverse();
    await act({ type: "result", number, winner, sides: sides[0] && sides, reason: "On the hall's table" });
  };
  return { id, path: `/t/${id}`, act, read, between, beats };
}

/** A member who takes their seat with no page. Gives a function that sends a command. */
export async function sit(club, { key, member, isBot = false }, room) {
  const socket = new WebSocket(`ws://127.0.0.1:${club.port}/ws`, "carom.json");
  const send = (message) => socket.send(JSON.stringify(message));
  const player = { name: member, bot: isBot, ready: true };
  socket.onopen = () =>
    send({
      protocol: PROTOCOL,
      features: FEATURES,
      type: "join",
      room,
      token: randomBytes(16).toString("hex"),
      key,
      player,
    });
  const welcome = await new Promise((resolve) => {
    socket.onmessage = ({ data }) => resolve(JSON.parse(data));
  });
  expect(welcome.type, JSON.stringify(welcome)).toBe("welcome");
  let n = welcome.last_n;
  return (command) => send({ type: "command", n: ++n, ...command });
}

/** Once the member is called. */
export async function answerCall(club, who) {
  const called = async () => (await api(club, who, "GET", "me")).calls[0]?.room;
  await expect.poll(called).toBeDefined();
  return sit(club, who, await called());
}

export const RESIGN = { room: { type: "resign" } };
export const SCORING_OPENING = {
  game: { type: "shoot", turn: 1, shot: { aim_mdeg: 5481, power_permille: 450, top_pct: 50 } },
};
