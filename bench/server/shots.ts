// Shots, beside a Colyseus relay: many a second, and few.

import { timeCommitsMs } from "./commit.ts";
import { HEARTBEAT_S, SEATS, type Spell } from "./play.ts";
import { Server } from "./servers.ts";
import { measureSizes, type Sizes } from "./sizes.ts";
import { percentile } from "./tables.ts";
import {
  against,
  type Choices,
  type Entrant,
  figures,
  medianAndRange,
  printCosts,
  printTargets,
  type Target,
  takeTurns,
} from "./turns.ts";

const ROOMS = 2000;
const [BUSY_PER_S, TRICKLE_PER_S] = [1000, 100];
const WARM_UP_S = 5;
/** What a p99 may have beyond Colyseus's and one synced commit. */
const SLACK_MS = 3;

export async function compare(choices: Choices): Promise<void> {
  const { rooms = ROOMS, seconds = 20 } = choices;
  const sizes = await probeSizes();
  const entrants = lineUp(sizes, 0);
  const [colyseus, memory, sqlite] = entrants;
  const commitsMs: number[][] = [];
  const measured = { perS: BUSY_PER_S, seconds };
  const warmUp = [{ perS: BUSY_PER_S, seconds: Math.min(WARM_UP_S, seconds) }];
  const afterRound = (): number => commitsMs.push(timeCommitsMs(sizes.resultBytes));
  await takeTurns(entrants, { rooms, warmUp, measured, afterRound }, choices);

  const commitMs = (percent: number): number[] => commitsMs.map((timesMs) => percentile(timesMs, percent));
  const p99Target = (carom: Entrant): Target => ({
    name: `${carom.name}: p99, ms above Colyseus's`,
    values: against(carom, colyseus, "p99Ms", "excess"),
    digits: 1,
    most: percentile(commitMs(50), 50) + SLACK_MS,
  });
  print(entrants, rooms, measured, sizes, [
    ...[memory, sqlite].map(p99Target),
    ratioTarget(memory, colyseus, "messageUs", 0.7),
    ratioTarget(sqlite, colyseus, "messageUs", 1),
    ratioTarget(sqlite, colyseus, "socketKib", 0.35),
  ]);
  const [median, p99] = [50, 99].map((percent) => medianAndRange(commitMs(percent), 2));
  console.log(`\nOne synced commit: median ${median} ms, p99 ${p99} ms`);
}

/** At this rate most of the work is heartbeats, so Colyseus has one too, and whole periods are measured. */
export async function trickle(choices: Choices): Promise<void> {
  const { rooms = ROOMS, seconds = HEARTBEAT_S } = choices;
  const sizes = await probeSizes();
  const entrants = lineUp(sizes, HEARTBEAT_S);
  const [colyseus, memory, sqlite] = entrants;
  const measured = { perS: TRICKLE_PER_S, seconds: HEARTBEAT_S * Math.ceil(seconds / HEARTBEAT_S) };
  // So few shots would leave Colyseus's code unoptimised. Then every socket has its first heartbeat.
  const warmUp = [
    { perS: BUSY_PER_S, seconds: WARM_UP_S },
    { perS: TRICKLE_PER_S, seconds: HEARTBEAT_S },
  ];
  await takeTurns(entrants, { rooms, warmUp, measured }, choices);

  print(entrants, rooms, measured, sizes, [ratioTarget(memory, colyseus, "messageUs", 1)]);
  const ratios = against(sqlite, colyseus, "messageUs");
  if (ratios.length > 0)
    console.log(`\n${sqlite.name}: CPU a shot, over Colyseus's: ${medianAndRange(ratios, 2)}`);
}

async function probeSizes(): Promise<Sizes> {
  const probed = await Server.carom("memory");
  const sizes = await measureSizes(probed.url);
  await probed.stop();
  return sizes;
}

function lineUp({ shotBytes, resultBytes }: Sizes, heartbeatS: number): [Entrant, Entrant, Entrant] {
  const carom = (name: string, store: string): Entrant => ({
    name,
    players: { kind: "carom-shots" },
    start: () => Server.carom(store),
    costs: [],
  });
  const colyseus: Entrant = {
    name: "Colyseus",
    players: { kind: "colyseus-shots", shotBytes },
    start: () => Server.colyseus(resultBytes, heartbeatS),
    costs: [],
  };
  return [colyseus, carom("Carom, `:memory:`", "memory"), carom("Carom, SQLite", "sqlite")];
}

function ratioTarget(
  carom: Entrant,
  colyseus: Entrant,
  figure: "messageUs" | "socketKib",
  most: number,
): Target {
  const title = { messageUs: "CPU a shot", socketKib: "memory a socket" }[figure];
  const values = against(carom, colyseus, figure);
  return { name: `${carom.name}: ${title}, over Colyseus's`, values, digits: 2, most };
}

function print(entrants: Entrant[], rooms: number, { perS }: Spell, sizes: Sizes, targets: Target[]): void {
  console.log(
    `\n${SEATS * rooms} sockets, ${perS} shots a second, ${sizes.shotBytes} bytes in and ${sizes.resultBytes} out`,
  );
  printCosts(entrants, "a shot");
  const delivered = entrants.flatMap((entrant) => figures(entrant, "deliveredPercent"));
  printTargets(
    [
      ...targets,
      { name: "Delivered %, in the worst run", values: [Math.min(...delivered)], digits: 2, least: 100 },
    ],
    entrants.flatMap(({ costs }) => costs),
  );
}
