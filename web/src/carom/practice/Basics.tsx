// One red straight ahead, to see what thickness, tip and power do.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { DISCIPLINES, TABLES } from "../../generated/constants.ts";
import { t } from "../../text/index.ts";
import { Segments, Slider } from "../../ui/fields.tsx";
import { useOwned } from "../../ui/hooks.ts";
import { type Match, placeBalls, type Shot, shootPractice, startPractice } from "../engine.ts";
import { Play } from "../play/Play.tsx";
import { View } from "../play/view.ts";
import { radians } from "../stage/scene.ts";
import { RED_AHEAD } from "./lessons.ts";

const { rules, default_target } = DISCIPLINES["four-ball"];
const AHEAD_IN_BALLS = 635 / (2 * TABLES[rules.table].ball_radius_mm);
const THICKNESSES_PCT = { full: 100, half: 50, thin: 12 };
const POWERS_PERMILLE = { soft: 300, medium: 600, hard: 900 };

export function Basics(): VNode {
  const view = useOwned(() => {
    const view = new View(
      signal(placeBalls(startPractice(rules, [default_target]), RED_AHEAD) as Match),
      () => true,
    );
    view.cue.set({ power_permille: POWERS_PERMILLE.medium });
    return view;
  });
  const { aim_mdeg, power_permille } = view.cue.shot.value;
  // How far to the left of the red's centre the aim passes, in balls.
  const offset = Math.cos(radians(aim_mdeg)) > 0 ? AHEAD_IN_BALLS * Math.sin(radians(aim_mdeg)) : 1;
  const thicknessPct = Math.max(0, Math.round(100 * (1 - Math.abs(offset))));
  const change = (shot: Partial<Shot>): void => {
    view.playback.stop();
    view.cue.set(shot);
  };
  const setThickness = (pct: number): void => {
    const angleRad = Math.asin((1 - pct / 100) / AHEAD_IN_BALLS);
    change({ aim_mdeg: ((offset > 0 ? 1 : -1) * angleRad) / radians(1) });
  };
  const shoot = (shot: Shot): void =>
    view.playback.show(view.game.peek(), shootPractice(view.game.peek(), shot)[0]);
  const nameOf = (table: Record<string, number>, value: number): string =>
    (t().basicsButtons as Record<string, string>)[
      Object.keys(table).find((name) => table[name] === value) ?? ""
    ] ?? "";
  return (
    <Play
      view={view}
      onShoot={shoot}
      headline={
        <div class="basics">
          <svg viewBox="-3.1 -1.1 6.2 2.2" role="img" aria-label={`${t().thickness} ${thicknessPct} %`}>
            <circle r="1" class="red" />
            <circle r="1" cx={-2 * Math.max(-1, Math.min(1, offset))} />
          </svg>
          <Slider
            label={t().thickness}
            min={5}
            max={100}
            value={thicknessPct}
            shown={`${thicknessPct} %`}
            onChange={setThickness}
          />
          <Segments
            label={t().thickness}
            value={thicknessPct}
            options={Object.values(THICKNESSES_PCT)}
            name={(pct) => nameOf(THICKNESSES_PCT, pct)}
            onChange={setThickness}
          />
          <Segments
            label={t().power}
            value={power_permille}
            options={Object.values(POWERS_PERMILLE)}
            name={(permille) => nameOf(POWERS_PERMILLE, permille)}
            onChange={(power_permille) => change({ power_permille })}
          />
        </div>
      }
      aside={<p class="card">{t().basicsHint}</p>}
    />
  );
}
