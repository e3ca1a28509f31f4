// The cue ball over the object ball, as the shooter sees them.

import type { VNode } from "preact";
import { t } from "../../text/index.ts";
import { aimFacts, type Match, type Shot } from "../engine.ts";

/** As on the tip pad, the rim is drawn further out than it is. */
const RIM = 0.72;
/** The lines that part a ball of radius 1 into eighths. */
const EIGHTHS = [-3, -2, -1, 0, 1, 2, 3]
  .map((line) => `M${line / 4} ${-Math.sqrt(1 - (line / 4) ** 2)}V${Math.sqrt(1 - (line / 4) ** 2)}`)
  .join("");

export function Thickness({ game, shot }: { game: Match; shot: Shot }): VNode {
  const { thickness } = aimFacts(game, shot);
  // The pair stays in the middle, so each ball moves by half of what parts them.
  const x = thickness?.offset ?? 0;
  const eighths = thickness ? `${thickness.eighths || "<1"}/8` : t().cushion;
  return (
    <span class="thickness" role="img" aria-label={`${t().thickness}: ${eighths}`}>
      <svg viewBox="-2 -1.05 4 2.1" aria-hidden="true">
        {thickness && (
          <g transform={`translate(${-x})`}>
            <circle r="1" class={thickness.ball} />
            <path d={EIGHTHS} />
          </g>
        )}
        <circle r="1" cx={x} class={`struck ${game.position.turn?.cue_ball}`} />
        <circle r="0.2" cx={x + (shot.side_pct * RIM) / 100} cy={(-shot.top_pct * RIM) / 100} class="point" />
      </svg>
      <b translate={false}>{eighths}</b>
    </span>
  );
}
