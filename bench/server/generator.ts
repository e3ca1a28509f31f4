// A process of the load generator. It paces and times every server's messages with the same code.

import { setImmediate as poll, setTimeout as sleep } from "node:timers/promises";
import { bunAimers, caromAimers } from "./aimers.ts";
import { type Ears, type Heard, IDS, type Orders, type Spell } from "./play.ts";
import { caromShooters, colyseusShooters } from "./shooters.ts";

const ROOMS_AT_ONCE = 32;
/** What has not come this long after a spell's end is lost. */
const PATIENCE_MS = 2000;
/** Sockets are not read during a nap, so a time may be too long by this much. */
const NAP_MS = 0.25;
const TIMER_SLACK_MS = 2;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

process.on("disconnect", () => process.exit());
const { players, url, firstRoom, rooms }: Orders = JSON.parse(process.argv[2] ?? "");
const seating =
  players.kind === "colyseus-shots"
    ? colyseusShooters(players.shotBytes)
    : { "carom-aim": caromAimers, "bun-aim": bunAimers, "carom-shots": caromShooters }[players.kind];

const senders: ((id: number) => void)[] = [];
const sentAtMs = new Float64Array(IDS);
const faults: string[] = [];
let [sent, beganMs] = [0, 0];
let waitsMs: number[] = [];
const ears: Ears = {
  onHeard(id) {
    const fromMs = sentAtMs[id] ?? 0;
    if (fromMs >= beganMs) waitsMs.push(performance.now() - fromMs);
  },
  onFault: (why) => faults.push(why),
};

/** A timer counts whole milliseconds, so it would send in bursts, which cost a server far less a message. */
async function until(dueMs: number): Promise<void> {
  const earlyMs = (): number => dueMs - performance.now();
  if (earlyMs() > TIMER_SLACK_MS + 1) await sleep(earlyMs() - TIMER_SLACK_MS);
  do {
    await poll();
    if (earlyMs() > 0) Atomics.wait(NEVER_SET, 0, 0, Math.min(earlyMs(), NAP_MS));
  } while (earlyMs() > 0);
}

/** The rooms send in rotation. No answer, late or missing, moves the schedule. */
async function play({ perS, seconds }: Spell): Promise<Heard> {
  [beganMs, waitsMs] = [performance.now(), []];
  const [count, endMs] = [Math.round(perS * seconds), beganMs + 1000 * seconds];
  const latesMs: number[] = [];
  while (latesMs.length < count) {
    const dueMs = beganMs + (1000 * latesMs.length) / perS;
    await until(dueMs);
    const [id, nowMs] = [sent % IDS, performance.now()];
    sentAtMs[id] = nowMs;
    latesMs.push(nowMs - dueMs);
    senders[sent++ % rooms]?.(id);
  }
  await until(endMs);
  const [due, givenUpMs] = [count * seating.hearings, performance.now() + PATIENCE_MS];
  while (waitsMs.length < due && performance.now() < givenUpMs) await sleep(1);
  return { due, waitsMs, latesMs, faults };
}

let nextRoom = firstRoom;
/** Each room has its own loopback address, so none meets an address's limits or runs out of ports. */
async function seatRooms(): Promise<void> {
  while (nextRoom < firstRoom + rooms) {
    const room = nextRoom++;
    senders.push(
      await seating.seat({ url, from: `127.2.${Math.floor(room / 250)}.${1 + (room % 250)}` }, ears),
    );
  }
}
await Promise.all(Array.from({ length: ROOMS_AT_ONCE }, seatRooms));
process.on("message", async (spell: Spell) => process.send?.(await play(spell)));
process.send?.("seated");
