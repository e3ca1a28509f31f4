// A room's page: back into one's seat if there is one, and otherwise watching.

import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { address, navigate, redirect, showAddress } from "../browser/router.ts";
import { useWakeLock } from "../browser/visibility.ts";
import { refreshAccount } from "../online/account.ts";
import { member } from "../online/member.ts";
import { isSearcher, isSearchRoom } from "../online/search.ts";
import { forgetSeat, tokenFor } from "../online/seats.ts";
import type { Refusal } from "../online/wire.ts";
import { Absences } from "../rooms/Absences.tsx";
import { BookingLink } from "../rooms/BookingLink.tsx";
import { asBooked, lastBooked, useRememberedBooking } from "../rooms/booked.ts";
import { Chat } from "../rooms/Chat.tsx";
import { Ending } from "../rooms/Ending.tsx";
import type { RoomSession } from "../rooms/game.ts";
import { Lineup } from "../rooms/Lineup.tsx";
import { useOutNotices } from "../rooms/out-notices.ts";
import { PastMatches, useRememberedMatches } from "../rooms/PastMatches.tsx";
import { RoomActions } from "../rooms/RoomActions.tsx";
import { SignInLink } from "../rooms/SignInLink.tsx";
import { WaitingRoom } from "../rooms/WaitingRoom.tsx";
import { refusalText, t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { notify } from "../ui/notify.ts";
import { ClubPart, LadderPart, TournamentScreen } from "./club-parts.tsx";
import {
  acceptedRoom,
  awaitedBot,
  disconnect,
  enter,
  isEntering,
  isSearching,
  join,
  session,
} from "./current-room.ts";
import { ErrorPage } from "./ErrorPage.tsx";
import { MatchBegun } from "./MatchBegun.tsx";
import { MatchFound } from "./MatchFound.tsx";
import { NetworkBanner } from "./NetworkBanner.tsx";
import { chosenWish, findMatch, isFinding, lastPair, searchedWish, wishFor } from "./quick-match.ts";
import { Search } from "./Search.tsx";

const NEEDS_RELOAD = ["physics-version", "protocol-version", "out-of-date", "not-loaded"];
const GONE = ["no-such-room", "room-closed"];
const FINAL = [...GONE, "removed", "left"];
const NEEDS_SIGN_IN = ["wrong-key", "members-only"];

/** By the address bar, which follows a search from room to room. */
async function resumeOrWatch(): Promise<Refusal | undefined> {
  const room = location.pathname.slice("/r/".length);
  // A personal link. Its token must not stay in the address bar, from where it would be passed on.
  const given = new URLSearchParams(location.hash.slice(1)).get("seat");
  showAddress(location.pathname);
  const token = given ?? tokenFor(room.toUpperCase());
  if (token) {
    const refusal = await enter({ type: "resume", room, token });
    if (refusal?.code !== "wrong-token") return refusal;
    notify(refusalText(refusal));
  }
  const refusal = await enter({ type: "watch", room });
  if (!refusal) await sitIfExpected();
  return refusal?.code === "malformed" ? { ...refusal, code: "no-such-room" } : refusal;
}

/** A member's seat needs no token, so it follows them to any device. */
async function sitIfExpected(): Promise<void> {
  const [watching, accepted] = [session.peek(), acceptedRoom.peek()];
  acceptedRoom.value = undefined;
  if (!watching || watching.token) return;
  const room = watching.room.peek();
  const hasSeat = room.players.some(
    ({ member, name, kind }) => member != null && name === watching.memberName && kind === "person",
  );
  if ((hasSeat && !isSearchRoom(room)) || accepted === room.charter.code) await join(room);
}

function hasMember(players: readonly { member?: number | null }[]): boolean {
  return players.some(({ member }) => member != null);
}

function isIn(code: string): boolean {
  const current = session.peek();
  if (current?.token && current.token === tokenFor(code)) return true;
  return current?.room.peek().charter.code === code;
}

/** Another quick match on the terms of this one. */
function searchAgain({ room, me }: RoomSession): void {
  const { charter, rules } = room.peek();
  const setup = charter.kind === "carom" && me.peek()?.setup;
  const pair = me.peek()?.pair != null && { pair: lastPair.peek() };
  findMatch(setup ? { ...wishFor(charter.seating, rules, setup), ...pair } : chosenWish.peek());
}

export function RoomPage({ code }: { code: string }): VNode {
  const [refused, setRefused] = useState<Refusal>();
  const connect = (): void => void resumeOrWatch().then(setRefused);
  useEffect(() => disconnect, []);
  useEffect(() => {
    if (location.hash || !(isIn(code) || isFinding.peek())) connect();
  }, [address.value]);
  const current = session.value;
  const refusal = refused ?? current?.ended.value;
  useEffect(() => {
    if (refusal?.code === "left") navigate("/");
    if (refusal?.code === "wrong-key") refreshAccount();
  }, [refusal]);

  if (refusal && NEEDS_SIGN_IN.includes(refusal.code)) {
    const watch = async (): Promise<void> => {
      forgetSeat(tokenFor(location.pathname.slice("/r/".length).toUpperCase()));
      await refreshAccount();
      connect();
    };
    return (
      <ErrorPage text={refusalText(refusal)}>
        {!member.value && <SignInLink look="primary" />}
        <Button onClick={watch}>{member.value ? t().tryAgain : t().watch}</Button>
      </ErrorPage>
    );
  }
  if (refusal && GONE.includes(refusal.code)) {
    const booked = current ? asBooked(current.room.value) : lastBooked.peek();
    if (booked?.charter.booking && booked.charter.code === code.toUpperCase())
      return <TournamentScreen show={({ ClosedRoom }) => <ClosedRoom booked={booked} />} />;
  }
  if (refusal) {
    const wasSearch = current !== undefined && isSearcher(current.room.value, current.me.value);
    const tryAgain = (): void => {
      const wish = searchedWish();
      setRefused(undefined);
      // With a seat and no search, the match has begun in another tab.
      const searchesAgain = wasSearch && (wish || !tokenFor(current.room.peek().charter.code));
      if (NEEDS_RELOAD.includes(refusal.code)) location.reload();
      else if (!searchesAgain) connect();
      else if (wish) findMatch(wish);
      else searchAgain(current);
    };
    const isMoved = refusal.code === "replaced";
    return (
      <ErrorPage text={wasSearch && isMoved ? t().searchHasMoved : refusalText(refusal)}>
        {(wasSearch || !FINAL.includes(refusal.code)) && (
          <Button look="primary" onClick={tryAgain}>
            {isMoved ? (wasSearch ? t().searchHere : t().playHere) : t().tryAgain}
          </Button>
        )}
      </ErrorPage>
    );
  }
  if (!current) return <p class="page centred dim">{t().connecting}</p>;
  return (
    <>
      <NetworkBanner connection={current.connection} />
      <SearchOrRoom key={current} session={current} />
    </>
  );
}

function SearchOrRoom({ session }: { session: RoomSession }): VNode {
  const [room, searches] = [session.room.value, isSearching(session)];
  /** What the player was doing while they waited, until they have seen that the wait is over. */
  const [wait, setWait] = useState<"idle" | "plays-ai">();
  useLayoutEffect(() => {
    if (searches) setWait("idle");
  }, [searches]);
  // A phone that sleeps loses its connection, and with it a search or a turn.
  useWakeLock(searches || room.phase === "playing");
  const playsAi = wait === "plays-ai";
  if (searches)
    return (
      <Search
        session={session}
        playsAi={playsAi}
        onPlayAi={(plays) => setWait(plays ? "plays-ai" : "idle")}
      />
    );
  if (isSearchRoom(room) && !room.play) return <OthersSearch session={session} />;
  return (
    <>
      <RoomView session={session} />
      {wait && room.play && room.phase === "playing" && (
        <MatchFound play={room.play} interrupts={playsAi} onSeen={() => setWait(undefined)} />
      )}
      {!wait && session.me.value && room.phase === "playing" && <MatchBegun />}
    </>
  );
}

/** Where the address of a search that has ended leads. Its owner must not find themselves watching strangers. */
function OthersSearch({ session }: { session: RoomSession }): VNode {
  useEffect(() => {
    if (session.token) return;
    notify(t().searchIsOver);
    redirect("/");
  }, [session]);
  return <p class="page centred dim">{t().connecting}</p>;
}

function RoomView({ session }: { session: RoomSession }): VNode {
  const { charter, phase, play, players } = session.room.value;
  // One player's rematch must not snatch the last shot and the result from the others.
  const witnessed = useRef<number | undefined>(undefined);
  const [dismissed, dismiss] = useState<number>();
  useOutNotices(session);
  useRememberedMatches(session.room.value);
  useRememberedBooking(session.room.value);
  if (phase !== "waiting") witnessed.current = play?.first_seq;
  if (!play || witnessed.current !== play.first_seq || dismissed === play.first_seq) {
    if (charter.booking)
      return <TournamentScreen show={({ BookedRoom }) => <BookedRoom session={session} />} />;
    if (session.me.value && isSearchRoom(session.room.value)) {
      return (
        <ErrorPage text={t().noRematch}>
          <Button look="primary" onClick={() => searchAgain(session)}>
            {t().findAnother}
          </Button>
        </ErrorPage>
      );
    }
    return (
      <WaitingRoom
        session={session}
        isJoining={isEntering.value}
        onJoin={(seat) => join(session.room.value, seat)}
      >
        {awaitedBot.value?.room === charter.code && (
          <LadderPart show={({ AwaitedBot }) => <AwaitedBot session={session} />} />
        )}
        {hasMember(players) && (
          <ClubPart show={({ WaitingMembers }) => <WaitingMembers session={session} />} />
        )}
      </WaitingRoom>
    );
  }
  return (
    <session.game.Match
      key={play.first_seq}
      session={session}
      overlay={
        phase === "playing" ? (
          <Absences session={session} />
        ) : (
          <Ending
            session={session}
            play={play}
            onDismiss={() => dismiss(play.first_seq)}
            onSearch={() => searchAgain(session)}
          >
            {hasMember(play.lineup.entrants) && (
              <ClubPart
                show={({ AfterMatch }) => (
                  <AfterMatch session={session} play={play} onRematch={() => dismiss(play.first_seq)} />
                )}
              />
            )}
          </Ending>
        )
      }
      actions={
        <>
          <RoomActions session={session} />
          <BookingLink charter={charter} keepsSeat={phase === "playing" && session.me.value !== undefined} />
        </>
      }
      aside={
        <>
          <Lineup play={play} />
          {phase === "playing" && <PastMatches room={session.room.value} />}
          <Chat session={session} />
        </>
      }
    />
  );
}
