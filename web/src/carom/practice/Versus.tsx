// A match against the AI.

import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useWakeLock } from "../../browser/visibility.ts";
import { DISCIPLINES } from "../../generated/constants.ts";
import type { Level } from "../../online/wire.ts";
import { LEVELS } from "../../rooms/names.ts";
import { decisionText } from "../../rooms/reasons.ts";
import { t } from "../../text/index.ts";
import { AskFirst } from "../../ui/AskFirst.tsx";
import { Button, Segments } from "../../ui/fields.tsx";
import { useOwned } from "../../ui/hooks.ts";
import { ResultCard } from "../../ui/ResultCard.tsx";
import { useCoachAtHand, useCoaching, useReview } from "../coach/hooks.tsx";
import { factsOf, startPractice } from "../engine.ts";
import { Play } from "../play/Play.tsx";
import { TurnLine } from "../play/TurnLine.tsx";
import { aiMatch, waitingMatch } from "./kept.ts";
import { MatchForm, type Terms } from "./MatchForm.tsx";
import { isUnderWay, Practice } from "./practice.ts";

export function Versus(): VNode {
  const { rules, default_target } = DISCIPLINES["four-ball"];
  const [terms, setTerms] = useState<Terms>({ rules, targets: [default_target, default_target] });
  const [level, setLevel] = useState<Level>("normal");
  const [practice, setPractice] = useState(() => Practice.resume(aiMatch)?.keptOn(aiMatch));
  if (practice) {
    const toForm = (): void => {
      setTerms(practice.view.game.peek());
      setLevel(practice.level ?? level);
      setPractice(undefined);
      aiMatch.put(null);
    };
    return <AiTable open={() => practice} onNewGame={toForm} />;
  }
  const start = ({ rules, targets }: Terms): void => {
    setPractice(new Practice(startPractice(rules, targets), level).keptOn(aiMatch));
    scrollTo(0, 0);
  };
  return (
    <div class="page narrow">
      <section class="card">
        <h1>{t().againstAi}</h1>
        <MatchForm first={terms} onStart={start}>
          <Segments<Level>
            label={t().level}
            value={level}
            options={LEVELS}
            name={(level) => t().levels[level]}
            onChange={setLevel}
          />
        </MatchForm>
      </section>
    </div>
  );
}

type MatchProps = { terms: Terms; level: Level; actions: ComponentChildren };

/** For the wait in a search. A match that an earlier wait left unfinished goes on. */
export function AiMatch({ terms, level, actions }: MatchProps): VNode {
  const open = (): Practice => {
    const kept = Practice.resume(waitingMatch);
    if (kept && isUnderWay(kept.view.game.peek())) return kept.keptOn(waitingMatch);
    kept?.end();
    return new Practice(startPractice(terms.rules, terms.targets), level).keptOn(waitingMatch);
  };
  return <AiTable open={open} onNewGame={(practice) => practice.restart(terms)} actions={actions} />;
}

type TableProps = { open(): Practice; onNewGame(practice: Practice): void; actions?: ComponentChildren };

function AiTable({ open, onNewGame, actions }: TableProps): VNode {
  const practice = useOwned(open);
  const [asks, setAsks] = useState(false);
  const { view, level = "normal" } = practice;
  const [game, ai] = [view.shownGame.value, t().aiAt(t().levels[level])];
  const end = (): void => {
    setAsks(false);
    onNewGame(practice);
    scrollTo(0, 0);
  };
  const seated = [{ name: t().you }, { name: ai }];
  const { outcome } = factsOf(game);
  const target = game.position.sides[outcome.winner ?? 0]?.target ?? 0;
  const [title, reached] =
    outcome.winner === 0
      ? [t().youWin, t().youReachedTarget(target)]
      : [t().winner(ai), t().reachedTarget(ai, target)];
  useWakeLock(Boolean(game.position.turn));
  const [coaching, attempts] = [useCoaching(view), practice.attempts.value];
  const [openReview, review] = useReview([t().you, ai], () => attempts);
  useCoachAtHand(attempts.length);
  return (
    <Play
      view={view}
      seated={seated}
      onShoot={(shot) => practice.shoot(shot)}
      hand={{ seat: 0, onMove: (move) => practice.move(move) }}
      coaching={coaching}
      aside={review}
      headline={
        !view.playback.isFresh.value && <TurnLine game={game} seated={seated} isOwn={view.canShoot.value} />
      }
      overlay={
        !game.position.turn && (
          <ResultCard match={game}>
            <h2>{outcome.drawn ? t().draw : title}</h2>
            <p class="why">{decisionText(outcome) ?? reached}</p>
            <Button look="primary" onClick={() => practice.restart()}>
              {t().rematch}
            </Button>
            <Button onClick={openReview}>{t().review}</Button>
          </ResultCard>
        )
      }
      actions={
        <>
          <Button onClick={() => (isUnderWay(view.game.peek()) ? setAsks(true) : end())}>
            {t().newGame}
          </Button>
          {game.position.turn && <Button onClick={openReview}>{t().review}</Button>}
          {actions}
          {asks && (
            <AskFirst
              title={t().endMatchQuestion}
              no={t().playOn}
              yes={t().endMatch}
              onNo={() => setAsks(false)}
              onYes={end}
            />
          )}
        </>
      }
    />
  );
}
