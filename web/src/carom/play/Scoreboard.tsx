import type { VNode } from "preact";
import { SIDES } from "../../generated/constants.ts";
import { Name } from "../../rooms/Name.tsx";
import { sidesOf } from "../../rooms/names.ts";
import { t } from "../../text/index.ts";
import { type Ball, factsOf, type Match } from "../engine.ts";

export type Seated = { name: string; badge?: string };
type Props = { game: Match; seated: Seated[] };

export function BallIcon({ ball }: { ball: Ball }): VNode {
  return <i class={`ball ${ball}`} role="img" aria-label={t().touches[ball]} />;
}

function TimeOuts({ left, given }: { left: number; given: number }): VNode {
  return (
    <span class="time-outs" role="img" aria-label={t().timeOutsLeft(left)} title={t().timeOutsLeft(left)}>
      {Array.from({ length: given }, (_, index) => (
        <i key={index} class={index < left ? "" : "spent"} />
      ))}
    </span>
  );
}

export function Scores({ game, seated }: Props): VNode {
  const { seating, sides, turn, time_outs_left, shoot_out } = game.position;
  const facts = factsOf(game);
  return (
    <ul class="scores" aria-label={t().scoreboard}>
      {sides.map((side, index) => {
        const seats: readonly number[] = SIDES[seating][index] ?? [];
        const look = turn && seats.includes(turn.seat) ? "shooting" : side.out_on_turn === null ? "" : "out";
        const remaining = facts.sides[index]?.remaining ?? 0;
        const runs = shoot_out?.runs[index];
        const isFinishing = remaining === 0 && side.finishing_shots_left > 0;
        return (
          <li key={index} class={look} style={{ "--made": `${(100 * side.score) / side.target}%` }}>
            <div class="names">
              {seats.map((seat) => (
                <span key={seat} class={seat === turn?.seat ? "shooter" : ""}>
                  {seat === turn?.seat && <BallIcon ball={turn.cue_ball} />}
                  <Name label={seated[seat]?.name ?? ""} />
                  {seated[seat]?.badge && <span class="badge">{seated[seat].badge}</span>}
                  {time_outs_left && (
                    <TimeOuts left={time_outs_left[seat] ?? 0} given={game.rules.time_outs ?? 0} />
                  )}
                </span>
              ))}
              {runs?.length ? (
                <em class="runs">{t().shootOutRuns(runs.join(" · "))}</em>
              ) : (
                <small>
                  {isFinishing ? t().finishingLeft(side.finishing_shots_left) : t().toGo(remaining)}
                </small>
              )}
            </div>
            <p class="score" translate={false}>
              <b>{side.score}</b>
              <small>/{side.target}</small>
            </p>
          </li>
        );
      })}
    </ul>
  );
}

export function Statistics({ game, seated }: Props): VNode {
  const { seating, sides } = game.position;
  const facts = factsOf(game).sides;
  const limit = game.rules.inning_limit;
  const rows: [string, (string | number)[]][] = [
    [t().score, sides.map(({ score }) => score)],
    [t().remaining, facts.map(({ remaining }) => remaining)],
    [t().innings, sides.map(({ innings }) => (limit ? `${innings}/${limit}` : innings))],
    [t().run, sides.map(({ run }) => run)],
    [t().highRun, sides.map(({ high_run }) => high_run)],
    [t().average, facts.map(({ average }) => average.toFixed(3))],
    [t().fouls, sides.map(({ fouls }) => fouls)],
  ];
  return (
    <section class="card">
      <table class="figures statistics">
        <thead>
          <tr>
            <th>{t().scoreboard}</th>
            {sidesOf(seating).map((seats, side) => (
              <th key={side}>
                {seats.map((seat) => (
                  <bdi key={seat} translate={false}>
                    {seated[seat]?.name}
                  </bdi>
                ))}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, values]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {values.map((value, side) => (
                <td key={side}>{value}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
