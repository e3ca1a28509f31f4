// The practice games that this browser keeps. Each screen has its own, so that none displaces another.

import { remembered } from "../../browser/settings.ts";
import type { Saved, Shelf } from "./practice.ts";

const MOST_LINKS = 8;

function shelf(key: string): Shelf {
  const kept = remembered<Saved | null>(key, null);
  // Apart, since the game is written at each turn of the cue, and these only at a shot.
  const attempts = remembered<Saved["attempts"] | null>(`${key}-shots`, null);
  return {
    take() {
      const saved = kept.peek();
      return saved && { ...saved, attempts: attempts.peek() ?? undefined };
    },
    put(saved) {
      kept.value = saved && { ...saved, attempts: undefined };
      attempts.value = saved?.attempts ?? null;
    },
  };
}

export const soloGame = shelf("solo-game");
export const aiMatch = shelf("ai-match");
/** The one that is offered during a search. */
export const waitingMatch = shelf("waiting-match");

/** By the link's query, the latest last. */
const linkGames = remembered<Record<string, Saved | null>>("link-games", {});

/** A link that is followed anew shows what it holds. After a reload or Back, it shows what was made of it. */
export function linkGame(link: URLSearchParams): Shelf {
  const [query, isReturn] = [`?${link}`, history.state?.hasPractised === true];
  history.replaceState({ ...history.state, hasPractised: true }, "");
  return {
    take: () => (isReturn && linkGames.peek()[query]) || null,
    put(saved) {
      const others = Object.entries(linkGames.peek()).filter(([other]) => other !== query);
      linkGames.value = Object.fromEntries([...others, [query, saved]].slice(-MOST_LINKS));
    },
  };
}
