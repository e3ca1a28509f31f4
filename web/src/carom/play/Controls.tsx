// The buttons that do what the keys do.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { t } from "../../text/index.ts";
import { Button } from "../../ui/fields.tsx";
import type { Cue } from "./cue.ts";
import { powerText } from "./words.ts";

const HOLD_MS = 350;
const REPEAT_MS = 70;

type Props = {
  cue: Cue;
  isBlank: boolean;
  disabled: boolean;
  onNudge(change: Parameters<Cue["add"]>): void;
  onShoot(): void;
  rolling: ComponentChildren;
};

/** The buttons for a `rolling` shot take the steppers' place, and never Shoot's. */
export function Controls({ cue, isBlank, disabled, onNudge, onShoot, rolling }: Props): VNode {
  const { aim_mdeg, power_permille } = cue.shot.value;
  const turn = (sign: number) => (mdeg: number) => onNudge(["aim_mdeg", sign * mdeg]);
  return (
    <div class="row shooting">
      {rolling || (
        <fieldset class="row steppers" disabled={disabled}>
          <div class="stepper">
            <FineAim label={t().aimLeft} sign="↺" onTurn={turn(1)} />
            <span class="angle">
              <small>{t().aim}</small>
              {isBlank ? "–" : `${(aim_mdeg / 1000).toFixed(2)}°`}
            </span>
            <FineAim label={t().aimRight} sign="↻" onTurn={turn(-1)} />
          </div>
          <div class="stepper">
            <Button onClick={() => onNudge(["power_permille", -50])}>−5%</Button>
            <span>
              <small>{t().power}</small>
              {isBlank ? "–" : powerText(power_permille)}
            </span>
            <Button onClick={() => onNudge(["power_permille", 50])}>+5%</Button>
          </div>
        </fieldset>
      )}
      <Button look="primary shoot" disabled={disabled} onClick={onShoot}>
        {t().shoot}
      </Button>
    </div>
  );
}

/** 0.1° a press, and 0.5° a step while it is held. */
function FineAim({
  label,
  sign,
  onTurn,
}: {
  label: string;
  sign: string;
  onTurn(mdeg: number): void;
}): VNode {
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const wasHeld = useRef(false);
  const release = (): void => clearTimeout(timer.current);
  useEffect(() => release, []);
  const step = (): void => {
    wasHeld.current = true;
    onTurn(500);
    timer.current = setTimeout(step, REPEAT_MS);
  };
  const press = (): void => {
    wasHeld.current = false;
    timer.current = setTimeout(step, HOLD_MS);
  };
  return (
    <button
      type="button"
      class="fine"
      aria-label={label}
      onPointerDown={press}
      onPointerUp={release}
      onPointerLeave={release}
      onPointerCancel={release}
      onContextMenu={(event) => event.preventDefault()}
      // A click from the keyboard has no detail, and follows no press.
      onClick={({ detail }) => (wasHeld.current && detail > 0) || onTurn(100)}
    >
      {sign}
    </button>
  );
}
