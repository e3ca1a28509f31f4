// A site's record, event by event.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Step } from "../rooms/game.ts";
import { Button, Slider } from "../ui/fields.tsx";
import { SaveBlueprint } from "./Blueprints.tsx";
import { SiteView } from "./SiteView.tsx";
import type { BuildingWire } from "./wire.ts";
import { words } from "./words.ts";

const LONGEST_PAUSE_MS = 500;

type Props = { steps: Step<BuildingWire>[]; actions: ComponentChildren };

export function Replay({ steps, actions }: Props): VNode | null {
  const last = steps.length - 1;
  const [index, setIndex] = useState(last);
  const [isPlaying, setPlaying] = useState(false);
  const [step, next] = [steps[index], steps[index + 1]];
  useEffect(() => {
    if (!next) setPlaying(false);
    if (!isPlaying || !step || !next) return;
    const pauseMs = Math.min(LONGEST_PAUSE_MS, next.event.at_ms - step.event.at_ms);
    const timer = setTimeout(() => setIndex(index + 1), pauseMs);
    return () => clearTimeout(timer);
  }, [isPlaying, index]);
  const site = step?.after.play?.game.site;
  if (!site) return null;
  const toggle = (): void => {
    if (!next) setIndex(0);
    setPlaying(!isPlaying);
  };
  const controls = (
    <div class="row">
      <Button look="primary" pressed={isPlaying} onClick={toggle}>
        {words().play}
      </Button>
      <Slider
        label={words().moment}
        min={0}
        max={last}
        value={index}
        shown={`${index} / ${last}`}
        onChange={setIndex}
      />
    </div>
  );
  return (
    <SiteView site={site} controls={controls}>
      <div class="row minor">
        <SaveBlueprint site={site} />
        {actions}
      </div>
    </SiteView>
  );
}
