// Why a shot missed: the smallest change that would have scored.

import type { VNode } from "preact";
import { isSame } from "../../online/terms.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { Button } from "../../ui/fields.tsx";
import { type Match, Run, type Shot } from "../engine.ts";
import type { View } from "../play/view.ts";
import { resultText } from "../play/words.ts";
import { useAnswer } from "./answers.ts";
import { attemptOf } from "./attempts.ts";
import { review, whyMissed } from "./engine.ts";
import { Failed } from "./Failed.tsx";
import { PracticeLink } from "./PracticeLink.tsx";
import { TwoShots } from "./TwoShots.tsx";
import { chanceText, correctionText, w } from "./words.ts";

type Props = { run: Run; aimed: View["aimed"]; onRetry?(shot: Shot): void; onClose(): void };
/** `say` is a function, so that it follows the language. */
type Advice = { say(): string; better?: { title(): string; shot: Shot } };

async function advise(before: Match, shot: Shot): Promise<Advice> {
  if (new Run(before, shot).facts.verdict.scored)
    return { say: () => w().cueErrorMissed, better: { title: () => w().asAimed, shot } };
  const attempt = attemptOf(before, shot);
  const correction = await whyMissed(attempt);
  if (correction)
    return {
      say: () => correctionText(correction),
      better: { title: () => w().corrected, shot: correction.shot },
    };
  const { best } = await review(attempt);
  if (!best) return { say: () => w().noRoute };
  const title = (): string => `${w().routes[best.name]} ${chanceText(best.chance)}`;
  return { say: () => w().noSmallChange, better: { title, shot: best.shot } };
}

export function Why({ run, aimed, onRetry, onClose }: Props): VNode {
  const { before } = run;
  // Correcting a shot for its cue error would teach the wrong thing.
  const shot = aimed && aimed.turn === before.position.turn?.number ? aimed.shot : run.shot;
  const { answer: advice, retry: askAgain } = useAnswer(() => advise(before, shot), [run]);
  const better = advice?.better && { title: advice.better.title(), shot: advice.better.shot };
  const showsAim = before.rules.cue_error && !isSame(shot, run.shot) && better?.shot !== shot;
  const played = showsAim ? { title: w().asAimed, shot } : { title: w().played, shot: run.shot };
  const retry = (shot: Shot): void => {
    onClose();
    onRetry?.(shot);
  };
  return (
    <Dialog title={w().whyTitle} onClose={onClose}>
      <p class="dim">{resultText(run)}</p>
      {askAgain ? (
        <Failed onRetry={askAgain} />
      ) : (
        <p class="advice" aria-live="polite" aria-busy={!advice}>
          {advice?.say() ?? w().looking}
        </p>
      )}
      <TwoShots game={before} played={played} better={better} />
      {better && onRetry && before.rules.cue_error && <p class="dim">{w().stillSlips}</p>}
      {better &&
        (onRetry ? (
          <Button look="primary" onClick={() => retry(better.shot)}>
            {w().tryIt}
          </Button>
        ) : (
          <PracticeLink attempt={attemptOf(before, run.shot)} shot={better.shot}>
            {w().tryInPractice}
          </PracticeLink>
        ))}
    </Dialog>
  );
}
