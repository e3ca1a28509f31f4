// What this browser remembers.

import { type Signal, signal } from "@preact/signals";

/** Storage may be blocked or full. The value then lasts as long as the page. */
export function remembered<T>(key: string, first: T): Signal<T> {
  const stored = (json: string | null): T => JSON.parse(json ?? "null") ?? first;
  const value = signal(first);
  try {
    value.value = stored(localStorage.getItem(`carom.${key}`));
  } catch {}
  let isFromOtherTab = false;
  value.subscribe((now) => {
    try {
      // Written back, another tab's value could undo a later one of that tab's.
      if (!isFromOtherTab && (now !== first || localStorage.getItem(`carom.${key}`)))
        localStorage.setItem(`carom.${key}`, JSON.stringify(now));
    } catch {}
  });
  addEventListener("storage", (event) => {
    if (event.key !== `carom.${key}`) return;
    isFromOtherTab = true;
    try {
      // Not the event's value, or two tabs that write at once would each take the other's.
      value.value = stored(localStorage.getItem(event.key));
    } catch {}
    isFromOtherTab = false;
  });
  return value;
}

export const playerName = remembered("name", "");
export const password = remembered("password", "");
export const muted = remembered("muted", false);
export const showsPreview = remembered("preview", true);
export const playsFast = remembered("fast", false);

export function wantsReducedMotion(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
