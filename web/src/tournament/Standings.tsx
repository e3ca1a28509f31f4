// The entrants, and the tables that rank them.

import type { VNode } from "preact";
import type { Ground, Standing, Tournament } from "../generated/club.ts";
import { member } from "../online/member.ts";
import { t } from "../text/index.ts";
import { Linked } from "../ui/marks.tsx";
import { entrantLabel } from "./labels.ts";
import { w } from "./words.ts";

export function Entrants({ standings }: { standings: Standing[] }): VNode {
  if (standings.length === 0) return <p class="dim">{w().nobodyEntered}</p>;
  return (
    <ol class="entrants">
      {standings.map((line) => (
        <li key={line.entrant} value={line.rank}>
          <Linked label={entrantLabel(line)} />
        </li>
      ))}
    </ol>
  );
}

export function Standings({ tournament }: { tournament: Tournament }): VNode {
  return (
    <>
      <Table title={w().tabs.standings} standings={tournament.standings} />
      <Order tournament={tournament} />
    </>
  );
}

export function Groups({ tournament }: { tournament: Tournament }): VNode {
  return (
    <>
      <div class="groups">
        {tournament.groups.map(({ name, standings }) => (
          <Table key={name} title={w().group(name)} standings={standings} />
        ))}
      </div>
      <Order tournament={tournament} />
    </>
  );
}

function Order({ tournament: { terms } }: { tournament: Tournament }): VNode {
  return <small class="dim">{`${w().orderHint} ${terms.target == null ? w().shareHint : ""}`}</small>;
}

export function Table({ title, standings }: { title: string; standings: Standing[] }): VNode {
  const hasShares = standings.some(({ share }) => share != null);
  // Before any result, the order means nothing.
  const lines = standings.some(({ played }) => played > 0)
    ? standings
    : standings.map((line) => ({ ...line, above_by: null, advances: false }));
  return (
    <table class="figures standings">
      <caption>{title}</caption>
      <thead>
        <tr>
          <th>
            <span class="unseen">{w().place}</span>
          </th>
          <th>{w().entrant}</th>
          <th>{w().points}</th>
          <th>{hasShares ? w().share : w().average}</th>
          <th>{w().highRun}</th>
        </tr>
      </thead>
      <tbody>
        {lines.map((line) => (
          <Line key={line.entrant} line={line} hasShares={hasShares} />
        ))}
      </tbody>
    </table>
  );
}

function Line({ line, hasShares }: { line: Standing; hasShares: boolean }): VNode {
  const { above_by, average, share, target } = line;
  const deciding = (ground: Ground): string => (above_by === ground ? "deciding" : "");
  const why = above_by === "average" && hasShares ? w().aheadOnShare : above_by && w().grounds[above_by];
  return (
    <tr class={line.members.includes(member.value?.name ?? "") ? "own" : ""}>
      <td>{line.rank}</td>
      <th scope="row">
        <span class="entrant">
          <Linked label={entrantLabel(line)} />
        </span>
        {line.withdrawn && <span class="badge bad">{w().withdrawn}</span>}
        {line.advances && <span class="badge good">{w().goesOn}</span>}
        <small class="about">
          <span>{w().tally(line.won, line.drawn, line.lost)}</span>
          {hasShares && <span class="target">{`${t().target} ${target}`}</span>}
          {why && <span class="ground">{why}</span>}
        </small>
      </th>
      <td class={deciding("points")}>
        <b>{line.points}</b>
      </td>
      <td class={deciding("average")}>
        {hasShares ? `${(100 * (share ?? 0)).toFixed(2)}%` : average.toFixed(3)}
        {hasShares && <small title={t().average}>{average.toFixed(3)}</small>}
      </td>
      <td class={deciding("high-run")}>{line.high_run}</td>
    </tr>
  );
}
