// Where a bracket's boxes and lines go. A box is 1 wide and 2 high, so that each entrant has a row.

import type { BracketPlace } from "../generated/club.ts";

const PITCH = 2.35;
const GAP = 0.1;
/** How far a folded round stands out from the one before, between whose boxes it lies. */
const INDENT = 0.09;
/** From one box's middle to that of a box below it, with room for a caption between. */
const CAPTIONED_PITCH = 3.8;

/** By its left edge and its middle. */
export type Box = { place: BracketPlace; x: number; y: number; isCaptioned?: boolean };
/** `lines` is an SVG path. */
export type Layout = { width: number; height: number; boxes: Box[]; lines: string };

/** Without the match for third place. */
export function roundsOf(bracket: BracketPlace[]): BracketPlace[][] {
  const rounds: BracketPlace[][] = [];
  for (const place of bracket.filter(({ third_place }) => !third_place))
    rounds[place.round - 1] = [...(rounds[place.round - 1] ?? []), place];
  return rounds;
}

/** A column for each of these rounds. The match for third place goes under the last. */
export function tree(rounds: BracketPlace[][], third?: BracketPlace): Layout {
  const xOf = (round: number): number => round * (1 + GAP);
  const boxes = rounds.flatMap((places, round) =>
    places.map((place, index): Box => ({ place, x: xOf(round), y: yOf(round, index) })),
  );
  const lines = rounds
    .slice(0, -1)
    .flatMap((places, round) =>
      places.map(
        (_, index) =>
          `M${xOf(round) + 1} ${yOf(round, index)}h${GAP / 2}V${yOf(round + 1, index >> 1)}h${GAP / 2}`,
      ),
    );
  const last = boxes.at(-1);
  if (third && last) boxes.push({ place: third, x: last.x, y: last.y + CAPTIONED_PITCH, isCaptioned: true });
  return { width: xOf(rounds.length - 1) + 1, height: heightOf(boxes), boxes, lines: lines.join("") };
}

/** A whole bracket of four rounds or more, narrow enough for a page: its halves face each other, above the final. */
export function folded(rounds: BracketPlace[][], third?: BracketPlace): Layout {
  const [earlier, final] = [rounds.slice(0, -1), rounds.at(-1)?.[0]];
  const leftOf = (round: number): number => (round === 0 ? 0 : 1 + GAP + (round - 1) * INDENT);
  const width = 2 * (leftOf(earlier.length - 1) + 1 + GAP);
  const [boxes, lines]: [Box[], string[]] = [[], []];
  const finalY = ((earlier[0]?.length ?? 0) / 2) * PITCH + CAPTIONED_PITCH - 2;
  for (const [round, places] of earlier.entries()) {
    const half = places.length / 2;
    for (const [number, place] of places.entries()) {
      const [index, isRight] = [number % half, number >= half];
      const across = (x: number): number => (isRight ? width - x : x);
      const [y, right] = [yOf(round, index), leftOf(round) + 1];
      boxes.push({ place, x: across(isRight ? right : right - 1), y });
      const [from, nextY] = [`M${across(right)} ${y}`, yOf(round + 1, index >> 1)];
      if (half === 1) lines.push(`${from}H${width / 2}V${finalY - 1}`);
      else if (round === 0) lines.push(`${from}H${across(right + GAP / 2)}V${nextY}H${across(right + GAP)}`);
      else lines.push(`${from}H${across(right + INDENT / 2)}V${nextY + (index % 2 ? 1 : -1)}`);
    }
  }
  if (final) boxes.push({ place: final, x: (width - 1) / 2, y: finalY, isCaptioned: true });
  if (third) boxes.push({ place: third, x: (width + 1) / 2 + 2 * GAP, y: finalY, isCaptioned: true });
  return { width, height: heightOf(boxes), boxes, lines: lines.join("") };
}

function yOf(round: number, index: number): number {
  return (index + 0.5) * PITCH * 2 ** round;
}

function heightOf(boxes: Box[]): number {
  return Math.max(0, ...boxes.map(({ y }) => y)) + PITCH / 2;
}
