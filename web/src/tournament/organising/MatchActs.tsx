// What an organiser can do to one match.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Pairing, ScoreLine, Tournament } from "../../generated/club.ts";
import { t } from "../../text/index.ts";
import { Check, Select } from "../../ui/fields.tsx";
import { rulesOf } from "../labels.ts";
import { MatchLine } from "../MatchLine.tsx";
import { w } from "../words.ts";
import { ActDialog, type ActProps, asking, ReasonField } from "./ActDialog.tsx";

type Props = ActProps & { match: Pairing };
/** A side's figures as they are typed. */
type Typed = Partial<Record<keyof ScoreLine, string>>;
type Winner = "" | "first" | "second" | "nobody";

export function MoveToTable({ tournament, match, onClose }: Props): VNode {
  return (
    <ActDialog
      title={w().toTable}
      hint={w().toTableHint}
      ask={asking(tournament, { type: "table", number: match.number })}
      onClose={onClose}
    >
      <MatchLine match={match} />
    </ActDialog>
  );
}

export function OrderReplay({ tournament, match, onClose }: Props): VNode {
  const [reason, setReason] = useState("");
  return (
    <ActDialog
      title={w().orderReplay}
      hint={w().orderReplayHint}
      look="danger"
      ask={asking(tournament, { type: "replay", number: match.number, reason: reason.trim() })}
      onClose={onClose}
    >
      <MatchLine match={match} />
      <ReasonField value={reason} onChange={setReason} />
    </ActDialog>
  );
}

/** A correction starts from the result that stands. */
export function EnterResult({ tournament, match, onClose }: Props): VNode {
  const { number, entrants, status } = match;
  const isOver = status === "over";
  const [chosen, choose] = useState(winnerOf(match));
  const [walkover, setWalkover] = useState(match.walkover);
  const [typed, setTyped] = useState(
    [0, 1].map((side) => asTyped(tournament, isOver ? match.sides?.[side] : undefined)),
  );
  const [reason, setReason] = useState(status === "at-table" ? w().playedAtTable : "");
  const mayDraw = match.round_of == null && !match.third_place;
  const winners: Winner[] = ["", "first", "second", ...(mayDraw || walkover ? (["nobody"] as const) : [])];
  const winner = winners.includes(chosen) ? chosen : "";
  const names = {
    "": w().choose,
    first: entrants[0],
    second: entrants[1],
    nobody: walkover ? w().neitherCame : t().draw,
  };
  const hasFigures = !walkover && typed.some((side) => Object.values(side).some(Boolean));
  const ask = asking(tournament, {
    type: "result",
    number,
    winner: winner === "nobody" ? null : names[winner],
    walkover,
    sides: hasFigures ? (typed.map(asLine) as [ScoreLine, ScoreLine]) : null,
    reason: reason.trim(),
  });
  return (
    <ActDialog
      title={isOver ? w().correctResult : w().enterResult}
      label={w().saveResult}
      ask={ask}
      onClose={onClose}
    >
      <MatchLine match={match} />
      <Select<Winner>
        label={w().winner}
        required
        value={winner}
        options={winners}
        name={(winner) => names[winner]}
        onChange={choose}
      />
      <Check label={w().walkover} hint={w().walkoverHint} value={walkover} onChange={setWalkover} />
      {!walkover &&
        typed.map((figures, side) => (
          <FigureFields
            key={side}
            entrant={entrants[side] ?? ""}
            figures={figures}
            required={hasFigures}
            onChange={(figures) => setTyped(typed.with(side, figures))}
          />
        ))}
      {!walkover && <small class="dim">{w().figuresHint}</small>}
      <ReasonField value={reason} onChange={setReason} />
    </ActDialog>
  );
}

type FieldsProps = { entrant: string; figures: Typed; required: boolean; onChange(figures: Typed): void };

function FigureFields({ entrant, figures, required, onChange }: FieldsProps): VNode {
  const labels = {
    score: t().score,
    innings: t().innings,
    high_run: t().highRun,
    scoring_shots: w().scoringShots,
  };
  return (
    <fieldset class="figure-fields">
      <legend translate={false}>{entrant}</legend>
      {(Object.keys(figures) as (keyof Typed)[]).map((figure) => (
        <label key={figure} class="field">
          <span>{labels[figure]}</span>
          <input
            type="number"
            inputMode="numeric"
            min={0}
            max={9999}
            required={required}
            value={figures[figure]}
            onInput={({ currentTarget }) => onChange({ ...figures, [figure]: currentTarget.value })}
          />
        </label>
      ))}
    </fieldset>
  );
}

function winnerOf({ status, winner, entrants }: Pairing): Winner {
  if (status !== "over") return "";
  return winner === entrants[0] ? "first" : winner === entrants[1] ? "second" : "nobody";
}

/** The server works the scoring shots out from the score, which it cannot under penalties or finishing shots. */
function asTyped({ terms }: Tournament, line: ScoreLine | undefined): Typed {
  const { foul_penalty, finishing_shots } = rulesOf(terms);
  const figures: (keyof ScoreLine)[] = ["score", "innings", "high_run"];
  if (foul_penalty || finishing_shots > 0) figures.push("scoring_shots");
  return Object.fromEntries(figures.map((figure) => [figure, `${line?.[figure] ?? ""}`]));
}

function asLine(typed: Typed): ScoreLine {
  const of = (figure: keyof ScoreLine): number => Number(typed[figure] ?? 0);
  return {
    score: of("score"),
    scoring_shots: of("scoring_shots"),
    innings: of("innings"),
    high_run: of("high_run"),
  };
}
