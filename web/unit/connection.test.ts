import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { PING_AFTER_MS, SILENCE_MS } from "../src/generated/constants.ts";
import { Connection } from "../src/online/connection.ts";
import { passTime, sockets, web } from "./browser.ts";

const HOUR_MS = 3_600_000;
const PONG = { type: "pong" };
const WAKE_UPS = {
  online: () => dispatchEvent(new Event("online")),
  visibilitychange: () => document.dispatchEvent(new Event("visibilitychange")),
};

function connect({ triesAgain = true } = {}) {
  const [messages, losses] = [[], []];
  const connection = new Connection({
    hello: () => ({ type: "watch", after: messages.length }),
    message: (message) => messages.push(message),
    lost(refusal) {
      losses.push(refusal);
      return triesAgain;
    },
  });
  return { connection, messages, losses };
}

function answer() {
  const socket = sockets.at(-1);
  socket.accept();
  socket.receive(PONG);
  return socket;
}

async function msUntilNextSocket() {
  const count = sockets.length;
  for (let waitedMs = 1; waitedMs <= 10_000; waitedMs++) {
    await passTime(1);
    if (sockets.length > count) return waitedMs;
  }
  assert.fail("it never tried again");
}

async function assertStaysClosed(connection) {
  for (const wakeUp of Object.values(WAKE_UPS)) wakeUp();
  await passTime(HOUR_MS);
  assert.deepEqual(
    sockets.map(({ isClosed }) => isClosed),
    [true],
  );
  assert.equal(connection.isConnected.value, false);
}

test("the socket goes to the page's own server, and is secure if the page is", async () => {
  connect();
  location.origin = "https://club.test";
  connect();
  assert.deepEqual(
    sockets.map(({ url, protocol }) => `${url} ${protocol}`),
    ["ws://club.test:8080/ws carom.json", "wss://club.test/ws carom.json"],
  );
});

test("the hello goes when the socket opens, and nothing else until the server answers", async () => {
  const { connection, messages } = connect();
  const [socket] = sockets;
  assert.deepEqual(socket.sent, []);
  socket.accept();
  connection.send({ type: "chat", text: "too early" });
  assert.equal(connection.isConnected.value, false);
  socket.receive(PONG);
  connection.send({ type: "chat", text: "hi" });
  assert.equal(connection.isConnected.value, true);
  assert.deepEqual(messages, [PONG]);
  assert.deepEqual(socket.sent, [
    { type: "watch", after: 0 },
    { type: "chat", text: "hi" },
  ]);
});

test("each new socket gets a new hello, and the old one is no longer heard", async () => {
  const { connection, messages, losses } = connect();
  answer().drop();
  assert.equal(connection.isConnected.value, false);
  await msUntilNextSocket();
  sockets[0].receive(PONG);
  sockets[0].drop();
  sockets[1].accept();
  assert.deepEqual(sockets[1].sent, [{ type: "watch", after: 1 }]);
  assert.deepEqual([messages, losses], [[PONG], [undefined]]);
});

for (const [random, expectedMs] of [
  [0, [50, 100, 200, 400, 800, 1500, 1500]],
  [0.5, [75, 150, 300, 600, 1200, 2250, 2250]],
  [1 - Number.EPSILON, [100, 200, 400, 800, 1600, 3000, 3000]],
]) {
  test(`the wait doubles from ${expectedMs[0]} to ${expectedMs.at(-1)} ms, and starts over after an answer`, async () => {
    mock.method(Math, "random", () => random);
    connect();
    const fail = async () => {
      // A proxy may accept a socket for a server that is down.
      sockets.at(-1).accept();
      sockets.at(-1).drop();
      return await msUntilNextSocket();
    };
    for (const waitMs of expectedMs) assert.equal(await fail(), waitMs);
    answer();
    assert.equal(await fail(), expectedMs[0]);
  });
}

test("a server that never answers the hello is given up on", async () => {
  const { losses } = connect();
  sockets[0].accept();
  await passTime(PING_AFTER_MS - 1);
  assert.deepEqual(losses, []);
  await passTime(1);
  assert.deepEqual([losses, sockets[0].isClosed], [[undefined], true]);
});

test("a quiet server is pinged, and one that stays silent is given up on", async () => {
  const { losses } = connect();
  const socket = answer();
  await passTime(PING_AFTER_MS - 1);
  assert.deepEqual(socket.sent.slice(1), []);
  await passTime(1);
  assert.deepEqual(socket.sent.slice(1), [{ type: "ping" }]);
  await passTime(SILENCE_MS - PING_AFTER_MS - 1);
  assert.deepEqual(losses, []);
  await passTime(1);
  assert.deepEqual([losses, socket.isClosed], [[undefined], true]);
  assert.ok((await msUntilNextSocket()) <= 100);
});

test("answered pings keep the connection", async () => {
  const { losses } = connect();
  const socket = answer();
  for (let ping = 0; ping < 5; ping++) {
    await passTime(PING_AFTER_MS);
    await passTime(SILENCE_MS - PING_AFTER_MS - 1);
    socket.receive(PONG);
  }
  assert.deepEqual([losses, socket.sent.slice(1)], [[], Array(5).fill({ type: "ping" })]);
});

test("retry_after_ms is added to the wait", async () => {
  mock.method(Math, "random", () => 0);
  const { messages, losses } = connect();
  const refusal = { type: "closed", code: "restarting", message: "", retry_after_ms: 5000 };
  answer().receive(refusal);
  assert.deepEqual([messages, losses], [[PONG], [refusal]]);
  assert.equal(await msUntilNextSocket(), 5050);
});

test("a final refusal ends it", async () => {
  const { connection, losses } = connect({ triesAgain: false });
  const refusal = { type: "closed", code: "removed", message: "" };
  answer().receive(refusal);
  await assertStaysClosed(connection);
  assert.deepEqual(losses, [refusal]);
});

for (const [state, reach] of Object.entries({
  opening: () => {},
  connected: answer,
  "waiting to try again": () => answer().drop(),
})) {
  test(`closing while ${state} stops everything`, async () => {
    const { connection, messages, losses } = connect();
    reach();
    const traffic = () => [messages.length, losses.length, sockets[0].sent.length];
    const before = traffic();
    connection.close();
    answer().drop();
    connection.send({ type: "ping" });
    await assertStaysClosed(connection);
    assert.deepEqual(traffic(), before);
  });
}

for (const [event, wakeUp] of Object.entries(WAKE_UPS)) {
  test(`${event} pings at once, and silence counts from that ping`, async () => {
    const { losses } = connect();
    const socket = answer();
    wakeUp();
    assert.deepEqual(socket.sent.slice(1), [{ type: "ping" }]);
    await passTime(SILENCE_MS - PING_AFTER_MS - 1);
    assert.deepEqual(losses, []);
    await passTime(1);
    assert.deepEqual(losses, [undefined]);
  });

  test(`${event} cuts the wait short, and opens only one socket`, async () => {
    connect();
    answer().drop();
    wakeUp();
    wakeUp();
    await passTime(0);
    assert.equal(sockets.length, 2);
    wakeUp();
    await passTime(PING_AFTER_MS - 1);
    assert.deepEqual([sockets.length, sockets[1].sent], [2, []]);
  });
}

for (const [server, statuses, socketCount] of [
  ["is down", {}, 0],
  ["is down behind a proxy that has the page", { "/healthz": 502, "/": 200 }, 0],
  ["is down behind a proxy that says 503", { "/healthz": 503, "/": 503 }, 0],
  ["is down behind a proxy that hides /healthz", { "/healthz": 404, "/": 502 }, 0],
  ["gives no answer", { "/healthz": "silence", "/": "silence" }, 0],
  ["has trouble with its database", { "/healthz": 503, "/": 200 }, 1],
  ["is up behind a proxy that hides /healthz", { "/healthz": 404, "/": 200 }, 1],
  ["is up behind a proxy that drops /healthz", { "/": 200 }, 1],
]) {
  test(`a server that ${server} is ${socketCount ? "dialled" : "asked again, and dialled once it is up"}`, async () => {
    connect();
    web.statuses = statuses;
    answer().drop();
    await passTime(100);
    assert.equal(sockets.length - 1, socketCount);
    if (socketCount > 0) return;
    for (let ask = 0; ask < 5; ask++) await passTime(PING_AFTER_MS);
    assert.deepEqual([sockets.length, web.asked.filter((path) => path === "/healthz").length], [1, 6]);
    web.statuses = { "/healthz": 200 };
    await passTime(PING_AFTER_MS);
    assert.equal(sockets.length, 2);
  });
}

test("closing while the server is being asked opens no socket", async () => {
  const { connection } = connect();
  answer().drop();
  WAKE_UPS.online();
  connection.close();
  await assertStaysClosed(connection);
});

function beginShortcut(connection, old) {
  old.receive({ type: "shortcut", route: 7 });
  connection.takeShortcut();
  sockets.at(-1).accept();
  return sockets.at(-1);
}

function welcome() {
  sockets.at(-1).accept();
  sockets.at(-1).receive({ type: "welcome", room: "ROOM" });
  return sockets.at(-1);
}

test("a shortcut's hello waits for the last pong, so that it overtakes nothing", () => {
  const { connection } = connect();
  const old = welcome();
  WAKE_UPS.visibilitychange();
  connection.send({ type: "chat", text: "hi" });
  const shortcut = beginShortcut(connection, old);
  old.receive(PONG);
  assert.equal(shortcut.sent.length, 0);
  old.receive(PONG);
  assert.equal(shortcut.sent.length, 1);
});

test("the hello of a shortcut that was given up does not cost the seat when it arrives late", async () => {
  const { connection, losses } = connect();
  const replaced = { type: "closed", code: "replaced", message: "" };
  const old = welcome();
  beginShortcut(connection, old);
  old.receive(PONG);
  await passTime(10_000);
  for (let times = 0; times < 2; times++) {
    await msUntilNextSocket();
    welcome().receive(replaced);
  }
  assert.deepEqual(losses, [undefined, undefined, replaced]);
});
