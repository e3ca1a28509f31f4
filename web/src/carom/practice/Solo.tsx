// Practice alone: retry, free placement, and layouts as links.

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { TABLES } from "../../generated/constants.ts";
import { decisionText } from "../../rooms/reasons.ts";
import { t } from "../../text/index.ts";
import { CopyLink } from "../../ui/CopyLink.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Button } from "../../ui/fields.tsx";
import { useOwned } from "../../ui/hooks.ts";
import { notify } from "../../ui/notify.ts";
import { ResultCard } from "../../ui/ResultCard.tsx";
import { useCoachAtHand, useCoaching, useReview } from "../coach/hooks.tsx";
import { BALLS, type Ball, factsOf, type Match, type Shot } from "../engine.ts";
import { Play } from "../play/Play.tsx";
import { TurnLine } from "../play/TurnLine.tsx";
import type { Touching } from "../stage/Canvas.tsx";
import { linkGame, soloGame } from "./kept.ts";
import { readLayoutLink, writeLayoutLink } from "./layout-link.ts";
import { lessonAt } from "./lessons.ts";
import { MatchForm } from "./MatchForm.tsx";
import { Places } from "./Places.tsx";
import { isUnderWay, Practice } from "./practice.ts";

function open(link: URLSearchParams): Practice {
  try {
    const { game, shot } = readLayoutLink(link);
    const practice = new Practice(game);
    practice.view.cue.hold(shot);
    return practice;
  } catch (error) {
    if (link.size === 0) throw error;
    notify(t().badLayoutLink);
    return open(new URLSearchParams());
  }
}

function linkTo(game: Match, shot: Shot): string {
  const { rules, targets, position } = game;
  const { turn, layout, sides } = position;
  const startsLeft = factsOf(game).seats[0]?.may.place_cue_ball === "right";
  const places = turn?.opening ? undefined : layout.balls_mm;
  const finishingLeft = turn?.finishing ? sides[0]?.finishing_shots_left : undefined;
  return (
    location.origin +
    writeLayoutLink({ rules, target: targets[0] ?? 0, places, startsLeft, finishingLeft, shot })
  );
}

/** The shot has had its cue error, and a second one could change the verdict. */
function linkToStruck(game: Match, struck: Shot): string {
  return linkTo({ ...game, rules: { ...game.rules, cue_error: false } }, struck);
}

export function Solo({ link }: { link: URLSearchParams }): VNode {
  const practice = useOwned(() => {
    const shelf = link.size === 0 ? soloGame : linkGame(link);
    return (Practice.resume(shelf) ?? open(link)).keptOn(shelf);
  });
  const [lesson] = useState(() => lessonAt(link));
  const [dialog, setDialog] = useState<"rules" | "share">();
  const [isPlacing, setPlacing] = useState(false);
  const held = useRef<Ball | undefined>(undefined);
  const { view } = practice;
  const [game, lastTry, seated] = [view.shownGame.value, practice.lastTry.value, [{ name: t().you }]];
  const close = (): void => setDialog(undefined);
  const coaching = useCoaching(view, {
    onRetry(shot) {
      practice.retry();
      view.cue.hold(shot);
    },
  });
  const attempts = practice.attempts.value;
  const [openReview, review] = useReview([t().you], () => attempts);
  useCoachAtHand(attempts.length);

  const drag = ({ isFirst, at: [x, y], slackMm }: Touching): void => {
    const { table, balls_mm } = view.game.peek().position.layout;
    const { size_mm, ball_radius_mm } = TABLES[table];
    const distance = (ball: Ball): number =>
      Math.hypot((balls_mm[ball]?.[0] ?? 1e9) - x, (balls_mm[ball]?.[1] ?? 1e9) - y);
    if (isFirst)
      [held.current] = BALLS.filter((ball) => distance(ball) < ball_radius_mm + slackMm).sort(
        (a, b) => distance(a) - distance(b),
      );
    const onCloth = (mm: number, sizeMm: number): number =>
      Math.min(sizeMm - ball_radius_mm, Math.max(ball_radius_mm, Math.round(mm)));
    if (held.current && !isFirst)
      practice.place({ [held.current]: [onCloth(x, size_mm[0]), onCloth(y, size_mm[1])] });
  };
  const togglePlacing = (): void => {
    view.playback.stop();
    view.isCueView.value = false;
    setPlacing(!isPlacing);
  };
  const shoot = (shot: Shot): void => {
    setPlacing(false);
    practice.shoot(shot);
  };
  return (
    <>
      <Play
        view={view}
        seated={seated}
        onShoot={shoot}
        hand={isPlacing ? undefined : { seat: 0, onMove: (move) => practice.move(move) }}
        onTouch={isPlacing ? drag : undefined}
        coaching={coaching}
        keys={{ KeyR: () => practice.retry() }}
        remark={(run) =>
          (lesson?.isPlayedIn(run) && t().lessons[lesson.name].shows[lesson.index]) || undefined
        }
        headline={
          isPlacing ? (
            <p class="turn own">{t().placingHint}</p>
          ) : (
            view.canShoot.value && <TurnLine game={game} seated={seated} isOwn />
          )
        }
        overlay={
          !game.position.turn && (
            <ResultCard match={game}>
              <h2>
                {decisionText(factsOf(game).outcome) ??
                  t().targetReached(game.position.sides[0]?.innings ?? 0)}
              </h2>
              <Button look="primary" onClick={() => practice.restart()}>
                {t().playAnother}
              </Button>
              <Button onClick={openReview}>{t().review}</Button>
            </ResultCard>
          )
        }
        tools={
          <>
            <Button
              disabled={!practice.canRetry.value}
              title={t().retryHint}
              onClick={() => practice.retry()}
            >
              {t().retry}
            </Button>
            <Button pressed={isPlacing} disabled={!view.game.value.position.turn} onClick={togglePlacing}>
              {t().moveBalls}
            </Button>
          </>
        }
        actions={
          <>
            <Button onClick={() => setDialog("rules")}>{t().newGame}</Button>
            <Button onClick={() => setDialog("share")}>{t().share}</Button>
            {game.position.turn && <Button onClick={openReview}>{t().review}</Button>}
          </>
        }
        aside={
          <>
            {review}
            {isPlacing && <Places practice={practice} />}
            {lesson && (
              <section class="card">
                <h2>{t().lessons[lesson.name].title}</h2>
                <p>{t().lessons[lesson.name].text}</p>
              </section>
            )}
          </>
        }
      />
      {dialog === "rules" && (
        <Dialog title={t().newGame} onClose={close}>
          {isUnderWay(game) && <p class="warning">{t().newGameClears}</p>}
          <MatchForm
            first={game}
            onStart={(terms) => {
              practice.restart(terms);
              close();
            }}
          />
        </Dialog>
      )}
      {dialog === "share" && (
        <Dialog title={t().share} onClose={close}>
          <p>{t().shareNow}</p>
          <CopyLink label={t().shareNow} link={linkTo(game, view.cue.shot.value)} />
          {lastTry && <p>{t().shareLast}</p>}
          {lastTry && <CopyLink label={t().shareLast} link={linkToStruck(lastTry.game, lastTry.struck)} />}
        </Dialog>
      )}
    </>
  );
}
