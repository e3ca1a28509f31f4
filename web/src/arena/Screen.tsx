// The stage and the party, for a live fight and a replay alike.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../text/index.ts";
import { keepDrag } from "../ui/drag.ts";
import type { Fighter, Spot, Stage } from "./engine.ts";
import { MARGIN_CM, paint, UM_PER_CM } from "./paint.ts";
import { endingOf } from "./results.ts";
import { w } from "./words.ts";

type Props = {
  stage: Stage;
  names: string[];
  ownSeat?: number;
  /** A room may end a match whose fight is undecided. */
  isOver?: boolean;
  onPoint?(spot: Spot): void;
  overlay?: ComponentChildren;
  controls: ComponentChildren;
  aside: ComponentChildren;
};

/** Calls the latest `draw` on every frame. */
export function useFrames(draw: (passedMs: number) => void): void {
  const latest = useRef(draw);
  latest.current = draw;
  useLayoutEffect(() => {
    let lastMs: number | undefined;
    let request = requestAnimationFrame(function frame(nowMs) {
      latest.current(nowMs - (lastMs ?? nowMs));
      [lastMs, request] = [nowMs, requestAnimationFrame(frame)];
    });
    return () => cancelAnimationFrame(request);
  }, []);
}

export function clock(ms: number): string {
  return new Date(ms).toISOString().slice(15, 19);
}

export function Screen({ stage, names, ownSeat, isOver, onPoint, overlay, controls, aside }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [widthCm, heightCm] = stage.size_mm.map((mm) => mm / 10 + 2 * MARGIN_CM) as [number, number];
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    const width = Math.round(pen.canvas.clientWidth * devicePixelRatio);
    if (pen.canvas.width !== width)
      Object.assign(pen.canvas, { width, height: (width * heightCm) / widthCm });
    paint(pen, stage, names, ownSeat);
  });
  const point = ({ offsetX, offsetY }: PointerEvent): void => {
    const um = (px: number): number =>
      ((px * widthCm) / (canvas.current?.clientWidth ?? 1) - MARGIN_CM) * UM_PER_CM;
    onPoint?.({ x_um: um(offsetX), y_um: um(offsetY) });
  };
  const goal = stage.kills_left > 0 ? w().killsLeft(stage.kills_left) : w().boss;
  return (
    <div class="arena-screen">
      <div class="arena-field">
        <h1>
          <span>{endingOf(stage) ?? (isOver ? t().matchOver : goal)}</span>
          <span class="dim" translate={false}>
            {clock(stage.ends_ms - stage.now_ms)}
          </span>
        </h1>
        <div class="arena-stage">
          <canvas
            ref={canvas}
            role="img"
            aria-label={w().stage}
            onPointerDown={point}
            onTouchMove={keepDrag}
          />
          {overlay}
        </div>
      </div>
      <div class="arena-side">
        {controls}
        <ul class="arena-party card">
          {names.map((name, seat) => {
            const hero = stage.actors[seat];
            return hero && <Member key={seat} name={name} hero={hero} />;
          })}
        </ul>
        {aside}
      </div>
    </div>
  );
}

function Member({ name, hero }: { name: string; hero: Fighter }): VNode {
  const { life, damage_dealt, might, hit_points } = hero;
  return (
    <li>
      <b translate={false}>{name}</b>
      {life.type !== "up" && <span class="badge bad">{life.type === "absent" ? w().out : w().down}</span>}
      <span class="dim">{`${w().dealt} ${damage_dealt}`}</span>
      <progress aria-label={name} max={might.hit_points} value={life.type === "up" ? hit_points : 0} />
    </li>
  );
}
