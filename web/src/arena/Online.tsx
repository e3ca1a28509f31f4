// A fight in a room. Each frame is predicted afresh from the last event, so a new event rewinds it.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { MatchProps } from "../rooms/games.ts";
import { entrantNames } from "../rooms/names.ts";
import { Controls } from "./Controls.tsx";
import { type ArenaWire, predict } from "./engine.ts";
import { Pilot } from "./pilot.ts";
import { Screen, useFrames } from "./Screen.tsx";
import { w } from "./words.ts";

export function Online({ session, overlay, actions, aside }: MatchProps<ArenaWire>): VNode | null {
  const { play, phase } = session.room.value;
  const [pilot] = useState(() => new Pilot());
  const [stage, setStage] = useState(play?.game.stage);
  const seat = play?.lineup.entrants.findIndex(({ player }) => player === session.me.value?.id) ?? -1;
  const isFighting = phase === "playing" && seat >= 0 && stage?.actors[seat]?.life.type !== "absent";
  useFrames(() => {
    const fight = session.room.peek().play?.game;
    if (!fight) return;
    const next = fight.stage.ending ? fight.stage : predict(fight, session.nowMs()).stage;
    setStage(next);
    const hero = next.actors[seat];
    if (!hero || !isFighting || next.ending || fight.is_held || session.commands.awaitsAnswer.peek()) return;
    const game = pilot.next(next, hero);
    if (game) session.send({ game });
  });
  useLayoutEffect(() => {
    scrollTo(0, 0);
    const listening = new AbortController();
    addEventListener("keyup", ({ code }) => pilot.release(code), { signal: listening.signal });
    addEventListener("blur", () => pilot.release(), { signal: listening.signal });
    return () => listening.abort();
  }, [pilot]);
  if (!play || !stage) return null;
  const hero = stage.actors[seat];
  return (
    <Screen
      stage={stage}
      names={entrantNames(play)}
      ownSeat={seat}
      onPoint={(spot) => pilot.point(stage, spot)}
      overlay={overlay}
      controls={isFighting && hero && <Controls stage={stage} hero={hero} pilot={pilot} />}
      aside={
        <>
          {isFighting && <small class="dim">{w().hint}</small>}
          <div class="row">{actions}</div>
          {aside}
        </>
      }
    />
  );
}
