// The drills: a list of the sets, a set, and the player's own misses.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { showAddress } from "../../browser/router.ts";
import { DISCIPLINES } from "../../generated/constants.ts";
import { isSame } from "../../online/terms.ts";
import { t } from "../../text/index.ts";
import { Button } from "../../ui/fields.tsx";
import { type Attempt, type Discipline, type Match, placeBalls, startPractice } from "../engine.ts";
import { useAnswer } from "./answers.ts";
import { forgetMiss, keepMiss, keptMisses } from "./attempts.ts";
import "./coach.css";
import { DrillTable } from "./DrillTable.tsx";
import { type Drill, drill, type RouteName, startCoach } from "./engine.ts";
import { Failed } from "./Failed.tsx";
import { isPlayable, matchAt } from "./positions.ts";
import { countMade, type DrillSet, GRADES, markMade, nextDrill, SET_SIZE } from "./progress.ts";
import { w } from "./words.ts";

const GAMES: readonly Discipline[] = ["three-cushion", "four-ball"];
/** The engine now and then finds no position for a number. Others then stand in for it. */
const MOST_STAND_INS = 5;

export async function load(): Promise<typeof Drills> {
  await startCoach();
  return Drills;
}

function routesOf(game: Discipline): readonly RouteName[] {
  return DISCIPLINES[game].taught_routes;
}

function linkTo({ route, grade }: DrillSet): string {
  return `/practice/drills?set=${route}&grade=${grade}`;
}

/** A link that names no set gives the list. */
function Drills({ link }: { link: URLSearchParams }): VNode {
  const route = link.get("set") as RouteName;
  const game = GAMES.find((game) => routesOf(game).includes(route));
  const grade = GRADES.find((grade) => grade === link.get("grade"));
  if (link.get("set") === "misses") return <Misses />;
  if (game && grade)
    return <Series game={game} set={{ route, grade }} first={Number(link.get("number")) - 1} />;
  return <Sets />;
}

function Sets(): VNode {
  const missCount = keptMisses().filter(isPlayable).length;
  return (
    <div class="page drills">
      <h1>{t().drills}</h1>
      <p class="dim">{w().drillsHint}</p>
      <section class="card">
        <h2>{w().misses}</h2>
        <p class="dim">{missCount > 0 ? w().missesHint : w().noMisses}</p>
        {missCount > 0 && (
          <a class="button primary" href="/practice/drills?set=misses">
            {w().retryMisses(missCount)}
          </a>
        )}
      </section>
      {GAMES.map((game) => (
        <section key={game} class="column">
          <h2>{t().games[game]}</h2>
          <div class="cards">
            {routesOf(game).map((route) => (
              <RouteSets key={route} route={route} />
            ))}
          </div>
        </section>
      ))}
    </div>
  );
}

function RouteSets({ route }: { route: RouteName }): VNode {
  return (
    <div class="card">
      <h3>{w().routes[route]}</h3>
      <p class="dim">{w().about[route]}</p>
      <div class="row grades">
        {GRADES.map((grade) => {
          const count = countMade({ route, grade });
          return (
            <a
              key={grade}
              class="button"
              href={linkTo({ route, grade })}
              style={{ "--made": `${(100 * count) / SET_SIZE}%` }}
            >
              <span class="unseen">{w().routes[route]} </span>
              {t().levels[grade]} <small>{`${count}/${SET_SIZE}`}</small>
            </a>
          );
        })}
      </div>
    </div>
  );
}

async function findDrill(game: Discipline, { route, grade }: DrillSet, number: number): Promise<Drill> {
  for (let round = 0; round <= MOST_STAND_INS; round++) {
    const found = await drill(DISCIPLINES[game].rules, route, grade, number + round * SET_SIZE);
    if (found) return found;
  }
  throw new Error(`no drill for ${route}, ${grade}, ${number}`);
}

function Series({ game, set, first }: { game: Discipline; set: DrillSet; first: number }): VNode {
  const isInSet = Number.isInteger(first) && first >= 0 && first < SET_SIZE;
  // An object, since the last drill that is left follows itself.
  const [turn, setTurn] = useState({ number: isInSet ? first : nextDrill(set) });
  const { answer: found, retry } = useAnswer(async () => {
    showAddress(`${linkTo(set)}&number=${turn.number + 1}`);
    const drill = await findDrill(game, set, turn.number);
    const opening = startPractice(drill.rules, [DISCIPLINES[game].default_target]);
    return { drill, game: placeBalls(opening, drill.layout.balls_mm) as Match };
  }, [turn]);
  if (retry)
    return (
      <div class="page centred">
        <Failed onRetry={retry} />
        <a href="/practice/drills">{w().allDrills}</a>
      </div>
    );
  if (!found) return <p class="page centred dim">{w().settingUp}</p>;
  const name = `${w().routes[set.route]} · ${t().levels[set.grade]}`;
  return (
    <DrillTable
      {...found}
      title={w().drillTitle(name, turn.number + 1, countMade(set), SET_SIZE)}
      about={`${w().about[set.route]} ${w().drillsHint}`}
      onMade={() => markMade(set, turn.number)}
      onNext={() => setTurn({ number: nextDrill(set, turn.number) })}
    />
  );
}

function Misses(): VNode {
  const waiting = keptMisses().filter(isPlayable);
  const [round, setRound] = useState(0);
  // It stays on the table once it is made, and whatever another tab does.
  const miss = useMemo(() => waiting[0], [round]);
  const game = useMemo(() => miss && matchAt(miss), [miss]);
  if (!miss || !game) return <Sets />;
  const isWaiting = ({ layout }: Attempt): boolean => isSame(layout, miss.layout);
  const next = (): void => {
    if (keptMisses().filter(isPlayable).some(isWaiting)) keepMiss(miss);
    setRound(round + 1);
  };
  const drop = (): void => {
    forgetMiss(miss);
    next();
  };
  return (
    <DrillTable
      key={round}
      game={game}
      title={w().missesTitle(t().games[game.rules.game], waiting.length)}
      about={w().missesHint}
      onMade={() => forgetMiss(miss)}
      onNext={next}
      actions={<Button onClick={drop}>{w().dropMiss}</Button>}
    />
  );
}
