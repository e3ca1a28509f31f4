// Live aim, beside Bun's bare publish/subscribe.

import { HEARTBEAT_S, SEATS } from "./play.ts";
import { Server } from "./servers.ts";
import {
  against,
  type Choices,
  type Entrant,
  figures,
  printCosts,
  printTargets,
  takeTurns,
} from "./turns.ts";

/** The page sends its aim every 70 ms. */
const AIMS_PER_S = 14;
const WARM_UP_S = 5;

export async function aim(choices: Choices): Promise<void> {
  const { rooms = 300, seconds = HEARTBEAT_S } = choices;
  const bun: Entrant = { name: "Bun", players: { kind: "bun-aim" }, start: Server.bun, costs: [] };
  const carom: Entrant = {
    name: "Carom, SQLite",
    players: { kind: "carom-aim" },
    start: () => Server.carom("sqlite", [`--max-rooms=${rooms}`, `--max-sockets=${SEATS * rooms}`]),
    costs: [],
  };
  const perS = AIMS_PER_S * rooms;
  const warmUp = [{ perS, seconds: Math.min(WARM_UP_S, seconds) }];
  await takeTurns([bun, carom], { rooms, warmUp, measured: { perS, seconds } }, choices);

  console.log(`\n${SEATS * rooms} sockets, ${perS} aims a second`);
  printCosts([bun, carom], "an aim");
  printTargets(
    [
      { name: "CPU an aim, over Bun's", values: against(carom, bun, "messageUs"), digits: 2, most: 1 },
      { name: "Memory a socket, over Bun's", values: against(carom, bun, "socketKib"), digits: 2, most: 1 },
      { name: "Delivered %", values: figures(carom, "deliveredPercent"), digits: 2, least: 99 },
      { name: "p99, ms above Bun's", values: against(carom, bun, "p99Ms", "excess"), digits: 1, most: 5 },
    ],
    [...bun.costs, ...carom.costs],
  );
}
