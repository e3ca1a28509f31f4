// Servers take turns under one load, so that a noisy spell falls on all alike.

import { type Cost, Crowd } from "./crowd.ts";
import type { Players, Spell } from "./play.ts";
import type { Server } from "./servers.ts";
import { heading, percentile, row } from "./tables.ts";

/** What the command line may change. */
export type Choices = { rounds: number; seconds?: number; rooms?: number; only?: string[] };

/** `--only` chooses it by any word of its name. `costs` gains one for each round. */
export type Entrant = { name: string; players: Players; start(): Promise<Server>; costs: Cost[] };

/** The warm-up is left out of every figure, so that a just-in-time compiler has done its work. */
export type Course = { rooms: number; warmUp: Spell[]; measured: Spell; afterRound?(): void };

/** A figure has a value for each round, and none if a server that it needs was left out. */
export type Target = { name: string; values: number[]; digits: number } & (
  | { most: number }
  | { least: number }
);

export async function takeTurns(
  entrants: Entrant[],
  course: Course,
  { rounds, only }: Choices,
): Promise<void> {
  const words = ({ name }: Entrant): string[] => name.toLowerCase().match(/\w+/g) ?? [];
  const known = new Set(entrants.flatMap(words));
  const chosen = entrants.filter((entrant) => only?.some((word) => words(entrant).includes(word)) ?? true);
  if (chosen.length === 0) throw new Error(`--only names none of ${[...known].join(", ")}`);
  for (let round = 0; round < rounds; round++) {
    for (const { name, players, start, costs } of chosen) {
      const crowd = await Crowd.seat(name, await start(), players, course.rooms);
      for (const spell of course.warmUp) await crowd.play(spell);
      costs.push(await crowd.measure(course.measured));
      await crowd.leave();
    }
    course.afterRound?.();
  }
}

export function figures({ costs }: Pick<Entrant, "costs">, figure: keyof Cost): number[] {
  return costs.map((cost) => cost[figure]);
}

/** Sets each round's figure against the peer's of the same round. */
export function against(
  ours: Entrant,
  peer: Entrant,
  figure: keyof Cost,
  by: "ratio" | "excess" = "ratio",
): number[] {
  return figures(peer, figure).flatMap((theirs, round) => {
    const value = ours.costs[round]?.[figure];
    return value === undefined ? [] : by === "ratio" ? value / theirs : value - theirs;
  });
}

export function medianAndRange(values: number[], digits: number): string {
  const [median, least, most] = [percentile(values, 50), Math.min(...values), Math.max(...values)].map(
    (value) => value.toFixed(digits),
  );
  return least === most ? `${median}` : `${median} (${least} to ${most})`;
}

export function printCosts(entrants: Entrant[], message: string): void {
  const columns: [string, keyof Cost, number][] = [
    [`CPU µs ${message}`, "messageUs", 0],
    ["KiB a socket", "socketKib", 1],
    ["Delivered %", "deliveredPercent", 2],
    ["p50 ms", "p50Ms", 1],
    ["p99 ms", "p99Ms", 1],
    ["Sent late, p99 ms", "lateMs", 1],
  ];
  heading("Server", ...columns.map(([title]) => title));
  for (const entrant of entrants.filter(({ costs }) => costs.length > 0))
    row(
      entrant.name,
      ...columns.map(([, figure, digits]) => medianAndRange(figures(entrant, figure), digits)),
    );
}

/** A target is judged by its median. A fault in any run makes the whole table worthless, so it misses too. */
export function printTargets(targets: Target[], costs: Cost[]): void {
  const faults = costs.reduce((sum, cost) => sum + cost.faults, 0);
  const faultless: Target = { name: "Refusals and lost sockets", values: [faults], digits: 0, most: 0 };
  heading("Figure", "Measured", "Target", "Result");
  for (const target of [...targets, faultless].filter(({ values }) => values.length > 0)) {
    const median = percentile(target.values, 50);
    const [bound, isMet] =
      "most" in target
        ? [`at most ${+target.most.toFixed(2)}`, median <= target.most]
        : [`at least ${target.least}`, median >= target.least];
    row(target.name, medianAndRange(target.values, target.digits), bound, isMet ? "met" : "MISSED");
    if (!isMet) process.exitCode = 1;
  }
}
