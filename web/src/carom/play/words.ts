// Shots and verdicts in the player's language.

import { t } from "../../text/index.ts";
import type { Match, Run, Shot, Verdict } from "../engine.ts";

export function couldScore({ rules, position }: Match): boolean {
  const { yellow, red1, red2 } = position.layout.balls_mm;
  return Boolean(red1 && (rules.game === "four-ball" ? red2 : yellow));
}

/** Where a ball is missing nothing could have scored, so a shot is described and not called a miss. */
export function resultText({ before, facts }: Run, verdict: Verdict = facts.verdict): string {
  if (verdict.played_into) return t().verdicts.frozen(t().touches[verdict.played_into]);
  if (verdict.foul === "opening" && before.rules.federation_opening) return t().verdicts.federationOpening;
  return couldScore(before) || verdict.reason === "foul" ? verdictText(verdict) : travelText(facts.travel_mm);
}

export function travelText(travelMm: number): string {
  return t().travelled((travelMm / 1000).toFixed(1));
}

function verdictText({ foul, reason, cushions, near_miss_mm }: Verdict): string {
  const words = t().verdicts;
  if (!reason) return words.scored;
  if (foul || reason === "foul") return words[foul ?? "opponent-ball"];
  const why = words[reason];
  const text = typeof why === "string" ? why : why(cushions?.made ?? 0, cushions?.needed ?? 0);
  return near_miss_mm == null ? text : `${text} ${words.nearMiss(Math.max(0.1, near_miss_mm).toFixed(1))}`;
}

export function powerText(powerPermille: number): string {
  return `${Math.round(powerPermille / 10)} %`;
}

export function signed(value: number, digits: number): string {
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${Math.abs(value).toFixed(digits)}`;
}

/** Nothing for a level cue. */
export function raisedText({ elevation_deg }: Shot): string[] {
  return elevation_deg ? [`${t().rules.masse} ${elevation_deg}°`] : [];
}

export function tipText({ side_pct, top_pct }: Shot): string {
  return `${t().side} ${signed(side_pct / 100, 2)} · ${t().top} ${signed(top_pct / 100, 2)}`;
}
