// A played position, set up again for a review, a drill or a link, against the real WebAssembly module.

import assert from "node:assert/strict";
import { test } from "node:test";
import { loadEngine, playPractice, Run, shootPractice, startPractice } from "../src/carom/engine.ts";
import { PLAIN_SHOT } from "../src/carom/play/cue.ts";
import { readLayoutLink } from "../src/carom/practice/layout-link.ts";
import { DISCIPLINES, PRESETS } from "../src/generated/constants.ts";

await loadEngine();
// Only now, since it takes the place of the `fetch` that loads the engine.
await import("./browser.ts");
const { attemptOf } = await import("../src/carom/coach/attempts.ts");
const { isPlayable, matchAt, practiceLink } = await import("../src/carom/coach/positions.ts");

const FOUR_BALL = DISCIPLINES["four-ball"].rules;

function outcomeOf(game, shot) {
  const { verdict, travel_mm } = new Run(game, shot).facts;
  return [
    verdict.scored,
    verdict.reason,
    verdict.cushions,
    Math.round(travel_mm),
    game.position.turn.finishing,
  ];
}

for (const [name, rules, targets] of [
  ["four-ball with a foul for one side only", FOUR_BALL, [30, 200]],
  ["four-ball with finishing shots", { ...FOUR_BALL, finishing_shots: 3, hints: true }, [10, 10]],
  ["the federation's three-cushion, from the left", PRESETS.federation, [20, 20]],
]) {
  test(`every shot of ${name} goes the same way when it is set up again`, () => {
    let game = startPractice(rules, targets);
    if (rules.federation_opening) [, game] = playPractice(game, 0, { type: "place-cue-ball", spot: "left" });
    const turns = [];
    while (turns.length < 150 && game.position.turn) {
      turns.push(game.position.turn);
      const shot = { ...PLAIN_SHOT, aim_mdeg: (137_508 * turns.length) % 360_000, power_permille: 800 };
      const [played, after] = shootPractice(game, shot);
      const attempt = attemptOf(game, played.shot, played.verdict.scored);
      const linked = readLayoutLink(
        new URL(practiceLink(attempt, played.shot), "http://club.test").searchParams,
      );
      assert.ok(isPlayable(attempt));
      assert.deepEqual(outcomeOf(matchAt(attempt), played.shot), outcomeOf(game, played.shot));
      assert.deepEqual(
        outcomeOf(linked.game, linked.shot),
        outcomeOf(game, played.shot),
        `shot ${turns.length}`,
      );
      game = after;
    }
    assert.ok(turns.some(({ cue_ball }) => cue_ball === "yellow"));
    assert.equal(
      turns.some(({ finishing }) => finishing),
      rules.finishing_shots > 0,
    );
  });
}

test("a kept miss with any field lost or spoiled is passed over", () => {
  const miss = attemptOf(startPractice(FOUR_BALL, [30]), PLAIN_SHOT);
  assert.ok(isPlayable(miss));
  for (const field of Object.keys(miss))
    for (const value of [undefined, null, "x", -1, []])
      assert.ok(!isPlayable({ ...miss, [field]: value }), `${field}: ${value}`);
});
