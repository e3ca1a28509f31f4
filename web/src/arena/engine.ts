// The arena's module, with types. Every rule is behind this file.

import { Module } from "../browser/module.ts";
import type { FightCommand } from "../generated/arena/client.ts";
import moduleUrl from "../generated/arena/module.wasm?url";
import type { Fight, Rules, Setup } from "../generated/arena/server.ts";
import type { GameEngine } from "../online/engine.ts";
import { mirrorIn } from "../online/mirror.ts";

export type { Fighter, Skill, Slot, Spot, Stage } from "../generated/arena/server.ts";
export type { Fight, FightCommand, Rules, Setup };

/** A tick comes each second, so a longer silence is an outage, through which nothing should move. */
const MAX_PREDICTION_MS = 1500;

let module: Module;

export async function loadEngine(): Promise<GameEngine["Mirror"]> {
  module ??= await Module.load(moduleUrl);
  const loaded = module;
  return mirrorIn(() => loaded);
}

export function predict(fight: Fight, roomMs: number): Fight {
  return module.call("predict", fight, Math.min(roomMs, fight.as_of_ms + MAX_PREDICTION_MS));
}

/** When the blow lands and the cycle ends. Null if the setup cannot be equipped. */
export function attackMs(rules: Partial<Rules>, setup: Setup): [number, number] | null {
  return module.call("attack-ms", rules, setup);
}
