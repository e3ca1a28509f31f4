// Choosing a room's options. The engine says which of them go together.

import type { VNode } from "preact";
import { COUNTS, DISCIPLINES, PRESETS } from "../generated/constants.ts";
import { isSame } from "../online/terms.ts";
import type { Seating } from "../online/wire.ts";
import { t } from "../text/index.ts";
import { Check, Segments, Select } from "../ui/fields.tsx";
import { type Cloth, type Discipline, fitRules, type Rules, rulesFacts, type Table } from "./engine.ts";
import { COMPETITION_SWITCHES, describeCompetition, FOUR_BALL_COUNTS } from "./rule-words.ts";

export const DISCIPLINE_NAMES = ["four-ball", "three-cushion"] as readonly [Discipline, Discipline];
const PRESET_NAMES: readonly Preset[] = ["hall", "federation"];
const CLOCKS_S = [null, 15, 30, 40, 60, 120];
const INNING_LIMITS = [null, 1, 5, 10, 15, 20, 25, 30, 35, 40, 50];

type Preset = keyof typeof PRESETS;
type Switch = Exclude<keyof ReturnType<typeof t>["ruleHints"], "inning_limit" | "time_outs">;
type Props = { rules: Rules; seating: Seating; onChange(rules: Rules): void; offline?: boolean };

/** What it gives may hold options that are unavailable just now, so its owner fits the rules before using them. */
export function RulesForm({ rules: chosen, seating, onChange, offline }: Props): VNode {
  const { fitted: rules, unavailable } = rulesFacts(chosen, seating);
  const [words, isFourBall] = [t().rules, rules.game === "four-ball"];
  const change = (options: Partial<Rules>): void => onChange({ ...rules, ...options });
  const rulesOf = (preset: Preset): Rules => ({ ...PRESETS[preset], ...(offline && { clock_s: null }) });
  const preset = PRESET_NAMES.find((preset) => isSame(fitRules(rulesOf(preset), seating), rules));
  /** The rules allow these, but they would do nothing. */
  const idle: Switch[] = [
    ...(seating === "2v2" ? [] : (["scorer_keeps_cue"] as const)),
    ...(seating === "1" ? (["lower_target_opens", "take_back"] as const) : []),
  ];
  const check = (option: Switch): VNode => (
    <Check
      key={option}
      label={words[option]}
      hint={t().ruleHints[option]}
      value={rules[option] ?? false}
      disabled={unavailable.includes(option)}
      onChange={(isOn) => change({ [option]: isOn })}
    />
  );
  return (
    <>
      <div class="field">
        <span>{t().preset}</span>
        <Segments<Preset | undefined>
          label={t().preset}
          value={preset}
          options={PRESET_NAMES}
          name={(preset = "hall") => t().presets[preset]}
          onChange={(preset = "hall") => onChange(rulesOf(preset))}
        />
      </div>
      <Segments
        label={t().game}
        value={rules.game}
        options={DISCIPLINE_NAMES}
        name={(game) => t().games[game]}
        onChange={(game) => change({ game, opponent_foul: DISCIPLINES[game].rules.opponent_foul })}
      />
      <div class="fields">
        <TableField value={rules.table} onChange={(table) => change({ table })} />
        <ClothField value={rules.cloth} onChange={(cloth) => change({ cloth })} />
        {!offline && (
          <Select
            label={words.clock}
            value={rules.clock_s}
            options={[...new Set([...CLOCKS_S, rules.clock_s])]}
            name={(clockS) => (clockS === null ? t().none : t().seconds(`${clockS}`))}
            onChange={(clock_s) => change({ clock_s })}
          />
        )}
        {FOUR_BALL_COUNTS.filter((option) => !unavailable.includes(option)).map((option) => (
          <Select<number>
            key={option}
            label={words[option]}
            value={rules[option]}
            options={COUNTS[option]}
            name={(count) => (count > 0 ? `${count}` : option === "finishing_shots" ? t().none : t().free)}
            onChange={(count) => change({ [option]: count })}
          />
        ))}
      </div>
      {isFourBall && (["opponent_foul", "foul_penalty"] as const).map(check)}
      {(["masse", "cue_error", "no_aim_line"] as const).map(check)}
      {!offline && (["hints", "real_time"] as const).map(check)}
      <details class="competition">
        <summary>
          {t().competitionRules}
          <small>{describeCompetition(rules).join(", ") || t().none}</small>
        </summary>
        <div class="column">
          <div class="fields">
            <Select
              label={words.inning_limit}
              value={rules.inning_limit ?? null}
              options={[...new Set([...INNING_LIMITS, rules.inning_limit ?? null])]}
              name={(limit) => `${limit ?? t().none}`}
              onChange={(inning_limit) => change({ inning_limit })}
            />
            {!offline && (
              <Select<number>
                label={words.time_outs}
                value={rules.time_outs ?? 0}
                options={COUNTS.time_outs}
                disabled={unavailable.includes("time_outs")}
                name={(count) => `${count || t().none}`}
                onChange={(time_outs) => change({ time_outs })}
              />
            )}
            <small class="dim">{t().ruleHints.inning_limit}</small>
            {!offline && <small class="dim">{t().ruleHints.time_outs}</small>}
          </div>
          {COMPETITION_SWITCHES.filter((option) => rules[option] || !idle.includes(option)).map(check)}
        </div>
      </details>
    </>
  );
}

export function ClothField({ value, onChange }: { value?: Cloth; onChange(cloth: Cloth): void }): VNode {
  return (
    <Select<Cloth>
      label={t().cloth}
      value={value ?? "hall"}
      options={["hall", "match"]}
      name={(cloth) => t().cloths[cloth]}
      onChange={onChange}
    />
  );
}

export function TableField(field: { value: Table; onChange(table: Table): void }): VNode {
  return (
    <Select<Table>
      label={t().table}
      options={["medium", "match"]}
      name={(table) => t().tables[table]}
      {...field}
    />
  );
}

type TargetProps = { label: string; game: Discipline; value: number; onChange(target: number): void };

export function TargetField({ game, ...field }: TargetProps): VNode {
  return <Select<number> options={DISCIPLINES[game].targets} {...field} />;
}
