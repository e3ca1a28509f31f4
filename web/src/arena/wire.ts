// The parts of a room's messages that belong to the arena.

import type { FightCommand } from "../generated/arena/client.ts";
import type { Fight, FightEvent, Rules, Setup } from "../generated/arena/server.ts";

export type ArenaWire = {
  rules: Partial<Rules>;
  setup: Setup;
  game: Fight;
  command: FightCommand;
  event: FightEvent;
  signal: null;
};
