// The coach's buttons. All that lies behind them is loaded when it is first wanted.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { orReload } from "../../browser/assets.ts";
import { showAddress } from "../../browser/router.ts";
import type { Route } from "../../generated/facts.ts";
import { t } from "../../text/index.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { Button } from "../../ui/fields.tsx";
import { notify } from "../../ui/notify.ts";
import type { Attempt, Shot } from "../engine.ts";
import type { Coaching } from "../play/Play.tsx";
import type { Shown } from "../play/playback.ts";
import type { View } from "../play/view.ts";
import { couldScore } from "../play/words.ts";

type Parts = typeof import("./parts.ts");

const parts = signal<Parts | undefined>(undefined);

async function load(): Promise<void> {
  const loaded = await import("./parts.ts");
  await loaded.startCoach();
  parts.value = loaded;
}

/** Plain http has no service worker, so a game that is under way fetches the coach while there is a network. */
export function useCoachAtHand(shotCount: number): void {
  const isUnderWay = shotCount > 1;
  useEffect(() => void (isUnderWay && load().catch(() => {})), [isUnderWay]);
}

function useParts(isWanted: boolean, onFailure: () => void): Parts | undefined {
  useLayoutEffect(() => {
    if (!isWanted) return;
    orReload(load()).catch(() => {
      notify(t().noCoach);
      onFailure();
    });
  }, [isWanted]);
  return parts.value;
}

/** On a slow network a press must still show at once. */
function Loading({ onClose }: { onClose(): void }): VNode {
  return (
    <Dialog title={t().loading} onClose={onClose}>
      <progress />
    </Dialog>
  );
}

type Options = {
  isAllowed?: boolean;
  /** Someone who only watches may ask about anybody's turn. */
  watches?: boolean;
  /** In place of a search. */
  routes?: Route[];
  onHint?(): void;
  /** Puts the balls back, with this shot ready. Without it, a corrected shot opens in practice. */
  onRetry?(shot: Shot): void;
};

/** Hints for the position that stands, and why the last shot missed. */
export function useCoaching(view: View, options: Options = {}): Coaching | undefined {
  const { isAllowed = true, watches, routes, onHint, onRetry } = options;
  const [{ playback }, game] = [view, view.game.value];
  const [wantsHints, setWantsHints] = useState(false);
  const [asked, setAsked] = useState<Shown>();
  const close = (): void => {
    setWantsHints(false);
    setAsked(undefined);
  };
  const loaded = useParts(wantsHints || asked !== undefined, close);

  const [isRolling, { turn, layout }] = [playback.isFresh.value, game.position];
  const mayHint = isAllowed && turn && couldScore(game) && (watches ? !isRolling : view.canShoot.value);
  // A hint is asked anew for each shot, and whenever what scores has changed.
  const terms = [game.rules, game.targets, turn?.cue_ball, turn?.opening, turn?.finishing];
  const position = JSON.stringify([mayHint, turn?.number, layout, terms]);
  useLayoutEffect(() => setWantsHints(false), [position, playback.latest.value]);
  if (!isAllowed) return undefined;

  const last = (watches ? playback.latest : playback.own).value;
  // Its button would give the verdict away.
  const isSecret = isRolling && last === playback.latest.value;
  const miss = last && !isSecret && !last.verdict.scored && couldScore(last.run.before) ? last : undefined;
  const toggleHints = (): void => {
    if (!mayHint) return;
    playback.stop();
    onHint?.();
    setWantsHints(!wantsHints);
  };
  return {
    keys: { KeyH: toggleHints, KeyY: () => setAsked(miss) },
    buttons: (
      <>
        <Button pressed={wantsHints} disabled={!mayHint} onClick={toggleHints}>
          {t().hint}
        </Button>
        <Button disabled={!miss} onClick={() => setAsked(miss)}>
          {t().why}
        </Button>
      </>
    ),
    dialog:
      asked &&
      (loaded ? (
        <loaded.Why
          run={asked.run}
          aimed={view.aimed}
          onRetry={onRetry}
          onClose={() => setAsked(undefined)}
        />
      ) : (
        <Loading onClose={close} />
      )),
    panel: wantsHints && mayHint && (
      <div class="hints">{loaded ? <loaded.Hints view={view} given={routes} /> : t().loading}</div>
    ),
  };
}

/** It is open while the address ends in `#review=SEAT`, so a link, a reload and Back all lead to it. */
export function useReview(names: string[], attempts: () => Attempt[]): [() => void, VNode | undefined] {
  const [seat, setSeat] = useState(() => /^#review=([0-3])/.exec(location.hash)?.[1]);
  const show = (seat?: number): void => {
    showAddress(location.pathname + location.search + (seat === undefined ? "" : `#review=${seat}`));
    setSeat(seat?.toString());
  };
  const loaded = useParts(seat !== undefined, show);
  const dialog = loaded ? (
    <loaded.Review names={names} attempts={attempts} seat={Number(seat) % names.length} onSeat={show} />
  ) : (
    <Loading onClose={() => show()} />
  );
  return [() => show(0), seat === undefined ? undefined : dialog];
}
