// One position to be made. The balls go back after each try.

import { signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Button } from "../../ui/fields.tsx";
import { useOwned } from "../../ui/hooks.ts";
import { type Match, Run, type Shot } from "../engine.ts";
import { Play } from "../play/Play.tsx";
import { View } from "../play/view.ts";
import { resultText } from "../play/words.ts";
import { type Drill, isMade } from "./engine.ts";
import { useCoaching } from "./hooks.tsx";
import { w } from "./words.ts";

type Outcome = "made" | "helped" | "other-route" | "unchecked" | "missed";

type Props = {
  game: Match;
  /** Without it, any score will do. */
  drill?: Drill;
  title: string;
  about: string;
  onMade(): void;
  onNext(): void;
  actions?: ComponentChildren;
};

export function DrillTable({ game, drill, title, about, onMade, onNext, actions }: Props): VNode {
  const view = useOwned(() => new View(signal(game), () => true));
  const hadHelp = useRef(false);
  const [tried, setTried] = useState<{ run: Run; outcome: Outcome }>();
  /** The verdict is given only once the balls have stopped. */
  const shown = view.playback.isFresh.value ? undefined : tried;
  // The title counts what has been made, so it waits too.
  const shownTitle = useRef(title);
  if (!view.playback.isFresh.value) shownTitle.current = title;
  const coaching = useCoaching(view, {
    routes: drill && [drill.route],
    onHint: () => (hadHelp.current = true),
    onRetry(shot) {
      hadHelp.current = true;
      view.playback.stop();
      view.cue.hold(shot);
    },
  });
  const shoot = async (shot: Shot): Promise<void> => {
    const [run, wasHelped] = [new Run(game, shot), hadHelp.current];
    const { verdict } = run.facts;
    setTried(undefined);
    view.playback.show(game, { shot, verdict, seat: 0 }, true);
    let outcome: Outcome = wasHelped ? "helped" : "made";
    if (!verdict.scored) outcome = "missed";
    else if (drill)
      try {
        if (!(await isMade(drill, shot))) outcome = "other-route";
      } catch (error) {
        outcome = "unchecked";
        reportError(error);
      }
    setTried({ run, outcome });
    if (outcome === "made") onMade();
  };
  const hasScored = shown?.outcome === "made" || shown?.outcome === "helped";
  return (
    <Play
      view={view}
      onShoot={shoot}
      coaching={coaching}
      headline={
        <div class="drill-line">
          <b>{shownTitle.current}</b>
          <p class={hasScored ? "good" : "dim"} aria-live="polite">
            {!shown && (drill ? w().scoreBy(w().routes[drill.route.name]) : w().scoreAnyhow)}
            {shown && (shown.outcome === "missed" ? resultText(shown.run) : w().outcomes[shown.outcome])}
          </p>
        </div>
      }
      tools={
        <>
          <a class="button" href="/practice/drills">
            {w().allDrills}
          </a>
          <Button look={hasScored ? "primary" : ""} onClick={onNext}>
            {w().nextDrill}
          </Button>
        </>
      }
      actions={actions}
      aside={<p class="card">{about}</p>}
    />
  );
}
