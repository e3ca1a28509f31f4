// Calling a member to their match in a tournament, whatever screen they are on.

import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { navigate, redirect } from "../browser/router.ts";
import { soundMatchFound } from "../carom/play/sounds.ts";
import type { Call, Tournament } from "../generated/club.ts";
import { account } from "../online/account.ts";
import { member } from "../online/member.ts";
import { tokenFor } from "../online/seats.ts";
import { useTournament } from "../online/tournament-feed.ts";
import { disconnect, isEntering, session } from "../shell/current-room.ts";
import { Button } from "../ui/fields.tsx";
import { useCall, useDelay, useTicks } from "../ui/hooks.ts";
import { notify, openDialogCount } from "../ui/notify.ts";
import { verbatim } from "../ui/translation.tsx";
import { DOUBLE_TAP_MS } from "./action.ts";
import { minutesAndSeconds } from "./figures.ts";
import { useListeningForCalls } from "./listening.ts";
import { w } from "./words.ts";

/** The account goes on naming a room for a moment after this page has seen it end. */
const endedRooms = new Set<string>();

export function Calls(): VNode {
  useListeningForCalls();
  const [own, current] = [account.value, session.value];
  const [room, ended] = [current?.room.value, current?.ended.value];
  if (room?.charter.booking && (room.play?.outcome || ended?.code === "room-closed"))
    endedRooms.add(room.charter.code);
  const seatedIn = current?.me.value && !ended ? room : undefined;
  const phaseOf = ({ room }: Call): string | undefined => own?.rooms.find(({ code }) => code === room)?.phase;
  const calls = (own?.calls ?? []).filter(
    (call) =>
      call.tournament &&
      call.room !== seatedIn?.charter.code &&
      !(isEntering.value && location.pathname === `/r/${call.room}`) &&
      !endedRooms.has(call.room) &&
      phaseOf(call) !== "finished",
  );
  return (
    <>
      {calls.map((call) => (
        <Summons
          key={call.room}
          call={call}
          hasBegun={phaseOf(call) === "playing"}
          interrupts={seatedIn?.phase === "playing"}
        />
      ))}
    </>
  );
}

type Props = { call: Call; hasBegun: boolean; interrupts: boolean };

function Summons({ call, hasBegun, interrupts }: Props): VNode {
  const isSettled = useDelay(DOUBLE_TAP_MS);
  const dueMs = useMemo(() => Date.now() + 1000 * (call.no_show_in_s ?? 0), [call]);
  const opponent = verbatim(call.opponent ?? "");
  const hasAnswered = tokenFor(call.room) !== undefined;
  // Only the server knows whether the tab that answered is still connected.
  const { tournament } = useTournament(hasAnswered && !hasBegun ? call.tournament : undefined);
  const isWaiting = tournament !== undefined && hasCome(tournament, call);
  const sentence =
    w()[hasBegun ? "yourMatchIsOn" : isWaiting ? "waitingElsewhere" : "calledToPlay"](opponent);
  const countsDown = call.no_show_in_s != null && !isWaiting;
  useTicks(countsDown ? 500 : undefined);
  useCall(hasBegun || isWaiting ? undefined : w().youAreCalled);
  useEffect(() => {
    if (hasBegun || hasAnswered) return;
    soundMatchFound();
    // A dialog covers the card.
    if (openDialogCount.peek() > 0) notify(sentence);
  }, []);
  const go = (): void => {
    const path = `/r/${call.room}`;
    if (location.pathname === path) {
      // The room's page would keep a session that only watches, or that another tab has replaced.
      disconnect();
      redirect(path);
    } else {
      navigate(path);
    }
  };
  return (
    <section
      class={hasBegun || isWaiting ? "call begun row" : "call row"}
      aria-label={`${w().youAreCalled}: ${call.name}`}
    >
      <div class="grows">
        <b role="status">{sentence}</b>
        <small>
          {countsDown && (
            <span role="timer">{`${w().timeToCome(minutesAndSeconds((dueMs - Date.now()) / 1000))} · `}</span>
          )}
          <bdi translate={false}>{call.name}</bdi>
        </small>
        {interrupts && <small>{w().leavesThisMatch}</small>}
      </div>
      <Button look="primary" disabled={!isSettled} onClick={go}>
        {hasBegun ? w().backToMatch : w().goToMatch}
      </Button>
    </section>
  );
}

function hasCome({ matches, standings }: Tournament, { room }: Call): boolean {
  const match = matches.find((match) => match.room === room);
  return standings.some(
    ({ entrant, members }) =>
      members.includes(member.value?.name ?? "") && match?.come[match.entrants.indexOf(entrant)],
  );
}
