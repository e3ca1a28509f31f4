// A room that was made for one match of a tournament or the ladder: before it starts, and once it is closed.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useWakeLock } from "../browser/visibility.ts";
import type { Pairing, Tournament } from "../generated/club.ts";
import { refreshAccount } from "../online/account.ts";
import { useTournament } from "../online/tournament-feed.ts";
import { BookingLink } from "../rooms/BookingLink.tsx";
import { asBooked, type Booked } from "../rooms/booked.ts";
import { Chat } from "../rooms/Chat.tsx";
import type { RoomSession } from "../rooms/game.ts";
import { gameTitle, playerLabels, sidesOf } from "../rooms/names.ts";
import { isEntering, join } from "../shell/current-room.ts";
import { t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { Linked } from "../ui/marks.tsx";
import { entrantOf, stageText } from "./labels.ts";
import { Countdown, MatchLine, MatchLink } from "./MatchLine.tsx";
import { Notes } from "./Notes.tsx";
import { w } from "./words.ts";

export function BookedRoom({ session }: { session: RoomSession }): VNode {
  const [room, me, { game }] = [session.room.value, session.me.value, session];
  const { charter, rules, players, rated, play } = room;
  const { tournament } = useTournament(play ? undefined : charter.booking?.tournament);
  // A phone that sleeps has left the room.
  useWakeLock(me !== undefined && !play);
  if (play) return <ClosedRoom booked={asBooked(room)} />;
  const match = tournament?.matches.find((match) => match.room === charter.code);
  const labels = playerLabels(players);
  const hasSeat = players.some(({ member, name }) => member != null && name === session.memberName);
  return (
    <div class="page waiting">
      <section class="card">
        <h1 translate={false}>{tournament?.terms.name ?? gameTitle(charter.kind, rules)}</h1>
        <div class="row">
          {match && <span class="badge good">{stageText(match)}</span>}
          {[gameTitle(charter.kind, rules), ...(rated ? [t().rated] : []), ...game.describeRules(rules)].map(
            (rule) => (
              <span key={rule} class="badge">
                {rule}
              </span>
            ),
          )}
        </div>
        {sidesOf(charter.seating).map((seats, side) => (
          <div key={side} class="side">
            {seats.length > 1 && <h2>{t().team(side + 1)}</h2>}
            {players.map((player, index) => {
              const isHere = player.ready && player.away_since_ms === null;
              return (
                seats.includes(player.seat) && (
                  <div key={player.id} class={player === me ? "seat own" : isHere ? "seat" : "seat free"}>
                    <span class="who">
                      <b translate={false}>
                        <Linked label={labels[index] ?? ""} />
                      </b>
                      <span class={isHere ? "badge good" : "badge bad"}>
                        {isHere ? w().here : w().toCome}
                      </span>
                    </span>
                    <span class="dim">{game.describeSetups([player.setup], rules)}</span>
                  </div>
                )
              );
            })}
          </div>
        ))}
        {match?.no_show_unix_s != null && (
          <p class="countdown centred">
            <Countdown dueUnixS={match.no_show_unix_s} say={w().walkoverIn} />
          </p>
        )}
        <p class="dim centred">{`${w().startsWhenAllCome} ${me ? w().stayHere : ""}`}</p>
        {tournament?.paused && <p class="warning">{w().pausedHint}</p>}
        <div class="row">
          {!me && hasSeat && (
            <Button look="primary" disabled={isEntering.value} onClick={() => join(room)}>
              {t().sitHere}
            </Button>
          )}
          <BookingLink charter={charter} keepsSeat={me !== undefined} />
        </div>
      </section>
      <Chat session={session} />
    </div>
  );
}

/** Says what became of the room's match, as far as the tournament tells. */
export function ClosedRoom({ booked: { charter, names, isOver } }: { booked: Booked }): VNode {
  const { tournament } = useTournament(charter.booking?.tournament);
  const match = tournament && latestBetween(tournament, names);
  const note = tournament?.notes.findLast(
    ({ act, number, undid }) =>
      act === "cancel" || (match && (number === match.number || undid.includes(match.number))),
  );
  useEffect(() => void refreshAccount(), []);
  return (
    <div class="page narrow">
      <section class="card">
        <h1 class="sentence">{isOver ? t().matchOver : w().roomIsClosed}</h1>
        {match && !tournament.cancelled && <MatchLine match={match} />}
        {note && <Notes notes={[note]} />}
        <div class="row">
          <BookingLink charter={charter} look="primary" />
          {match?.record && <MatchLink match={match} isOwn={false} />}
        </div>
      </section>
    </div>
  );
}

/** A match names its room only while that is open, so it is found by who was to play. */
function latestBetween(tournament: Tournament, names: string[]): Pairing | undefined {
  const seated = names.map((name) => entrantOf(tournament, name)?.entrant);
  const theirs = tournament.matches.filter(({ entrants }) => entrants.every((name) => seated.includes(name)));
  return theirs.findLast(({ status }) => status !== "waiting") ?? theirs[0];
}
