// The lobby's public rooms and finished matches.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { password } from "../browser/settings.ts";
import type { MatchSummary, RoomSummary } from "../generated/facts.ts";
import { get } from "../online/http.ts";
import type { Refusal } from "../online/wire.ts";
import { gameTitle, playerLabel, sideName, sidesOf } from "../rooms/names.ts";
import { language, refusalText, t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { askPassword } from "./current-room.ts";

const REFRESH_MS = 5000;

type Props<T> = { title: string; path: string; empty: string; row(item: T): VNode };

function List<T>({ title, path, empty, row }: Props<T>): VNode {
  const [after, setAfter] = useState<string | null>(null);
  const [page, setPage] = useState<{ items?: T[]; next?: string | null; refusal?: Refusal }>({});
  useEffect(() => {
    const refresh = (): void => {
      if (document.hidden) return;
      get(after ? `${path}?after=${after}` : path).then(
        (json) => setPage(JSON.parse(json)),
        (refusal) => setPage({ refusal }),
      );
    };
    refresh();
    const timer = setInterval(refresh, REFRESH_MS);
    return () => clearInterval(timer);
  }, [path, after, password.value]);
  const { items, next, refusal } = page;
  const isLocked = refusal?.code === "wrong-password";
  return (
    <section class="card">
      <h2>{title}</h2>
      {refusal && <p class="dim">{isLocked ? t().needsPassword : refusalText(refusal)}</p>}
      {isLocked && <Button onClick={askPassword}>{t().givePassword}</Button>}
      {items?.length === 0 && <p class="dim">{empty}</p>}
      <ul class="listing">{items?.map(row)}</ul>
      <div class="row">
        {after && <Button onClick={() => setAfter(null)}>{t().firstPage}</Button>}
        {next && <Button onClick={() => setAfter(next)}>{t().nextPage}</Button>}
      </div>
    </section>
  );
}

export function RoomList(): VNode {
  const row = ({ code, kind, seating, phase, rules, players }: RoomSummary): VNode => {
    const seatCount = sidesOf(seating).flat().length;
    return (
      <li key={code}>
        <span>
          <b>{players.map(playerLabel).join(", ") || code}</b>
          <small>{`${gameTitle(kind, rules)} · ${t().seatings[seating] ?? seating} · ${players.length}/${seatCount}`}</small>
        </span>
        <a class="button" href={`/r/${code}`}>
          {phase !== "playing" && players.length < seatCount ? t().join : t().watch}
        </a>
      </li>
    );
  };
  return <List title={t().publicRooms} path="rooms" empty={t().noRooms} row={row} />;
}

export function MatchList(): VNode {
  const row = ({ record, kind, seating, rules, players, outcome, ended_unix_s }: MatchSummary): VNode => {
    const names = players.map(playerLabel);
    const ended = new Date(1000 * ended_unix_s).toLocaleString(language.value, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    return (
      <li key={record}>
        <span>
          <b>{outcome.ranking.map((side) => sideName(seating, side, names)).join(" › ")}</b>
          <small>{`${gameTitle(kind, rules)} · ${ended}`}</small>
        </span>
        <a class="button" href={`/m/${record}`}>
          {t().replay}
        </a>
      </li>
    );
  };
  return <List title={t().recentMatches} path="matches" empty={t().noMatches} row={row} />;
}
