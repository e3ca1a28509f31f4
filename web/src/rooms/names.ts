// How players, sides and games are called.

import { AI_NAMES, SIDES } from "../generated/constants.ts";
import type { Level, Play, Player, Seating } from "../online/wire.ts";
import { t } from "../text/index.ts";

export const LEVELS: readonly Level[] = ["easy", "normal", "hard", "max"];

export function playerLabel({
  name,
  kind,
  ai_level,
}: Pick<Player, "name" | "kind"> & Partial<Player>): string {
  const level = ai_level ?? LEVELS.find((level) => AI_NAMES[level] === name);
  return kind === "ai" && level ? t().aiAt(t().levels[level]) : name;
}

/** The seats of each side. There are none in a seating from a later release. */
export function sidesOf(seating: Seating): readonly (readonly number[])[] {
  return SIDES[seating] ?? [];
}

export function sideOf(seating: Seating, seat: number): number {
  return sidesOf(seating).findIndex((seats) => seats.includes(seat));
}

/** In seat order, as they were when the match started. */
export function entrantNames({ lineup }: Play): string[] {
  return lineup.entrants.map(playerLabel);
}

export function sideName(seating: Seating, side: number, names: string[]): string {
  return (
    sidesOf(seating)
      [side]?.map((seat) => names[seat])
      .join(" + ") ?? ""
  );
}

/** Known without loading the game. */
export function gameTitle(kind: string, rules: unknown): string {
  const titles: Record<string, string> = t().games;
  return titles[(rules as { game?: string } | undefined)?.game ?? kind] ?? kind;
}
