// A player's shots in order: each one's chance, in front of the best route's.

import type { VNode } from "preact";
import type { Reviewed } from "./engine.ts";
import { w } from "./words.ts";

/** A short match does not get bars as wide as the screen. */
const FEWEST_SLOTS = 8;

type Props = { shots: Reviewed[]; count: number; chosen: number; onChoose(index: number): void };

/** `count` includes the shots that are still to be reviewed. Previous and Next do for keys what a touch does. */
export function Graph({ shots, count, chosen, onChoose }: Props): VNode {
  const slots = Math.max(FEWEST_SLOTS, count);
  const touch = ({ currentTarget, clientX }: PointerEvent): void => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    onChoose(Math.floor((slots * (clientX - left)) / width));
  };
  const bar = (look: string, index: number, chance: number): VNode => {
    // A hopeless shot still has a bar to be seen.
    const height = Math.max(2, 100 * chance);
    return <rect class={look} x={index + 0.12} width={0.76} y={100 - height} height={height} />;
  };
  return (
    <figure class="chances">
      <div class="axis" aria-hidden="true">
        <span>100%</span>
        <span>50%</span>
        <span>0%</span>
      </div>
      <svg
        class="bars"
        viewBox={`0 0 ${slots} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label={w().graph}
        onPointerUp={touch}
      >
        {shots[chosen] && <rect class="chosen" x={chosen} width={1} height={100} />}
        <path d={`M0 0H${slots}M0 50H${slots}M0 100H${slots}`} />
        {shots.map(({ attempt, chance, best }, index) => (
          <g key={index}>
            {bar("best", index, best?.chance ?? 0)}
            {bar(attempt.scored ? "scored" : "missed", index, chance)}
          </g>
        ))}
      </svg>
      <figcaption>
        {(["scored", "missed", "best"] as const).map((look) => (
          <span key={look} class={look}>
            {w().legend[look]}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
