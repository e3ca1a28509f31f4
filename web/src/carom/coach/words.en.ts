import type { RouteName } from "./engine.ts";

const SMALL_EIGHTHS: Record<number, string> = {
  0.25: "a hair (1/32)",
  0.5: "half an eighth",
  0.75: "nearly an eighth",
  1: "one eighth",
};
const eighths = (count: number): string => SMALL_EIGHTHS[count] ?? `${count} eighths`;
const tips = (count: number): string =>
  count === 0.5 ? "half a tip" : `${count} tip${count === 1 ? "" : "s"}`;

export const en = {
  routes: {
    "outside-angle": "Outside angle",
    "side-angle": "Side angle",
    "inside-angle": "Inside angle",
    "bias-angle": "Bias angle",
    "grand-rotation": "Twice around",
    bank: "Bank shot",
    "cross-table": "Cross-table",
    follow: "Follow",
    draw: "Draw",
    "cushion-first": "Cushion first",
    direct: "Direct",
    "off-the-cushion": "Off the cushion",
    other: "Other route",
  } satisfies Record<RouteName, string>,
  about: {
    "outside-angle": "Hit the first ball on its outer side, then go round: long, short and long cushion.",
    "side-angle":
      "Go from the first ball across to the long cushion beside it, then the short and the other long one.",
    "inside-angle":
      "Go from the first ball on to the short cushion ahead, then round the table the same way.",
    "bias-angle":
      "Clip the first ball thinly, and let side spin bring the cue ball back off the cushion behind it.",
    "grand-rotation": "Go round the table one way, off five cushions or more, before the second ball.",
    bank: "Play into a cushion before either ball.",
    "cross-table": "Cross the table and come back, between two cushions that face each other.",
    follow: "Strike high, so that the cue ball runs on through the first red to the second.",
    draw: "Strike low, so that the cue ball comes back off the first red to the second.",
    "cushion-first": "Play into a cushion before either red.",
  } as Partial<Record<RouteName, string>>,
  balls: { white: "White", yellow: "Yellow", red: "Red", red1: "Red 1", red2: "Red 2" },
  hit: (ball: string, side: "left" | "right" | "full") => `${ball}, ${side}`,
  cushionFirst: "Cushion first",
  tip: (clock: number, count: number) => `${tips(count)} at ${clock}`,
  centre: "Centre",
  power: (pct: number) => `power\u00a0${pct}%`,
  chance: "The chance of scoring, with cue error",
  routesTitle: "Routes",
  looking: "Looking…",
  noRoute: "The coach found no shot that scores from here.",
  failed: "The coach could not work that out.",

  whyTitle: "Why it missed",
  changes: {
    thinner: (count: number) => `${eighths(count)} thinner`,
    thicker: (count: number) => `${eighths(count)} thicker`,
    "aim-left": (deg: number) => `aimed ${deg}° further left`,
    "aim-right": (deg: number) => `aimed ${deg}° further right`,
    "more-power": (pct: number) => `with more power (+${pct}%)`,
    "less-power": (pct: number) => `with less power (−${pct}%)`,
    "more-left": (count: number) => `struck ${tips(count)} further left`,
    "more-right": (count: number) => `struck ${tips(count)} further right`,
    higher: (count: number) => `struck ${tips(count)} higher`,
    lower: (count: number) => `struck ${tips(count)} lower`,
  },
  wouldScore: (changes: string[]) => `It would have scored ${changes.join(" and ")}.`,
  cueErrorMissed: "As you aimed it, it would have scored. Cue error made it miss.",
  stillSlips: "This game has cue error, so that shot can still miss.",
  noSmallChange: "No small change would have scored. This position needs another route.",
  played: "As played",
  asAimed: "As aimed",
  corrected: "Corrected",
  tryIt: "Try it that way",
  tryInPractice: "Try it in practice",

  player: "Player",
  noShots: "There is no shot to review.",
  reviewing: (done: number, count: number) => `Reviewing: ${done} of ${count} shots.`,
  summary: (scored: number, count: number, played: string, best: string) =>
    `${scored} of ${count} scored. The shots had a mean chance of ${played}, and the best routes ${best}.`,
  graph: "Each shot's chance, beside that of the best route",
  legend: { scored: "Scored", missed: "Missed", best: "Best route" },
  costliest: "Costliest choices",
  noneCostly: "No choice was clearly worse than the best.",
  shotNumber: (number: number) => `Shot ${number}`,
  best: "Best",
  tryPosition: "Try this position",

  drillsHint: "A position counts once you make it without a hint. This browser keeps your progress.",
  allDrills: "All drills",
  nextDrill: "Next",
  settingUp: "Setting up the balls…",
  drillTitle: (name: string, number: number, made: number, size: number) =>
    `${name} · No. ${number} · ${made}/${size} made`,
  scoreBy: (route: string) => `Score by this route: ${route.toLowerCase()}.`,
  scoreAnyhow: "Score by any route.",
  outcomes: {
    made: "Made!",
    helped: "Made with help, so it will come back.",
    "other-route": "It scored, but by another route.",
    unchecked: "It scored, but the coach could not check the route. Play it again.",
  },
  misses: "My misses",
  missesHint: "Positions that you missed come back until you make them without a hint.",
  noMisses: "None is waiting. When you miss in practice or in a match, the position is kept here.",
  retryMisses: (count: number) => `Play them again (${count})`,
  missesTitle: (game: string, count: number) => `My misses · ${game} · ${count} left`,
  dropMiss: "Drop this position",
};
