// Carom, as the rooms' screens see it.

import { DISCIPLINES } from "../generated/constants.ts";
import type { GameModule } from "../rooms/game.ts";
import { t } from "../text/index.ts";
import { fitRules, Mirror } from "./engine.ts";
import { Online } from "./Online.tsx";
import { Replay } from "./Replay.tsx";
import { RulesForm, TargetField } from "./RulesForm.tsx";
import { results } from "./results.ts";
import { describeRules } from "./rule-words.ts";
import type { CaromWire } from "./wire.ts";

export const carom: GameModule<CaromWire> = {
  Mirror,
  hasAi: true,
  hasRatings: true,
  hasReview: true,
  results,
  firstRules: DISCIPLINES["four-ball"].rules,
  RulesForm,
  fitRules,
  describeRules,
  SetupForm: ({ rules, setup, onChange }) => (
    <TargetField
      label={t().target}
      game={rules.game}
      value={setup.target}
      onChange={(target) => onChange({ target })}
    />
  ),
  describeSetups(setups) {
    const targets = setups.map(({ target }) => target);
    const sum = targets.length > 1 ? ` = ${targets.reduce((a, b) => a + b)}` : "";
    return `${t().target} ${targets.join(" + ")}${sum}`;
  },
  Match: Online,
  Replay,
};
