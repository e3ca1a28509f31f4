// As many sockets on one node as the machine's limits allow.

import { readFileSync } from "node:fs";
import { type Cost, Crowd, SPARE_FILES } from "./crowd.ts";
import { HEARTBEAT_S, SEATS } from "./play.ts";
import { openFilesLimit, Server } from "./servers.ts";
import { heading, row } from "./tables.ts";
import { type Choices, figures, medianAndRange, printTargets } from "./turns.ts";

const GOAL = 100_000;
/** Both ends of a socket, in the kernel and in the processes, with room to spare. */
const MACHINE_KIB_A_SOCKET = 48;
const SHOT_GAP_S = 20;

type Limit = { sockets: number; cause: string };

function tightestLimit(chosenRooms?: number): Limit {
  const numberIn = (path: string, pattern: RegExp): number =>
    Number(pattern.exec(readFileSync(path, "utf8"))?.[1]);
  const freeKib = numberIn("/proc/meminfo", /MemAvailable:\s+(\d+)/);
  const freeFiles = numberIn("/proc/sys/fs/file-max", /(\d+)/) - numberIn("/proc/sys/fs/file-nr", /(\d+)/);
  const limits: Limit[] = [
    chosenRooms ? { sockets: SEATS * chosenRooms, cause: "`--rooms`" } : { sockets: GOAL, cause: "The goal" },
    { sockets: openFilesLimit() - SPARE_FILES, cause: `${openFilesLimit()} open files a process` },
    { sockets: freeFiles / 2 - SPARE_FILES, cause: "The system's open files" },
    { sockets: freeKib / MACHINE_KIB_A_SOCKET, cause: "Free memory" },
  ];
  return limits.reduce((tightest, limit) => (limit.sockets < tightest.sockets ? limit : tightest));
}

/** The rooms play lightly and then rest, each for whole heartbeats. */
export async function sockets(choices: Choices): Promise<void> {
  const limit = tightestLimit(choices.rooms);
  const rooms = Math.floor(limit.sockets / SEATS);
  const seconds = HEARTBEAT_S * Math.ceil((choices.seconds ?? HEARTBEAT_S) / HEARTBEAT_S);
  const perS = rooms / SHOT_GAP_S;
  const [playing, idle] = [{ costs: [] as Cost[] }, { costs: [] as Cost[] }];
  for (let round = 0; round < choices.rounds; round++) {
    const server = await Server.carom("sqlite", [`--max-rooms=${rooms}`, `--max-sockets=${SEATS * rooms}`]);
    const crowd = await Crowd.seat("Carom, SQLite", server, { kind: "carom-shots" }, rooms);
    playing.costs.push(await crowd.measure({ perS, seconds }));
    idle.costs.push(await crowd.measure({ perS: 0, seconds }));
    await crowd.leave();
  }

  heading(
    "Sockets",
    "Limited by",
    "KiB a socket",
    "Idle CPU %",
    "Shots a second",
    "CPU %",
    "p50 ms",
    "p99 ms",
  );
  row(
    ...[SEATS * rooms, limit.cause, medianAndRange(figures(idle, "socketKib"), 1)],
    ...[medianAndRange(figures(idle, "cpuPercent"), 1), perS.toFixed(0)],
    ...(["cpuPercent", "p50Ms", "p99Ms"] as const).map((figure) =>
      medianAndRange(figures(playing, figure), 1),
    ),
  );
  const delivered = Math.min(...figures(playing, "deliveredPercent"));
  printTargets(
    [{ name: "Delivered %, in the worst run", values: [delivered], digits: 2, least: 100 }],
    idle.costs,
  );
}
