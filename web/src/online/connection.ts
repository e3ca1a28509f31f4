// One WebSocket, opened again whenever it is lost.

import { signal } from "@preact/signals";
import { PING_AFTER_MS, SILENCE_MS } from "../generated/constants.ts";
import { Crossing, hangUp, type Outgoing } from "./crossing.ts";
import { isServerUp } from "./health.ts";
import { Watchdog } from "./watchdog.ts";
import type { Hello, Refusal, ServerMessage } from "./wire.ts";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 3000;
/** For each room and each outage. The first route may be stale, and the second a guess. */
const SHORTCUT_TRIES = 3;

export type Listener = {
  hello(): Hello;
  message(message: ServerMessage): void;
  /** Says whether to try again. With no refusal, the connection broke. */
  lost(refusal: Refusal | undefined): boolean;
};

export class Connection {
  readonly isConnected = signal(false);
  readonly watchdog = new Watchdog(() => this.#handleLoss(undefined));
  readonly #listener: Listener;
  #socket: WebSocket | undefined;
  /** Ends the latest question whether the server is up. */
  #asking: AbortController | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #waitMs = FIRST_WAIT_MS;
  #room: string | undefined;
  /** The latest that this socket has been told. */
  #route: number | undefined;
  #triesLeft = SHORTCUT_TRIES;
  /** One has cost the connection, so trying another might never end. */
  #hasShortcutFailed = false;
  /** Its hello may yet arrive, and take the seat from the socket that came after it. */
  #hasStrayHello = false;
  #unansweredPings = 0;
  #crossing: Crossing | undefined;

  constructor(listener: Listener) {
    this.#listener = listener;
    addEventListener("online", this.#probe);
    addEventListener("offline", this.#doubt);
    document.addEventListener("visibilitychange", this.#probe);
    this.#open();
  }

  /** Dropped while the connection is down. */
  send(message: Outgoing): void {
    if (this.#crossing?.holds(message)) return;
    const isOpen = this.isConnected.peek() && this.#socket?.readyState === WebSocket.OPEN;
    if (isOpen) this.#write(message);
  }

  /** Tries for the node of a cluster that owns the room, if the server has said that this socket is relayed. */
  takeShortcut(): void {
    const [old, route] = [this.#socket, this.#route];
    if (!old || route === undefined || this.#crossing || this.#triesLeft === 0 || this.#hasShortcutFailed)
      return;
    this.#route = undefined;
    this.#triesLeft--;
    this.#crossing = new Crossing(dial(`?route=${route}`), {
      ping: () => this.#write({ type: "ping" }),
      hello: () => this.#listener.hello(),
      crossed: (shortcut, welcome, held) => {
        hangUp(old);
        this.#adopt(shortcut);
        this.#receive(welcome);
        // A command is sent again after any welcome.
        for (const message of held) if (message.type !== "command") this.send(message);
      },
      stayed: (unread, held) => {
        this.#crossing = undefined;
        for (const message of held) this.send(message);
        for (const message of unread) this.#receive(message);
        if (this.#socket?.readyState === WebSocket.CLOSED) this.#handleLoss(undefined);
      },
      failed: () => {
        this.#hasShortcutFailed = true;
        this.#handleLoss(undefined);
      },
    });
  }

  close(): void {
    removeEventListener("online", this.#probe);
    removeEventListener("offline", this.#doubt);
    document.removeEventListener("visibilitychange", this.#probe);
    this.#closeSocket();
  }

  #write(message: Outgoing): void {
    if (message.type === "ping") this.#unansweredPings++;
    this.#socket?.send(JSON.stringify(message));
  }

  #open(): void {
    const socket = dial("");
    this.#adopt(socket);
    this.#triesLeft = SHORTCUT_TRIES;
    socket.onopen = () => socket.send(JSON.stringify(this.#listener.hello()));
    this.#setTimer(PING_AFTER_MS, () => this.#handleLoss(undefined));
  }

  #adopt(socket: WebSocket): void {
    [this.#socket, this.#route, this.#crossing] = [socket, undefined, undefined];
    this.#unansweredPings = 0;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      const isLastPong = message.type === "pong" && --this.#unansweredPings === 0;
      if (!this.#crossing?.takes(message, isLastPong)) this.#receive(message);
    };
    socket.onclose = () => this.#crossing?.hasGreeted || this.#handleLoss(undefined);
  }

  async #openOnceUp(): Promise<void> {
    this.#closeSocket();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    this.#setTimer(PING_AFTER_MS, this.#probe);
    const isUp = await isServerUp(signal);
    if (signal.aborted) return;
    if (isUp) this.#open();
    else this.#tryLater(0);
  }

  #receive(message: ServerMessage): void {
    if (message.type === "closed") {
      // If another device has the seat after all, the server refuses the return.
      const isOwnDoing = message.code === "replaced" && this.#hasStrayHello;
      if (isOwnDoing) this.#hasStrayHello = false;
      this.#handleLoss(isOwnDoing ? undefined : message);
      return;
    }
    if (message.type === "shortcut") this.#route = message.route;
    if (message.type === "welcome" && message.room !== this.#room)
      [this.#room, this.#triesLeft] = [message.room, SHORTCUT_TRIES];
    this.#waitMs = FIRST_WAIT_MS;
    this.isConnected.value = true;
    this.watchdog.heard();
    this.#setTimer(PING_AFTER_MS, this.#probe);
    this.#listener.message(message);
  }

  /** Silence counts from the ping, because a hidden or sleeping tab's timers run late. */
  readonly #probe = (): void => {
    if (!this.#socket) {
      this.#openOnceUp();
    } else if (this.isConnected.peek()) {
      this.send({ type: "ping" });
      this.#setTimer(SILENCE_MS - PING_AFTER_MS, () => this.#handleLoss(undefined));
    }
  };

  /** A browser that is offline can still reach a server on its own machine. */
  readonly #doubt = (): void => {
    if (!this.isConnected.peek()) return;
    this.#probe();
    this.watchdog.doubt();
  };

  #handleLoss(refusal: Refusal | undefined): void {
    if (this.#crossing?.hasGreeted) this.#hasShortcutFailed = this.#hasStrayHello = true;
    this.#closeSocket();
    if (!this.#listener.lost(refusal)) {
      this.close();
      return;
    }
    this.#tryLater(refusal?.retry_after_ms ?? 0);
  }

  #tryLater(leastMs: number): void {
    // With jitter, so that a server's pages do not all come back at once.
    this.#setTimer(leastMs + this.#waitMs * (0.5 + Math.random() / 2), this.#probe);
    this.#waitMs = Math.min(2 * this.#waitMs, LONGEST_WAIT_MS);
  }

  #closeSocket(): void {
    clearTimeout(this.#timer);
    this.#asking?.abort();
    this.isConnected.value = false;
    this.watchdog.stop();
    this.#crossing?.abandon();
    if (this.#socket) hangUp(this.#socket);
    this.#socket = this.#crossing = undefined;
  }

  #setTimer(waitMs: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, waitMs);
  }
}

function dial(query: string): WebSocket {
  return new WebSocket(`${location.origin.replace("http", "ws")}/ws${query}`, "carom.json");
}
