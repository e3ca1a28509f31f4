import type { VNode } from "preact";
import type { Session } from "../online/session.ts";
import type { Play } from "../online/wire.ts";
import { t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { entrantNames, sideName, sideOf } from "./names.ts";

type Props = { session: Session; play: Play; onDismiss(): void };

export function Ending({ session, play, onDismiss }: Props): VNode {
  const { lineup, outcome } = play;
  const [me, names, winner] = [session.me.value, entrantNames(play), outcome?.winner ?? null];
  const ownSeat = lineup.entrants.findIndex(({ player }) => player === me?.id);
  const rematch = (): void => {
    session.send({ room: { type: "rematch" } });
    onDismiss();
  };
  return (
    <section class="ending card centred">
      <h2>
        {winner === null
          ? t().matchOver
          : winner === sideOf(lineup.seating, ownSeat)
            ? t().youWin
            : t().winner(sideName(lineup.seating, winner, names))}
      </h2>
      {outcome && outcome.ranking.length > 2 && (
        <ol>
          {outcome.ranking.map((side) => (
            <li key={side}>{sideName(lineup.seating, side, names)}</li>
          ))}
        </ol>
      )}
      <div class="row">
        <Button look="primary" onClick={me ? rematch : onDismiss}>
          {me ? t().rematch : t().toWaitingRoom}
        </Button>
        <a class="button" href={`/m/${lineup.record}`} target="_blank" rel="noopener">
          {t().replay}
        </a>
      </div>
    </section>
  );
}
