// The parts of a room's messages that belong to the building game.

import type { BuildCommand } from "../generated/building/client.ts";
import type { BuildEvent, Building, BuildRules } from "../generated/building/server.ts";

export type BuildingWire = {
  /** Without `rocks`, the server's own. */
  rules: Partial<BuildRules>;
  setup: unknown;
  game: Building;
  command: BuildCommand;
  event: BuildEvent;
  signal: never;
};
