// One match in full, and what an organiser can do to it.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { averageOf } from "../club/figures.ts";
import type { Pairing, ScoreLine, Tournament } from "../generated/club.ts";
import { account } from "../online/account.ts";
import { t } from "../text/index.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Button } from "../ui/fields.tsx";
import { ownEntrant } from "./labels.ts";
import { MatchLine, MatchLink } from "./MatchLine.tsx";
import { Notes } from "./Notes.tsx";
import { EnterResult, MoveToTable, OrderReplay } from "./organising/MatchActs.tsx";
import { w } from "./words.ts";

const ACTS = { result: EnterResult, table: MoveToTable, replay: OrderReplay };

type Props = { tournament: Tournament; match: Pairing; onClose(): void };

export function MatchDialog({ tournament, match, onClose }: Props): VNode {
  const [act, setAct] = useState<keyof typeof ACTS>();
  const { number, status, entrants, sides } = match;
  if (act) {
    const Act = ACTS[act];
    return <Act tournament={tournament} match={match} onClose={onClose} />;
  }
  const notes = tournament.notes.filter((note) => note.number === number || note.undid.includes(number));
  return (
    <Dialog title={w().match(number)} onClose={onClose}>
      <MatchLine match={match} />
      {sides && <Figures entrants={entrants} sides={sides} />}
      <MatchLink match={match} isOwn={entrants.includes(ownEntrant(tournament)?.entrant ?? "")} />
      {notes.length > 0 && <Notes notes={notes} />}
      {account.value?.member.organiser && !tournament.cancelled && (
        <div class="row even">
          <Button onClick={() => setAct("result")}>
            {status === "over" ? w().correctResult : w().enterResult}
          </Button>
          {status !== "over" && status !== "at-table" && (
            <Button onClick={() => setAct("table")}>{w().toTable}</Button>
          )}
          {status !== "waiting" && <Button onClick={() => setAct("replay")}>{w().orderReplay}</Button>}
        </div>
      )}
    </Dialog>
  );
}

function Figures({ entrants, sides }: { entrants: string[]; sides: ScoreLine[] }): VNode {
  return (
    <table class="figures match-figures">
      <thead>
        <tr>
          <th>{w().entrant}</th>
          <th>{t().innings}</th>
          <th>{t().average}</th>
          <th>{t().highRun}</th>
        </tr>
      </thead>
      <tbody>
        {sides.map((line, side) => (
          <tr key={side}>
            <th scope="row" translate={false}>
              {entrants[side]}
            </th>
            <td>{line.innings}</td>
            <td>{averageOf(line).toFixed(3)}</td>
            <td>{line.high_run}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
