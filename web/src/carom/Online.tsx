// A match in a room.

import { computed, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import type { Session } from "../online/session.ts";
import type { MatchProps } from "../rooms/game.ts";
import { entrantNames } from "../rooms/names.ts";
import { isOut } from "../rooms/reasons.ts";
import { t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { useCall, useOwned, useTicks } from "../ui/hooks.ts";
import { notify } from "../ui/notify.ts";
import { verbatim } from "../ui/translation.tsx";
import { noteOwnShot, releaseMisses } from "./coach/attempts.ts";
import { useCoaching } from "./coach/hooks.tsx";
import { commandFor, factsOf, type Match, type Move } from "./engine.ts";
import { PassButton } from "./PassButton.tsx";
import { cueBallAt } from "./play/cue.ts";
import { Play } from "./play/Play.tsx";
import type { Seated } from "./play/Scoreboard.tsx";
import { soundTurn } from "./play/sounds.ts";
import { TurnLine } from "./play/TurnLine.tsx";
import { View } from "./play/view.ts";
import { results } from "./results.ts";
import type { CaromWire } from "./wire.ts";

const LIVE_AIM_MS = 70;

export function Online({ session, overlay, actions, aside }: MatchProps<CaromWire>): VNode {
  const view = useOwned(() => {
    const game = computed(() => session.room.value.play?.game as Match);
    return new View(game, () => isOwnTurn(session) && !session.commands.awaitsAnswer.value);
  });
  useRoomEvents(session, view);
  useLiveAim(session, view);
  // On a phone, the waiting room may have been left scrolled down.
  useLayoutEffect(() => void scrollTo(0, 0), []);
  const [game, seated] = [view.shownGame.value, seatedIn(session)];
  const { turn } = view.game.value.position;
  const [isRolling, isOwn] = [view.playback.isFresh.value, isOwnTurn(session)];
  // An opener who changes sides keeps the turn, and aims afresh.
  useLayoutEffect(() => {
    view.othersShot.value = undefined;
    if (isOwn) view.cue.address(view.game.peek());
  }, [turn?.number, `${cueBallAt(view.game.value)}`]);
  useEffect(() => {
    const last = view.playback.last.peek();
    if (isOwn && !isRolling && !(last?.verdict.scored && last.seat === turn?.seat)) soundTurn();
  }, [isOwn, isRolling]);
  useCall(isOwn && !isRolling ? t().yourTurn : undefined);
  const { phase, play } = session.room.value;
  const endedRecord = phase === "playing" ? undefined : play?.lineup.record;
  useLayoutEffect(() => void (endedRecord && releaseMisses(endedRecord)), [endedRecord]);

  const isIn = session.me.value !== undefined && !isOut(session, results);
  const seat = session.me.value?.seat ?? -1;
  const may = factsOf(view.game.value).seats[seat]?.may;
  const send = (move: Move): void => session.send({ game: commandFor(view.game.value, move) });
  // Not during the last shot, whose verdict the buttons would give away.
  const isAllowed = (phase !== "playing" && !isRolling) || allowsCoach(session);
  const coaching = useCoaching(view, { isAllowed, watches: !isIn });
  return (
    <Play
      view={view}
      seated={seated}
      onShoot={isIn ? (shot) => send({ type: "shoot", shot }) : undefined}
      hand={isIn ? { seat, isWaiting: session.commands.awaitsAnswer.value, onMove: send } : undefined}
      headline={
        !isRolling && (
          <TurnLine game={game} seated={seated} isOwn={isOwn}>
            <Clock session={session} game={game} />
          </TurnLine>
        )
      }
      coaching={coaching}
      overlay={overlay}
      actions={
        <>
          {isIn && turn && (
            <PassButton
              disabled={!view.canShoot.value}
              forfeits={may?.pass_forfeits === true}
              onPass={() => send({ type: "pass" })}
            />
          )}
          {seated.length === 1 && may?.take_back && (
            <Button onClick={() => send({ type: "take-back" })}>{t().retry}</Button>
          )}
          {actions}
        </>
      }
      aside={aside}
    />
  );
}

/** While the match goes on. It is the same for players and spectators, who could otherwise pass a hint on. */
function allowsCoach(session: Session<CaromWire>): boolean {
  const { play } = session.room.value;
  if (play?.game.rules.hints) return true;
  // A member's match counts toward a handicap, whoever it is against.
  const players = play?.lineup.entrants.filter(({ kind }) => kind !== "ai") ?? [];
  return players.length <= 1 && !players.some(({ member }) => member);
}

function isOwnTurn(session: Session<CaromWire>): boolean {
  const { phase, play } = session.room.value;
  return (
    phase === "playing" &&
    session.me.value !== undefined &&
    play?.game.position.turn?.seat === session.me.value.seat
  );
}

export function seatedIn(session: Session<CaromWire>): Seated[] {
  const { play, players } = session.room.value;
  const names = play ? entrantNames(play) : [];
  return (play?.lineup.entrants ?? []).map((entrant, seat) => {
    const player = players.find(({ id }) => id === entrant.player);
    const absence = player?.ai_level ? t().aiStandsIn : t().away;
    const badge = player?.away_since_ms != null ? absence : undefined;
    return { name: names[seat] ?? "", badge };
  });
}

/** Shows what happens, and tells the room once it has been seen. */
function useRoomEvents(session: Session<CaromWire>, view: View): void {
  useLayoutEffect(() => {
    session.onEvent = ({ game: event }, { play }) => {
      if (!event || !play) return;
      const name = verbatim(("seat" in event && entrantNames(play)[event.seat]) || "");
      if (event.type === "shot") {
        const isOwn = event.seat === session.me.peek()?.seat;
        view.playback.show(play.game, event, isOwn);
        const heldFor = allowsCoach(session) ? undefined : play.lineup.record;
        if (isOwn) noteOwnShot(play.game, event.shot, event.verdict.scored, heldFor);
      }
      if (event.type === "taken-back") view.playback.forget();
      if (event.type === "taken-back" && play.game.take_back_request) notify(t().takenBack);
      if (event.type === "take-back-answered" && !event.agrees) notify(t().declinedTakeBack(name));
      if (event.type === "time-out-spent") notify(t().spentTimeOut(name));
      if (event.type === "passed") notify(event.timed_out ? t().timedOut(name) : t().passed(name));
    };
    session.onSnapshot = () => view.playback.forget();
    session.onSignal = ({ shot }) => (view.othersShot.value = shot);
    return () => {
      session.onEvent = session.onSnapshot = session.onSignal = undefined;
    };
  }, [session, view]);
  useSignalEffect(() => {
    const { seq, play } = session.room.value;
    const isAwaited = (play?.game.position.turn?.opens_at_ms ?? 0) > session.nowMs();
    if (isAwaited && session.connection.isConnected.value && !view.playback.isFresh.value)
      session.connection.send({ type: "seen", seq });
  });
}

function useLiveAim(session: Session<CaromWire>, { cue, canShoot }: View): void {
  useEffect(() => {
    let sent = "";
    const timer = setInterval(() => {
      const held = cue.shot.peek();
      const shot = { ...held, power_permille: cue.pulledPermille.peek() || held.power_permille };
      const now = canShoot.peek() ? JSON.stringify(shot) : "";
      if (now && now !== sent) session.connection.send({ type: "signal", signal: { type: "aim", shot } });
      sent = now;
    }, LIVE_AIM_MS);
    return () => clearInterval(timer);
  }, [session, cue, canShoot]);
}

export function Clock({ session, game }: { session: Session<CaromWire>; game: Match }): VNode | null {
  const limitS = game.rules.clock_s;
  useTicks(limitS === null ? undefined : 250);
  if (limitS === null) return null;
  const endsAtMs = factsOf(game).clock_ends_at_ms;
  if (endsAtMs === null) return <span class="clock">{t().clockStopped}</span>;
  const leftS = Math.max(
    0,
    Math.ceil((endsAtMs - Math.max(session.nowMs(), game.clock.starts_at_ms)) / 1000),
  );
  return (
    <span class={leftS <= 10 ? "clock bad" : "clock"} role="timer" translate={false}>
      {game.clock.doubled && `${t().timeOut} `}
      {t().seconds(`${leftS}`)}
    </span>
  );
}
