// Choosing what to build, and which way it faces.

import type { VNode } from "preact";
import { Button, Segments } from "../ui/fields.tsx";
import { useKeys } from "../ui/keys.ts";
import { KINDS, kindOf } from "./engine.ts";
import type { Hand } from "./SiteView.tsx";
import { shapeName, words } from "./words.ts";

const TURN_DEG = 45;
const MATERIALS = [...new Set(KINDS.map(({ material }) => material.name))];

export function Palette({ hand, onChange }: { hand: Hand; onChange(hand: Hand): void }): VNode {
  const material = kindOf(hand).material.name;
  const take = (kind = hand.kind): void => onChange({ ...hand, tool: "place", kind });
  const step = (by: number) => (): void =>
    take(KINDS.at((KINDS.indexOf(kindOf(hand)) + by) % KINDS.length)?.kind);
  const turn = (): void => onChange({ ...hand, yaw: (hand.yaw + TURN_DEG) % 360 });
  useKeys({
    KeyQ: step(-1),
    KeyE: step(1),
    KeyR: turn,
    KeyX: () => onChange({ ...hand, tool: hand.tool === "place" ? "remove" : "place" }),
  });
  return (
    <>
      <Segments
        label={words().material}
        value={material}
        options={MATERIALS}
        name={(name) => words().parts[name] ?? name}
        onChange={(name) => take(KINDS.find((kind) => kind.material.name === name)?.kind)}
      />
      <fieldset class="kinds" aria-label={words().piece}>
        {KINDS.filter((kind) => kind.material.name === material).map(({ kind }) => (
          <Button key={kind} pressed={kind === hand.kind} onClick={() => take(kind)}>
            {shapeName(kind)}
          </Button>
        ))}
      </fieldset>
      <div class="row">
        <Segments<Hand["tool"]>
          label={words().tool}
          value={hand.tool}
          options={["place", "remove"]}
          name={(tool) => words().tools[tool]}
          onChange={(tool) => onChange({ ...hand, tool })}
        />
        <Button onClick={turn}>{`${words().turn} ${hand.yaw}°`}</Button>
      </div>
    </>
  );
}
