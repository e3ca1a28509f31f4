// What `carom load` does, for the Colyseus relay: the same schedule, log line and report.

import { createHistogram } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, type Room } from "@colyseus/sdk";

const SEATS = 4;
const ROOMS_AT_ONCE = 16;
const [url, ...numbers] = process.argv.slice(2);
const [roomCount = 0, rate = 0, seconds = 0, shotBytes = 0] = numbers.map(Number);
const client = new Client(url);
const latenciesUs = createHistogram();

/** Gives a function that shoots for a time on the schedule. */
async function seat(): Promise<(dueMs: number) => void> {
  const first = await client.create("relay");
  const seats: Room[] = [first];
  while (seats.length < SEATS) seats.push(await client.joinById(first.roomId));
  const unansweredMs: number[] = [];
  let results = 0;
  for (const seat of seats) {
    seat.onMessage("shot", () => {
      if (++results % SEATS > 0) return;
      latenciesUs.record(Math.ceil(1000 * (performance.now() - (unansweredMs.shift() ?? 0))));
    });
  }
  const shot = new Uint8Array(shotBytes);
  let turn = 0;
  return (dueMs) => {
    unansweredMs.push(dueMs);
    seats[turn++ % SEATS]?.send("shot", shot);
  };
}

const rooms: ((dueMs: number) => void)[] = [];
while (rooms.length < roomCount) {
  const length = Math.min(ROOMS_AT_ONCE, roomCount - rooms.length);
  rooms.push(...(await Promise.all(Array.from({ length }, seat))));
}
console.error(`Seated ${SEATS * roomCount} bots`);

const beganMs = performance.now();
const scheduled = rate * seconds;
for (let shot = 0; shot < scheduled; shot++) {
  const dueMs = beganMs + (1000 * shot) / rate;
  while (performance.now() < dueMs) await sleep(1);
  rooms[shot % roomCount]?.(dueMs);
}
await sleep(2000);
const report = {
  connections: SEATS * roomCount,
  shots: latenciesUs.count,
  errors: scheduled - latenciesUs.count,
  p99_ms: latenciesUs.percentile(99) / 1000,
};
process.stdout.write(`${JSON.stringify(report)}\n`, () => process.exit());
