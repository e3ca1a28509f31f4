// Pull down and let go to shoot. Back at the top, letting go does nothing.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { t } from "../../text/index.ts";
import { keepDrag } from "../../ui/drag.ts";
import type { Cue } from "./cue.ts";
import { powerText } from "./words.ts";

/** A finger that only rests on the gauge moves this far. */
const SLACK_PX = 8;

type Props = { cue: Cue; isBlank: boolean; disabled: boolean; onShoot(powerPermille: number): void };

export function Gauge({ cue, isBlank, disabled, onShoot }: Props): VNode {
  const fromY = useRef(0);
  const pulled = cue.pulledPermille;
  const permille = isBlank ? 0 : (pulled.value ?? cue.shot.value.power_permille);
  const cancel = (): void => {
    pulled.value = undefined;
  };
  return (
    <div
      class={`gauge${pulled.value === undefined ? "" : " pulled"}${disabled ? " off" : ""}`}
      style={{ "--power": `${permille / 10}%` }}
      title={t().gaugeHint}
      onPointerDown={({ currentTarget, pointerId, clientY, button }) => {
        if (disabled || button !== 0) return;
        currentTarget.setPointerCapture(pointerId);
        fromY.current = clientY;
        pulled.value = 0;
      }}
      onPointerMove={({ currentTarget, clientY }) => {
        if (pulled.peek() === undefined) return;
        // Full power is within reach wherever the pull began.
        const { bottom, height } = currentTarget.getBoundingClientRect();
        const share =
          (clientY - fromY.current - SLACK_PX) / Math.max(bottom - fromY.current - SLACK_PX, height / 3);
        pulled.value = 10 * Math.round(100 * Math.min(1, Math.max(0, share)));
      }}
      onPointerUp={() => {
        const powerPermille = pulled.peek();
        cancel();
        if (powerPermille) onShoot(powerPermille);
      }}
      onPointerCancel={cancel}
      onTouchMove={keepDrag}
    >
      <b>{isBlank ? "–" : powerText(permille).replace(" ", "")}</b>
      <span>{t().pull}</span>
    </div>
  );
}
