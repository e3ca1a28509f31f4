// Prints the tables of docs/performance.md.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Load, restOfLine, Server } from "./servers.ts";
import { measureSizes } from "./sizes.ts";

type Cost = { socketKib: number; shotUs: number; p99Ms: number; errors: number };

const FULL: Load = { rooms: 2000, rate: 1000, seconds: 25 };
/** Left out of the CPU figure, so that a just-in-time compiler has done its work. */
const WARM_UP_S = 5;
const ROUNDS = 3;
const P99_LIMIT_MS = 20;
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

function row(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function heading(...cells: string[]): void {
  console.log();
  row(...cells);
  row(...cells.map(() => "---"));
}

/** The servers take turns, so that a noisy spell falls on all alike. Each figure is a median. */
async function compare(): Promise<void> {
  const probed = await Server.carom("memory");
  const sizes = await measureSizes(probed.url);
  await probed.stop();
  const servers = [
    { name: "Colyseus", start: () => Server.colyseus(sizes), costs: [] as Cost[] },
    ...STORES.map((store) => ({
      name: `Carom, ${store}`,
      start: () => Server.carom(store),
      costs: [] as Cost[],
    })),
  ];
  for (let round = 0; round < ROUNDS; round++) {
    for (const { start, costs } of servers) costs.push(await measure(start(), FULL));
  }
  const median = (costs: Cost[] = [], figure: keyof Cost): number =>
    costs.map((cost) => cost[figure]).sort((a, b) => a - b)[costs.length >> 1] ?? Number.NaN;
  console.log(`${sizes.shotBytes} bytes in, ${sizes.resultBytes} bytes out`);
  heading("Server", "KiB a socket", "Ratio", "CPU µs a shot", "Ratio", "p99 ms", "Errors");
  for (const { name, costs } of servers) {
    const withRatio = (figure: keyof Cost, digits: number): string[] => [
      median(costs, figure).toFixed(digits),
      (median(costs, figure) / median(servers[0]?.costs, figure)).toFixed(2),
    ];
    const errors = costs.reduce((sum, cost) => sum + cost.errors, 0);
    row(
      name,
      ...withRatio("socketKib", 1),
      ...withRatio("shotUs", 0),
      median(costs, "p99Ms").toFixed(1),
      errors,
    );
  }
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

const parts = new Map(Object.entries({ compare, scale, ceiling, churn }));
for (const name of process.argv.length > 2 ? process.argv.slice(2) : parts.keys()) {
  const part = parts.get(name);
  if (!part) throw new Error(`there is no part "${name}"; choose from ${[...parts.keys()].join(", ")}`);
  await part();
}
