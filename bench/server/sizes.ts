// How large a real shot's messages are, so that the relay can carry as much.

import { once } from "node:events";
import { decode, encode } from "@msgpack/msgpack";

export type Sizes = { shotBytes: number; resultBytes: number };

/** Plays one shot on a Carom server. */
export async function measureSizes(url: string): Promise<Sizes> {
  const socket = new WebSocket(`${url}/ws`);
  socket.binaryType = "arraybuffer";
  await once(socket, "open");
  const shot = { aim_mdeg: 123_456, power_permille: 450, side_pct: 10, top_pct: 10, stroke: "normal" };
  const command = encode({ type: "command", n: 1, game: { type: "shoot", turn: 1, shot } });
  const player = { name: "Probe", ready: true, bot: true };
  socket.send(encode({ protocol: 1, type: "create", token: "1".repeat(32), seating: "1", player }));
  return new Promise((resolve) => {
    socket.onmessage = ({ data }: { data: ArrayBuffer }): void => {
      const { room, game } = decode(data) as { room?: { type?: string }; game?: unknown };
      if (room?.type === "started") socket.send(command);
      if (!game) return;
      socket.close();
      resolve({ shotBytes: command.length, resultBytes: data.byteLength });
    };
  });
}
