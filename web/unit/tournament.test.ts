import assert from "node:assert/strict";
import { test } from "node:test";
import { merged } from "../src/online/tournament-merge.ts";
import { folded, roundsOf, tree } from "../src/tournament/bracket-layout.ts";
import { hasPlayedAll } from "../src/tournament/prospects.ts";

function bracketOf(roundCount) {
  const places = [];
  for (let round = 1; round <= roundCount; round++)
    for (let index = 0; index < 2 ** (roundCount - round); index++)
      places.push({ number: places.length + 1, round, third_place: false });
  return [...places, { number: places.length + 1, round: roundCount, third_place: true }];
}

test("every place of a bracket has a box inside the drawing, and no two overlap", () => {
  for (let roundCount = 1; roundCount <= 7; roundCount++)
    for (const layOut of roundCount < 4 ? [tree] : [tree, folded]) {
      const bracket = bracketOf(roundCount);
      const { width, height, boxes, lines } = layOut(roundsOf(bracket), bracket.at(-1));
      assert.deepEqual(
        boxes.map(({ place }) => place),
        bracket,
      );
      // One from each match but the final and that for third place.
      assert.equal(lines.split("M").length - 1, bracket.length - 2);
      for (const [index, { x, y }] of boxes.entries()) {
        const where = `${layOut.name}, ${roundCount} rounds, box ${index}`;
        assert.ok(x >= 0 && x + 1 <= width + 1e-9 && y >= 1 && y + 1 <= height, where);
        for (const other of boxes.slice(0, index))
          assert.ok(Math.abs(other.x - x) >= 1 || Math.abs(other.y - y) >= 2, where);
      }
    }
});

test("a partial answer is merged into what is known, and a whole one replaces it", () => {
  const match = (number, score) => ({ number, score });
  const lists = (name) => ({ standings: [name], groups: [name], bracket: [name], notes: [name] });
  const none = { standings: [], groups: [], bracket: [], notes: [] };
  const known = { version: 4, partial: false, ...lists("old"), matches: [match(1, 0), match(10, 0)] };
  assert.deepEqual(merged(known, { version: 4, partial: true, ...none, matches: [match(10, 3)] }), {
    ...known,
    matches: [match(1, 0), match(10, 3)],
  });
  assert.deepEqual(merged(known, { version: 6, partial: true, ...lists("new"), matches: [match(2, 0)] }), {
    version: 6,
    partial: false,
    ...lists("new"),
    matches: [match(1, 0), match(2, 0), match(10, 0)],
  });
  const whole = { version: 7, partial: false, ...none, matches: [match(1, 5)] };
  assert.deepEqual(merged(known, whole), whole);
});

test("an entrant has played all their matches only when no other can follow", () => {
  const lost = { entrants: ["Mina", "Joon"], status: "over", winner: "Joon" };
  const inGroup = { ...lost, group: "A" };
  const others = { entrants: ["Joon", "Sora"], status: "called", group: "A" };
  const groups = [{ standings: [{ entrant: "Mina" }, { entrant: "Joon", advances: true }] }];
  for (const [terms, matches, done] of [
    [{ format: "knock-out" }, [], []],
    [{ format: "knock-out" }, [{ ...lost, round_of: 4 }], ["Mina"]],
    [{ format: "knock-out", third_place: true }, [{ ...lost, round_of: 4 }], []],
    [{ format: "knock-out", third_place: true }, [{ ...lost, third_place: true }], ["Mina", "Joon"]],
    [{ format: "round-robin" }, [lost, others], ["Mina"]],
    [{ format: "groups" }, [inGroup, others], []],
    [{ format: "groups" }, [inGroup], ["Mina"]],
  ]) {
    const found = ["Mina", "Joon"].filter((name) => hasPlayedAll({ terms, matches, groups }, name));
    assert.deepEqual(found, done, JSON.stringify([terms, matches]));
  }
});
