// A shot as it was played, beside a better one.

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { t } from "../../text/index.ts";
import type { Match, Shot } from "../engine.ts";
import { Thickness } from "../play/Thickness.tsx";
import { Canvas } from "../stage/Canvas.tsx";
import { HIGHLIGHT, type Scene } from "../stage/scene.ts";
import { joined, pathOf } from "./positions.ts";
import { cueWords, sideWords } from "./words.ts";

const PLAYED = "#ffffff";

type Titled = { title: string; shot: Shot };
type Props = { game: Match; played: Titled; better?: Titled };

function sceneOf({ game, played, better }: Props): Scene {
  const { table, balls_mm } = game.position.layout;
  const paths = [pathOf(game, played.shot, PLAYED, true)];
  if (better) paths.push(pathOf(game, better.shot, HIGHLIGHT));
  return { table, places: balls_mm, ...joined(paths) };
}

export function TwoShots(props: Props): VNode {
  const { game, played, better } = props;
  const scene = useSignal(useMemo(() => sceneOf(props), []));
  useLayoutEffect(() => {
    scene.value = sceneOf(props);
  }, [game, played.shot, better?.shot]);
  const describe = ({ title, shot }: Titled, line: string, colour: string): VNode => (
    <div class="described">
      <Thickness game={game} shot={shot} />
      <b style={{ color: colour }}>
        {line} {title}
      </b>
      <small>{[sideWords(game, shot), ...cueWords(game, shot)].join(" · ")}</small>
    </div>
  );
  return (
    <>
      <div class="diagram">
        <Canvas scene={scene} label={t().table} />
      </div>
      {describe(played, "╍", PLAYED)}
      {better && describe(better, "━", HIGHLIGHT)}
    </>
  );
}
