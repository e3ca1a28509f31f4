// The list of tournaments, and those that are on as the lobby shows them.

import type { VNode } from "preact";
import { dateText } from "../club/figures.ts";
import type { TournamentSummary } from "../generated/club.ts";
import { account } from "../online/account.ts";
import { Refused, usePages } from "../shell/lists.tsx";
import { t } from "../text/index.ts";
import { useTitle } from "../ui/hooks.ts";
import { verbatim } from "../ui/translation.tsx";
import { phaseText, termsInBrief } from "./labels.ts";
import { w } from "./words.ts";

const SHOWN_IN_LOBBY = 3;

export function TournamentsPage(): VNode {
  const { items, refusal, pager } = usePages<TournamentSummary>("tournaments");
  useTitle(t().tournaments);
  return (
    <div class="page narrow club">
      <section class="card">
        <div class="row span">
          <h1>{t().tournaments}</h1>
          {account.value?.member.organiser && (
            <a class="button primary" href="/tournaments/new">
              {w().newTournament}
            </a>
          )}
        </div>
        {refusal && <Refused refusal={refusal} />}
        {items?.length === 0 && <p class="dim">{w().noTournaments}</p>}
        <ul class="listing">{items?.map(row)}</ul>
        {pager}
      </section>
    </div>
  );
}

export function LobbyCard({ tournaments }: { tournaments: TournamentSummary[] }): VNode {
  return (
    <section class="card club">
      <h2>{t().tournaments}</h2>
      <ul class="listing">{tournaments.slice(0, SHOWN_IN_LOBBY).map(row)}</ul>
      {tournaments.length > SHOWN_IN_LOBBY && <a href="/tournaments">{t().nextPage}</a>}
    </section>
  );
}

export function PhaseBadge({ of }: { of: TournamentSummary }): VNode {
  const look =
    of.cancelled || (of.paused && of.phase !== "finished") ? "bad" : of.phase === "finished" ? "" : "good";
  return <span class={`badge ${look}`}>{phaseText(of)}</span>;
}

function row(summary: TournamentSummary): VNode {
  const { tournament, terms, entrants, winner, made_unix_s } = summary;
  return (
    <li key={tournament}>
      <span>
        <a class="tournament-name" href={`/t/${tournament}`} translate={false}>
          {terms.name}
        </a>
        <small>{termsInBrief(terms)}</small>
        <small>
          {[dateText(made_unix_s), w().entrantCount(entrants), winner && w().champion(verbatim(winner))]
            .filter(Boolean)
            .join(" · ")}
        </small>
      </span>
      <PhaseBadge of={summary} />
    </li>
  );
}
