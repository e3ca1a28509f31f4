// The screen with the table, for every kind of match.

import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { playsFast, remembered, showsPreview } from "../../browser/settings.ts";
import { t } from "../../text/index.ts";
import { Button, Segments } from "../../ui/fields.tsx";
import { type Keys, useKeys } from "../../ui/keys.ts";
import { factsOf, type Run, type Shot } from "../engine.ts";
import { Canvas, hasWebGl, type Touching } from "../stage/Canvas.tsx";
import { Numbers } from "../stage/Numbers.tsx";
import { NUMBERINGS, type Numbering } from "../stage/numbering.ts";
import { Controls } from "./Controls.tsx";
import { aimMdeg, cueBallAt } from "./cue.ts";
import "./double-tap.ts";
import { Gauge } from "./Gauge.tsx";
import { KeysDialog } from "./KeysDialog.tsx";
import { LastShot, VerdictLine } from "./LastShot.tsx";
import { type Hand, Referee } from "./Referee.tsx";
import { RulesLine } from "./RulesLine.tsx";
import { Scores, type Seated, Statistics } from "./Scoreboard.tsx";
import { Thickness } from "./Thickness.tsx";
import { STROKES, TipButton, TipPad } from "./TipPad.tsx";
import type { View } from "./view.ts";

/** In the cue view, a drag across the whole table turns the cue this far. */
const DRAG_TURN_MDEG = 40_000;

const numbering = remembered<Numbering>("diamond-numbers", "off");

/** The coach's parts: buttons beside the table, a panel under it, and a dialog. */
export type Coaching = Record<"buttons" | "panel" | "dialog", ComponentChildren> & { keys: Keys };

type Props = {
  view: View;
  /** In seat order. Without them there is no scoreboard. */
  seated?: Seated[];
  /** Without it the player only watches. */
  onShoot?(shot: Shot): void;
  /** For all that a player does in a match besides shooting. */
  hand?: Hand;
  /** Takes the table's touches away from the cue. */
  onTouch?(touching: Touching): void;
  /** Beside the verdict: whose turn it is, and the clock. */
  headline?: ComponentChildren;
  /** What to say of a shot in place of its verdict, if anything. */
  remark?(run: Run): string | undefined;
  overlay?: ComponentChildren;
  /** Beside the table's own buttons. */
  tools?: ComponentChildren;
  actions?: ComponentChildren;
  aside?: ComponentChildren;
  keys?: Keys;
  coaching?: Coaching;
};

export function Play({
  view,
  seated,
  onShoot,
  hand,
  onTouch,
  headline,
  remark,
  overlay,
  tools,
  actions,
  aside,
  keys,
  coaching,
}: Props): VNode {
  const { cue, playback, isCueView } = view;
  const [showsKeys, setShowsKeys] = useState(false);
  const [wantsPad, setWantsPad] = useState(false);
  const [canShoot, game] = [view.canShoot.value, view.shownGame.value];
  const mayRaise = game.rules.masse === true;
  const showsPad = wantsPad && canShoot;
  /** Out of turn the cue holds only what was left from the last one. */
  const isBlank = hand !== undefined && hand.seat !== game.position.turn?.seat;
  /** Taking up the cue ends a look back at the last shot. */
  const withCue =
    <T,>(action: (argument: T) => void) =>
    (argument: T): void => {
      if (!view.canShoot.peek()) return;
      playback.stop();
      action(argument);
    };
  const change = withCue((shot: Partial<Shot>) => cue.set(shot));
  const nudge = withCue(([field, steps]: Parameters<typeof cue.add>) => cue.add(field, steps));
  const shoot = withCue((power_permille: number | undefined) => {
    if (power_permille !== undefined) cue.set({ power_permille });
    setWantsPad(false);
    view.aimed = { turn: game.position.turn?.number, shot: cue.shot.peek() };
    onShoot?.(cue.shot.peek());
  });
  const aim = withCue(({ at, movedRight }: Touching) => {
    const from = cueBallAt(game);
    if (isCueView.peek()) cue.add("aim_mdeg", -movedRight * DRAG_TURN_MDEG);
    else if (from) cue.set({ aim_mdeg: aimMdeg(from, at) });
  });
  const toggleView = (): void => {
    isCueView.value = !isCueView.value && hasWebGl.value;
  };
  useKeys({
    ArrowLeft: ({ shiftKey }) => nudge(["aim_mdeg", shiftKey ? 50 : 500]),
    ArrowRight: ({ shiftKey }) => nudge(["aim_mdeg", shiftKey ? -50 : -500]),
    Comma: () => nudge(["aim_mdeg", 100]),
    Period: () => nudge(["aim_mdeg", -100]),
    ArrowUp: () => nudge(["power_permille", 50]),
    ArrowDown: () => nudge(["power_permille", -50]),
    KeyW: () => nudge(["top_pct", 10]),
    KeyS: () => nudge(["top_pct", -10]),
    KeyA: () => nudge(["side_pct", -10]),
    KeyD: () => nudge(["side_pct", 10]),
    Minus: ({ shiftKey }) => mayRaise && nudge(["elevation_deg", shiftKey ? -1 : -5]),
    Equal: ({ shiftKey }) => mayRaise && nudge(["elevation_deg", shiftKey ? 1 : 5]),
    KeyC: () => change({ side_pct: 0, top_pct: 0 }),
    KeyX: () => change({ stroke: STROKES[(STROKES.indexOf(cue.shot.peek().stroke) + 1) % STROKES.length] }),
    Space: ({ repeat }) => repeat || shoot(undefined),
    KeyV: toggleView,
    KeyP: () => (showsPreview.value = !showsPreview.value),
    KeyN: () => (numbering.value = NUMBERINGS[NUMBERINGS.indexOf(numbering.value) + 1] ?? "off"),
    KeyF: () => (playsFast.value = !playsFast.value),
    Escape: () => playback.stop(),
    Slash: () => setShowsKeys(true),
    ...coaching?.keys,
    ...keys,
  });
  const rolling = playback.isFresh.value && (
    <div class="row rolling">
      <Button pressed={playsFast.value} onClick={() => (playsFast.value = !playsFast.value)}>
        {t().faster}
      </Button>
      <Button onClick={() => playback.stop()}>{t().skip}</Button>
    </div>
  );

  return (
    <div class={playback.isLookingBack.value ? "play looking-back" : "play"}>
      <h1 class="unseen">{t().games[game.rules.game]}</h1>
      <div class="arena">
        <RulesLine game={game} onOpen={() => setShowsKeys(true)} />
        {seated && <Scores game={game} seated={seated} />}
        <div class="headline">
          <VerdictLine playback={playback} seated={seated} remark={remark} />
          {headline}
        </div>
        <div class="felt">
          <div class="table">
            <Referee view={view} seated={seated} hand={hand} />
            <div class="cloth">
              <Canvas
                solid
                scene={view.scene}
                label={t().table}
                onTouch={onTouch ?? (canShoot ? aim : undefined)}
              />
              {numbering.value !== "off" && <Numbers scene={view.scene} numbering={numbering.value} />}
            </div>
            {!playback.isOnTable.value && overlay}
          </div>
          {onShoot && <Gauge cue={cue} isBlank={isBlank} disabled={!canShoot} onShoot={shoot} />}
          {onShoot && (
            <TipButton
              cue={cue}
              isBlank={isBlank}
              mayRaise={mayRaise}
              disabled={!canShoot}
              isOpen={showsPad}
              onClick={() => setWantsPad(!wantsPad)}
            />
          )}
          <div class="coaching">
            {onShoot && !game.rules.no_aim_line && <HeldThickness view={view} />}
            {coaching?.buttons}
          </div>
        </div>
        <div class="controls">
          {showsPad && (
            <TipPad cue={cue} mayRaise={mayRaise} onChange={change} onClose={() => setWantsPad(false)} />
          )}
          {onShoot ? (
            <Controls
              cue={cue}
              isBlank={isBlank}
              disabled={!canShoot}
              onNudge={nudge}
              onShoot={() => shoot(undefined)}
              rolling={rolling}
            />
          ) : (
            rolling
          )}
          {coaching?.panel}
          <div class="row tools">
            {tools}
            {onShoot && seated && seated.length > 1 && (
              <Button disabled={!playback.own.value} onClick={() => playback.lookAtOwn()}>
                {t().ownLastShot}
              </Button>
            )}
            {hand && game.rules.take_back && game.position.sides.length > 1 && (
              <Button
                disabled={hand.isWaiting || !factsOf(view.game.value).seats[hand.seat]?.may.take_back}
                onClick={() => hand.onMove({ type: "take-back" })}
              >
                {t().takeBack}
              </Button>
            )}
            {hasWebGl.value && (
              <Button pressed={isCueView.value} onClick={toggleView}>
                {t().cueView}
              </Button>
            )}
            {onShoot && !game.rules.no_aim_line && (
              <Button pressed={showsPreview.value} onClick={() => (showsPreview.value = !showsPreview.value)}>
                {t().preview}
              </Button>
            )}
          </div>
        </div>
      </div>
      <LastShot playback={playback} />
      <div class="column aside">
        <div class="row actions">
          {actions}
          <Button onClick={() => setShowsKeys(true)}>{t().help}</Button>
        </div>
        {aside}
        <div class="field">
          <span>{t().diamondNumbers}</span>
          <Segments<Numbering>
            label={t().diamondNumbers}
            value={numbering.value}
            options={NUMBERINGS}
            name={(option) => t().numberings[option]}
            onChange={(option) => (numbering.value = option)}
          />
          {numbering.value === "corner-five" && <small class="dim">{t().cornerFiveHint}</small>}
        </div>
        {seated && <Statistics game={game} seated={seated} />}
      </div>
      {coaching?.dialog}
      {showsKeys && <KeysDialog rules={game.rules} onClose={() => setShowsKeys(false)} />}
    </div>
  );
}

/** A part of its own, so that aiming does not render the whole screen. It keeps its room out of turn. */
function HeldThickness({ view }: { view: View }): VNode {
  return (
    <div class="held">
      {view.canShoot.value && <Thickness game={view.game.value} shot={view.cue.shot.value} />}
    </div>
  );
}
