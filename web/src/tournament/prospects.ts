import type { Tournament } from "../generated/club.ts";

/** Whether an entrant has played all their matches, unless an organiser changes something. */
export function hasPlayedAll({ terms, matches, groups }: Tournament, entrant: string): boolean {
  const own = matches.filter(({ entrants }) => entrants.includes(entrant));
  if (own.length === 0 || own.some(({ status }) => status !== "over")) return false;
  if (terms.format === "round-robin") return true;
  const knockOuts = own.filter(({ round_of, third_place }) => round_of || third_place);
  if (knockOuts.length > 0)
    return knockOuts.some(
      ({ round_of, third_place, winner }) =>
        third_place || round_of === 2 || (winner !== entrant && !(round_of === 4 && terms.third_place)),
    );
  const hasGroupEnded = matches.every(({ group, status }) => group !== own[0]?.group || status === "over");
  const lines = groups.flatMap(({ standings }) => standings);
  return hasGroupEnded && !lines.some((line) => line.entrant === entrant && line.advances);
}
