// The club's terms, and the member's seats and challenges, kept fresh on every screen.

import { computed, type Signal, signal } from "@preact/signals";
import type { Account, ClubInfo } from "../generated/club.ts";
import { getJson } from "./http.ts";
import { hasClub, loseMember, member, setMember } from "./member.ts";
import type { Refusal } from "./wire.ts";

const REFRESH_MS = 4000;

/** Asked for when a screen first reads it, since practice asks the server for nothing. */
export const club: Signal<ClubInfo | undefined> = signal(undefined, {
  watched: () => queueMicrotask(askForClub),
});
const latest = signal<Account | undefined>(undefined);
export const account = computed(() =>
  latest.value?.member.id === member.value?.id ? latest.value : undefined,
);
let askedCount = 0;
let answeredCount = 0;

/** Without an answer the screens take it for an open club, and the server's refusals say otherwise. */
function askForClub(): void {
  if (!hasClub.peek() || club.peek()) return;
  getJson<ClubInfo>("club").then(
    (info) => (club.value = info),
    () => {},
  );
}

/** Learns whose the cookie is. Asking also sets aside one that is dead. */
export async function refreshAccount(): Promise<void> {
  const [number, before] = [++askedCount, member.peek()];
  const answer = await getJson<Account>("me").catch((refusal: Refusal) => refusal);
  // A late answer must not undo a sign-in or a sign-out.
  if (number < answeredCount || (member.peek() !== before && member.peek() === null)) return;
  answeredCount = number;
  if ("member" in answer) {
    latest.value = answer;
    setMember(answer.member);
  } else if (answer.code === "members-only" && member.peek() === before) {
    loseMember();
  }
}

/** A hidden tab asks too, since that is what keeps its member online. */
export function followAccount(): void {
  // The first release links no manifest, and has no members.
  if (!document.querySelector("link[rel=manifest]")) return;
  hasClub.value = true;
  const refresh = (): void => {
    if (member.peek()) refreshAccount();
  };
  // At once, and whenever a tab signs in.
  member.subscribe(refresh);
  setInterval(refresh, REFRESH_MS);
  addEventListener("visibilitychange", refresh);
}
