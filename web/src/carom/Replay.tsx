// A finished match, shot by shot.

import { computed, useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { exitsIn } from "../online/exits.ts";
import type { Recording } from "../online/recording.ts";
import { entrantNames } from "../rooms/names.ts";
import { resultTitle, whyOver } from "../rooms/reasons.ts";
import { t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { useOwned } from "../ui/hooks.ts";
import { ReplayControls } from "../ui/ReplayControls.tsx";
import { attemptOf } from "./coach/attempts.ts";
import { useCoaching, useReview } from "./coach/hooks.tsx";
import type { Attempt, Match } from "./engine.ts";
import { Play } from "./play/Play.tsx";
import { View } from "./play/view.ts";
import { results } from "./results.ts";
import type { CaromWire } from "./wire.ts";

const BETWEEN_SHOTS_MS = 900;

type Props = { recording: Recording<CaromWire>; actions: ComponentChildren };

export function Replay({ recording, actions }: Props): VNode {
  const shots = useMemo(
    () => recording.flatMap(({ game }, index) => (game?.type === "shot" ? [{ played: game, index }] : [])),
    [recording],
  );
  const final = useMemo(() => recording.roomAfter(recording.length).play, [recording]);
  const exits = useMemo(() => recording.flatMap(exitsIn), [recording]);
  /** The match before this shot, or at its end if there is no such shot. */
  const matchBefore = (shot: number): Match =>
    recording.roomAfter(shots[shot]?.index ?? recording.length).play?.game as Match;
  /** How many shots have been played. */
  const count = useSignal(0);
  const playsOn = useSignal(false);
  const view = useOwned(
    () =>
      new View(
        computed(() => matchBefore(count.value)),
        () => false,
      ),
  );

  const goTo = (wanted: number, rolls: boolean): void => {
    const shot = shots[wanted - 1];
    if (wanted < 0 || wanted > shots.length) return;
    count.value = wanted;
    if (shot) view.playback.show(matchBefore(wanted - 1), shot.played);
    else view.playback.forget();
    if (!rolls) view.playback.stop();
  };
  useSignalEffect(() => {
    view.othersShot.value = shots[count.value]?.played.shot;
    if (count.value === shots.length) playsOn.value = false;
    if (!playsOn.value || view.playback.timeS.value !== undefined) return;
    const timer = setTimeout(() => goTo(count.peek() + 1, true), BETWEEN_SHOTS_MS);
    return () => clearTimeout(timer);
  });

  const names = final ? entrantNames(final) : [];
  const [back, forward] = [() => goTo(count.peek() - 1, false), () => goTo(count.peek() + 1, true)];
  const isOver = count.value === shots.length;
  const coaching = useCoaching(view, { watches: true });
  const [openReview, review] = useReview(names, () => attemptsIn(recording));
  return (
    <Play
      view={view}
      seated={names.map((name) => ({ name }))}
      coaching={coaching}
      keys={{ ArrowLeft: back, ArrowRight: forward, Space: () => (playsOn.value = !playsOn.value) }}
      headline={
        final &&
        isOver &&
        !view.playback.isFresh.value && (
          <p class="turn whole">
            <b>{resultTitle(final.outcome, final.lineup.seating, names)}</b>
            <small>{whyOver(results, final, exits)}</small>
          </p>
        )
      }
      tools={
        <ReplayControls
          label={t().shot}
          max={shots.length}
          value={count.value}
          shown={`${count.value}/${shots.length}`}
          onSeek={(wanted) => goTo(wanted, false)}
          onBack={back}
          onForward={forward}
        >
          <Button pressed={playsOn.value} disabled={isOver} onClick={() => (playsOn.value = !playsOn.value)}>
            {t().playAll}
          </Button>
          <Button onClick={openReview}>{t().review}</Button>
        </ReplayControls>
      }
      actions={actions}
      aside={review}
    />
  );
}

/** Without the shots that were taken back. */
function attemptsIn(recording: Recording<CaromWire>): Attempt[] {
  const attempts: Attempt[] = [];
  for (const { game: event, index } of recording.flatMap(({ game }, index) => [{ game, index }])) {
    if (event?.type === "taken-back") attempts.pop();
    if (event?.type !== "shot") continue;
    const before = recording.roomAfter(index).play?.game as Match;
    attempts.push(attemptOf(before, event.shot, event.verdict.scored));
  }
  return attempts;
}
