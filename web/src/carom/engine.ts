// The shared crate, with types. All physics and all rules are behind this file.

import { Module } from "../browser/module.ts";
import type { MatchCommand } from "../generated/carom/client.ts";
import moduleUrl from "../generated/carom/module.wasm?url";
import type {
  Ball,
  Level,
  Match,
  MatchEvent,
  Places,
  Rules,
  Seating,
  Shot,
} from "../generated/carom/server.ts";
import type { AimFacts, MatchFacts, RulesFacts, ShotFacts, Touch } from "../generated/facts.ts";
import { mirrorIn } from "../online/mirror.ts";
import AiWorker from "./ai-worker.ts?worker";

export type {
  Ball,
  Cloth,
  Discipline,
  Match,
  Places,
  Rules,
  Shot,
  Stroke,
  Table,
  Verdict,
} from "../generated/carom/server.ts";
export type { Attempt, Contact, Touch } from "../generated/facts.ts";
export type Point = readonly [number, number];
export type Played = Extract<MatchEvent, { type: "shot" }>;
type WithoutTurn<Command> = Command extends unknown ? Omit<Command, "turn"> : never;
/** A command for the turn that stands. */
export type Move = { type: "shoot"; shot: Shot } | WithoutTurn<Exclude<MatchCommand, { type: "shoot" }>>;

/** In the engine's order. */
export const BALLS: readonly Ball[] = ["white", "yellow", "red1", "red2"];
/** Numbers in one of a ball's states: x, y, and three of spin. */
export const STATE_LENGTH = 5;
const PATH_STEP_S = 0.02;

const json = JSON.stringify;
const seed = (): number => Math.floor(2 ** 32 * Math.random());
let aiWorker: Worker;
let module: Module;

export const Mirror = mirrorIn(() => module);

export async function loadEngine(): Promise<void> {
  // Started now, so that the AI needs no network later.
  aiWorker = new AiWorker();
  const started = new Promise((resolve, reject) => {
    aiWorker.onmessage = resolve;
    aiWorker.onerror = reject;
  });
  const [compiled] = await Promise.all([WebAssembly.compileStreaming(fetch(moduleUrl)), started]);
  aiWorker.postMessage(compiled);
  module = new Module(await WebAssembly.instantiate(compiled));
}

/** One shot, as the match's next. Lengths are in mm. */
export class Run {
  readonly before: Match;
  readonly shot: Shot;
  readonly cueBall: Ball;
  readonly facts: ShotFacts;
  /** The match and the shot, as every question about them begins. */
  readonly #json: string[];

  constructor(before: Match, shot: Shot) {
    this.before = before;
    this.shot = shot;
    this.cueBall = before.position.turn?.cue_ball ?? "white";
    this.#json = [json(before), json(shot)];
    this.facts = JSON.parse(module.callJson("shot-facts", ...this.#json));
  }

  states(ball: Ball, timesS: number[]): Float64Array {
    return new Float64Array(module.callBytes("ball-states", ...this.#json, json(ball), json(timesS)));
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

  #points(ball: Ball, timesS: number[]): Point[] {
    const states = this.states(ball, timesS);
    const point = (_: unknown, index: number): Point => [
      states[index * STATE_LENGTH] ?? 0,
      states[index * STATE_LENGTH + 1] ?? 0,
    ];
    return Array.from({ length: states.length / STATE_LENGTH }, point);
  }
}

/** A match is never changed in place, and a screen asks about one many times. */
const knownFacts = new WeakMap<Match, MatchFacts>();

export function factsOf(game: Match): MatchFacts {
  const facts = knownFacts.get(game) ?? module.call<MatchFacts>("match-facts", game);
  knownFacts.set(game, facts);
  return facts;
}

export function rulesFacts(rules: Rules, seating: Seating): RulesFacts {
  return module.call("rules-facts", rules, seating);
}

/** With the options that the seating or the other options rule out switched off. */
export function fitRules(rules: Rules, seating: Seating): Rules {
  return rulesFacts(rules, seating).fitted;
}

export function aimFacts(game: Match, shot: Shot): AimFacts {
  return module.call("aim-facts", game, shot);
}

/** The frozen ball or cushion that this aim would foul on, if any. */
export function playedInto(game: Match, aimMdeg: number): Touch | null {
  return module.call("played-into", game, aimMdeg);
}

export function commandFor({ position }: Match, move: Move): MatchCommand {
  return { ...move, turn: position.turn?.number ?? 0 };
}

/** The legal shot that is closest. */
export function nearestShot(shot: Shot): Shot {
  const { aim_mdeg, power_permille, side_pct, top_pct, elevation_deg = 0, stroke } = shot;
  // As 32-bit integers, so that no number is too large for the engine or written with an exponent.
  const steps = Int32Array.of(
    ...[aim_mdeg, power_permille, side_pct, top_pct, elevation_deg].map(Math.round),
  );
  return module.call("nearest-shot", [...steps], stroke);
}

export function startPractice(rules: Rules, targets: number[]): Match {
  return module.call("start-practice", rules, targets);
}

/** Gives what happened, and the match after it. */
export function playPractice(game: Match, seat: number, move: Move): [MatchEvent[], Match] {
  return module.call("play-practice", game, seat, commandFor(game, move), seed());
}

export function shootPractice(game: Match, shot: Shot): [Played, Match] {
  const [[played], after] = playPractice(game, game.position.turn?.seat ?? 0, { type: "shoot", shot });
  return [played as Played, after];
}

/** Throws unless the rules have that many finishing shots, and the opening is over. */
export function reachTarget(game: Match, finishingLeft: number): Match {
  return module.call("reach-target", game, finishingLeft);
}

/** None if the balls cannot lie so. */
export function placeBalls(game: Match, places: Places): Match | undefined {
  try {
    return module.call("place-balls", game, places);
  } catch {
    return undefined;
  }
}

export function think(game: Match, level: Level): Promise<Move> {
  const { port1, port2 } = new MessageChannel();
  aiWorker.postMessage([game, level, seed()], [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}
