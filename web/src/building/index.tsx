// The building game, as the rooms' screens see it.

import { Check } from "../app/fields.tsx";
import type { BuildCommand } from "../generated/building/client.ts";
import { Mirror } from "../generated/building/module.js";
import type { BuildEvent, Building, BuildRules } from "../generated/building/server.ts";
import type { GameModule } from "../rooms/games.ts";
import { Online } from "./Online.tsx";
import { Replay } from "./Replay.tsx";
import { words } from "./words.ts";
import "./building.css";

export type BuildingWire = {
  /** Without `rocks`, the server's own. */
  rules: Partial<BuildRules>;
  setup: unknown;
  game: Building;
  command: BuildCommand;
  event: BuildEvent;
  signal: never;
};

export const building: GameModule<BuildingWire> = {
  Mirror,
  hasAi: true,
  firstRules: {},
  RulesForm: ({ rules, onChange }) => (
    <Check
      label={words().flat}
      value={rules.rocks?.length === 0}
      onChange={(isFlat) => onChange(isFlat ? { rocks: [] } : {})}
    />
  ),
  describeRules: ({ rocks }) => [rocks?.length === 0 ? words().flat : words().withRocks],
  describeSetups: () => "",
  refusals: () => words().refusals,
  Match: Online,
  Replay,
};
