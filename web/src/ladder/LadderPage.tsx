// The bots' ratings, how sure each is, and the matches that made them.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Rules } from "../carom/engine.ts";
import { describeRules } from "../carom/rule-words.ts";
import { labelOf } from "../club/parts.tsx";
import type { Ladder, LadderMatch, Rung } from "../generated/club.ts";
import { gameTitle } from "../rooms/names.ts";
import { dateAndTime, List, Refused } from "../shell/lists.tsx";
import { useAnswer } from "../shell/polling.ts";
import { t } from "../text/index.ts";
import { Select } from "../ui/fields.tsx";
import { useTitle } from "../ui/hooks.ts";
import { Linked } from "../ui/marks.tsx";
import { verbatim } from "../ui/translation.tsx";
import { w } from "./words.ts";

export function LadderPage(): VNode {
  const { answer: ladder, refusal } = useAnswer<Ladder>("ladder");
  useTitle(t().ladder);
  return (
    <div class="page club ladder">
      <section class="card">
        <h1>{t().ladder}</h1>
        <p class="dim">{w().ladderHint}</p>
        {refusal && <Refused refusal={refusal} />}
        {ladder && <Ratings ladder={ladder} />}
      </section>
      <Matches rungs={ladder?.rungs ?? []} />
    </div>
  );
}

function Ratings({ ladder: { rules, target, matches_per_hour, rungs } }: { ladder: Ladder }): VNode {
  const terms = [gameTitle("carom", rules), `${t().target} ${target}`, ...describeRules(rules as Rules)];
  const bots = rungs.filter(({ owner }) => owner != null);
  const ends = rungs.flatMap((rung) => [rung.rating - doubtOf(rung), rung.rating + doubtOf(rung)]);
  const [lowest, highest] = [Math.min(...ends), Math.max(...ends)];
  const along = (rating: number): string => `${(100 * (rating - lowest)) / Math.max(1, highest - lowest)}%`;
  return (
    <>
      <small class="dim">{terms.join(" · ")}</small>
      {matches_per_hour === 0 && <p class="warning">{w().isOff}</p>}
      {bots.length === 0 && <p class="dim">{w().nobodyRated}</p>}
      <ul class="rungs" aria-label={w().ratings}>
        {rungs.map((rung) => {
          const { name, owner, rating, won, drawn, lost, average } = rung;
          const about = owner
            ? [
                w().ownedBy(verbatim(owner)),
                w().tally(won, drawn, lost),
                `${t().average} ${average.toFixed(3)}`,
              ]
            : [w().builtIn];
          return (
            <li key={`${owner} ${name}`} class={owner ? "" : "level"}>
              <span class="dim">{owner && bots.indexOf(rung) + 1}</span>
              <span>
                <b>{owner ? <Linked label={labelOf(rung)} /> : nameOf(rung)}</b>
                {owner && rung.online && <span class="badge good">{w().online}</span>}
                <small>{about.join(" · ")}</small>
              </span>
              <span class="rating">
                <b>{rating}</b>
                {owner && <small>{`± ${doubtOf(rung)}`}</small>}
              </span>
              <i
                class="range"
                style={{
                  "--from": along(rating - doubtOf(rung)),
                  "--at": along(rating),
                  "--to": along(rating + doubtOf(rung)),
                }}
              />
            </li>
          );
        })}
      </ul>
      <small class="dim">{w().doubtHint}</small>
    </>
  );
}

/** Two deviations. A built-in level's rating is fixed. */
function doubtOf({ owner, rating_deviation }: Rung): number {
  return owner ? 2 * rating_deviation : 0;
}

function nameOf({ name, level }: Rung): string {
  return level && t().levels[level] ? t().aiAt(t().levels[level]) : name;
}

function Matches({ rungs }: { rungs: Rung[] }): VNode {
  const [player, setPlayer] = useState("");
  const shownAs = (name: string): string => {
    const rung = rungs.find((rung) => rung.name === name);
    return rung ? nameOf(rung) : name;
  };
  const row = ({
    number,
    called_unix_s,
    players,
    room,
    record,
    winner,
    sides,
    gains,
  }: LadderMatch): VNode => (
    <li key={number}>
      <div class="grows">
        {players.map((name, side) => (
          <p key={side} class={name === winner ? "ladder-side winner" : "ladder-side"}>
            <bdi translate={false}>{shownAs(name)}</bdi>
            {name === winner && <span class="unseen">{w().won}</span>}
            <Gain gain={gains[side] ?? 0} />
            <b>{sides?.[side]?.score}</b>
          </p>
        ))}
        <small>
          {[dateAndTime(called_unix_s), room ? w().inPlay : !winner && t().draw].filter(Boolean).join(" · ")}
        </small>
      </div>
      {(room || record) && (
        <a class="button" href={room ? `/r/${room}` : `/m/${record}`}>
          {room ? t().watch : t().replay}
        </a>
      )}
    </li>
  );
  const path = `ladder/matches${player && `?${new URLSearchParams({ player })}`}`;
  return (
    <List title={w().matches} path={path} empty={w().noMatches} row={row}>
      <Select<string>
        label={w().matchesOf}
        value={player}
        options={[
          "",
          ...rungs
            .filter(({ owner }) => owner != null)
            .map(({ name }) => name)
            .sort((a, b) => a.localeCompare(b)),
        ]}
        name={(name) => name || w().everyone}
        onChange={setPlayer}
      />
    </List>
  );
}

function Gain({ gain }: { gain: number }): VNode | null {
  if (gain === 0) return null;
  return (
    <span class={gain > 0 ? "gain good" : "gain bad"}>{`${gain > 0 ? "+" : "−"}${Math.abs(gain)}`}</span>
  );
}
