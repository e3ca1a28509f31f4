// Routes for the position that stands: drawn on the table, and each with a button that loads it.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { isSame } from "../../online/terms.ts";
import { PLAIN_SHOT } from "../play/cue.ts";
import { Thickness } from "../play/Thickness.tsx";
import type { View } from "../play/view.ts";
import { NO_MARKS } from "../stage/scene.ts";
import { useAnswers } from "./answers.ts";
import { attemptOf } from "./attempts.ts";
import { hints, type Route } from "./engine.ts";
import { Failed } from "./Failed.tsx";
import { joined, pathOf } from "./positions.ts";
import { chanceText, cueWords, sideWords, w } from "./words.ts";

/** None of them is a colour of the preview. */
const COLOURS = ["#7dffb0", "#ff9f45", "#e0b3ff"];

export function Hints({ view, given }: { view: View; given?: Route[] }): VNode {
  const game = view.game.peek();
  const { answer, retry } = useAnswers<[Route[], boolean]>(async function* () {
    if (given) yield [given, true];
    else yield* hints(attemptOf(game, PLAIN_SHOT));
  });
  const [routes, isFinal] = answer ?? [[], false];
  const canShoot = view.canShoot.value;
  /** Someone who only watches has no cue to load. */
  const [picked, setPicked] = useState<Route>();
  const held = canShoot ? view.cue.shot.value : picked?.shot;
  const loaded = routes.findIndex(({ shot }) => isSame(shot, held));
  useLayoutEffect(() => {
    const paths = routes.map(({ shot }, index) => pathOf(game, shot, COLOURS[index] ?? ""));
    view.advice.value = paths[loaded] ?? joined(paths);
    return () => {
      view.advice.value = NO_MARKS;
    };
  }, [routes, loaded]);
  const load = (route: Route): void => {
    view.playback.stop();
    if (canShoot) view.cue.hold(route.shot);
    else setPicked(route);
  };
  if (retry) return <Failed onRetry={retry} />;
  return (
    <ol class="routes" aria-label={w().routesTitle} aria-busy={!isFinal}>
      {routes.length === 0 && <li class="dim">{isFinal ? w().noRoute : w().looking}</li>}
      {routes.map((route, index) => (
        <li key={index} style={{ "--route": COLOURS[index] }}>
          <button type="button" aria-pressed={index === loaded} onClick={() => load(route)}>
            <b class="name">{w().routes[route.name]}</b>
            <b class="chance" title={w().chance}>
              {chanceText(route.chance)}
            </b>
            <Thickness game={game} shot={route.shot} />
            <small>{sideWords(game, route.shot)}</small>
            <small>{cueWords(game, route.shot).join(" · ")}</small>
          </button>
        </li>
      ))}
    </ol>
  );
}
