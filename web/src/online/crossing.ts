// Moving from a relayed socket to a shortcut. The old socket is kept meanwhile, so the room never loses the player.

import type { Hello, ServerMessage } from "./wire.ts";

/** For the two answers that messages are held back for. */
const LIMIT_MS = 10_000;

export type Outgoing = { type: string; [field: string]: unknown };

/** One of the last three is called, once. `held` is what was to be sent meanwhile. */
type Ends = {
  /** On the old socket. */
  ping(): void;
  hello(): Hello;
  crossed(shortcut: WebSocket, welcome: ServerMessage, held: Outgoing[]): void;
  /** The shortcut did not open, or refused. `unread` came on the old socket. */
  stayed(unread: ServerMessage[], held: Outgoing[]): void;
  /** The hello may have been taken, so the old socket cannot be trusted either. */
  failed(): void;
};

export class Crossing {
  readonly #shortcut: WebSocket;
  readonly #ends: Ends;
  readonly #held: Outgoing[] = [];
  readonly #unread: ServerMessage[] = [];
  #stage: "opening" | "draining" | "greeting" = "opening";
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(shortcut: WebSocket, ends: Ends) {
    [this.#shortcut, this.#ends] = [shortcut, ends];
    shortcut.onopen = () => {
      this.#stage = "draining";
      // A room answers in order, so at the last pong it has read all that was sent before.
      ends.ping();
      this.#timer = setTimeout(() => ends.failed(), LIMIT_MS);
    };
    shortcut.onmessage = ({ data }) => this.#conclude(JSON.parse(data));
    shortcut.onclose = () => this.#conclude(undefined);
  }

  /** The server closes the old socket once it takes the hello, and that is no loss. */
  get hasGreeted(): boolean {
    return this.#stage === "greeting";
  }

  /** Says whether it has held the message back. */
  holds(message: Outgoing): boolean {
    return this.#stage !== "opening" && message.type !== "here" && this.#held.push(message) > 0;
  }

  /** Says whether it has taken this message of the old socket's. A welcome would bring its events again. */
  takes(message: ServerMessage, isLastPong: boolean): boolean {
    if (this.hasGreeted) return this.#unread.push(message) > 0;
    if (this.#stage === "opening" || !isLastPong) return false;
    this.#stage = "greeting";
    this.#shortcut.send(JSON.stringify(this.#ends.hello()));
    return true;
  }

  abandon(): void {
    clearTimeout(this.#timer);
    hangUp(this.#shortcut);
  }

  #conclude(answer: ServerMessage | undefined): void {
    if (answer?.type === "welcome") {
      clearTimeout(this.#timer);
      this.#ends.crossed(this.#shortcut, answer, this.#held);
      return;
    }
    this.abandon();
    const isRefused = answer?.type === "closed" && answer.code !== "restarting";
    if (this.hasGreeted && !isRefused) this.#ends.failed();
    else this.#ends.stayed(this.#unread, this.#held);
  }
}

export function hangUp(socket: WebSocket): void {
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
}
