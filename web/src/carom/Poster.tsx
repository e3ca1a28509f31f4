import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { DISCIPLINES } from "../generated/constants.ts";
import { t } from "../text/index.ts";
import { Run, startPractice } from "./engine.ts";
import { OPENING_SHOT } from "./practice/lessons.ts";
import { Canvas } from "./stage/Canvas.tsx";
import type { Scene } from "./stage/scene.ts";

/** The lobby's picture: the opening, as the engine plays it. */
export function Poster(): VNode {
  const scene = useComputed((): Scene => {
    const { rules, default_target } = DISCIPLINES["four-ball"];
    const run = new Run(startPractice(rules, [default_target]), OPENING_SHOT);
    const contacts = run.facts.contacts.slice(0, (run.facts.scoring_contact ?? 0) + 1);
    return {
      table: rules.table,
      places: run.placesAt(0),
      cue: { ball: run.cueBall, shot: run.shot, drawnBackMm: 60 },
      lines: [{ points: run.path(run.cueBall, 0, contacts.at(-1)?.t_s), colour: "#ffffffc0", dashed: true }],
      rings: contacts
        .filter(({ ball }) => ball === run.cueBall)
        .map(({ at_mm }) => ({ at: at_mm, colour: "#ffffffc0" })),
    };
  });
  return (
    <div class="diagram">
      <Canvas scene={scene} label={t().lessons.opening.title} />
    </div>
  );
}
