// The site on the screen: looking around, pointing, and what the pointer finds.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { isSame } from "../online/terms.ts";
import { keepDrag } from "../ui/drag.ts";
import { Button } from "../ui/fields.tsx";
import { useKeys } from "../ui/keys.ts";
import { forecast, kindOf, MAX_PIECES, type Piece, type Site, type Verdict, verdictOf } from "./engine.ts";
import { type Hit, snap } from "./snap.ts";
import { type Mark, Stage } from "./stage.ts";
import type { BuildingWire } from "./wire.ts";
import { pieceName, words } from "./words.ts";

export type Hand = { tool: "place" | "remove"; kind: string; yaw: number };
type Pointer = [number, number];
/** What the player last aimed with. */
type Device = "mouse" | "touch" | "keys";

type Props = {
  site: Site;
  /** None for someone who only looks. */
  hand?: Hand;
  onCommand?(command: BuildingWire["command"]): void;
  overlay?: ComponentChildren;
  controls: ComponentChildren;
  children: ComponentChildren;
};

const DRAG_PX = 6;
/** As shares of the canvas. */
const [SAME_TAP, KEY_STEP] = [0.04, 0.015];
const COLOURS = { stands: 0xffffff, falls: 0xff2a1a, parent: 0xd98cff };

export function SiteView({ site, hand, onCommand, overlay, controls, children }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [bySupport, setBySupport] = useState(true);
  const stage = useStage(canvas, site, bySupport);
  const [pointer, setPointer] = useState<Pointer>();
  const [device, setDevice] = useState<Device>(matchMedia("(pointer: fine)").matches ? "mouse" : "touch");
  const point = (by: Device, at: Pointer | undefined): void => {
    setDevice(by);
    setPointer(at);
  };
  const aim = useMemo(() => aimAt(site, pointer && stage?.pick(pointer), hand), [stage, site, pointer, hand]);
  useLayoutEffect(() => stage?.mark(aim.marks), [stage, aim]);
  const act = ({ command }: Aim): void => command && onCommand?.(command);
  const confirm = (): void => {
    act(aim);
    // One tap too many must not take whatever lay behind.
    if (device === "touch") setPointer(undefined);
  };

  /** A press that has not become a drag or a pinch. */
  const pressed = useRef<{ px: Pointer; at: Pointer } | undefined>(undefined);
  const shareOf = ({ offsetX, offsetY }: PointerEvent): Pointer => {
    const { clientWidth, clientHeight } = canvas.current as HTMLCanvasElement;
    return [offsetX / clientWidth, offsetY / clientHeight];
  };
  const press = (event: PointerEvent): void => {
    const isPlain = event.isPrimary && event.button === 0;
    pressed.current = isPlain ? { px: [event.clientX, event.clientY], at: shareOf(event) } : undefined;
    if (event.pointerType === "mouse") point("mouse", pressed.current?.at);
  };
  const move = (event: PointerEvent): void => {
    if (event.buttons === 0) {
      if (event.pointerType === "mouse") point("mouse", shareOf(event));
    } else if (!pressed.current || distance(pressed.current.px, [event.clientX, event.clientY]) > DRAG_PX) {
      // The view is moving, so the pointer would come to lie on something else.
      pressed.current = undefined;
      setPointer(undefined);
    }
  };
  const release = (event: PointerEvent): void => {
    const at = pressed.current?.at;
    pressed.current = undefined;
    if (!at) return;
    const fresh = aimAt(site, stage?.pick(at), hand);
    const isOnMark = fresh.under === aim.under && isSame(fresh.command, aim.command);
    if (event.pointerType === "mouse") act(fresh);
    else if (aim.command && isOnMark && pointer && distance(pointer, at) < SAME_TAP) confirm();
    else point("touch", at);
  };
  const nudge = (right: number, down: number) => (): void => {
    setDevice("keys");
    setPointer(([x, y] = [0.5, 0.6]) => [inside(x + right * KEY_STEP), inside(y + down * KEY_STEP)]);
  };
  const aimAgain = (): void => setPointer((at) => at && [...at]);
  const look = (turnRad: number, riseM: number, nearer: number) => (): void => {
    stage?.moveView(turnRad, riseM, nearer);
    aimAgain();
  };
  useKeys({
    ArrowLeft: nudge(-1, 0),
    ArrowRight: nudge(1, 0),
    ArrowUp: nudge(0, -1),
    ArrowDown: nudge(0, 1),
    Space: hand && (() => act(aim)),
    KeyA: look(-0.15, 0, 0),
    KeyD: look(0.15, 0, 0),
    KeyW: look(0, 1, 0),
    KeyS: look(0, -1, 0),
    Equal: look(0, 0, 0.12),
    Minus: look(0, 0, -0.12),
  });

  return (
    <div class="building">
      <h1 class="unseen">{words().site}</h1>
      <div class="site">
        <canvas
          ref={canvas}
          role="img"
          aria-label={words().site}
          onPointerDown={press}
          onPointerMove={move}
          onTouchMove={keepDrag}
          onPointerUp={release}
          onPointerLeave={({ pointerType }) =>
            pointerType === "mouse" && device === "mouse" && setPointer(undefined)
          }
          onWheel={aimAgain}
        />
        {pointer && (
          <i class="pointer" style={{ left: `${pointer[0] * 100}%`, top: `${pointer[1] * 100}%` }} />
        )}
        <div class="readout" role="status">
          {stage === null && <p class="bad">{words().needsWebGl}</p>}
          {aim.reading && <p>{aim.reading}</p>}
          {aim.outlook && <p class={aim.isWarning ? "bad" : "good"}>{aim.outlook}</p>}
        </div>
        <p class="count">{words().count(site.pieces.length, MAX_PIECES)}</p>
        {overlay}
      </div>
      <div class="bench">
        {controls}
        <div class="row">
          {/* A mouse cannot reach the button and keep its aim. */}
          {hand && device !== "mouse" && (
            <Button look="primary" disabled={!aim.command} onClick={confirm}>
              {words().act[hand.tool]}
            </Button>
          )}
          <Button pressed={bySupport} onClick={() => setBySupport(!bySupport)}>
            {words().bySupport}
          </Button>
        </div>
        {children}
      </div>
    </div>
  );
}

/** Null without WebGL. */
function useStage(
  canvas: { current: HTMLCanvasElement | null },
  site: Site,
  bySupport: boolean,
): Stage | null | undefined {
  const [stage, setStage] = useState<Stage | null>();
  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const context = element.getContext("webgl2", { antialias: true });
    const made = context && new Stage(element, context, site.rocks);
    setStage(made);
    return () => made?.end();
  }, []);
  const shown = useRef(site);
  useLayoutEffect(() => {
    const ids = new Set(site.pieces.map(({ id }) => id));
    // A piece that a replay has not reached yet has not fallen.
    const gone = shown.current.pieces.filter(({ id }) => id < site.next_id && !ids.has(id));
    stage?.drop(gone.map(({ piece }) => piece));
    stage?.show(site.pieces, bySupport);
    shown.current = site;
  }, [stage, site, bySupport]);
  return stage;
}

type Aim = {
  marks: Mark[];
  /** The id of the piece under the pointer. */
  under?: number;
  reading?: string;
  outlook?: string;
  isWarning?: boolean;
  command?: BuildingWire["command"];
};

function aimAt(site: Site, hit: Hit | undefined, hand: Hand | undefined): Aim {
  const under = site.pieces.find(({ id }) => id === hit?.id);
  const verdict = under && verdictOf(site, under.id);
  const reading = under && verdict ? describe(under.piece, verdict) : undefined;
  if (hit && hand?.tool === "place") {
    const piece = snap(site, hit, hand.kind, hand.yaw);
    const fate = piece && forecast(site, piece);
    if (!piece || !fate) return { marks: [], reading, outlook: words().noRoom, isWarning: true };
    const value = fate.support.toFixed(1);
    return {
      marks: [{ piece, colour: fate.stands ? COLOURS.stands : COLOURS.falls }],
      under: hit.id,
      reading,
      outlook: fate.stands
        ? words().wouldStand(value)
        : words().wouldFall(value, kindOf(piece).material.min_support),
      isWarning: !fate.stands,
      command: { type: "place", pieces: [piece] },
    };
  }
  if (!under) return { marks: [] };
  const parents = site.pieces.filter(({ id }) => verdict?.parents?.includes(id));
  const marks = parents.map(({ piece }) => ({ piece, colour: COLOURS.parent }));
  marks.push({ piece: under.piece, colour: hand ? COLOURS.falls : COLOURS.stands });
  return { marks, under: under.id, reading, command: hand && { type: "remove", id: under.id } };
}

function describe(piece: Piece, { support, held_by }: Verdict): string {
  const value = words().support(support.toFixed(1), kindOf(piece).material.max_support);
  return `${pieceName(piece.kind)}: ${value}, ${words().heldBy[held_by]}`;
}

function distance([x, y]: Pointer, [otherX, otherY]: Pointer): number {
  return Math.hypot(x - otherX, y - otherY);
}

function inside(share: number): number {
  return Math.max(0, Math.min(1, share));
}
