// A knock-out's bracket: as many rounds as the screen has room for, and all of them on paper.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { BracketPlace, Pairing, Tournament } from "../generated/club.ts";
import { Button } from "../ui/fields.tsx";
import { type Box, folded, type Layout, roundsOf, tree } from "./bracket-layout.ts";
import { isOn, ownEntrant, roundName } from "./labels.ts";
import { Side } from "./MatchLine.tsx";
import { w } from "./words.ts";

const LEAST_COLUMN_PX = 190;
/** More rounds than this, side by side, would leave a page no room for names. */
const MOST_UNFOLDED_ROUNDS = 5;

type Props = { tournament: Tournament; onOpen?(number: number): void };

export function Bracket({ tournament, onOpen }: Props): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [[widthPx, setWidth], [turnedTo, turn]] = [useState(0), useState<number>()];
  useLayoutEffect(() => {
    const element = frame.current as HTMLDivElement;
    const resizes = new ResizeObserver(() => setWidth(element.clientWidth));
    resizes.observe(element);
    setWidth(element.clientWidth);
    return () => resizes.disconnect();
  }, []);
  const [rounds, third] = [roundsOf(tournament.bracket), thirdPlaceOf(tournament)];
  const columns = Math.min(rounds.length, Math.max(2, Math.floor(widthPx / LEAST_COLUMN_PX)));
  const lastFirst = rounds.length - columns;
  const first = Math.min(lastFirst, turnedTo ?? currentRound(tournament));
  const shown = rounds.slice(first, first + columns);
  const isFolded = rounds.length > MOST_UNFOLDED_ROUNDS;
  return (
    <>
      <div ref={frame} class="column on-screen">
        {lastFirst > 0 && (
          <div class="row span">
            <Button disabled={first === 0} onClick={() => turn(first - 1)}>
              {w().earlierRound}
            </Button>
            <Button disabled={first === lastFirst} onClick={() => turn(first + 1)}>
              {w().laterRound}
            </Button>
          </div>
        )}
        <Drawing
          tournament={tournament}
          layout={tree(shown, first === lastFirst ? third : undefined)}
          headings={headingsOf(shown)}
          onOpen={onOpen}
        />
      </div>
      <div class={isFolded ? "on-paper" : "on-paper roomy"}>
        <Drawing
          tournament={tournament}
          layout={(isFolded ? folded : tree)(rounds, third)}
          headings={isFolded ? [] : headingsOf(rounds)}
        />
      </div>
    </>
  );
}

export function thirdPlaceOf({ bracket }: Tournament): BracketPlace | undefined {
  return bracket.find(({ third_place }) => third_place);
}

export function headingsOf(rounds: BracketPlace[][]): string[] {
  return rounds.map((places) => roundName(2 * places.length));
}

/** The first that is not over, counted from 0. */
export function currentRound({ bracket, matches }: Tournament): number {
  const over = new Set(matches.filter(({ status }) => status === "over").map(({ number }) => number));
  return ((bracket.find(({ number, bye }) => !bye && !over.has(number)) ?? bracket.at(-1))?.round ?? 1) - 1;
}

export function Drawing({
  tournament,
  layout,
  headings,
  onOpen,
}: Props & { layout: Layout; headings: string[] }): VNode {
  const { width, height, boxes, lines } = layout;
  const matches = new Map(tournament.matches.map((match) => [match.number, match]));
  return (
    <div
      class={tournament.terms.pairs ? "bracket of-pairs" : "bracket"}
      style={{ "--columns": `${width}`, "--rows": `${height}` }}
    >
      <div class="rounds">
        {headings.map((heading) => (
          <b key={heading}>{heading}</b>
        ))}
      </div>
      <div class="tree">
        <svg viewBox={`0 0 ${width} ${height}`} preserveAspectRatio="none" aria-hidden="true">
          <path d={lines} />
        </svg>
        {boxes.map((box) => (
          <Place
            key={box.place.number}
            tournament={tournament}
            box={box}
            match={box.place.bye ? undefined : matches.get(box.place.number)}
            onOpen={onOpen}
          />
        ))}
      </div>
    </div>
  );
}

function Place({ tournament, box, match, onOpen }: Props & { box: Box; match?: Pairing }): VNode {
  const { entrants, from, bye, third_place } = box.place;
  const isOwn = entrants.includes(ownEntrant(tournament)?.entrant ?? "");
  const look = ["pairing", bye && "bye", isOwn && "own", match && isOn(match) && "on"]
    .filter(Boolean)
    .join(" ");
  const sides = entrants.map((name, side) =>
    name ? (
      <Side
        key={side}
        name={name}
        match={match}
        seed={tournament.standings.find(({ entrant }) => entrant === name)?.seed}
      />
    ) : (
      <span key={side} class="side-line dim">
        {from[side] ?? (bye ? w().bye : "")}
      </span>
    ),
  );
  return (
    <div class="slot" style={{ "--x": `${box.x}`, "--y": `${box.y}` }}>
      {box.isCaptioned && <b class="caption">{third_place ? w().thirdPlace : roundName(2)}</b>}
      {match && onOpen ? (
        <button type="button" class={look} aria-haspopup="dialog" onClick={() => onOpen(match.number)}>
          {sides}
        </button>
      ) : (
        <div class={look}>{sides}</div>
      )}
    </div>
  );
}
