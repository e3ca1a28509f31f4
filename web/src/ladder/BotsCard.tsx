import type { VNode } from "preact";
import { DISCIPLINE_NAMES } from "../carom/RulesForm.tsx";
import { useButtonAction } from "../club/action.ts";
import { labelOf } from "../club/parts.tsx";
import type { Resident } from "../generated/club.ts";
import { member } from "../online/member.ts";
import { t } from "../text/index.ts";
import { Linked } from "../ui/marks.tsx";
import { verbatim } from "../ui/translation.tsx";
import { playBot } from "./challenge.ts";
import { w } from "./words.ts";

/** The resident bots that are online, each with a button for each game that it plays. */
export function BotsCard({ bots }: { bots: Resident[] }): VNode {
  const { run, isBusy } = useButtonAction();
  const row = (bot: Resident): VNode => {
    const games = DISCIPLINE_NAMES.filter((game) => bot.games.includes(game));
    const obstacle =
      games.length === 0
        ? w().ladderOnly
        : bot.members_only && !member.value
          ? w().forMembers
          : bot.free === 0 && w().busy;
    return (
      <li key={bot.name}>
        <span>
          <b>
            <Linked label={labelOf(bot)} />
          </b>
          <small>
            {[
              w().ownedBy(verbatim(bot.owner)),
              ...(bot.rating == null ? [] : [w().ratingOf(bot.rating)]),
            ].join(" · ")}
          </small>
        </span>
        <div class="row">
          {obstacle ? (
            <span class="badge">{obstacle}</span>
          ) : (
            games.map((game) => (
              <button
                key={game}
                type="button"
                aria-label={w().playAt(bot.name, t().games[game])}
                disabled={isBusy}
                onClick={() => run(() => playBot(bot, game))}
              >
                {t().games[game]}
              </button>
            ))
          )}
        </div>
      </li>
    );
  };
  return (
    <section class="card bots">
      <h2>{w().botsOnline}</h2>
      <p class="dim">{w().botsHint}</p>
      <ul class="listing">{bots.map(row)}</ul>
    </section>
  );
}
