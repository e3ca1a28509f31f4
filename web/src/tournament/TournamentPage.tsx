// A tournament's own page, for spectators, entrants and organisers alike.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { showAddress } from "../browser/router.ts";
import { describeRules } from "../carom/rule-words.ts";
import { useButtonAction } from "../club/action.ts";
import { download } from "../club/download.ts";
import type { Tournament, TournamentTerms } from "../generated/club.ts";
import { account } from "../online/account.ts";
import { t } from "../text/index.ts";
import { CopyLink, QrCode } from "../ui/CopyLink.tsx";
import { Button, Segments } from "../ui/fields.tsx";
import { useTitle } from "../ui/hooks.ts";
import { verbatim } from "../ui/translation.tsx";
import { Bracket } from "./Bracket.tsx";
import { isInKnockOut, rulesOf, termsInBrief } from "./labels.ts";
import { MatchDialog } from "./MatchDialog.tsx";
import { AllMatches, MatchesOn } from "./Matches.tsx";
import { Notes } from "./Notes.tsx";
import { OwnEntry } from "./OwnEntry.tsx";
import { Organising } from "./organising/Organising.tsx";
import { Entrants, Groups, Standings } from "./Standings.tsx";
import { PhaseBadge } from "./TournamentsPage.tsx";
import { w } from "./words.ts";

const TABS = { groups: Groups, bracket: Bracket, standings: Standings, matches: AllMatches };
type Tab = keyof typeof TABS;

/** `part` is the end of the address, which may name a tab. */
export function TournamentPage({ tournament, part }: { tournament: Tournament; part?: string }): VNode {
  const [[chosen, choose], [opened, open]] = [useState(part), useState<number>()];
  const { terms, phase, standings, winner } = tournament;
  const tabs = (Object.keys(TABS) as Tab[]).filter(
    (tab) => !(tab === "groups" || tab === "bracket") || tournament[tab].length > 0,
  );
  const tab = [chosen, isInKnockOut(tournament) && "bracket", ...tabs].find((tab): tab is Tab =>
    tabs.includes(tab as Tab),
  );
  const Shown = TABS[tab ?? "standings"];
  const isDrawn = standings.some(({ seed }) => seed != null);
  const match = tournament.matches.find(({ number }) => number === opened);
  const turnTo = (tab?: Tab): void => {
    choose(tab);
    showAddress(`/t/${tournament.tournament}/${tab}`);
  };
  useTitle(terms.name);
  return (
    <div class="page club tournament">
      <section class="card heading">
        <div class="row span">
          <h1 translate={false}>{terms.name}</h1>
          <PhaseBadge of={tournament} />
        </div>
        <p class="dim">{`${termsInBrief(terms)} · ${w().entrantCount(tournament.entrants)}`}</p>
        {winner && <p class="champion">{w().champion(verbatim(winner))}</p>}
        <AllTerms terms={terms} />
        {tournament.paused && phase !== "finished" && <p class="warning">{w().pausedHint}</p>}
        <OwnEntry tournament={tournament} />
      </section>
      {account.value?.member.organiser && <Organising tournament={tournament} />}
      <MatchesOn tournament={tournament} onOpen={open} />
      {isDrawn ? (
        <section class="card printed">
          <Segments
            label={w().view}
            value={tab}
            options={tabs}
            name={(tab = "standings") => w().tabs[tab]}
            onChange={turnTo}
          />
          <Shown tournament={tournament} onOpen={open} />
        </section>
      ) : (
        <section class="card printed">
          <h2>{w().entrants}</h2>
          <Entrants standings={standings} />
        </section>
      )}
      <div class="cards">
        {tournament.notes.length > 0 && (
          <section class="card">
            <h2>{w().notes}</h2>
            <Notes notes={tournament.notes} />
          </section>
        )}
        <Sharing tournament={tournament} />
      </div>
      {match && (
        <MatchDialog
          // What was typed about a match must not be sent once its entrants or its result have changed.
          key={JSON.stringify([opened, match.entrants, match.status === "over", match.winner])}
          tournament={tournament}
          match={match}
          onClose={() => open(undefined)}
        />
      )}
    </div>
  );
}

function AllTerms({ terms }: { terms: TournamentTerms }): VNode {
  const named = [
    terms.format === "groups" && w().advanceCount(terms.advance),
    terms.twice && w().twice,
    terms.third_place && w().playForThird,
    `${w().seeding}: ${w().seedings[terms.seeding] ?? terms.seeding}`,
    `${w().noShow}: ${w().duration(terms.no_show_s)}`,
    terms.closed && w().closed,
    terms.bots && w().bots,
    terms.rated && t().rated,
    ...describeRules(rulesOf(terms)),
  ];
  return (
    <details>
      <summary>{w().allTerms}</summary>
      <ul class="terms">{named.map((term) => term && <li key={term}>{term}</li>)}</ul>
    </details>
  );
}

function Sharing({ tournament: { tournament: id, link, phase } }: { tournament: Tournament }): VNode {
  const { run, isBusy } = useButtonAction();
  const address = new URL(link, location.origin).href;
  const csv = (list: string, label: string): VNode => (
    <Button
      disabled={isBusy}
      onClick={() => run(() => download(`tournaments/${id}/${list}.csv`, `carom-${id}-${list}.csv`))}
    >
      {label}
    </Button>
  );
  return (
    <section class="card">
      <h2>{w().showAndKeep}</h2>
      {phase === "entering" && <QrCode link={address} />}
      <CopyLink label={w().link} link={address} />
      <div class="row even">
        <a class="button" href={`/t/${id}/tv`}>
          {w().television}
        </a>
        <Button onClick={() => print()}>{w().print}</Button>
        {csv("matches", w().matchesCsv)}
        {csv("standings", w().standingsCsv)}
      </div>
    </section>
  );
}
