import type { en } from "./words.en.ts";

const SIDES = { left: "왼쪽", right: "오른쪽", full: "정면" };

/** A share of the ball, in eighths where it can be, and else in sixteenths or thirty-seconds. */
function share(eighths: number): string {
  const parts = [1, 2].find((parts) => Number.isInteger(parts * eighths)) ?? 4;
  return `${parts * eighths}/${8 * parts}`;
}

const tips = (count: number): string => (count === 0.5 ? "반 팁" : `${count}팁`);

export const ko: typeof en = {
  routes: {
    "outside-angle": "뒤돌리기",
    "side-angle": "옆돌리기",
    "inside-angle": "앞돌리기",
    "bias-angle": "비껴치기",
    "grand-rotation": "대회전",
    bank: "빈쿠션",
    "cross-table": "더블",
    follow: "밀어치기",
    draw: "끌어치기",
    "cushion-first": "빈쿠션",
    direct: "바로치기",
    "off-the-cushion": "쿠션치기",
    other: "기타",
  },
  about: {
    "outside-angle": "1적구의 바깥쪽을 맞히고 장쿠션, 단쿠션, 장쿠션 순으로 돌립니다.",
    "side-angle": "1적구를 맞히고 옆의 장쿠션으로 보내 단쿠션, 맞은편 장쿠션 순으로 돌립니다.",
    "inside-angle": "1적구의 안쪽을 맞히고 단쿠션부터 돌립니다.",
    "bias-angle": "1적구를 얇게 비껴 맞히고, 회전을 살려 그 뒤의 쿠션에서 돌아 나오게 합니다.",
    "grand-rotation": "쿠션을 다섯 번 이상 맞히며 당구대를 크게 돌아 2적구로 갑니다.",
    bank: "공보다 쿠션을 먼저 맞힙니다.",
    "cross-table": "마주 보는 두 쿠션 사이를 오가게 합니다.",
    follow: "위 당점으로 쳐서, 수구가 첫 공을 밀고 나가 둘째 공에 맞게 합니다.",
    draw: "아래 당점으로 쳐서, 수구가 첫 공을 맞고 끌려와 둘째 공에 맞게 합니다.",
    "cushion-first": "빨간 공보다 쿠션을 먼저 맞힙니다.",
  },
  balls: { white: "흰 공", yellow: "노란 공", red: "빨간 공", red1: "빨간 공 1", red2: "빨간 공 2" },
  hit: (ball, side) => `${ball} ${SIDES[side]}`,
  cushionFirst: "쿠션 먼저",
  tip: (clock, count) => `${clock}시 ${count}팁`,
  centre: "중앙 당점",
  power: (pct) => `힘\u00a0${pct}%`,
  chance: "큐 오차가 있을 때의 득점 확률",
  routesTitle: "추천 경로",
  looking: "찾는 중…",
  noRoute: "이 배치에서는 득점하는 길을 찾지 못했습니다.",
  failed: "코치가 계산하지 못했습니다.",

  whyTitle: "빗나간 이유",
  changes: {
    thinner: (eighths) => `${share(eighths)} 두께만큼 더 얇게`,
    thicker: (eighths) => `${share(eighths)} 두께만큼 더 두껍게`,
    "aim-left": (deg) => `${deg}° 더 왼쪽으로`,
    "aim-right": (deg) => `${deg}° 더 오른쪽으로`,
    "more-power": (pct) => `더 세게(힘\u00a0+${pct}%)`,
    "less-power": (pct) => `더 약하게(힘\u00a0−${pct}%)`,
    "more-left": (count) => `당점을 ${tips(count)} 더 왼쪽으로`,
    "more-right": (count) => `당점을 ${tips(count)} 더 오른쪽으로`,
    higher: (count) => `당점을 ${tips(count)} 더 높게`,
    lower: (count) => `당점을 ${tips(count)} 더 낮게`,
  },
  wouldScore: (changes) => `${changes.join(", ")} 쳤으면 득점이었습니다.`,
  cueErrorMissed: "겨냥한 대로였다면 득점이었습니다. 큐 오차로 빗나갔습니다.",
  stillSlips: "이 게임에는 큐 오차가 있어서 그대로 쳐도 빗나갈 수 있습니다.",
  noSmallChange: "조금 고쳐서는 맞지 않습니다. 다른 길로 쳐야 하는 배치입니다.",
  played: "친 샷",
  asAimed: "겨냥한 샷",
  corrected: "고친 샷",
  tryIt: "이대로 다시 치기",
  tryInPractice: "연습에서 쳐 보기",

  player: "선수",
  noShots: "복기할 샷이 없습니다.",
  reviewing: (done, count) => `복기하는 중: ${count}샷 중 ${done}샷`,
  summary: (scored, count, played, best) =>
    `${count}샷 중 ${scored}샷 득점. 친 샷의 평균 확률은 ${played}, 최선의 길은 ${best}입니다.`,
  graph: "샷마다의 득점 확률과 최선의 길의 확률",
  legend: { scored: "득점", missed: "실패", best: "최선의 길" },
  costliest: "가장 아쉬운 선택",
  noneCostly: "최선의 길보다 뚜렷이 나쁜 선택은 없었습니다.",
  shotNumber: (number) => `샷 ${number}`,
  best: "최선",
  tryPosition: "이 배치 쳐 보기",

  drillsHint: "힌트 없이 성공해야 완료됩니다. 진도는 이 브라우저에 저장됩니다.",
  allDrills: "훈련 목록",
  nextDrill: "다음 문제",
  settingUp: "공을 놓는 중…",
  drillTitle: (name, number, made, size) => `${name} · ${number}번 · ${made}/${size} 완료`,
  scoreBy: (route) => `${route} 경로로 득점하세요.`,
  scoreAnyhow: "어느 길로든 득점하세요.",
  outcomes: {
    made: "성공!",
    helped: "도움을 받아 성공했습니다. 나중에 다시 나옵니다.",
    "other-route": "득점했지만 다른 길로 맞았습니다.",
    unchecked: "득점했지만 코치가 경로를 확인하지 못했습니다. 다시 쳐 보세요.",
  },
  misses: "놓친 공",
  missesHint: "놓친 배치는 힌트 없이 성공할 때까지 다시 나옵니다.",
  noMisses: "다시 칠 배치가 없습니다. 연습이나 경기에서 놓친 배치가 여기에 모입니다.",
  retryMisses: (count) => `다시 치기 (${count})`,
  missesTitle: (game, count) => `놓친 공 · ${game} · ${count}개 남음`,
  dropMiss: "이 배치 빼기",
};
