// Setting an attempt's position up again.

import { type Attempt, fitRules, type Match, type Rules, Run, type Shot, startPractice } from "../engine.ts";
import { couldScore } from "../play/words.ts";
import { writeLayoutLink } from "../practice/layout-link.ts";
import type { Marks } from "../stage/scene.ts";

/** Without what only bears on a whole match, and without cue error: a shot from the coach is exact, or has had it. */
function rulesAlone(rules: Rules): Rules {
  const plain = { clock_s: null, real_time: false, no_aim_line: false, hints: false, cue_error: false };
  return fitRules(
    { ...rules, ...plain, inning_limit: null, lower_target_opens: false, take_back: false },
    "1",
  );
}

/** A match that is good for drawing and judging shots from there, but not for playing on. */
export function matchAt({ rules, target, layout, cue_ball, opening, finishing }: Attempt): Match {
  const game = startPractice(rulesAlone(rules), [target]);
  const turn = game.position.turn && { ...game.position.turn, cue_ball, opening, finishing };
  return { ...game, position: { ...game.position, layout, turn } };
}

/** False for what storage has damaged, and for a table with too few balls to score. */
export function isPlayable(attempt: Attempt): boolean {
  try {
    const isWhole = [attempt.turn, attempt.seat].every((count) => count === count >>> 0);
    const { before } = new Run(matchAt(attempt), attempt.shot);
    const hasRules = attempt.rules.game === before.rules.game;
    return isWhole && hasRules && typeof attempt.scored === "boolean" && couldScore(before);
  } catch {
    return false;
  }
}

/** A lone player has white, so yellow's position opens with the two changed over. */
export function practiceLink(attempt: Attempt, shot: Shot): string {
  const { target, layout, cue_ball, opening, finishing } = attempt;
  const [rules, { white, yellow, ...reds }] = [rulesAlone(attempt.rules), layout.balls_mm];
  const [own, other] = cue_ball === "yellow" ? [yellow, white] : [white, yellow];
  const usual = startPractice(rules, [target]).position.layout.balls_mm.white;
  return writeLayoutLink({
    rules,
    target,
    places: opening ? undefined : { white: own, ...(other && { yellow: other }), ...reds },
    startsLeft: opening && rules.federation_opening && `${own}` !== `${usual}`,
    finishingLeft: finishing ? 1 : undefined,
    shot,
  });
}

/** The cue ball's path up to the score, with a ring wherever it meets a ball. */
export function pathOf(game: Match, shot: Shot, colour: string, dashed = false): Marks {
  const run = new Run(game, shot);
  const { contacts, scoring_contact, duration_s } = run.facts;
  const endS = contacts[scoring_contact ?? -1]?.t_s ?? duration_s;
  const hits = contacts.filter(
    ({ ball, with_v_out, t_s }) => ball === run.cueBall && with_v_out && t_s <= endS,
  );
  return {
    lines: [{ points: run.path(run.cueBall, 0, endS), colour, dashed }],
    rings: hits.map(({ at_mm }) => ({ at: at_mm, colour })),
  };
}

export function joined(marks: Marks[]): Marks {
  return { lines: marks.flatMap(({ lines }) => lines), rings: marks.flatMap(({ rings }) => rings) };
}
