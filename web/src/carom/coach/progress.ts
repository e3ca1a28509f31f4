// Which drills this browser has made.

import { remembered } from "../../browser/settings.ts";
import type { Grade, RouteName } from "./engine.ts";

export const SET_SIZE = 10;
export const GRADES: readonly Grade[] = ["easy", "normal", "hard"];

export type DrillSet = { route: RouteName; grade: Grade };

/** Each is `ROUTE GRADE NUMBER`. Storage can hold anything, and what is not understood counts for nothing. */
const made = remembered<unknown>("drills-made", []);

function allMade(): unknown[] {
  return Array.isArray(made.value) ? made.value : [];
}

function nameOf({ route, grade }: DrillSet, number: number): string {
  return `${route} ${grade} ${number}`;
}

function hasMade(set: DrillSet, number: number): boolean {
  return allMade().includes(nameOf(set, number));
}

export function markMade(set: DrillSet, number: number): void {
  if (!hasMade(set, number)) made.value = [...allMade(), nameOf(set, number)];
}

/** The set's numbers, from the one after `last` round to `last`. */
function roundFrom(last: number): number[] {
  return Array.from({ length: SET_SIZE }, (_, step) => (last + 1 + step) % SET_SIZE);
}

export function countMade(set: DrillSet): number {
  return roundFrom(0).filter((number) => hasMade(set, number)).length;
}

/** The next that is still to be made. A finished set goes round again. */
export function nextDrill(set: DrillSet, last = -1): number {
  return roundFrom(last).find((number) => !hasMade(set, number)) ?? (last + 1) % SET_SIZE;
}
