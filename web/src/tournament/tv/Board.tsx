// The television's tables, bracket and other matches. What does not fit is shown a page at a time.

import type { VNode } from "preact";
import type { Pairing, Standing, Tournament } from "../../generated/club.ts";
import { currentRound, Drawing, headingsOf, thirdPlaceOf } from "../Bracket.tsx";
import { roundsOf, tree } from "../bracket-layout.ts";
import { isInKnockOut, isOn } from "../labels.ts";
import { MatchLine } from "../MatchLine.tsx";
import { Entrants, Table } from "../Standings.tsx";
import { w } from "../words.ts";

/** How much a page holds beside a match, and with the screen to itself. */
const BESIDE = { lines: 8, tables: 1, rounds: 2, places: 4 };
const ALONE = { lines: 12, tables: 2, rounds: 4, places: 8 };
const ENTRANTS_A_PAGE = 32;

type Props = { tournament: Tournament; page: number };

export function Board({ tournament, page, isWide }: Props & { isWide: boolean }): VNode {
  const pages = pagesOf(tournament, isWide ? ALONE : BESIDE);
  return <div class="board">{pages[page % pages.length]?.()}</div>;
}

function pagesOf(tournament: Tournament, room: typeof BESIDE): (() => VNode)[] {
  const { standings, groups, phase, bracket } = tournament;
  const tablesOf = (title: string, lines: Standing[]): (() => VNode)[] =>
    chunks(lines, room.lines).map((lines) => () => <Table title={title} standings={lines} />);
  if (standings.every(({ seed }) => seed == null))
    return chunks(standings, ENTRANTS_A_PAGE).map((lines) => () => (
      <>
        <h2>{w().entrantCount(standings.length)}</h2>
        <Entrants standings={lines} />
      </>
    ));
  if (bracket.length > 0 && isInKnockOut(tournament)) {
    const [best] = phase === "finished" ? tablesOf(w().tabs.standings, standings) : [];
    return [...bracketPages(tournament, room), ...(best ? [best] : [])];
  }
  if (groups.length === 0) return tablesOf(w().tabs.standings, standings);
  const tables = groups.flatMap(({ name, standings }) => tablesOf(w().group(name), standings));
  // A table's title and head take about two lines.
  const stacked = Math.floor(
    (room.lines + 2) / (Math.max(...groups.map(({ standings }) => standings.length)) + 1),
  );
  return chunks(tables, room.tables * Math.max(1, stacked)).map((tables) => () => (
    <div class="groups">{tables.map((table) => table())}</div>
  ));
}

/** From the round that is being played, and some of its matches at a time. */
function bracketPages(tournament: Tournament, room: typeof BESIDE): (() => VNode)[] {
  const rounds = roundsOf(tournament.bracket);
  const first = Math.max(0, Math.min(currentRound(tournament), rounds.length - room.rounds));
  const shown = rounds.slice(first, first + room.rounds);
  const third = shown.at(-1) === rounds.at(-1) ? thirdPlaceOf(tournament) : undefined;
  return chunks(shown[0] ?? [], room.places).map((_, page) => () => {
    const part = shown.map((places, round) => chunks(places, room.places >> round)[page] ?? []);
    return <Drawing tournament={tournament} layout={tree(part, third)} headings={headingsOf(shown)} />;
  });
}

/** The matches that are on, but for the one on show. With none, those that come next. */
export function Upcoming({
  tournament,
  except,
  page,
  count,
}: Props & { except?: Pairing; count: number }): VNode | null {
  const on = tournament.matches.filter((match) => isOn(match) && match !== except);
  const next = tournament.matches.filter(({ status }) => status === "waiting").slice(0, count);
  const pages = chunks(on.length > 0 ? on : next, count);
  if (tournament.phase !== "playing" || on.length + next.length === 0) return null;
  return (
    <section class="column">
      <h2>{on.length > 0 ? w().onNow : w().nextUp}</h2>
      {pages[page % pages.length]?.map((match) => (
        <MatchLine key={match.number} match={match} />
      ))}
    </section>
  );
}

/** There is always one, though it may be empty. */
function chunks<T>(items: T[], size: number): T[][] {
  const length = Math.max(1, Math.ceil(items.length / size));
  return Array.from({ length }, (_, index) => items.slice(index * size, (index + 1) * size));
}
