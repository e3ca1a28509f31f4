// Hearing of a call at once, by a request that the server holds. A hidden tab's timers may run a minute late.

import { useEffect } from "preact/hooks";
import { remembered } from "../browser/settings.ts";
import { isHidden } from "../browser/visibility.ts";
import type { Account } from "../generated/club.ts";
import { refreshAccount } from "../online/account.ts";
import { request } from "../online/http.ts";
import { member } from "../online/member.ts";
import { newToken } from "../online/seats.ts";

const HELD_MS = 25_000;
/** Between requests that bring no news, should they fail or not be held. */
const LEAST_GAP_MS = 4000;

const THIS_TAB = newToken();
/** Only the tab that was last in view holds a request, since a browser allows a server six connections. */
const listeningTab = remembered("listening-tab", "");
let isClosed = false;
addEventListener("pageshow", () => (isClosed = false));
addEventListener("pagehide", () => {
  isClosed = true;
  if (listeningTab.peek() === THIS_TAB) listeningTab.value = "";
});

export function useListeningForCalls(): void {
  useEffect(
    () =>
      isHidden.subscribe((hidden) => {
        if (!hidden) listeningTab.value = THIS_TAB;
      }),
    [],
  );
  // When that tab is closed, any other takes over.
  useEffect(() => {
    if (!isClosed) listeningTab.value ||= THIS_TAB;
  }, [listeningTab.value]);
  const listens = listeningTab.value === THIS_TAB;
  useEffect(() => {
    if (!listens) return;
    const listening = new AbortController();
    listen(listening.signal);
    return () => listening.abort();
  }, [listens, member.value?.id]);
}

async function listen(signal: AbortSignal): Promise<void> {
  let known: string[] = [];
  while (!signal.aborted) {
    const askedMs = performance.now();
    const path = `me?wait_ms=${HELD_MS}${known.length > 0 ? `&known=${known}` : ""}`;
    const own: Partial<Account> = await request("GET", path, undefined, { signal, heldMs: HELD_MS })
      .then((answer) => answer.json())
      .catch(() => ({}));
    const rooms = own.calls?.map(({ room }) => room) ?? known;
    const restMs = askedMs + LEAST_GAP_MS - performance.now();
    if (rooms.some((room) => !known.includes(room))) refreshAccount();
    else if (restMs > 0) await new Promise((resolve) => setTimeout(resolve, restMs));
    known = rooms;
  }
}
