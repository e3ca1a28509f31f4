import type { Tournament } from "../generated/club.ts";

/** The whole tournament, from what was known and an answer that may hold only what has changed since. */
export function merged(known: Tournament | undefined, answer: Tournament): Tournament {
  if (!known || !answer.partial) return answer;
  const byNumber = new Map([...known.matches, ...answer.matches].map((match) => [match.number, match]));
  const matches = [...byNumber.values()].sort((a, b) => a.number - b.number);
  const { standings, groups, bracket, notes } = answer.version === known.version ? known : answer;
  return { ...answer, partial: false, standings, groups, bracket, notes, matches };
}
