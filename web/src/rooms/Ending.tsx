import type { ComponentChildren, VNode } from "preact";
import { needsConsent } from "../online/terms.ts";
import type { Play } from "../online/wire.ts";
import { t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { ResultCard } from "../ui/ResultCard.tsx";
import { BookingLink } from "./BookingLink.tsx";
import { Changes } from "./Changes.tsx";
import type { RoomSession } from "./game.ts";
import { entrantNames, sideName, sideOf } from "./names.ts";
import { PastMatches } from "./PastMatches.tsx";
import { policyOf } from "./policy.ts";
import { resultTitle } from "./reasons.ts";
import { WhyOver } from "./WhyOver.tsx";

type Props = {
  session: RoomSession;
  play: Play;
  onDismiss(): void;
  onSearch(): void;
  children: ComponentChildren;
};

export function Ending({ session, play, onDismiss, onSearch, children }: Props): VNode {
  const [{ lineup, outcome }, { charter, players }] = [play, session.room.value];
  const [me, names, winner] = [session.me.value, entrantNames(play), outcome?.winner ?? null];
  const ownSeat = lineup.entrants.findIndex(({ player }) => player === me?.id);
  const isQuick = me !== undefined && policyOf(charter).is_matchmade;
  const isDeserted = isQuick && players.length < lineup.entrants.length;
  // New terms are agreed to in the waiting room, which shows them all.
  const offersRematch = me !== undefined && !session.changes.value.some(needsConsent);
  const rematch = (): void => {
    session.send({ room: { type: "rematch" } });
    onDismiss();
  };
  return (
    <ResultCard match={lineup.record}>
      <h2>
        {winner === sideOf(lineup.seating, ownSeat)
          ? t().youWin
          : resultTitle(outcome, lineup.seating, names)}
      </h2>
      <WhyOver session={session} play={play} />
      {outcome && outcome.ranking.length > 2 && (
        <ol translate={false}>
          {outcome.ranking.map((side, place) => (
            <li key={side} value={outcome.drawn?.includes(side) ? 1 : place + 1}>
              {sideName(lineup.seating, side, names)}
            </li>
          ))}
        </ol>
      )}
      {children}
      {me && <Changes session={session} />}
      <div class="row">
        <BookingLink charter={charter} look="primary" />
        {!isDeserted && !charter.booking && (
          <Button look="primary" onClick={offersRematch ? rematch : onDismiss}>
            {offersRematch ? t().rematch : t().toWaitingRoom}
          </Button>
        )}
        {isQuick && (
          <Button look={isDeserted ? "primary" : ""} onClick={onSearch}>
            {t().findAnother}
          </Button>
        )}
        <a class="button" href={`/m/${lineup.record}`} target="_blank" rel="noopener">
          {t().replay}
        </a>
        {session.game.hasReview && (
          <a
            class="button"
            href={`/m/${lineup.record}#review=${Math.max(0, ownSeat)}`}
            target="_blank"
            rel="noopener"
          >
            {t().review}
          </a>
        )}
      </div>
      <PastMatches room={session.room.value} except={lineup.record} />
    </ResultCard>
  );
}
