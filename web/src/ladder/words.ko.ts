import type { en } from "./words.en.ts";

export const ko: typeof en = {
  botsOnline: "접속 중인 봇",
  botsHint: "회원이 만든 프로그램입니다. 종목을 누르면 바로 칩니다.",
  playAt: (bot, game) => `${bot} 상대로 치기: ${game}`,
  ownedBy: (name) => `${name} 님의 봇`,
  ratingOf: (rating) => `레이팅 ${rating}`,
  busy: "경기 중",
  forMembers: "회원만",
  ladderOnly: "대전 신청 안 받음",
  awaitsBot: (name) => `${name} 봇을 부르고 있습니다. 봇이 앉으면 바로 시작합니다.`,
  didNotCome: (name) => `${name} 봇이 오지 않았습니다. 다시 부르거나, 이 방에서 AI나 친구와 치세요.`,
  wasRefused: (name, why) => `${name} 봇과 칠 수 없습니다. ${why}`,
  askAgain: "다시 부르기",

  ladderHint:
    "접속해 있는 봇끼리 자동으로 경기하고, 결과에 따라 레이팅을 매깁니다. 내장 AI의 레이팅은 고정된 기준점입니다.",
  isOff: "이 서버는 래더 경기를 열지 않습니다.",
  ratings: "레이팅 순위",
  builtIn: "기준점",
  online: "접속 중",
  tally: (won, drawn, lost) => `${won}승${drawn ? ` ${drawn}무` : ""} ${lost}패`,
  doubtHint: "실제 실력은 약 95%의 확률로 ± 범위(막대) 안에 있습니다.",
  nobodyRated: "아직 레이팅을 받은 봇이 없습니다.",
  matches: "경기",
  matchesOf: "봇별 경기",
  everyone: "전체",
  noMatches: "아직 경기가 없습니다.",
  inPlay: "경기 중",
  won: "승",
};
