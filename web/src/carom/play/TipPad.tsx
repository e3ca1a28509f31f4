// Where the cue meets the ball, the stroke, and how far the cue is raised.

import type { VNode } from "preact";
import { STEEPEST_DEG } from "../../generated/constants.ts";
import { t } from "../../text/index.ts";
import { keepDrag } from "../../ui/drag.ts";
import { Button, Segments, Slider } from "../../ui/fields.tsx";
import type { Shot, Stroke } from "../engine.ts";
import type { Cue } from "./cue.ts";
import { tipText } from "./words.ts";

export const STROKES: readonly Stroke[] = ["normal", "punch", "push"];
/** The rim is half a radius out, but is drawn further, to give a finger room. In % of the ball's width. */
const RIM = 38;

type Props = { cue: Cue; mayRaise: boolean; onChange(change: Partial<Shot>): void; onClose(): void };

export function TipPad({ cue, mayRaise, onChange, onClose }: Props): VNode {
  const shot = cue.shot.value;
  const touch = (event: PointerEvent): void => {
    const pad = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown") pad.setPointerCapture(event.pointerId);
    if (!pad.hasPointerCapture(event.pointerId)) return;
    const { left, top, width } = pad.getBoundingClientRect();
    const [side, follow] = [(event.clientX - left) / width - 0.5, 0.5 - (event.clientY - top) / width];
    const toPct = 100 / Math.max(RIM / 100, Math.hypot(side, follow));
    onChange({ side_pct: side * toPct, top_pct: follow * toPct });
  };
  return (
    <div class="card pad">
      <div class="face" onPointerDown={touch} onPointerMove={touch} onTouchMove={keepDrag}>
        <Face shot={shot} />
      </div>
      <small>{tipText(shot)}</small>
      <Segments
        label={t().stroke}
        value={shot.stroke}
        options={STROKES}
        name={(stroke) => t().strokes[stroke]}
        onChange={(stroke) => onChange({ stroke })}
      />
      {mayRaise && (
        <Raise deg={shot.elevation_deg ?? 0} onChange={(elevation_deg) => onChange({ elevation_deg })} />
      )}
      <div class="row">
        <Button onClick={() => onChange({ side_pct: 0, top_pct: 0 })}>{t().centre}</Button>
        <Button onClick={onClose}>{t().done}</Button>
      </div>
    </div>
  );
}

function Raise({ deg, onChange }: { deg: number; onChange(deg: number): void }): VNode {
  return (
    <div class="raise">
      <button type="button" aria-label={t().lowerCue} onClick={() => onChange(deg - 1)}>
        −
      </button>
      <Slider
        label={t().rules.masse}
        min={0}
        max={STEEPEST_DEG}
        value={deg}
        shown={`${deg}°`}
        onChange={onChange}
      />
      <button type="button" aria-label={t().raiseCue} onClick={() => onChange(deg + 1)}>
        +
      </button>
    </div>
  );
}

type ButtonProps = {
  cue: Cue;
  isBlank: boolean;
  mayRaise: boolean;
  disabled: boolean;
  isOpen: boolean;
  onClick(): void;
};

/** Shows the tip, and opens the pad. */
export function TipButton({ cue, isBlank, mayRaise, disabled, isOpen, onClick }: ButtonProps): VNode {
  const shot = isBlank ? undefined : cue.shot.value;
  return (
    <div class="tip">
      <button
        type="button"
        class="face"
        disabled={disabled}
        aria-expanded={isOpen}
        aria-label={shot ? `${t().tip}: ${tipText(shot)}` : t().tip}
        onClick={onClick}
      >
        <Face shot={shot} />
      </button>
      {mayRaise && (
        <span class="badge elevation" title={t().rules.masse} translate={false}>
          ∠{shot ? `${shot.elevation_deg ?? 0}°` : "–"}
        </span>
      )}
      {shot && shot.stroke !== "normal" && <span class="badge">{t().strokes[shot.stroke]}</span>}
    </div>
  );
}

function Face({ shot }: { shot?: Shot }): VNode {
  return (
    <svg viewBox="-50 -50 100 100" aria-hidden="true">
      <circle r={RIM} />
      <circle r={RIM / 2} />
      <path d="M-50 0H50M0 -50V50" />
      {shot && (
        <circle class="point" r="9" cx={(shot.side_pct * RIM) / 100} cy={(-shot.top_pct * RIM) / 100} />
      )}
    </svg>
  );
}
