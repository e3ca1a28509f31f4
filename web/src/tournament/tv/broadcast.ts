// Which room the television shows. It watches one at a time, and keeps nothing of those before.

import { computed, signal } from "@preact/signals";
import type { Match } from "../../carom/engine.ts";
import { View } from "../../carom/play/view.ts";
import type { CaromWire } from "../../carom/wire.ts";
import { Session } from "../../online/session.ts";
import type { Refusal } from "../../online/wire.ts";
import { loadGame } from "../../shell/registry.ts";

/** How long a match is shown before another gets its turn. */
const TURN_MS = 60_000;
/** How much longer the balls may roll first. */
const MOST_OVERRUN_MS = 15_000;
const RESULT_MS = 8000;
const RETRY_MS = 3000;
const OUTDATED = ["physics-version", "protocol-version", "out-of-date"];
/** If a reload does not help, the next waits this long. */
const RELOAD_AFTER_MS = 60_000;

export type Watched = { room: string; session: Session<CaromWire>; view: View };

export class Broadcast {
  readonly watched = signal<Watched | undefined>(undefined);
  #arriving: Session<CaromWire> | undefined;
  #lastTried = "";
  #shownAtMs = 0;
  #overAtMs: number | undefined;
  #retryAtMs = 0;

  /** Called every second or so, with the rooms whose matches are in play. */
  follow(rooms: string[]): void {
    const [watched, nowMs] = [this.watched.peek(), performance.now()];
    if (this.#arriving || (watched && this.#stays(watched, nowMs)) || nowMs < this.#retryAtMs) return;
    const after = rooms.indexOf(this.#lastTried) + 1;
    const next = [...rooms.slice(after), ...rooms.slice(0, after)].find((room) => room !== watched?.room);
    if (next) this.#watch(next);
    else if (this.#overAtMs !== undefined) this.#show(undefined);
  }

  end(): void {
    this.#arriving?.close();
    this.#arriving = undefined;
    this.#show(undefined);
  }

  #stays({ session, view }: Watched, nowMs: number): boolean {
    const [ended, isRolling] = [session.ended.peek(), view.playback.isFresh.peek()];
    if (ended) reloadIfOutdated(ended);
    if (ended || (session.room.peek().phase !== "playing" && !isRolling)) this.#overAtMs ??= nowMs;
    if (this.#overAtMs !== undefined) return !ended && nowMs < this.#overAtMs + RESULT_MS;
    return nowMs < this.#shownAtMs + TURN_MS + (isRolling ? MOST_OVERRUN_MS : 0);
  }

  /** The match on show stays until the next has come. */
  async #watch(room: string): Promise<void> {
    const session = new Session<CaromWire>({ type: "watch", room }, loadGame);
    [this.#arriving, this.#lastTried] = [session, room];
    const refusal = await session.entered.catch((refusal: Refusal) => refusal);
    if (this.#arriving !== session) return;
    this.#arriving = undefined;
    if (refusal || !session.room.peek().play) {
      session.close();
      if (refusal) reloadIfOutdated(refusal);
      this.#retryAtMs = performance.now() + RETRY_MS;
      if (this.#overAtMs !== undefined) this.#show(undefined);
      return;
    }
    const view = new View(
      computed(() => session.room.value.play?.game as Match),
      () => false,
    );
    session.onEvent = ({ game: event }, { play }) => {
      if (event) view.othersShot.value = undefined;
      if (event?.type === "shot" && play) view.playback.show(play.game, event);
      if (event?.type === "taken-back") view.playback.forget();
    };
    session.onSnapshot = () => view.playback.forget();
    session.onSignal = ({ shot }) => (view.othersShot.value = shot);
    this.#show({ room, session, view });
  }

  #show(next: Watched | undefined): void {
    this.watched.peek()?.session.close();
    this.watched.peek()?.view.end();
    [this.#shownAtMs, this.#overAtMs] = [performance.now(), undefined];
    this.watched.value = next;
  }
}

/** Nobody is there to reload a television after an upgrade. */
function reloadIfOutdated({ code }: Refusal): void {
  if (OUTDATED.includes(code) && performance.now() > RELOAD_AFTER_MS) location.reload();
}
