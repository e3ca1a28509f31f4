// How soon a tournament calls the match that a result frees, and whether its spectators slow play.

import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Bot, Evening } from "./evening.ts";
import { newToken } from "./guest.ts";
import { ENDLESS } from "./rooms.ts";
import { Server, tied } from "./servers.ts";
import type { Polls } from "./spectators.ts";
import { heading, percentile, row, spread, verdict } from "./tables.ts";

type Format = "knock-out" | "round-robin";
type Run = {
  callsMs: number[];
  shotsMs: number[];
  polls?: Polls;
  tookS: number;
  cpuS: number;
  faults: string[];
};

const ENTRANTS: [Format, number][] = [
  ["knock-out", 128],
  ["round-robin", 32],
];
const BOTS_PER_MEMBER = 16;
const CALL_LIMIT_MS = 1000;
/** A tournament that takes this long has hung. */
const HANG_MS = 600_000;

export async function tournament(entrants?: number, spectators = 1000): Promise<void> {
  heading(
    ...["Tournament", "Spectators", "Calls timed", "Call p50 ms", "p99", "Most", "Shot p50 ms", "p99"],
    ...["p50 ratio", "p99 ratio", "Polls a second", "KiB a poll", "Poll p99 ms", "Server's CPU %", "Result"],
  );
  for (const [format, usual] of ENTRANTS) {
    const count = entrants ?? usual;
    const quiet = await stage(format, count, 0);
    print(`${format} of ${count}`, 0, quiet, quiet);
    print(`${format} of ${count}`, spectators, await stage(format, count, spectators), quiet);
  }
}

function print(name: string, spectators: number, run: Run, quiet: Run): void {
  const { callsMs, shotsMs, polls, tookS, cpuS, faults } = run;
  const ratio = (percent: number): string =>
    (percentile(shotsMs, percent) / percentile(quiet.shotsMs, percent)).toFixed(2);
  const watching = polls && [
    (polls.pollsMs.length / tookS).toFixed(0),
    (polls.bytes / 1024 / polls.pollsMs.length).toFixed(1),
    percentile(polls.pollsMs, 99).toFixed(1),
  ];
  row(
    ...[name, spectators, callsMs.length, ...spread(callsMs), percentile(callsMs, 100).toFixed(1)],
    ...[...spread(shotsMs), ratio(50), ratio(99), ...(watching ?? ["-", "-", "-"])],
    ((100 * cpuS) / tookS).toFixed(0),
    verdict([
      percentile(callsMs, 100) > CALL_LIMIT_MS && "calls",
      // The allowance of a noisy neighbour.
      percentile(shotsMs, 99) > 2 * percentile(quiet.shotsMs, 99) + 10 && "shots",
      ...new Set([...faults, ...(polls?.errors ?? [])]),
    ]),
  );
}

/** Each run has a new server on SQLite. */
async function stage(format: Format, count: number, spectators: number): Promise<Run> {
  const server = await Server.carom("sqlite", ["--no-address-limits", "--admin-listen=127.0.0.1:0"]);
  const { organiser, bots } = await found(server, count);
  const terms = { name: "Benchmark", format, bots: true, seeding: "entry", ...ENDLESS.setup };
  const path = `tournaments/${(await server.ask<{ tournament: string }>("tournaments", organiser, terms)).tournament}`;
  await server.ask(`${path}/acts`, organiser, { type: "enter", entrants: bots.map((bot) => [bot.name]) });
  const orders = JSON.stringify({ url: `${server.url}/api/${path}`, count: spectators });
  const crowd = spectators > 0 ? tied(fork(join(import.meta.dirname, "spectators.ts"), [orders])) : undefined;
  if (crowd) await once(crowd, "message");

  const matches = format === "knock-out" ? count - 1 : (count * (count - 1)) / 2;
  const [evening, beganMs, beganCpuS] = [
    new Evening(server, bots, matches),
    performance.now(),
    server.cpuS(),
  ];
  await server.ask(`${path}/acts`, organiser, { type: "start" });
  await Promise.race([evening.over.promise, sleep(HANG_MS, undefined, { ref: false })]);
  const [tookS, cpuS] = [(performance.now() - beganMs) / 1000, server.cpuS() - beganCpuS];
  crowd?.send("report");
  const polls: Polls | undefined = crowd && (await once(crowd, "message"))[0];
  crowd?.kill();

  await sleep(CALL_LIMIT_MS);
  const results = (await server.ask<{ matches: { record: unknown }[] }>(path)).matches.filter(
    (match) => match.record,
  ).length;
  const faults = [...evening.faults, ...(results === matches ? [] : [`${results} results of ${matches}`])];
  await server.stop();
  return { callsMs: callDelaysMs(bots), shotsMs: evening.shotsMs, polls, tookS, cpuS, faults };
}

async function found(server: Server, count: number): Promise<{ organiser: string; bots: Bot[] }> {
  const signUp = async (name: string): Promise<string> =>
    (await server.ask<{ key: string }>("members", undefined, { name, password: newToken() })).key;
  const [organiser, bots] = [await signUp("Organiser"), [] as Bot[]];
  await fetch(`${server.adminUrl}/members/Organiser/organiser`, { method: "PUT" });
  for (let owner = ""; bots.length < count; ) {
    if (bots.length % BOTS_PER_MEMBER === 0) owner = await signUp(`Owner ${bots.length}`);
    const name = `Bot ${bots.length}`;
    bots.push({ name, key: (await server.ask<{ key: string }>("me/bots", owner, { name })).key, visits: [] });
  }
  return { organiser, bots };
}

/** For each call that a bot heard, the time since the later of the two entrants' last matches ended. */
function callDelaysMs(bots: Bot[]): number[] {
  const freeSinceMs = (name: string, room: string): number => {
    const visits = bots.find((bot) => bot.name === name)?.visits ?? [];
    return visits[visits.findIndex((visit) => visit.room === room) - 1]?.endedMs ?? -Infinity;
  };
  const delaysMs = bots.flatMap(({ name, visits }) =>
    visits.map(
      ({ room, opponent, calledMs }) =>
        calledMs - Math.max(freeSinceMs(name, room), freeSinceMs(opponent, room)),
    ),
  );
  // No result frees the first round.
  return delaysMs.filter(Number.isFinite);
}
