// The view for the hall's television, which needs no click: the match in play, beside the table or the bracket.

import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useWakeLock } from "../../browser/visibility.ts";
import { Clock, seatedIn } from "../../carom/Online.tsx";
import { VerdictLine } from "../../carom/play/LastShot.tsx";
import { Scores } from "../../carom/play/Scoreboard.tsx";
import { TurnLine } from "../../carom/play/TurnLine.tsx";
import { Canvas } from "../../carom/stage/Canvas.tsx";
import type { Scene } from "../../carom/stage/scene.ts";
import type { Tournament } from "../../generated/club.ts";
import { entrantNames } from "../../rooms/names.ts";
import { resultTitle } from "../../rooms/reasons.ts";
import { t } from "../../text/index.ts";
import { QrCode } from "../../ui/CopyLink.tsx";
import { useOwned, useTitle } from "../../ui/hooks.ts";
import { verbatim } from "../../ui/translation.tsx";
import { rulesOf, stageText, termsInBrief } from "../labels.ts";
import { PhaseBadge } from "../TournamentsPage.tsx";
import { w } from "../words.ts";
import { Board, Upcoming } from "./Board.tsx";
import { Broadcast, type Watched } from "./broadcast.ts";

/** How long each page of a long table or list is shown. */
const PAGE_MS = 10_000;

export function Television({ tournament }: { tournament: Tournament }): VNode {
  const broadcast = useBroadcast(tournament);
  const [watched, { terms, phase, winner, link }] = [broadcast.watched.value, tournament];
  const [page, setPage] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setPage((page) => page + 1), PAGE_MS);
    return () => clearInterval(timer);
  }, []);
  useTitle(terms.name);
  useWakeLock(true);
  const { table } = rulesOf(terms);
  const scene = useComputed(
    (): Scene => broadcast.watched.value?.view.scene.value ?? { table, places: {}, lines: [], rings: [] },
  );
  const match = tournament.matches.find(({ room }) => watched && room === watched.room);
  return (
    <div class={watched ? "television live" : "television"}>
      <div class="title">
        <h1>
          <a href={`/t/${tournament.tournament}`} translate={false}>
            {terms.name}
          </a>
        </h1>
        <PhaseBadge of={tournament} />
        <p class="dim">{match ? stageText(match) : termsInBrief(terms)}</p>
      </div>
      {/* One canvas serves every match, since a browser gives back a drawing context only when it likes. */}
      <div class="stage">
        {watched && <Score key={watched.room} watched={watched} />}
        <div class="cloth">
          <Canvas solid scene={scene} label={t().table} />
        </div>
      </div>
      <Board tournament={tournament} page={page} isWide={!watched} />
      <div class="beside">
        {winner && <p class="champion">{w().champion(verbatim(winner))}</p>}
        <Upcoming tournament={tournament} except={match} page={page} count={watched ? 2 : 5} />
        {!watched && (
          <figure>
            <QrCode link={new URL(link, location.origin).href} />
            <figcaption>
              {phase === "entering" && !terms.closed ? w().scanToEnter : w().scanToFollow}
            </figcaption>
          </figure>
        )}
      </div>
    </div>
  );
}

function useBroadcast({ matches }: Tournament): Broadcast {
  const broadcast = useOwned(() => new Broadcast());
  const rooms = useRef<string[]>([]);
  rooms.current = matches.flatMap(({ status, room }) => (status === "playing" && room ? [room] : []));
  useEffect(() => {
    const follow = (): void => broadcast.follow(rooms.current);
    const timer = setInterval(follow, 1000);
    follow();
    return () => clearInterval(timer);
  }, [broadcast]);
  return broadcast;
}

function Score({ watched: { session, view } }: { watched: Watched }): VNode {
  const [game, seated, { play }] = [view.shownGame.value, seatedIn(session), session.room.value];
  const isRolling = view.playback.isFresh.value;
  return (
    <>
      <Scores game={game} seated={seated} />
      <div class="headline">
        {play?.outcome && !isRolling ? (
          <p class="champion">{resultTitle(play.outcome, play.lineup.seating, entrantNames(play))}</p>
        ) : (
          <VerdictLine playback={view.playback} seated={seated} />
        )}
        {!isRolling && (
          <TurnLine game={game} seated={seated} isOwn={false}>
            <Clock session={session} game={game} />
          </TurnLine>
        )}
      </div>
    </>
  );
}
