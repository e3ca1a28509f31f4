// The lists of a tournament's matches.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Pairing, Tournament } from "../generated/club.ts";
import { account } from "../online/account.ts";
import { t } from "../text/index.ts";
import { Button, Select } from "../ui/fields.tsx";
import { isOn, ownEntrant } from "./labels.ts";
import { MatchLine, MatchLink } from "./MatchLine.tsx";
import { w } from "./words.ts";

const FIRST_ON = 6;
/** A round robin can have over 16,000 matches. */
const AT_A_TIME = 60;

type Props = { tournament: Tournament; onOpen(number: number): void };

/** One's own comes first. */
export function MatchesOn({ tournament, onOpen }: Props): VNode | null {
  const own = ownEntrant(tournament)?.entrant ?? "";
  const isOwn = ({ entrants }: Pairing): number => Number(entrants.includes(own));
  const on = tournament.matches.filter(isOn).sort((a, b) => isOwn(b) - isOwn(a));
  if (on.length === 0 || tournament.phase === "finished") return null;
  return (
    <section class="card on-now">
      <h2>{w().onNow}</h2>
      <MatchList tournament={tournament} matches={on} firstCount={FIRST_ON} onOpen={onOpen} />
    </section>
  );
}

export function AllMatches({ tournament, onOpen }: Props): VNode {
  const [entrant, setEntrant] = useState("");
  const matches = tournament.matches.filter(({ entrants }) => !entrant || entrants.includes(entrant));
  const names = tournament.standings.map(({ entrant }) => entrant).sort((a, b) => a.localeCompare(b));
  return (
    <>
      <Select<string>
        label={w().matchesOf}
        value={entrant}
        options={["", ...names]}
        name={(name) => name || w().everyone}
        onChange={setEntrant}
      />
      {matches.length === 0 && <p class="dim">{w().noMatches}</p>}
      <MatchList
        key={entrant}
        tournament={tournament}
        matches={matches}
        firstCount={AT_A_TIME}
        onOpen={onOpen}
      />
    </>
  );
}

function MatchList({
  tournament,
  matches,
  firstCount,
  onOpen,
}: Props & { matches: Pairing[]; firstCount: number }): VNode {
  const [count, setCount] = useState(firstCount);
  const own = ownEntrant(tournament)?.entrant ?? "";
  const manages = account.value?.member.organiser && !tournament.cancelled;
  return (
    <>
      <ul class="matches">
        {matches.slice(0, count).map((match) => (
          <li key={match.number} class={match.entrants.includes(own) ? "own" : ""}>
            <MatchLine match={match} />
            <div class="column">
              <MatchLink match={match} isOwn={match.entrants.includes(own)} />
              {(manages || match.status === "over") && (
                <Button onClick={() => onOpen(match.number)}>{manages ? w().manage : w().details}</Button>
              )}
            </div>
          </li>
        ))}
      </ul>
      {matches.length > count && <Button onClick={() => setCount(count + AT_A_TIME)}>{t().nextPage}</Button>}
    </>
  );
}
