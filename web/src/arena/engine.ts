// The arena's module, with types. Every rule is behind this file.

import type { FightCommand } from "../generated/arena/client.ts";
import init, * as wasm from "../generated/arena/module.js";
import moduleUrl from "../generated/arena/module_bg.wasm?url";
import type { Fight, Rules, Setup } from "../generated/arena/server.ts";

export type { Fighter, Skill, Slot, Spot, Stage } from "../generated/arena/server.ts";
export type { Fight, FightCommand, Rules, Setup };

/** A tick comes each second, so a longer silence is an outage, through which nothing should move. */
const MAX_PREDICTION_MS = 1500;

export async function loadEngine(): Promise<typeof wasm.Mirror> {
  await init({ module_or_path: moduleUrl });
  return wasm.Mirror;
}

export function predict(fight: Fight, roomMs: number): Fight {
  return JSON.parse(
    wasm.predict(JSON.stringify(fight), Math.min(roomMs, fight.as_of_ms + MAX_PREDICTION_MS)),
  );
}

/** When the blow lands and the cycle ends. Nothing if the setup cannot be equipped. */
export function attackMs(rules: Partial<Rules>, setup: Setup): Float64Array | undefined {
  return wasm.attackMs(JSON.stringify(rules), JSON.stringify(setup));
}
