// The coach's advice in the player's language.

import { language, t } from "../../text/index.ts";
import { aimFacts, type Match, type Shot } from "../engine.ts";
import { raisedText } from "../play/words.ts";
import type { Correction } from "./engine.ts";
import { en } from "./words.en.ts";
import { ko } from "./words.ko.ts";

export function w(): typeof en {
  return language.value === "ko" ? ko : en;
}

export function chanceText(chance: number): string {
  return `${Math.round(100 * chance)}%`;
}

/** Which ball is hit, and on which side. The picture beside it has the eighths. */
export function sideWords(game: Match, shot: Shot): string {
  const { thickness } = aimFacts(game, shot);
  if (!thickness) return w().cushionFirst;
  const isOnlyRed = thickness.ball === "red1" && !game.position.layout.balls_mm.red2;
  return w().hit(w().balls[isOnlyRed ? "red" : thickness.ball], thickness.side ?? "full");
}

/** The tip and the power, and anything unusual about the stroke. */
export function cueWords(game: Match, shot: Shot): string[] {
  const { clock, tips } = aimFacts(game, shot).tip;
  return [
    clock ? w().tip(clock, tips) : w().centre,
    w().power(Math.round(shot.power_permille / 10)),
    ...(shot.stroke === "normal" ? [] : [t().strokes[shot.stroke]]),
    ...raisedText(shot),
  ];
}

export function correctionText({ changes }: Correction): string {
  const amount = (change: Correction["changes"][number]): number =>
    "eighths" in change
      ? change.eighths
      : "deg" in change
        ? change.deg
        : "pct" in change
          ? change.pct
          : change.tips;
  return w().wouldScore(changes.map((change) => w().changes[change.type](Number(amount(change).toFixed(2)))));
}
