// One player or spectator in one room. The game's module keeps the copy of the room and checks each event.

import { batch, computed, signal } from "@preact/signals";
import { password } from "../browser/settings.ts";
import { FEATURES, PROTOCOL } from "../generated/constants.ts";
import { refusalText, t } from "../text/index.ts";
import { notify } from "../ui/notify.ts";
import { CommandQueue } from "./command-queue.ts";
import { Connection } from "./connection.ts";
import type { GameEngine, Mirror } from "./engine.ts";
import { forgetSeat, rememberSeat } from "./seats.ts";
import type {
  Chat,
  Command,
  Entry,
  Hello,
  Refusal,
  Room,
  RoomEvent,
  ServerMessage,
  Welcome,
  Wire,
} from "./wire.ts";

const KEPT_CHAT_LINES = 100;
const SEAT_IS_GONE = ["left", "removed", "wrong-token", "no-such-room", "room-closed"];

export class Session<W extends Wire = Wire, Game extends GameEngine = GameEngine> {
  /** Set from when `entered` resolves. */
  readonly room = signal<Room<W>>(undefined as never);
  game: Game = undefined as never;
  invitation = "";
  /** Rejects with a refusal. */
  readonly entered: Promise<void>;
  /** None for a spectator. */
  readonly me = computed(() => this.room.value.players.find(({ id }) => id === this.#player));
  readonly chat = signal<Chat[]>([]);
  /** Why it is over for good. */
  readonly ended = signal<Refusal | undefined>(undefined);
  readonly connection: Connection;
  readonly commands: CommandQueue;
  onEvent: ((event: RoomEvent<W>, before: Room<W>) => void) | undefined;
  /** Too much was missed to be told event by event. */
  onSnapshot: (() => void) | undefined;
  onSignal: ((signal: W["signal"], player: number) => void) | undefined;

  readonly #loadGame: (kind: string) => Promise<Game>;
  #entry: Entry;
  #player: number | null = null;
  #mirror: Mirror | undefined;
  /** Room time, less the page's own. */
  #clockOffsetMs = 0;
  /** Messages wait in here while the game loads. */
  #inbox: Promise<void> = Promise.resolve();
  #resolveEntered = (): void => {};
  #rejectEntered = (_: Refusal): void => {};

  constructor(entry: Entry, loadGame: (kind: string) => Promise<Game>) {
    this.#loadGame = loadGame;
    this.#entry = entry;
    this.entered = new Promise((resolve, reject) => {
      [this.#resolveEntered, this.#rejectEntered] = [resolve, reject];
    });
    this.connection = new Connection({
      hello: () => this.#hello(),
      message: (message) => {
        this.#inbox = this.#inbox.then(() => this.#handle(message)).catch((error) => this.#fail(error));
      },
      lost: (refusal) => this.#lost(refusal),
    });
    this.commands = new CommandQueue(this.connection);
  }

  get token(): string | undefined {
    return "token" in this.#entry ? this.#entry.token : undefined;
  }

  send(command: Command<W>): void {
    this.commands.add(command);
  }

  nowMs(): number {
    return performance.now() + this.#clockOffsetMs;
  }

  #hello(): Hello {
    return {
      ...this.#entry,
      protocol: PROTOCOL,
      features: [...FEATURES],
      password: password.peek() || null,
      after: this.room.peek()?.seq,
    };
  }

  #lost(refusal: Refusal | undefined): boolean {
    const isTemporary = refusal === undefined || refusal.retry_after_ms != null;
    // A seat is waited for through any outage. Someone who is only arriving is told.
    if (isTemporary && (this.#mirror || this.#entry.type === "resume" || refusal?.code === "restarting"))
      return true;
    this.#end(refusal ?? { code: "unreachable", message: "" });
    return false;
  }

  #fail(error: unknown): void {
    console.error(error);
    this.#end({ code: "out-of-date", message: String(error) });
  }

  #end(refusal: Refusal): void {
    this.connection.close();
    if (this.#entry.type === "resume" && SEAT_IS_GONE.includes(refusal.code)) forgetSeat(this.#entry.room);
    this.ended.value = refusal;
    this.#rejectEntered(refusal);
  }

  async #handle(message: ServerMessage): Promise<void> {
    if (message.type === "welcome") await this.#welcome(message);
    if (message.type === "event") this.#apply(message as RoomEvent<W>);
    if (message.type === "repeat") this.commands.answered(message.n);
    if (message.type === "chat") this.chat.value = [...this.chat.value.slice(1 - KEPT_CHAT_LINES), message];
    if (message.type === "signal") this.onSignal?.(message.signal, message.player);
    if (message.type === "refused") {
      notify(this.game?.refusals?.()[message.code] ?? refusalText(message));
      if (message.n === null) return;
      if (message.retry_after_ms == null) this.commands.answered(message.n);
      else setTimeout(() => this.commands.sendFirst(), message.retry_after_ms);
    }
  }

  async #welcome({ room, link, physics, player, last_n, now_ms, snapshot, missed }: Welcome): Promise<void> {
    this.#clockOffsetMs = now_ms - performance.now();
    const token = player === null ? undefined : this.token;
    this.#entry = token ? { type: "resume", room, token } : { type: "watch", room };
    if (token) rememberSeat(room, token);
    this.#player = player;
    this.invitation = link ?? `${location.origin}/r/${room}`;
    if (snapshot) this.game = await this.#loadGame(snapshot.charter.kind);
    if (physics !== this.game.Mirror.physics()) {
      this.#end({ code: "physics-version", message: "" });
      return;
    }
    if (snapshot) {
      this.#mirror?.free();
      this.#mirror = new this.game.Mirror(JSON.stringify(snapshot));
      this.room.value = snapshot as Room<W>;
      this.onSnapshot?.();
    }
    // Before the missed events, or one of them would send the next command and this would send it again.
    if (!this.commands.answered(last_n)) this.commands.sendFirst();
    for (const event of missed) this.#apply(event as RoomEvent<W>);
    this.#resolveEntered();
  }

  #apply(event: RoomEvent<W>): void {
    const [mirror, before] = [this.#mirror, this.room.peek()];
    if (!mirror) return;
    const difference = mirror.apply(JSON.stringify(event));
    if (difference !== undefined) {
      console.warn(`event ${event.seq}: ${difference}`);
      notify(t().mismatch);
    }
    // The reading that was delayed least is the best.
    this.#clockOffsetMs = Math.max(this.#clockOffsetMs, event.at_ms - performance.now());
    batch(() => {
      this.room.value = JSON.parse(mirror.state());
      this.onEvent?.(event, before);
      if (event.by?.player === this.#player) this.commands.answered(event.by.n);
    });
  }
}
