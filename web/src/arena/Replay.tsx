// A recorded fight, played on its own clock, so that waits and outages are left out.

import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Step } from "../rooms/game.ts";
import { entrantNames } from "../rooms/names.ts";
import { Button, Slider } from "../ui/fields.tsx";
import { predict } from "./engine.ts";
import { clock, Screen, useFrames } from "./Screen.tsx";
import type { ArenaWire } from "./wire.ts";
import { w } from "./words.ts";

type Props = { steps: Step<ArenaWire>[]; actions: ComponentChildren };

export function Replay({ steps, actions }: Props): VNode | null {
  const plays = useMemo(() => steps.flatMap(({ before }) => before.play ?? []), [steps]);
  const endMs = plays.at(-1)?.game.stage.now_ms ?? 0;
  const [timeMs, setTime] = useState(0);
  const [isPaused, setPaused] = useState(false);
  useFrames((passedMs) => isPaused || setTime((ms) => Math.min(endMs, ms + passedMs)));
  const play = plays.findLast(({ game }) => game.stage.now_ms <= timeMs);
  if (!play) return null;
  const { as_of_ms, stage } = play.game;
  const isPlaying = !isPaused && timeMs < endMs;
  const toggle = (): void => {
    setPaused(isPlaying);
    if (timeMs >= endMs) setTime(0);
  };
  return (
    <Screen
      stage={predict({ ...play.game, is_held: false }, as_of_ms + timeMs - stage.now_ms).stage}
      names={entrantNames(play)}
      controls={
        <Slider
          label={w().time}
          min={0}
          max={endMs}
          value={timeMs}
          shown={clock(timeMs)}
          onChange={setTime}
        />
      }
      aside={
        <div class="row">
          <Button look="primary" onClick={toggle}>
            {isPlaying ? w().pause : w().play}
          </Button>
          {actions}
        </div>
      }
    />
  );
}
