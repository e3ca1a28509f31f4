// The screens, words and styles of the club, tournaments and the ladder load only when one of them is wanted.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { orReload } from "../browser/assets.ts";
import { account } from "../online/account.ts";
import { t } from "../text/index.ts";
import { session } from "./current-room.ts";
import { ErrorPage } from "./ErrorPage.tsx";

type Shown<Parts> = (props: { show(parts: Parts): VNode }) => VNode | null;

export const [ClubPart, ClubScreen] = lazily(() => import("../club/index.tsx"));
export const [TournamentPart, TournamentScreen] = lazily(() => import("../tournament/index.tsx"));
export const [LadderPart, LadderScreen] = lazily(() => import("../ladder/index.ts"));

/** Gives a part of another screen, which does without it until it can be loaded, and a whole screen. */
function lazily<Parts>(fetchParts: () => Promise<Parts>): [Shown<Parts>, Shown<Parts>] {
  const parts = signal<Parts | undefined>(undefined);
  const load = async (): Promise<void> => {
    parts.value = await fetchParts();
  };
  const Part: Shown<Parts> = ({ show }) => {
    // Each answer about the account shows that the server can be reached, so it is a time to try again.
    const answer = parts.value ? undefined : account.value;
    useEffect(() => {
      // Some browsers remember a failed import until a reload, which is worth it only to show a call.
      const mayReload = answer?.calls?.length && !session.peek();
      (mayReload ? orReload(load()) : load()).catch(() => {});
    }, [answer]);
    return parts.value ? show(parts.value) : null;
  };
  const Screen: Shown<Parts> = ({ show }) => {
    const [hasFailed, setFailed] = useState(false);
    useEffect(() => void orReload(load()).catch(() => setFailed(true)), []);
    if (parts.value) return show(parts.value);
    return hasFailed ? (
      <ErrorPage text={t().refusals.unreachable} />
    ) : (
      <p class="page centred dim">{t().loading}</p>
    );
  };
  return [Part, Screen];
}
