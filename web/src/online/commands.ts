// A player's commands: one in flight at a time, sent again until it is answered.

import { signal } from "@preact/signals";
import type { Link } from "./link.ts";
import type { Command } from "./wire.ts";

const MAX_WAITING = 16;

export class Commands {
  readonly awaitsAnswer = signal(false);
  readonly #link: Link;
  #waiting: Command[] = [];
  /** That of the first one waiting. */
  #n = 1;

  constructor(link: Link) {
    this.#link = link;
  }

  add(command: Command): void {
    if (this.#waiting.length < MAX_WAITING && this.#waiting.push(command) === 1) this.sendFirst();
  }

  sendFirst(): void {
    const [command] = this.#waiting;
    this.awaitsAnswer.value = command !== undefined;
    if (command) this.#link.send({ type: "command", n: this.#n, ...command });
  }

  /** Says whether that answers the one in flight. */
  answered(n: number): boolean {
    if (n < this.#n) return false;
    this.#n = n + 1;
    this.#waiting.shift();
    this.sendFirst();
    return true;
  }
}
