// What a second node costs, and how soon one takes over from another.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { startBalancer, startPostgres } from "./cluster.ts";
import { cpuSOf, type Load, restOfLine, Server } from "./servers.ts";
import { heading, row } from "./tables.ts";
import { type Choices, medianAndRange } from "./turns.ts";

type Figures = Record<string, number>;
type Report = { shots: number; errors: number; mismatches: number; p99_ms: number };

const ROOMS = 2000;
const SEATS = 4;
const WARM_UP_S = 3;
const POLLING_MS = 50;

export async function cluster({ rounds, rooms = ROOMS }: Choices): Promise<void> {
  heading(
    ...["Nodes", "Sockets relayed, %", "First node's rooms, %", "Second node's rooms, %"],
    ...["Nodes' CPU, µs a shot", "PostgreSQL's", "nginx's", "p99, ms", "Errors"],
  );
  for (const count of [1, 2]) {
    const runs = await repeat(rounds, () =>
      playThroughBalancer(count, { rooms, rate: rooms / 2, seconds: 15 }),
    );
    const shares = ["relayed", "firstRooms", "secondRooms"].map((figure) => median(runs, figure, 1));
    const costs = ["nodesUs", "postgresUs", "nginxUs", "p99Ms"].map((figure) => median(runs, figure, 0));
    row(count, ...shares, ...costs, sum(runs.map(({ errors = 0 }) => errors)));
  }
}

/** `--only` chooses by the signal's name. */
export async function failover({ rounds, rooms, only }: Choices): Promise<void> {
  heading(
    "Signal",
    "Rooms",
    "Seconds until half are loaded",
    "Until every socket is back",
    ...["Meanwhile, the new owner's CPU, s", "PostgreSQL's", "nginx's", "The clients'"],
    "Shots lost or wrong",
  );
  const signals = (["SIGTERM", "SIGKILL"] as const).filter(
    (signal) => only?.includes(signal.toLowerCase()) ?? true,
  );
  if (signals.length === 0) throw new Error("--only names neither sigterm nor sigkill");
  for (const signal of signals) {
    for (const count of rooms ? [rooms] : [20, ROOMS]) {
      const runs = await repeat(rounds, () => takeOver(signal, count));
      const lost = sum(runs.map(({ lost = 0 }) => lost));
      const figures = ["halfLoadedS", "allBackS", "heirS", "postgresS", "nginxS", "clientsS"];
      row(signal, count, ...figures.map((figure) => median(runs, figure, 2)), lost);
    }
  }
}

async function playThroughBalancer(count: number, load: Load): Promise<Figures> {
  const postgres = await startPostgres();
  const nodes = await Promise.all(Array.from({ length: count }, () => Server.carom(postgres.url)));
  const balancer = await startBalancer(nodes);
  const { report } = await seat(nodes[0] as Server, load, balancer.url);
  await sleep(1000 * WARM_UP_S);
  const cpuS = (): number[] => [sum(nodes.map((node) => node.cpuS())), postgres.cpuS(), balancer.cpuS()];
  const [warmCpuS, warmAtMs] = [cpuS(), performance.now()];
  await sleep(1000 * (load.seconds - WARM_UP_S - 1));
  const shots = (load.rate * (performance.now() - warmAtMs)) / 1000;
  const [nodesUs = 0, postgresUs = 0, nginxUs = 0] = cpuS().map(
    (spentS, index) => (1e6 * (spentS - (warmCpuS[index] ?? 0))) / shots,
  );
  const each = (metric: string): Promise<number[]> => Promise.all(nodes.map((node) => node.metric(metric)));
  const relayed = (100 * sum(await each("carom_relayed_sockets"))) / (SEATS * load.rooms);
  const [firstRooms = 0, secondRooms = 0] = (await each("carom_rooms")).map(
    (rooms) => (100 * rooms) / load.rooms,
  );
  const { p99_ms: p99Ms, errors, mismatches } = await report;
  for (const part of [balancer, ...nodes, postgres]) await part.stop();
  return {
    relayed,
    firstRooms,
    secondRooms,
    nodesUs,
    postgresUs,
    nginxUs,
    p99Ms,
    errors: errors + mismatches,
  };
}

/** One node owns every room and socket, and the other takes them all over. */
async function takeOver(signal: NodeJS.Signals, rooms: number): Promise<Figures> {
  const postgres = await startPostgres();
  const [owner, heir] = [await Server.carom(postgres.url), await Server.carom(postgres.url)];
  const balancer = await startBalancer([owner], [heir]);
  const load = { rooms, rate: rooms / 2, seconds: signal === "SIGKILL" ? 12 : 8 };
  const { report, isRunning, clientsCpuS } = await seat(owner, load, balancer.url);
  balancer.addAbsent();
  // The first request loads Node's HTTP client, which would take CPU from the nodes.
  await heir.metric("carom_rooms");
  await sleep(2000);
  const cpuS = (): number[] => [heir.cpuS(), postgres.cpuS(), balancer.cpuS(), clientsCpuS()];
  const [calmCpuS, beganMs, stopped] = [cpuS(), performance.now(), owner.stop(signal)];
  const secondsUntil = async (metric: string, count: number): Promise<number> => {
    while (isRunning() && (await heir.metric(metric)) < count) await sleep(POLLING_MS);
    return isRunning() ? (performance.now() - beganMs) / 1000 : Number.POSITIVE_INFINITY;
  };
  const halfLoadedS = await secondsUntil("carom_rooms", rooms / 2);
  const allBackS = await secondsUntil("carom_welcomes_total", SEATS * rooms);
  const [heirS = 0, postgresS = 0, nginxS = 0, clientsS = 0] = cpuS().map(
    (spentS, index) => spentS - (calmCpuS[index] ?? 0),
  );
  const [{ shots, mismatches }] = await Promise.all([report, stopped]);
  for (const part of [balancer, heir, postgres]) await part.stop();
  const lost = load.rate * load.seconds - shots + mismatches;
  return { halfLoadedS, allBackS, heirS, postgresS, nginxS, clientsS, lost };
}

/** Starts the load, and returns once its bots are seated. */
async function seat(
  node: Server,
  load: Load,
  url: string,
): Promise<{ report: Promise<Report>; isRunning(): boolean; clientsCpuS(): number }> {
  const generator = node.startLoad(load, url);
  const ending = Promise.all([restOfLine(generator.stdout, "{"), once(generator, "exit")]);
  await restOfLine(generator.stderr, "Seated ");
  return {
    report: ending.then(([line]) => JSON.parse(`{${line}`)),
    isRunning: () => generator.exitCode === null,
    clientsCpuS: () => (generator.exitCode === null ? cpuSOf(generator.pid ?? 0) : Number.NaN),
  };
}

async function repeat(rounds: number, run: () => Promise<Figures>): Promise<Figures[]> {
  const runs: Figures[] = [];
  while (runs.length < rounds) {
    runs.push(await run());
    console.error(JSON.stringify(runs.at(-1)));
  }
  return runs;
}

function median(runs: Figures[], figure: string, digits: number): string {
  return medianAndRange(
    runs.map((run) => run[figure] ?? Number.NaN),
    digits,
  );
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
