// What a stage is asked to draw. Lengths are in mm on the table.

import type { Ball, Places, Point, Run, Shot, Table, Touch } from "../engine.ts";

export type Line = {
  points: Point[];
  colour: string;
  dashed?: boolean;
  /** Left out on the flat table. */
  solidOnly?: boolean;
};

export type Scene = {
  table: Table;
  places: Places;
  /** While a shot is shown, for the balls' spin. */
  moment?: { run: Run; timeS: number };
  cue?: { ball: Ball; shot: Shot; drawnBackMm: number };
  lines: Line[];
  rings: { at: Point; colour: string }[];
  highlight?: Touch;
  /** From behind the cue, where the stage can. */
  eye?: { at: Point; aimMdeg: number };
};

export type Marks = Pick<Scene, "lines" | "rings">;
export const NO_MARKS: Marks = { lines: [], rings: [] };

export interface Stage {
  /** The size is in CSS pixels. */
  draw(scene: Scene, width: number, height: number): void;
  end(): void;
}

export const CUSHION_MM = 48;
export const RAIL_MM = 72;
export const HIGHLIGHT = "#7dffb0";

export function radians(mdeg: number): number {
  return (mdeg * Math.PI) / 180_000;
}
