// One match in a few lines: who plays, the score, and how far it has come.

import type { VNode } from "preact";
import { minutesAndSeconds } from "../club/figures.ts";
import type { Pairing } from "../generated/club.ts";
import { serverNowUnixS } from "../online/tournament-feed.ts";
import { t } from "../text/index.ts";
import { useTicks } from "../ui/hooks.ts";
import { verbatim } from "../ui/translation.tsx";
import { stageText } from "./labels.ts";
import { w } from "./words.ts";

export function MatchLine({ match }: { match: Pairing }): VNode {
  return (
    <div class="match-line">
      {match.entrants.map((name) => (
        <Side key={name} name={name} match={match} />
      ))}
      <small>
        <span>{`${w().match(match.number)} · ${stageText(match)} · `}</span>
        <span class={match.status === "playing" ? "good" : ""}>{statusText(match)}</span>
        {match.status === "called" && match.no_show_unix_s != null && (
          <Countdown dueUnixS={match.no_show_unix_s} say={(time) => ` · ${time}`} />
        )}
      </small>
    </div>
  );
}

export function Side({ name, match, seed }: { name: string; match?: Pairing; seed?: number | null }): VNode {
  const hasWon = match?.winner === name;
  const score = match?.sides?.[match.entrants.indexOf(name)]?.score;
  const mark = match?.walkover ? w().walkoverMark : w().winMark;
  return (
    <span class={hasWon ? "side-line winner" : match?.winner ? "side-line loser" : "side-line"}>
      {seed != null && <small>{seed}</small>}
      <bdi translate={false}>{name}</bdi>
      {hasWon && score !== undefined && <span class="unseen">{w().winMark}</span>}
      <b>{score ?? (hasWon ? mark : "")}</b>
    </span>
  );
}

export function Countdown({ dueUnixS, say }: { dueUnixS: number; say(time: string): string }): VNode {
  useTicks(1000);
  return <span role="timer">{say(minutesAndSeconds(dueUnixS - serverNowUnixS()))}</span>;
}

function statusText({ status, entrants, come, walkover, winner, entered }: Pairing): string {
  const absent = entrants.filter((_, side) => !come[side]);
  if (status === "called" && absent.length === 1) return w().waitingFor(verbatim(`${absent}`));
  if (status !== "over") return w().statuses[status] ?? status;
  const how = walkover ? (winner ? w().walkover : w().neitherCame) : winner ? "" : t().draw;
  return [how, entered && w().entered].filter(Boolean).join(" · ") || w().statuses.over;
}

/** To its room or its replay, if it has either. */
export function MatchLink({
  match: { room, record },
  isOwn,
}: {
  match: Pairing;
  isOwn: boolean;
}): VNode | null {
  if (!room && !record) return null;
  return (
    <a class={room && isOwn ? "button primary" : "button"} href={room ? `/r/${room}` : `/m/${record}`}>
      {room ? (isOwn ? t().toTable : t().watch) : t().replay}
    </a>
  );
}
