// The room that the page is in, if any, and how it enters and leaves one.

import { signal } from "@preact/signals";
import { navigate } from "../browser/router.ts";
import { password } from "../browser/settings.ts";
import { Session } from "../online/session.ts";
import type { Entry, Refusal } from "../online/wire.ts";
import type { RoomSession } from "../rooms/game.ts";
import { refusalText } from "../text/index.ts";
import { notify } from "../ui/notify.ts";
import { loadGame } from "./registry.ts";

export const session = signal<RoomSession | undefined>(undefined);
export const isEntering = signal(false);
/** Present while the player is being asked. It takes whether they gave one. */
export const passwordAnswer = signal<((isGiven: boolean) => void) | undefined>(undefined);

let pending: RoomSession | undefined;

export async function askPassword(): Promise<boolean> {
  const isGiven = await new Promise<boolean>((resolve) => {
    passwordAnswer.value = resolve;
  });
  passwordAnswer.value = undefined;
  return isGiven;
}

/** Goes to the room's page, or gives the refusal. */
export async function enter(entry: Entry): Promise<Refusal | undefined> {
  pending?.connection.close();
  const next: RoomSession = new Session(entry, loadGame);
  pending = next;
  isEntering.value = true;
  const refusal = await next.entered.catch((refusal: Refusal) => refusal);
  // The player went elsewhere while the game was loading.
  if (pending !== next) return undefined;
  pending = undefined;
  isEntering.value = false;
  if (refusal?.code === "wrong-password") {
    if (password.peek()) notify(refusalText(refusal));
    return (await askPassword()) ? enter(entry) : refusal;
  }
  if (refusal) return refusal;
  session.peek()?.connection.close();
  session.value = next;
  const { code } = next.room.peek().charter;
  if (location.pathname.startsWith("/r/")) history.replaceState(null, "", `/r/${code}`);
  else navigate(`/r/${code}`);
  return undefined;
}

export async function enterOrNotify(entry: Entry): Promise<void> {
  const refusal = await enter(entry);
  if (refusal) notify(refusalText(refusal));
}

/** The seat is kept through its grace period. */
export function disconnect(): void {
  pending?.connection.close();
  pending = undefined;
  isEntering.value = false;
  session.peek()?.connection.close();
  session.value = undefined;
}
