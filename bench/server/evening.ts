// Bots that wait for their calls as `carom bot --tournament` does, shoot at random, and resign.

import { setTimeout as sleep } from "node:timers/promises";
import { Guest, gamePart, newToken, roomPart } from "./guest.ts";
import { randomShot } from "./rooms.ts";
import type { Server } from "./servers.ts";

type Call = { room: string; opponent: string };
/** One match as one of its bots saw it. */
type Visit = Call & { calledMs: number; endedMs: number };
export type Bot = { name: string; key: string; visits: Visit[] };

const SHOT_GAP_MS = 200;
/** Matches differ in length, so that their results come apart as well as together. */
const [LEAST_SHOTS, MOST_SHOTS] = [4, 12];

export class Evening {
  readonly over = Promise.withResolvers<void>();
  readonly shotsMs: number[] = [];
  readonly faults: string[] = [];
  private readonly server: Server;
  private visitsLeft: number;

  constructor(server: Server, bots: Bot[], matches: number) {
    [this.server, this.visitsLeft] = [server, 2 * matches];
    for (const bot of bots) this.attend(bot, bots).catch((error) => this.fail(`${error}`));
  }

  private async attend(bot: Bot, bots: Bot[]): Promise<void> {
    while (this.visitsLeft > 0) {
      const known = bot.visits.at(-1)?.room ?? "";
      const { calls = [] } = await this.server.ask<{ calls?: Call[] }>(
        `me?wait_ms=25000&known=${known}`,
        bot.key,
      );
      const call = calls.find((call) => call.room !== known);
      if (!call) continue;
      const [{ room, opponent }, calledMs] = [call, performance.now()];
      const places = bots.indexOf(bot) * bots.findIndex((other) => other.name === opponent);
      await this.play(bot, room, LEAST_SHOTS + (places % (MOST_SHOTS - LEAST_SHOTS + 1)));
      bot.visits.push({ room, opponent, calledMs, endedMs: performance.now() });
      if (--this.visitsLeft === 0) this.over.resolve();
    }
  }

  private async play({ name, key }: Bot, room: string, shots: number): Promise<void> {
    const guest = new Guest(this.server, {
      type: "join",
      room,
      key,
      token: newToken(),
      player: { name, bot: true },
    });
    const ended = Promise.withResolvers<undefined>();
    let seat: number | undefined;
    guest.onText = (text) => {
      const { snapshot, player, room, game } = JSON.parse(text);
      seat ??= snapshot?.players.find(({ id }: { id: number }) => id === player).seat;
      const turn = game?.next ?? (room?.game ?? snapshot?.play?.game)?.position.turn;
      if (turn && turn.seat === seat) void this.takeTurn(guest, turn.number, shots);
      if (room?.type === "ended") ended.resolve(undefined);
    };
    const refusal = await Promise.race([ended.promise, guest.closed]);
    if (refusal) throw new Error(refusal.code);
    guest.wire.close();
  }

  private async takeTurn(guest: Guest, turn: number, shots: number): Promise<void> {
    await sleep(SHOT_GAP_MS);
    const beganMs = performance.now();
    const part = turn > shots ? roomPart("resign") : gamePart({ type: "shoot", turn, shot: randomShot() });
    const refusal = await guest.command(part);
    if (refusal) this.fail(refusal.code);
    else if (turn <= shots) this.shotsMs.push(performance.now() - beganMs);
  }

  private fail(why: string): void {
    this.faults.push(why);
    this.over.resolve();
  }
}
