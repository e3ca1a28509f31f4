// What the rooms' screens need of a game.

import type { ComponentChildren, FunctionComponent } from "preact";
import type { GameEngine } from "../online/engine.ts";
import type { Exit } from "../online/exits.ts";
import type { Recording } from "../online/recording.ts";
import type { Session } from "../online/session.ts";
import type { Play, Seating, Wire } from "../online/wire.ts";

export type MatchProps<W extends Wire> = {
  session: Session<W>;
  /** The room's own parts, for the game to place: what covers the match, its buttons, and the chat. */
  overlay: ComponentChildren;
  actions: ComponentChildren;
  aside: ComponentChildren;
};

/** Seats that went out of a match together. It has an `exit` if the match itself shows why. */
export type Out = { seats: readonly number[]; exit?: Exit };

export type Results<W extends Wire = Wire> = {
  outs(play: Play<W>): Out[];
  /** What ended the match, in whole sentences, unless it was that players went out. */
  decision(play: Play<W>): string[];
};

export type GameModule<W extends Wire = Wire> = GameEngine & {
  results: Results<W>;
  hasAi: boolean;
  hasRatings?: boolean;
  /** Its replay opens a review of a seat's play at `#review=SEAT`. */
  hasReview?: boolean;
  /** None for the server's defaults. */
  firstRules?: W["rules"];
  RulesForm?: FunctionComponent<{ rules: W["rules"]; seating: Seating; onChange(rules: W["rules"]): void }>;
  /** Switches off what the seating rules out. The form's rules pass through it before they are sent. */
  fitRules?(rules: W["rules"], seating: Seating): W["rules"];
  /** A few words for each rule in force. */
  describeRules(rules: W["rules"]): string[];
  SetupForm?: FunctionComponent<{ rules: W["rules"]; setup: W["setup"]; onChange(setup: W["setup"]): void }>;
  /** For one player, or for a team. */
  describeSetups(setups: W["setup"][], rules: W["rules"]): string;
  Match: FunctionComponent<MatchProps<W>>;
  Replay: FunctionComponent<{ recording: Recording<W>; actions: ComponentChildren }>;
};

/** A session together with its game's screens. */
export type RoomSession = Session<Wire, GameModule>;
