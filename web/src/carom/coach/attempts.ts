// Played shots as the coach takes them, and the misses that this browser keeps for its drills.

import { remembered } from "../../browser/settings.ts";
import type { Attempt, Match, Shot } from "../engine.ts";
import { couldScore } from "../play/words.ts";

const MOST_MISSES = 50;

/** The oldest first. Storage can hold anything, so a reader must check each. */
const misses = remembered<unknown>("misses", []);
/** Those of matches that do not allow the coach. In the drills they would get hints while the match went on. */
const held = remembered<unknown>("held-misses", []);

/** The match must have a turn. */
export function attemptOf({ rules, targets, position }: Match, shot: Shot, scored = false): Attempt {
  const { number, seat = 0, cue_ball, opening, finishing } = position.turn ?? {};
  const [target, layout] = [targets[seat], position.layout];
  return { turn: number, seat, rules, target, cue_ball, opening, finishing, layout, shot, scored } as Attempt;
}

export function keptMisses(): Attempt[] {
  return Array.isArray(misses.value) ? misses.value : [];
}

export function forgetMiss({ layout }: Attempt): void {
  misses.value = keptMisses().filter((miss) => JSON.stringify(miss?.layout) !== JSON.stringify(layout));
}

/** A position is kept once, and goes to the end of the line each time. */
export function keepMiss(miss: Attempt): void {
  forgetMiss(miss);
  misses.value = [...keptMisses(), miss].slice(-MOST_MISSES);
}

function heldMisses(): { record: string; miss: Attempt }[] {
  return Array.isArray(held.value) ? held.value.filter((entry) => entry?.miss) : [];
}

/** With the id of a match's record, a miss is held back until `releaseMisses`. */
export function noteOwnShot(before: Match, shot: Shot, scored: boolean, record?: string): void {
  if (scored || !couldScore(before)) return;
  const miss = attemptOf(before, shot);
  if (record) held.value = [...heldMisses(), { record, miss }].slice(-MOST_MISSES);
  else keepMiss(miss);
}

export function releaseMisses(record: string): void {
  const due = heldMisses().filter((entry) => entry.record === record);
  for (const { miss } of due) keepMiss(miss);
  if (due.length > 0) held.value = heldMisses().filter((entry) => entry.record !== record);
}
