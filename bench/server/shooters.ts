// Rooms of four who shoot, on Carom and on Colyseus. A shot is heard when all four have its result.

import { decode, encode } from "@msgpack/msgpack";
import { newToken } from "./guest.ts";
import { HEARTBEAT_S, SEATS, type Seating } from "./play.ts";
import { ENDLESS } from "./rooms.ts";
import { type Route, Wire } from "./wire.ts";

type Turn = { number: number; seat: number };

type Message =
  | { type: "welcome"; room: string }
  | { type: "event"; room?: { type: string }; game?: { next?: Turn } }
  | { type: "refused" | "closed"; code: string };

const PING = encode({ type: "ping" });
const [VERDICT, PONG] = [Buffer.from("verdict"), Buffer.from(encode("pong"))];

/** A bot's socket. Like the client library, it sends `ping` when no frame has come for a heartbeat. */
function connectBot(route: Route, onBytes: (bytes: Buffer) => void, onEnd: (why: string) => void): Wire {
  const silence = setTimeout(() => wire.send(PING), 1000 * HEARTBEAT_S);
  const wire: Wire = new Wire(
    { ...route, subprotocol: "carom.msgpack" },
    {
      onPing: () => silence.refresh(),
      onBytes: (bytes) => {
        silence.refresh();
        onBytes(bytes);
      },
      onEnd,
    },
  );
  return wire;
}

function randomShot(): object {
  const below = (count: number): number => Math.floor(count * Math.random());
  const tip = { side_pct: below(141) - 70, top_pct: below(141) - 70 };
  return { aim_mdeg: below(360_000), power_permille: 200 + below(801), ...tip, stroke: "normal" };
}

export const caromShooters: Seating = {
  hearings: 1,
  async seat(route, { onHeard, onFault }) {
    const bots: { wire: Wire; lastN: number }[] = [];
    /** A shot names its turn, so it waits for the one before. That wait counts in its time. */
    const unanswered: number[] = [];
    let turn: Turn | undefined = { number: 1, seat: 0 };
    let results = 0;
    const shoot = (): void => {
      const bot = turn && bots[turn.seat];
      const game = { type: "shoot", turn: turn?.number, shot: randomShot() };
      if (bot) bot.wire.send(encode({ type: "command", n: ++bot.lastN, game }));
      else onFault("the match is over");
    };
    const hearResult = (bytes: Buffer): void => {
      if (++results % SEATS > 0) return;
      onHeard(unanswered.shift() ?? 0);
      turn = (decode(bytes) as Message & { type: "event" }).game?.next;
      if (unanswered.length > 0) shoot();
    };

    /** It settles at a fault too, which then counts against the run. */
    const started = Promise.withResolvers<void>();
    const enter = (hello: object): Promise<string> =>
      new Promise((welcome, reject) => {
        const fail = (why: string): void => {
          reject(new Error(`a bot was not seated: ${why}`));
          started.resolve();
          onFault(why);
        };
        const hear = (bytes: Buffer): void => {
          if (bytes.length < 32 && bytes.includes(PONG)) return;
          if (unanswered.length > 0 && bytes.includes(VERDICT)) hearResult(bytes);
          else read(decode(bytes) as Message);
        };
        const read = (message: Message): void => {
          if (message.type === "welcome") welcome(message.room);
          else if (message.type !== "event") fail(message.code);
          else if (message.room?.type === "started") started.resolve();
        };
        const wire = connectBot(route, hear, fail);
        const player = { name: `Load ${bots.length}`, ready: true, bot: true, ...ENDLESS };
        wire.send(encode({ protocol: 1, token: newToken(), player, ...hello }));
        bots.push({ wire, lastN: 0 });
      });
    const room = await enter({ type: "create", seating: "2v2" });
    while (bots.length < SEATS) await enter({ type: "join", room });
    await started.promise;
    return (id) => unanswered.push(id) === 1 && shoot();
  },
};

/** The first bytes of Colyseus's frames, from `Protocol` in `@colyseus/shared-types`. */
const [JOIN_ROOM, ROOM_DATA, ROOM_DATA_BYTES] = [10, 13, 17];

type Reservation = { processId: string; roomId: string; sessionId: string };

/** It speaks as Colyseus's SDK does, which would add its own pauses to Colyseus's times. */
export function colyseusShooters(shotBytes: number): Seating {
  const shot = Buffer.from([ROOM_DATA, ...encode("shot"), ...encode(new Uint8Array(shotBytes))]);
  return {
    hearings: 1,
    async seat(route, { onHeard, onFault }) {
      const wires: Wire[] = [];
      const unanswered: number[] = [];
      let [results, shots] = [0, 0];
      const enter = async (path: string): Promise<string> => {
        const posting = { method: "POST", headers: { "Content-Type": "application/json" }, body: "{}" };
        const response = await fetch(`${route.url}/matchmake/${path}`, posting);
        if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
        const { processId, roomId, sessionId }: Reservation = await response.json();
        return new Promise((resolve, reject) => {
          const wire: Wire = new Wire(
            { ...route, path: `/${processId}/${roomId}?sessionId=${sessionId}` },
            {
              onBytes: ([kind]) => {
                if (kind === ROOM_DATA_BYTES) {
                  if (++results % SEATS === 0) onHeard(unanswered.shift() ?? 0);
                } else if (kind === JOIN_ROOM) {
                  wire.send(Uint8Array.of(JOIN_ROOM));
                  resolve(roomId);
                } else onFault(`a frame of kind ${kind}`);
              },
              onEnd: (why) => {
                reject(new Error(`a socket was not seated: ${why}`));
                onFault(why);
              },
            },
          );
          wires.push(wire);
        });
      };
      const room = await enter("create/relay");
      while (wires.length < SEATS) await enter(`joinById/${room}`);
      return (id) => {
        unanswered.push(id);
        wires[shots++ % SEATS]?.send(shot);
      };
    },
  };
}
