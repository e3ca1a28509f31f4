// Prints the tables of docs/performance.md, docs/cluster.md, docs/members.md and docs/tournaments.md.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { aim } from "./aim.ts";
import { members } from "./members.ts";
import { neighbour } from "./neighbour.ts";
import { cluster, failover } from "./nodes.ts";
import { quick } from "./quick.ts";
import { type Load, restOfLine, Server } from "./servers.ts";
import { compare, trickle } from "./shots.ts";
import { sockets } from "./sockets.ts";
import { heading, row } from "./tables.ts";
import { tournament } from "./tournament.ts";

type Cost = { socketKib: number; shotUs: number; p99Ms: number; errors: number };

const FULL: Load = { rooms: 2000, rate: 1000, seconds: 25 };
/** Left out of the CPU figure, so that a just-in-time compiler has done its work. */
const WARM_UP_S = 5;
const P99_LIMIT_MS = 20;
/** An abuser's rooms must not have time to leave memory. */
const MOST_SECONDS = 50;
const STORES = ["memory", "sqlite"] as const;

async function runLoad(server: Server, load: Load): Promise<Cost> {
  const emptyKib = server.residentKib();
  const generator = server.startLoad(load);
  const [report, exited] = [restOfLine(generator.stdout, "{"), once(generator, "exit")];
  await restOfLine(generator.stderr, "Seated ");
  await sleep(1000 * WARM_UP_S);
  const [warmCpuS, warmAtMs] = [server.cpuS(), performance.now()];
  await sleep(1000 * (load.seconds - WARM_UP_S - 0.5));
  const shots = (load.rate * (performance.now() - warmAtMs)) / 1000;
  const shotUs = (1e6 * (server.cpuS() - warmCpuS)) / shots;
  const socketKib = (server.residentKib() - emptyKib) / (4 * load.rooms);
  const { p99_ms, errors, mismatches = 0 } = JSON.parse(`{${await report}`);
  await exited;
  return { socketKib, shotUs, p99Ms: p99_ms, errors: errors + mismatches };
}

async function measure(starting: Promise<Server>, load: Load): Promise<Cost> {
  const server = await starting;
  const cost = await runLoad(server, load);
  console.error(JSON.stringify({ ...load, ...cost }));
  await server.stop();
  return cost;
}

async function scale(): Promise<void> {
  heading("Store", "Sockets", "KiB a socket", "CPU µs a shot", "p99 ms");
  for (const store of STORES) {
    for (const rooms of [200, 2000]) {
      const { socketKib, shotUs, p99Ms } = await measure(Server.carom(store), {
        ...FULL,
        rooms,
        seconds: 15,
      });
      row(store, 4 * rooms, socketKib.toFixed(1), shotUs.toFixed(0), p99Ms.toFixed(1));
    }
  }
}

async function ceiling(): Promise<void> {
  heading("Store", `Most shots a second with p99 within ${P99_LIMIT_MS} ms`);
  for (const store of STORES) {
    let held = 0;
    // Two steps past the last that held, so that one noisy spell does not end the search.
    for (let rate = 1000; rate <= held + 2000; rate += 1000) {
      const { p99Ms, errors } = await measure(Server.carom(store), { ...FULL, rate, seconds: 10 });
      if (p99Ms <= P99_LIMIT_MS && errors === 0) held = rate;
    }
    row(store, held);
  }
}

/** Every few seconds 100 rooms leave and 100 new ones come. */
async function churn(): Promise<void> {
  const server = await Server.carom("sqlite");
  const beganMs = performance.now();
  heading("Minute", "Rooms so far", "Resident MiB", "Errors");
  let [rooms, errors] = [0, 0];
  for (let minute = 1; minute <= 10; minute++) {
    for (; performance.now() - beganMs < 60_000 * minute; rooms += 100) {
      errors += (await runLoad(server, { rooms: 100, rate: 500, seconds: 6 })).errors;
    }
    row(minute, rooms, (server.residentKib() / 1024).toFixed(1), errors);
  }
  await server.stop();
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: "string" },
    rounds: { type: "string" },
    rooms: { type: "string" },
    only: { type: "string" },
    abuse: { type: "string", multiple: true },
    entrants: { type: "string" },
    spectators: { type: "string" },
  },
});
function wholeNumber(
  flag: Exclude<keyof typeof values, "abuse" | "only">,
  least: number,
  most: number,
): number | undefined {
  if (values[flag] === undefined) return undefined;
  const number = Number(values[flag]);
  if (Number.isInteger(number) && number >= least && number <= most) return number;
  throw new Error(`--${flag} takes a whole number from ${least} to ${most}`);
}
const seconds = wholeNumber("seconds", 1, MOST_SECONDS);
const [entrants, spectators] = [wholeNumber("entrants", 3, 128), wholeNumber("spectators", 1, 3000)];
const choices = {
  seconds,
  rounds: wholeNumber("rounds", 1, 15) ?? 3,
  rooms: wholeNumber("rooms", 1, 25_000),
  only: values.only?.toLowerCase().split(","),
};
const parts = new Map(
  Object.entries({
    aim: () => aim(choices),
    compare: () => compare(choices),
    trickle: () => trickle(choices),
    sockets: () => sockets(choices),
    ...{ scale, ceiling, churn, members },
    cluster: () => cluster(choices),
    failover: () => failover(choices),
    neighbour: () => neighbour(values.abuse, seconds),
    quick: () => quick(seconds),
    tournament: () => tournament(entrants, spectators),
  }),
);
// So that the servers are stopped and their folders removed.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
for (const name of positionals.length > 0 ? positionals : parts.keys()) {
  const part = parts.get(name);
  if (!part) throw new Error(`there is no part "${name}"; choose from ${[...parts.keys()].join(", ")}`);
  await part();
}
