// How the player holds the cue.

import { signal } from "@preact/signals";
import { DISCIPLINES } from "../../generated/constants.ts";
import { factsOf, type Match, nearestShot, type Point, type Shot } from "../engine.ts";

export const PLAIN_SHOT: Shot = {
  aim_mdeg: 0,
  power_permille: 450,
  side_pct: 0,
  top_pct: 0,
  stroke: "normal",
};

export function aimMdeg([fromX, fromY]: Point, [toX, toY]: Point): number {
  return (Math.atan2(toY - fromY, toX - fromX) * 180_000) / Math.PI;
}

export function cueBallAt({ position }: Match): Point | undefined {
  return (position.turn && position.layout.balls_mm[position.turn.cue_ball]) ?? undefined;
}

/** A plain shot at the far red for an opening, and otherwise at the nearer object ball. */
export function firstIdea(game: Match): Shot {
  const from = cueBallAt(game);
  if (!from) return PLAIN_SHOT;
  const { turn, layout } = game.position;
  const balls = turn?.opening ? [DISCIPLINES[game.rules.game].opening_ball] : factsOf(game).object_balls;
  const distance = ([x, y]: Point): number => Math.hypot(x - from[0], y - from[1]);
  const places = balls.map((ball) => layout.balls_mm[ball]).filter((at) => at != null);
  const [to] = places.sort((a, b) => distance(a) - distance(b));
  return nearestShot({ ...PLAIN_SHOT, aim_mdeg: to ? aimMdeg(from, to) : 0 });
}

export class Cue {
  /** With the stored power. */
  readonly shot = signal(PLAIN_SHOT);
  /** While the gauge is held. */
  readonly pulledPermille = signal<number | undefined>(undefined);

  set(change: Partial<Shot>): void {
    this.shot.value = nearestShot({ ...this.shot.peek(), ...change });
  }

  add(field: Exclude<keyof Shot, "stroke">, steps: number): void {
    this.set({ [field]: this.shot.peek()[field] + steps });
  }

  /** For a new turn. Only the power is kept. */
  address(game: Match): void {
    this.set({ ...firstIdea(game), power_permille: this.shot.peek().power_permille });
  }
}
