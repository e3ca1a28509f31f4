// The parts of a room's messages that belong to billiards.

import type { MatchCommand } from "../generated/carom/client.ts";
import type { Match, MatchEvent, Rules, Setup, Signal } from "../generated/carom/server.ts";

export type CaromWire = {
  rules: Rules;
  setup: Setup;
  game: Match;
  command: MatchCommand;
  event: MatchEvent;
  signal: Signal;
};
