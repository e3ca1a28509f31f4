// Turns taps and held keys into commands. A move waits here until the attack under way is over.

import type { FightCommand, Fighter, Spot, Stage } from "./engine.ts";

const TAP_REACH_UM = 900_000;
/** A held key aims this far ahead, and again when half of it is walked. */
const STRIDE_UM = 3_000_000;

export const DIRECTIONS: Record<string, [number, number]> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

const distanceUm = (a: Spot, b: Spot): number => Math.hypot(a.x_um - b.x_um, a.y_um - b.y_um);

export class PlayerInput {
  #pending: FightCommand | undefined;
  #skill: number | undefined;
  readonly #held = new Set<string>();
  /** Where the held keys were last aimed from. */
  #strideFrom: Spot | undefined;

  attack(target: number | null): void {
    this.#held.clear();
    this.#pending = { type: "attack", target };
  }

  cast(skill: number): void {
    this.#skill = skill;
  }

  point(stage: Stage, spot: Spot): void {
    const foes = stage.actors.filter(({ role, life }) => role.type !== "hero" && life.type === "up");
    const [foe] = foes.sort((a, b) => distanceUm(a.spot, spot) - distanceUm(b.spot, spot));
    if (foe && distanceUm(foe.spot, spot) < TAP_REACH_UM) this.attack(stage.actors.indexOf(foe));
    else this.#pending = moveTo(stage, spot);
  }

  press(key: string): void {
    this.#held.add(key);
    this.#strideFrom = undefined;
  }

  /** Without a key, all of them. */
  release(key?: string): void {
    for (const held of key ? [key] : this.#held)
      if (this.#held.delete(held)) [this.#pending, this.#strideFrom] = [{ type: "stop" }, undefined];
  }

  /** What to send now, if anything. */
  next(stage: Stage, hero: Fighter): FightCommand | undefined {
    const skill = this.#skill;
    this.#skill = undefined;
    if (skill !== undefined && canCast(stage, hero, skill)) return { type: "cast", skill };
    this.#stride(stage, hero.spot);
    const pending = this.#pending;
    if (pending?.type === "move" && hero.aim.type === "attack") return { type: "stop" };
    if (pending?.type === "move" && hero.swing) return undefined;
    this.#pending = undefined;
    return pending;
  }

  #stride(stage: Stage, from: Spot): void {
    if (this.#held.size === 0 || (this.#strideFrom && distanceUm(this.#strideFrom, from) < STRIDE_UM / 2))
      return;
    const along = (axis: 0 | 1): number =>
      STRIDE_UM * Math.sign([...this.#held].reduce((sum, key) => sum + (DIRECTIONS[key]?.[axis] ?? 0), 0));
    this.#pending = moveTo(stage, { x_um: from.x_um + along(0), y_um: from.y_um + along(1) });
    this.#strideFrom = from;
  }
}

/** Whether its button is lit. The server would have an early cast wait, and every later command with it. */
export function canCast({ now_ms }: Stage, hero: Fighter, skill: number): boolean {
  const readyMs = Math.max(hero.skills[skill]?.ready_ms ?? Infinity, hero.stunned_until_ms);
  return hero.life.type === "up" && readyMs <= now_ms;
}

function moveTo({ size_mm }: Stage, { x_um, y_um }: Spot): FightCommand {
  const mm = (um: number, limit: number): number => Math.max(0, Math.min(limit, Math.round(um / 1000)));
  return { type: "move", x_mm: mm(x_um, size_mm[0]), y_mm: mm(y_um, size_mm[1]) };
}
