// Getting into a room. The page is in one at most.

import { signal } from "@preact/signals";
import { notify } from "../app/Notices.tsx";
import { navigate } from "../app/router.ts";
import { password } from "../app/settings.ts";
import { refusalText } from "../text/index.ts";
import { Session } from "./session.ts";
import type { Entry, Refusal } from "./wire.ts";

export const session = signal<Session | undefined>(undefined);
export const isEntering = signal(false);
/** Present while the player is being asked. It takes whether they gave one. */
export const passwordAnswer = signal<((isGiven: boolean) => void) | undefined>(undefined);

let arriving: Session | undefined;

export async function askPassword(): Promise<boolean> {
  const isGiven = await new Promise<boolean>((resolve) => {
    passwordAnswer.value = resolve;
  });
  passwordAnswer.value = undefined;
  return isGiven;
}

/** Goes to the room's page, or gives the refusal. */
export async function enter(entry: Entry): Promise<Refusal | undefined> {
  arriving?.link.close();
  const next = new Session(entry);
  arriving = next;
  isEntering.value = true;
  const refusal = await next.entered.catch((refusal: Refusal) => refusal);
  // The player went elsewhere while the game was loading.
  if (arriving !== next) return undefined;
  arriving = undefined;
  isEntering.value = false;
  if (refusal?.code === "wrong-password") {
    if (password.peek()) notify(refusalText(refusal));
    return (await askPassword()) ? enter(entry) : refusal;
  }
  if (refusal) return refusal;
  session.peek()?.link.close();
  session.value = next;
  const { code } = next.room.peek().charter;
  if (location.pathname.startsWith("/r/")) history.replaceState(null, "", `/r/${code}`);
  else navigate(`/r/${code}`);
  return undefined;
}

export async function enterOrSayWhy(entry: Entry): Promise<void> {
  const refusal = await enter(entry);
  if (refusal) notify(refusalText(refusal));
}

/** The seat is kept through its grace period. */
export function stepOut(): void {
  arriving?.link.close();
  arriving = undefined;
  isEntering.value = false;
  session.peek()?.link.close();
  session.value = undefined;
}
