// Where a shot would go, as far as a player may be shown.

import { BALLS, type Match, Run, type Shot } from "../engine.ts";
import type { Line, Marks } from "../stage/scene.ts";

const AFTER_CONTACT_S = 0.7;
const FOUL = "#ff6b5e";
const [WHITE, PALE_YELLOW, PINK, GOLD] = ["#ffffff", "#fff3a8", "#ff9fb8", "#ffc233"];

export function preview(game: Match, shot: Shot): Marks {
  const start = performance.now();
  const run = new Run(game, shot);
  const { cueBall, facts } = run;
  const first = facts.contacts.find((contact) => contact.ball === cueBall && contact.with_v_out);
  const aimColour = facts.verdict.played_into ? FOUL : WHITE;
  const lines: Line[] = [{ points: run.path(cueBall, 0, first?.t_s), colour: aimColour }];
  if (first) {
    for (const ball of BALLS) {
      const colour = ball === cueBall ? PALE_YELLOW : ball.startsWith("red") ? PINK : GOLD;
      lines.push({ points: run.path(ball, first.t_s, first.t_s + AFTER_CONTACT_S), colour, solidOnly: true });
    }
  }
  // For the benchmark and the browser's profiler.
  performance.clearMeasures("preview");
  performance.measure("preview", { start });
  return { lines, rings: first ? [{ at: first.at_mm, colour: aimColour }] : [] };
}
