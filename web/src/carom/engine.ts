// The shared crate, with types. All physics and all rules are behind this file.

import init, * as wasm from "../generated/carom/module.js";
import moduleUrl from "../generated/carom/module_bg.wasm?url";
import type { Ball, Level, Match, MatchEvent, Places, Rules, Shot } from "../generated/carom/server.ts";
import type { MatchFacts, ShotFacts } from "../generated/facts.ts";
import AiWorker from "./ai-worker.ts?worker";

export type {
  Ball,
  Discipline,
  Match,
  Places,
  Rules,
  Shot,
  Stroke,
  Table,
  Verdict,
} from "../generated/carom/server.ts";
export type { Contact, Touch } from "../generated/facts.ts";
export type Point = readonly [number, number];
export type Played = Extract<MatchEvent, { type: "shot" }>;

/** In the engine's order. */
export const BALLS: readonly Ball[] = ["white", "yellow", "red1", "red2"];
/** Numbers in one of a ball's states: x, y, and three of spin. */
export const STATE_LENGTH = 5;
const PATH_STEP_S = 0.02;

const json = JSON.stringify;
const seed = (): number => Math.floor(2 ** 32 * Math.random());
let aiWorker: Worker;

export async function loadEngine(): Promise<void> {
  // Started now, so that the AI needs no network later.
  aiWorker = new AiWorker();
  const module = await WebAssembly.compileStreaming(fetch(moduleUrl));
  aiWorker.postMessage(module);
  await init({ module_or_path: module });
}

/** One shot, as the match's next. Lengths are in mm. */
export class Run {
  readonly before: Match;
  readonly shot: Shot;
  readonly cueBall: Ball;
  readonly facts: ShotFacts;
  readonly #run: wasm.Run;

  constructor(before: Match, shot: Shot) {
    this.before = before;
    this.shot = shot;
    this.cueBall = before.position.turn?.cue_ball ?? "white";
    this.#run = new wasm.Run(json(before), json(shot));
    this.facts = JSON.parse(this.#run.facts());
  }

  states(ball: Ball, timesS: number[]): Float64Array {
    return this.#run.states(BALLS.indexOf(ball), Float64Array.from(timesS));
  }

  placesAt(timeS: number): Places {
    const places = BALLS.map((ball) => [ball, this.#points(ball, [timeS])[0]]);
    return Object.fromEntries(places.filter(([, place]) => place));
  }

  path(ball: Ball, fromS = 0, toS = this.facts.duration_s): Point[] {
    const steps = Array.from(
      { length: Math.ceil((toS - fromS) / PATH_STEP_S) },
      (_, step) => fromS + step * PATH_STEP_S,
    );
    const corners = this.facts.contacts.map(({ t_s }) => t_s).filter((timeS) => timeS > fromS && timeS < toS);
    return this.#points(
      ball,
      [...steps, ...corners, toS].sort((a, b) => a - b),
    );
  }

  /** For those made by the hundred. The rest are freed by the garbage collector. */
  free(): void {
    this.#run.free();
  }

  #points(ball: Ball, timesS: number[]): Point[] {
    const states = this.states(ball, timesS);
    const point = (_: unknown, index: number): Point => [
      states[index * STATE_LENGTH] ?? 0,
      states[index * STATE_LENGTH + 1] ?? 0,
    ];
    return Array.from({ length: states.length / STATE_LENGTH }, point);
  }
}

export function factsOf(game: Match): MatchFacts {
  return JSON.parse(wasm.matchFacts(json(game)));
}

/** The legal shot that is closest. */
export function nearestShot({ aim_mdeg, power_permille, side_pct, top_pct, stroke }: Shot): Shot {
  const { round } = Math;
  return JSON.parse(
    wasm.nearestShot(round(aim_mdeg), round(power_permille), round(side_pct), round(top_pct), json(stroke)),
  );
}

export function startPractice(rules: Rules, targets: number[]): Match {
  return JSON.parse(wasm.startPractice(json(rules), Uint32Array.from(targets)));
}

export function shootPractice(game: Match, shot: Shot): [Played, Match] {
  return JSON.parse(wasm.shootPractice(json(game), json(shot), seed()));
}

/** None if the balls cannot lie so. */
export function placeBalls(game: Match, places: Places): Match | undefined {
  try {
    return JSON.parse(wasm.placeBalls(json(game), json(places)));
  } catch {
    return undefined;
  }
}

export function think(game: Match, level: Level): Promise<Shot> {
  const { port1, port2 } = new MessageChannel();
  aiWorker.postMessage([json(game), json(level), seed()], [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(JSON.parse(data));
    };
  });
}
