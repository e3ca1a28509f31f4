// A member's figures, in words.

import type { Figures } from "../generated/club.ts";
import { language } from "../text/index.ts";

/** A rating that is less sure than this is ranked after the rest. */
const SURE_DEVIATION = 150;

export function averageOf({ scoring_shots, innings }: Pick<Figures, "scoring_shots" | "innings">): number {
  return scoring_shots / Math.max(1, innings);
}

export function isRatingProvisional({ rating_deviation }: Figures): boolean {
  return (rating_deviation ?? 0) > SURE_DEVIATION;
}

export function ratingText(figures: Figures): string {
  return figures.rating == null ? "–" : `${figures.rating}${isRatingProvisional(figures) ? "?" : ""}`;
}

export function dateText(unixS: number): string {
  return new Date(1000 * unixS).toLocaleDateString(language.value, { dateStyle: "medium" });
}

/** For a countdown, which stops at 0:00. */
export function minutesAndSeconds(leftS: number): string {
  const wholeS = Math.max(0, Math.ceil(leftS));
  return `${Math.floor(wholeS / 60)}:${`${wholeS % 60}`.padStart(2, "0")}`;
}
