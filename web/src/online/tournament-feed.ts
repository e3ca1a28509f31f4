// One tournament, kept fresh while it is in view by asking what has changed.

import { useEffect, useState } from "preact/hooks";
import { password } from "../browser/settings.ts";
import type { Tournament } from "../generated/club.ts";
import { changeCount, request } from "./http.ts";
import { member } from "./member.ts";
import { merged } from "./tournament-merge.ts";
import type { Refusal } from "./wire.ts";

const REFRESH_MS = 2000;
/** A request that a dead server never answers must not stop the next. */
const GIVE_UP_MS = 20_000;
/** The `Date` header is in whole seconds, so a smaller difference says nothing. */
const LEAST_SKEW_MS = 3000;

/** A refusal stands beside the last answer, if there was one. */
type Feed = { tournament?: Tournament; refusal?: Refusal };

let skewMs = 0;

/** A television's own clock may be far out. */
export function serverNowUnixS(): number {
  return (Date.now() + skewMs) / 1000;
}

/** With no id, it asks nothing. */
export function useTournament(id: string | null | undefined): Feed {
  const [feed, setFeed] = useState<Feed>({});
  useEffect(() => (id ? follow(id, setFeed) : undefined), [id]);
  return feed;
}

/** Asks once at a time, since each answer builds on the last. Gives the function that stops it. */
function follow(id: string, show: (feed: Feed) => void): () => void {
  const following = new AbortController();
  let tournament: Tournament | undefined;
  let [lastText, isAsking, asksAgain] = ["", false, false];
  const refresh = async (): Promise<void> => {
    if (document.hidden || isAsking) return;
    [isAsking, asksAgain] = [true, false];
    try {
      const text = await ask(`tournaments/${id}${tournament ? `?since=${tournament.version}` : ""}`);
      if (text !== lastText) {
        tournament = merged(tournament, JSON.parse(text));
        show({ tournament });
      }
      lastText = text;
    } catch (error) {
      lastText = "";
      show({
        tournament,
        refusal: error instanceof Error ? { code: "unreachable", message: "" } : (error as Refusal),
      });
    }
    isAsking = false;
    if (asksAgain && !following.signal.aborted) refresh();
  };
  const refreshNow = (): void => {
    asksAgain = isAsking;
    refresh();
  };
  const stops = [changeCount, password, member].map((cause) => cause.subscribe(refreshNow));
  asksAgain = false;
  const timer = setInterval(refresh, REFRESH_MS);
  for (const change of ["online", "visibilitychange"])
    addEventListener(change, refreshNow, { signal: following.signal });
  return () => {
    clearInterval(timer);
    following.abort();
    for (const stop of stops) stop();
  };
}

async function ask(path: string): Promise<string> {
  const answer = await request("GET", path, undefined, { signal: AbortSignal.timeout(GIVE_UP_MS) });
  const differenceMs = Date.parse(answer.headers.get("date") ?? "") - Date.now();
  skewMs = Math.abs(differenceMs) > LEAST_SKEW_MS ? differenceMs : 0;
  return answer.text();
}
