// A room's options in words.

import { PRESETS } from "../generated/constants.ts";
import { isSame } from "../online/terms.ts";
import { t } from "../text/index.ts";
import type { Rules } from "./engine.ts";

export const FOUR_BALL_COUNTS = ["required_cushions", "garak", "finishing_shots"] as const;
export const COMPETITION_COUNTS = ["inning_limit", "time_outs"] as const;
export const COMPETITION_SWITCHES = [
  "equalising_inning",
  "shoot_out",
  "federation_opening",
  "frozen_balls",
  "scorer_keeps_cue",
  "lower_target_opens",
  "take_back",
] as const;
export const EXPLAINED = ["masse", "hints", ...COMPETITION_SWITCHES, ...COMPETITION_COUNTS] as const;

type Option = keyof ReturnType<typeof t>["rules"] & keyof Rules;

/** Names those of the options that are on, with their numbers. */
function namesOf(rules: Rules, options: readonly Option[]): string[] {
  return options
    .filter((option) => rules[option])
    .map((option) => `${t().rules[option]}${rules[option] === true ? "" : ` ${rules[option]}`}`);
}

export function describeCompetition(rules: Rules): string[] {
  return namesOf(rules, [...COMPETITION_SWITCHES, ...COMPETITION_COUNTS]);
}

function describeBeyondHall(rules: Rules): string[] {
  const cloth = rules.cloth ? [t().cloths[rules.cloth] ?? rules.cloth] : [];
  return [...cloth, ...namesOf(rules, ["masse", "hints"]), ...describeCompetition(rules)];
}

/** For a list or a header: what a player from an ordinary hall would not expect. */
export function describeBriefly(rules: Rules): string[] {
  return isSame(rules, PRESETS.federation) ? [t().federationRules] : describeBeyondHall(rules);
}

export function describeRules(rules: Rules): string[] {
  return [
    t().tables[rules.table],
    ...namesOf(rules, rules.game === "four-ball" ? ["opponent_foul", ...FOUR_BALL_COUNTS] : []),
    ...(rules.clock_s === null ? [] : [`${t().rules.clock} ${t().seconds(`${rules.clock_s}`)}`]),
    ...namesOf(rules, ["foul_penalty", "cue_error", "real_time", "no_aim_line"]),
    ...describeBeyondHall(rules),
  ];
}

/** Each option that is on and needs explaining, with what it does. */
export function explainRules(rules: Rules): string[][] {
  return EXPLAINED.flatMap((option) =>
    namesOf(rules, [option]).map((name) => [`${name}.`, t().ruleHints[option]]),
  );
}
