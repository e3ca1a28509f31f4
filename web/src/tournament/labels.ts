// A tournament's terms, stages and entrants, in words.

import type { Rules } from "../carom/engine.ts";
import type { Pairing, Standing, Tournament, TournamentSummary, TournamentTerms } from "../generated/club.ts";
import { DISCIPLINES } from "../generated/constants.ts";
import { member } from "../online/member.ts";
import { gameTitle } from "../rooms/names.ts";
import { t } from "../text/index.ts";
import { asMember, asProgram } from "../ui/labels.ts";
import { w } from "./words.ts";

/** Terms may leave any option at its default. */
export function rulesOf({ rules }: TournamentTerms): Rules {
  const chosen = rules as Partial<Rules> | null;
  return { ...(DISCIPLINES[chosen?.game ?? "four-ball"] ?? DISCIPLINES["four-ball"]).rules, ...chosen };
}

export function termsInBrief(terms: TournamentTerms): string {
  return [
    gameTitle("carom", rulesOf(terms)),
    w().formats[terms.format] ?? terms.format,
    ...(terms.pairs ? [w().pairs] : []),
    terms.target == null ? w().handicaps : `${t().target} ${terms.target}`,
  ].join(" · ");
}

export function phaseText({ phase, paused, cancelled }: TournamentSummary): string {
  if (cancelled) return w().cancelled;
  return paused && phase !== "finished" ? w().paused : (w().phases[phase] ?? phase);
}

/** By how many places the round has for entrants. */
export function roundName(roundOf: number): string {
  return w().lastRounds[Math.log2(roundOf) - 1] ?? w().roundOf(roundOf);
}

export function stageText({ round, group, round_of, third_place }: Pairing): string {
  if (third_place) return w().thirdPlace;
  if (round_of) return roundName(round_of);
  return group ? `${w().group(group)} · ${w().round(round)}` : w().round(round);
}

/** Whether its players have been called, and it has no result yet. */
export function isOn({ status }: Pairing): boolean {
  return status === "called" || status === "playing" || status === "at-table";
}

/** Whether a knock-out is the whole tournament, or has followed its groups. */
export function isInKnockOut({ terms, matches }: Tournament): boolean {
  return terms.format === "knock-out" || matches.some(({ round_of, third_place }) => round_of || third_place);
}

export function entrantLabel({ members, bots }: Standing): string {
  return members
    .map((name) => (bots.includes(name) ? asProgram(asMember(name)) : asMember(name)))
    .join(" + ");
}

export function entrantOf({ standings }: Tournament, name: string | undefined): Standing | undefined {
  const lines = standings.filter(({ members }) => name !== undefined && members.includes(name));
  return lines.find(({ withdrawn }) => !withdrawn) ?? lines[0];
}

export function ownEntrant(tournament: Tournament): Standing | undefined {
  return entrantOf(tournament, member.value?.name);
}
