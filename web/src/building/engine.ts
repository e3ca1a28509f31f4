// The building game's WebAssembly module, with types.

import init, * as wasm from "../generated/building/module.js";
import moduleUrl from "../generated/building/module_bg.wasm?url";
import type { Building } from "../generated/building/server.ts";

export type Site = Building["site"];
export type Standing = Site["pieces"][number];
export type Piece = Standing["piece"];
export type Material = { name: string; max_support: number; min_support: number };
export type Kind = { kind: string; material: Material; size_m: [number, number, number]; slope_deg: number };
export type Verdict = {
  support: number;
  stands: boolean;
  held_by: "nothing" | "ground" | "rock" | "piece" | "pair";
  parents?: number[];
};

await init({ module_or_path: moduleUrl });

export const KINDS: Kind[] = JSON.parse(wasm.catalogue());
export const MAX_PIECES = wasm.maxPieces();
const KINDS_BY_NAME = new Map(KINDS.map((kind) => [kind.kind, kind]));

export function kindOf({ kind }: { kind: string }): Kind {
  return KINDS_BY_NAME.get(kind) as Kind;
}

/** Throws if the text is no blueprint. */
export function readBlueprint(text: string): { rocks: Site["rocks"]; batches: Piece[][] } {
  return JSON.parse(wasm.readBlueprint(text));
}

let surveyed: { site: Site; survey: wasm.Survey } | undefined;

function surveyOf(site: Site): wasm.Survey {
  if (surveyed?.site !== site) {
    const survey = new wasm.Survey(JSON.stringify(site));
    surveyed?.survey.free();
    surveyed = { site, survey };
  }
  return surveyed.survey;
}

export function verdictOf(site: Site, id: number): Verdict | null {
  return JSON.parse(surveyOf(site).verdict(id));
}

/** Null if the piece cannot go there. */
export function forecast(site: Site, piece: Piece): Verdict | null {
  return JSON.parse(surveyOf(site).forecast(JSON.stringify(piece)));
}
