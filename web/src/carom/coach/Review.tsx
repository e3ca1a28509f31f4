// A match's shots, one player at a time: each beside the best that was there.

import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { t } from "../../text/index.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { Button, Select } from "../../ui/fields.tsx";
import { type Attempt, Run } from "../engine.ts";
import { resultText } from "../play/words.ts";
import { useAnswers } from "./answers.ts";
import { costliest, type Reviewed, review } from "./engine.ts";
import { Failed } from "./Failed.tsx";
import { Graph } from "./Graph.tsx";
import { PracticeLink } from "./PracticeLink.tsx";
import { isPlayable, matchAt } from "./positions.ts";
import { TwoShots } from "./TwoShots.tsx";
import { chanceText, correctionText, w } from "./words.ts";

const MOST_REMEMBERED = 1000;
/** So that a review is there at once after a try at one of its positions. */
const known = new Map<string, Reviewed>();

/** The costliest come once every shot has been reviewed. */
type Progress = { shots: Reviewed[]; worst?: number[] };

async function* reviewAll(attempts: Attempt[]): AsyncGenerator<Progress> {
  const shots: Reviewed[] = [];
  for (const attempt of attempts) {
    const key = JSON.stringify(attempt);
    const reviewed = known.get(key) ?? (await review(attempt));
    if (known.size >= MOST_REMEMBERED) known.clear();
    known.set(key, reviewed);
    shots.push(reviewed);
    yield { shots: [...shots] };
  }
  yield { shots, worst: await costliest(shots) };
}

type Props = { names: string[]; attempts(): Attempt[]; seat: number; onSeat(seat?: number): void };

export function Review({ names, attempts, seat, onSeat }: Props): VNode {
  const all = useMemo(() => attempts().filter(isPlayable), []);
  const own = useMemo(() => all.filter((attempt) => attempt.seat === seat), [seat]);
  return (
    <Dialog wide title={t().review} onClose={() => onSeat()}>
      {names.length > 1 && (
        <Select<number>
          label={w().player}
          value={seat}
          options={[...names.keys()]}
          name={(seat) => names[seat] ?? ""}
          onChange={onSeat}
        />
      )}
      {own.length > 0 ? <Shots key={seat} attempts={own} /> : <p class="dim">{w().noShots}</p>}
    </Dialog>
  );
}

function Shots({ attempts }: { attempts: Attempt[] }): VNode {
  const { answer, retry } = useAnswers(() => reviewAll(attempts));
  const { shots, worst } = answer ?? { shots: [] };
  const [picked, setPicked] = useState<number>();
  const detail = useRef<HTMLElement>(null);
  if (retry) return <Failed onRetry={retry} />;
  const chosen = picked ?? worst?.[0] ?? 0;
  const choose = (index: number): void => void (shots[index] && setPicked(index));
  const mean = (chance: (shot: Reviewed) => number): string =>
    chanceText(shots.reduce((sum, shot) => sum + chance(shot), 0) / shots.length);
  const shot = shots[chosen];
  return (
    <div class="review" aria-busy={!worst}>
      <div class="column">
        <p>
          {worst
            ? w().summary(
                shots.filter(({ attempt }) => attempt.scored).length,
                shots.length,
                mean(({ chance }) => chance),
                mean(({ best }) => best?.chance ?? 0),
              )
            : w().reviewing(shots.length, attempts.length)}
        </p>
        <Graph shots={shots} count={attempts.length} chosen={chosen} onChoose={choose} />
        <h3>{w().costliest}</h3>
        {!worst?.length && <p class="dim">{worst ? w().noneCostly : w().looking}</p>}
        <ol class="costliest">
          {worst?.map((index) => {
            const { chance, best } = shots[index] as Reviewed;
            const show = (): void => {
              choose(index);
              detail.current?.scrollIntoView({ block: "nearest" });
            };
            return (
              <li key={index}>
                <Button pressed={index === chosen} onClick={show}>
                  <b>{w().shotNumber(index + 1)}</b>
                  {chanceText(chance)} → {best && `${w().routes[best.name]} ${chanceText(best.chance)}`}
                </Button>
              </li>
            );
          })}
        </ol>
      </div>
      <section class="column" ref={detail}>
        <div class="row stepping">
          <Button disabled={!shots[chosen - 1]} onClick={() => choose(chosen - 1)}>
            {t().previousShot}
          </Button>
          <h3 aria-live="polite">
            {w().shotNumber(chosen + 1)} / {attempts.length}
          </h3>
          <Button disabled={!shots[chosen + 1]} onClick={() => choose(chosen + 1)}>
            {t().nextShot}
          </Button>
        </div>
        {shot && <Detail shot={shot} />}
      </section>
    </div>
  );
}

function Detail({ shot: { attempt, name, chance, best, correction } }: { shot: Reviewed }): VNode {
  const game = useMemo(() => matchAt(attempt), [attempt]);
  // A miss that went astray has no route to speak of.
  const played = [w().played, ...(attempt.scored ? [w().routes[name]] : [])].join(" · ");
  const better = best && {
    title: `${w().best} · ${w().routes[best.name]} ${chanceText(best.chance)}`,
    shot: best.shot,
  };
  return (
    <>
      <TwoShots
        game={game}
        played={{ title: `${played} ${chanceText(chance)}`, shot: attempt.shot }}
        better={better ?? undefined}
      />
      <p>
        {resultText(new Run(game, attempt.shot))} {correction && correctionText(correction)}{" "}
        {!best && w().noRoute}
      </p>
      <PracticeLink attempt={attempt} shot={attempt.shot}>
        {w().tryPosition}
      </PracticeLink>
    </>
  );
}
