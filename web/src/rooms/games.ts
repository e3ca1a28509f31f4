// What the rooms' screens need of a game, and the list of games.

import type { ComponentChildren, FunctionComponent } from "preact";
import { carom } from "../carom/index.tsx";
import type { Session } from "../online/session.ts";
import type { Room, RoomEvent, Wire } from "../online/wire.ts";

/** The WebAssembly copy of a room. It takes and gives JSON. */
export type Mirror = { apply(event: string): string | undefined; state(): string; free(): void };

/** One event of a record. */
export type Step<W extends Wire> = { event: RoomEvent<W>; before: Room<W>; after: Room<W> };

export type MatchProps<W extends Wire> = {
  session: Session<W>;
  /** The room's own parts, for the game to place: what covers the match, its buttons, and the chat. */
  overlay: ComponentChildren;
  actions: ComponentChildren;
  aside: ComponentChildren;
};

export type GameModule<W extends Wire = Wire> = {
  Mirror: {
    new (snapshot: string): Mirror;
    ofRecord(header: string, started: string): Mirror;
    physics(): number;
  };
  hasAi: boolean;
  /** None for the server's defaults. */
  firstRules?: W["rules"];
  RulesForm?: FunctionComponent<{ rules: W["rules"]; onChange(rules: W["rules"]): void }>;
  /** A few words for each rule in force. */
  describeRules(rules: W["rules"]): string[];
  SetupForm?: FunctionComponent<{ rules: W["rules"]; setup: W["setup"]; onChange(setup: W["setup"]): void }>;
  /** For one player, or for a team. */
  describeSetups(setups: W["setup"][], rules: W["rules"]): string;
  /** Sentences for the game's own codes. */
  refusals?(): Record<string, string>;
  Match: FunctionComponent<MatchProps<W>>;
  Replay: FunctionComponent<{ steps: Step<W>[]; actions: ComponentChildren }>;
};

const GAMES = new Map<string, () => Promise<unknown>>([
  ["carom", async () => carom],
  ["building", async () => (await import("../building/index.tsx")).building],
  ["arena", async () => (await import("../arena/index.tsx")).load()],
]);

export async function loadGame<W extends Wire>(kind: string): Promise<GameModule<W>> {
  const load = GAMES.get(kind);
  if (!load) throw { code: "wrong-game", message: `this page lacks the game ${kind}` };
  return (await load()) as GameModule<W>;
}
