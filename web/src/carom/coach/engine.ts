// The coach's module, with types. It runs in a worker, so that the table never waits for it.

import moduleUrl from "../../generated/coach/module.wasm?url";
import type { Attempt, Correction, Drill, Grade, Reviewed, Route, RouteName } from "../../generated/facts.ts";
import type { Rules, Shot } from "../engine.ts";
import CoachWorker from "./coach-worker.ts?worker";

export type { Change, Correction, Drill, Grade, Reviewed, Route, RouteName } from "../../generated/facts.ts";

/** Simulated shots in a step of a search: few until there is a route to show, and then more. */
const [FIRST_STEP, LATER_STEP] = [1000, 8000];

let worker: Worker;
let started: Promise<unknown> | undefined;

/** After a failure, the next call tries again. */
export function startCoach(): Promise<unknown> {
  started ??= new Promise((resolve, reject) => {
    worker = new CoachWorker();
    worker.onerror = reject;
    ask("load", moduleUrl).then(resolve, reject);
  }).catch((error) => {
    worker.terminate();
    started = undefined;
    throw error;
  });
  return started;
}

function ask<T>(name: string, ...values: unknown[]): Promise<T> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage([name, ...values], [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      if ("failure" in data) reject(new Error(data.failure));
      else resolve(data.answer);
    };
  });
}

/** Gives the routes as they improve, and whether they are final. Only one search can run at a time. */
export async function* hints(position: Attempt): AsyncGenerator<[Route[], boolean]> {
  const start = performance.now();
  await ask("start-hints", position);
  for (let [routes, isFinal]: [Route[], boolean] = [[], false]; !isFinal; ) {
    const hadNone: boolean = routes.length === 0;
    [routes, isFinal] = await ask<[Route[], boolean]>("refine-hints", hadNone ? FIRST_STEP : LATER_STEP);
    // For the benchmark and the browser's profiler.
    if (hadNone && routes.length > 0) performance.measure("first hint", { start });
    if (isFinal) performance.measure("refined hint", { start });
    yield [routes, isFinal];
  }
}

export function whyMissed(attempt: Attempt): Promise<Correction | null> {
  return ask("why-missed", attempt);
}

export function review(attempt: Attempt): Promise<Reviewed> {
  return ask("review", attempt);
}

/** Indices, the costliest first. */
export function costliest(shots: Reviewed[]): Promise<number[]> {
  return ask("costliest", shots);
}

export function drill(rules: Rules, route: RouteName, grade: Grade, number: number): Promise<Drill | null> {
  return ask("drill", rules, route, grade, number);
}

/** It must score, and by the drill's route. */
export function isMade(drill: Drill, shot: Shot): Promise<boolean> {
  return ask("is-made", drill, shot);
}
