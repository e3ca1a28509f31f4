// One player or spectator in one room. The game's module keeps the copy of the room and checks each event.

import { batch, computed, signal } from "@preact/signals";
import { password } from "../browser/settings.ts";
import { FEATURES, PROTOCOL } from "../generated/constants.ts";
import { refusalText, t } from "../text/index.ts";
import { notify } from "../ui/notify.ts";
import { unheard } from "./chat.ts";
import { CommandQueue } from "./command-queue.ts";
import { Connection } from "./connection.ts";
import type { GameEngine, Mirror } from "./engine.ts";
import { type Exit, exitsIn } from "./exits.ts";
import { isKeyChanging, keyChange } from "./key-change.ts";
import { member } from "./member.ts";
import {
  adoptSearch,
  forgetSearch,
  isSearcher,
  isSearchRoom,
  meetsStrangers,
  renewSearch,
} from "./search.ts";
import { forgetSeat, identity, rememberSeat } from "./seats.ts";
import { type Change, changesBetween, isConsent, needsConsent, withChanges } from "./terms.ts";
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
const SEAT_IS_UNKNOWN = ["wrong-token", "no-such-room"];
const SEAT_IS_GONE = [...SEAT_IS_UNKNOWN, "left", "removed", "room-closed"];
/** How long a player who leaves waits to hear that the server has taken it. */
const LEAVING_MS = 2000;
const LEFT: Refusal = { code: "left", message: "" };
const SIGNED_OUT: Refusal = { code: "wrong-key", message: "" };

export class Session<W extends Wire = Wire, Game extends GameEngine = GameEngine> {
  /** Set from when `entered` resolves. */
  readonly room = signal<Room<W>>(undefined as never);
  game: Game = undefined as never;
  invitation = "";
  /** The member whom the server took this browser for. */
  memberName: string | undefined;
  /** Rejects with a refusal. */
  readonly entered: Promise<void>;
  /** None for a spectator. */
  readonly me = computed(() => this.room.value.players.find(({ id }) => id === this.#player));
  readonly chat = signal<Chat[]>([]);
  /** A spectator is one of them. */
  readonly spectators = signal(0);
  /** Those of the latest match that this session has heard of. A snapshot tells of none. */
  readonly exits = signal<Exit[]>([]);
  /** What the others have changed since this player last agreed to a match. */
  readonly changes = signal<Change[]>([]);
  /** Whether those changes have undone this player's Ready or Rematch. */
  readonly isAskedAgain = signal(false);
  /** Why it is over for good. */
  readonly ended = signal<Refusal | undefined>(undefined);
  readonly connection: Connection;
  readonly commands: CommandQueue;
  onEvent: ((event: RoomEvent<W>, before: Room<W>) => void) | undefined;
  /** Too much was missed to be told event by event. */
  onSnapshot: (() => void) | undefined;
  onSignal: ((signal: W["signal"], player: number) => void) | undefined;

  readonly #loadGame: (kind: string) => Promise<Game>;
  readonly #isForMember = member.peek() !== null;
  #entry: Entry;
  #knownKeyChange = keyChange.peek();
  #player: number | null = null;
  #device: Welcome["device"];
  /** A seat is waited for through any outage. Someone who is only arriving is told. */
  #waitsForServer: boolean;
  #isLeaving = false;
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
    this.#waitsForServer = entry.type === "resume";
    this.entered = new Promise((resolve, reject) => {
      [this.#resolveEntered, this.#rejectEntered] = [resolve, reject];
    });
    this.connection = new Connection({
      hello: () => this.#hello(),
      message: (message) => {
        // Not through the inbox: the match would go to others while the game loads.
        if (message.type === "roll-call" && !this.#isLeaving) this.connection.send({ type: "here" });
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
    if (isConsent(command)) this.#forgetChanges();
    this.commands.add(command);
  }

  /** Gives up the seat and never connects again, so that a search which cannot be ended at least finds no match. */
  async leave(): Promise<void> {
    this.#isLeaving = true;
    this.#forgetSeat();
    if (this.connection.isConnected.peek()) {
      this.commands.withdraw(() => true);
      this.send({ room: { type: "leave" } });
      await new Promise((resolve) => {
        this.ended.subscribe((refusal) => refusal && resolve(refusal));
        setTimeout(resolve, LEAVING_MS);
      });
    }
    this.#end(LEFT);
  }

  /** Keeps the seat. */
  close(): void {
    this.connection.close();
    this.#rejectEntered(LEFT);
  }

  nowMs(): number {
    return performance.now() + this.#clockOffsetMs;
  }

  #hello(): Hello {
    const room = this.#entry.type === "quick" ? undefined : this.room.peek();
    return {
      ...this.#entry,
      protocol: PROTOCOL,
      features: [...FEATURES],
      password: password.peek() || null,
      after: room?.seq,
      after_ms: room?.at_ms,
      // A person's own act makes a new session, so a session's later hellos are all automatic.
      device: this.#device,
      roll_call: true,
      spectator_count: true,
      shortcuts: true,
      identity: identity(),
    };
  }

  #lost(refusal: Refusal | undefined): boolean {
    if (!this.#isLeaving && this.#triesAgain(refusal)) return true;
    this.#end(refusal ?? { code: "unreachable", message: "" });
    return false;
  }

  #triesAgain(refusal: Refusal | undefined): boolean {
    if (refusal === undefined || refusal.retry_after_ms != null)
      return this.#waitsForServer || refusal?.code === "restarting";
    if (refusal.code === "wrong-key") return this.#mayHaveNewKey();
    const isUnknown = this.#entry.type === "resume" && SEAT_IS_UNKNOWN.includes(refusal.code);
    const renewed = isUnknown && renewSearch(this.token);
    if (renewed) [this.#entry, this.#device] = [renewed, undefined];
    return Boolean(renewed);
  }

  /** A new password, set in any tab, closes this socket but leaves the browser signed in. */
  #mayHaveNewKey(): boolean {
    const known = this.#knownKeyChange;
    this.#knownKeyChange = keyChange.peek();
    return member.peek() !== null && (isKeyChanging() || known !== this.#knownKeyChange);
  }

  #fail(error: unknown): void {
    if ((error as Refusal).code === "not-loaded") {
      this.#end(error as Refusal);
      return;
    }
    console.error(error);
    this.#end({ code: "out-of-date", message: String(error) });
  }

  #end(refusal: Refusal): void {
    this.connection.close();
    if (this.#entry.type === "resume" && SEAT_IS_GONE.includes(refusal.code)) this.#forgetSeat();
    this.ended.value = refusal;
    this.#rejectEntered(refusal);
  }

  #forgetSeat(): void {
    forgetSearch(this.token);
    forgetSeat(this.token);
  }

  async #handle(message: ServerMessage): Promise<void> {
    if (message.type === "welcome") await this.#welcome(message);
    if (message.type === "event") this.#applyLive(message as RoomEvent<W>);
    if (message.type === "repeat") this.commands.answered(message.n);
    if (message.type === "chat") this.#hear([message]);
    if (message.type === "spectators") this.spectators.value = message.count;
    if (message.type === "signal") this.onSignal?.(message.signal, message.player);
    // Until its match starts, a search may yet be moved to another node.
    if (!this.#isLeaving && this.#mirror && !isSearchRoom(this.room.peek())) this.connection.takeShortcut();
    if (message.type === "refused") {
      notify(this.game?.refusals?.()[message.code] ?? refusalText(message));
      if (message.n === null) return;
      if (message.retry_after_ms == null) this.commands.answered(message.n);
      else this.commands.sendAgainIn(message.retry_after_ms);
    }
  }

  async #welcome(welcome: Welcome): Promise<void> {
    const { room, link, physics, player, device, last_n, now_ms, snapshot, missed } = welcome;
    this.#clockOffsetMs = now_ms - performance.now();
    const token = player === null ? undefined : this.token;
    this.memberName = welcome.member ?? undefined;
    // A cookie that has gone leaves no key to refuse, so the server has given the member a guest's seat.
    const isTakenForGuest = this.#isForMember && !welcome.member && token && this.#entry.type !== "resume";
    this.#entry = token ? { type: "resume", room, token } : { type: "watch", room };
    if (token && !this.#isLeaving) rememberSeat(room, token);
    [this.#player, this.#device, this.#waitsForServer] = [player, device, true];
    this.invitation = link ?? `${location.origin}/r/${room}`;
    if (snapshot) this.game = await this.#loadGame(snapshot.charter.kind);
    if (snapshot) {
      this.#mirror?.free();
      this.#mirror = new this.game.Mirror(JSON.stringify(snapshot));
      this.#show(snapshot as Room<W>, false);
      this.onSnapshot?.();
    }
    for (const event of missed) this.#apply(event as RoomEvent<W>);
    // The rules choose the physics, and a missed event may have changed them.
    if (physics !== this.#mirror?.physics()) {
      this.#end({ code: "physics-version", message: "" });
      return;
    }
    this.#hear(unheard(welcome.chat ?? [], this.chat.peek()));
    this.spectators.value = welcome.spectators ?? 0;
    // Only after the missed events, which may change the terms that a waiting command agrees to.
    if (!this.commands.answered(last_n)) this.commands.sendFirst();
    if (isTakenForGuest) {
      this.#rejectEntered(SIGNED_OUT);
      this.leave();
    }
    this.#resolveEntered();
  }

  #hear(lines: Chat[]): void {
    if (lines.length > 0) this.chat.value = [...this.chat.peek(), ...lines].slice(-KEPT_CHAT_LINES);
  }

  #applyLive(event: RoomEvent<W>): void {
    batch(() => {
      this.#apply(event);
      if (event.by?.player === this.#player) this.commands.answered(event.by.n);
    });
  }

  #apply(event: RoomEvent<W>): void {
    const [mirror, before] = [this.#mirror, this.room.peek()];
    if (!mirror) return;
    // The room's physics is this page's, so an event that cannot be replayed is as wrong as one that differs.
    const doubt = mirror.apply(JSON.stringify(event));
    if (doubt) {
      console.warn(`event ${event.seq}: ${doubt.why}`);
      notify(t().mismatch);
    }
    // The reading that was delayed least is the best.
    this.#clockOffsetMs = Math.max(this.#clockOffsetMs, event.at_ms - performance.now());
    batch(() => {
      this.#show(JSON.parse(mirror.state()), event.by?.player === this.#player);
      for (const exit of exitsIn(event)) this.exits.value = [...this.exits.peek(), exit];
      this.onEvent?.(event, before);
    });
  }

  #show(room: Room<W>, isOwnDoing: boolean): void {
    const before: Room<W> | undefined = this.room.peek();
    if (before?.play?.lineup.record !== room.play?.lineup.record) this.exits.value = [];
    if (before && meetsStrangers(before, room)) this.chat.value = [];
    this.room.value = room;
    const [me, token] = [this.me.peek(), this.token];
    const isSearching = isSearcher(room, me);
    if (room.play && !isSearching) forgetSearch(token);
    else if (room.play && me && token && !this.#isLeaving && !adoptSearch(room, me, token)) this.leave();
    // A search's terms are the ones that the player asked for, whoever comes and goes.
    if (room.phase === "playing" || isSearching) this.#forgetChanges();
    else if (before && !isOwnDoing) this.#noteChanges(before, room);
  }

  #noteChanges(before: Room<W>, after: Room<W>): void {
    const changes = changesBetween(before, after, this.#player);
    if (changes.length > 0) this.changes.value = withChanges(this.changes.peek(), changes);
    const isReady = ({ phase, players }: Room<W>): boolean =>
      phase === "waiting" && players.some(({ id, ready }) => id === this.#player && ready);
    const isWithdrawn = changes.some(needsConsent) && this.commands.withdraw(isConsent);
    if (isWithdrawn || (isReady(before) && !isReady(after))) this.isAskedAgain.value = true;
  }

  #forgetChanges(): void {
    if (this.changes.peek().length > 0) this.changes.value = [];
    this.isAskedAgain.value = false;
  }
}
