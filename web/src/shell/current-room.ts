// The room that the page is in, if any, and how it enters and leaves one.

import { computed, signal } from "@preact/signals";
import { navigate, showAddress } from "../browser/router.ts";
import { remembered } from "../browser/settings.ts";
import { refreshAccount } from "../online/account.ts";
import { ownHandicap, type Table } from "../online/handicaps.ts";
import { member } from "../online/member.ts";
import { isSearcher } from "../online/search.ts";
import { newToken } from "../online/seats.ts";
import { Session } from "../online/session.ts";
import type { Entry, Refusal, Room } from "../online/wire.ts";
import type { RoomSession } from "../rooms/game.ts";
import { nameProblem, ownName } from "../rooms/NameField.tsx";
import { refusalText, t } from "../text/index.ts";
import { notify } from "../ui/notify.ts";
import { loadGame } from "./registry.ts";

export const session = signal<RoomSession | undefined>(undefined);
export const isEntering = signal(false);
/** Present while the player is being asked. It takes whether they gave one. */
export const passwordAnswer = signal<((isGiven: boolean) => void) | undefined>(undefined);

/** The room of a challenge that has just been accepted. Its page sits down without being asked. */
export const acceptedRoom = signal<string | undefined>(undefined);

type AwaitedBot = { name: string; room: string; asked_unix_ms: number; refusal?: Refusal };
/** The resident bot that this browser has made a room for, until someone sits down there. */
export const awaitedBot = remembered<AwaitedBot | null>("awaited-bot", null);

let pending: RoomSession | undefined;

// Quick match moves a player from room to room.
computed(() => session.value?.room.value.charter.code).subscribe((code) => {
  if (code && location.pathname.startsWith("/r/")) showAddress(`/r/${code}`);
});

export async function askPassword(): Promise<boolean> {
  const isGiven = await new Promise<boolean>((resolve) => {
    passwordAnswer.value = resolve;
  });
  passwordAnswer.value = undefined;
  return isGiven;
}

/** Goes to the room's page, or gives the refusal. */
export async function enter(entry: Entry): Promise<Refusal | undefined> {
  pending?.close();
  const next: RoomSession = new Session(entry, loadGame);
  pending = next;
  isEntering.value = true;
  const refusal = await next.entered.catch((refusal: Refusal) => refusal);
  // The player went elsewhere while the game was loading.
  if (pending !== next) return undefined;
  pending = undefined;
  isEntering.value = false;
  // The server and the page differ on who this is.
  const isDoubted = refusal
    ? refusal.code === "wrong-key"
    : next.memberName && next.memberName !== member.peek()?.name;
  if (isDoubted) refreshAccount();
  if (refusal?.code === "wrong-password") return (await askPassword()) ? enter(entry) : refusal;
  if (refusal) return refusal;
  session.peek()?.close();
  session.value = next;
  const { code } = next.room.peek().charter;
  if (location.pathname.startsWith("/r/")) showAddress(`/r/${code}`);
  else navigate(`/r/${code}`);
  return undefined;
}

/** Says whether the player's name will do, and tells them if it will not. */
export function checkName(): boolean {
  const problem = nameProblem();
  if (problem) notify(problem);
  return !problem;
}

/** Takes a seat at this table, a member at their handicap. Says whether it has, and tells the player if not. */
export async function sitOrNotify(
  entry: Extract<Entry, { type: "create" | "join" }>,
  table: Table,
): Promise<boolean> {
  if (isEntering.peek() || !checkName()) return false;
  isEntering.value = true;
  const setup = await ownHandicap(table);
  // The player went elsewhere meanwhile.
  if (!isEntering.peek()) return false;
  const refusal = await enter({ ...entry, player: { name: ownName(), ...entry.player, setup } });
  if (refusal) notify(refusalText(refusal));
  return !refusal;
}

/** For a spectator. A member who has a seat in the room gets that one. */
export function join({ charter, rules, players }: Room, seat?: number): Promise<boolean> {
  const entry = {
    type: "join",
    room: charter.code,
    token: newToken(),
    player: { name: ownName(), seat },
  } as const;
  return sitOrNotify(entry, { kind: charter.kind, rules, players });
}

/** A seat is kept through its grace period. A search ends, so that no match starts unseen. */
export function disconnect(): void {
  pending?.close();
  pending = undefined;
  isEntering.value = false;
  const current = session.peek();
  session.value = undefined;
  if (current && isSearching(current)) {
    current.leave();
    notify(t().searchCancelled);
  } else {
    current?.close();
  }
}

export function isSearching({ room, me, ended }: RoomSession): boolean {
  return isSearcher(room.value, me.value) && !ended.value;
}
