// A server full of rooms, and what it costs while they play.

import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Heard, type Orders, type Players, SEATS, type Spell } from "./play.ts";
import { openFilesLimit, type Server, tied } from "./servers.ts";
import { percentile } from "./tables.ts";

/** `messageUs` is the server's CPU time for each message sent to it. `lateMs` is the generator's own p99. */
export type Cost = {
  socketKib: number;
  messageUs: number;
  cpuPercent: number;
  deliveredPercent: number;
  p50Ms: number;
  p99Ms: number;
  lateMs: number;
  faults: number;
};

/** A process's files other than its players' sockets. */
export const SPARE_FILES = 100;
const ROOMS_A_PROCESS = 2500;
/** Lets a server finish starting, before its memory is read as empty. */
const SETTLING_MS = 500;

export class Crowd {
  private readonly name: string;
  private readonly server: Server;
  private readonly rooms: number;
  private readonly emptyKib: number;
  private readonly generators: { child: ChildProcess; rooms: number }[] = [];

  private constructor(name: string, server: Server, players: Players, rooms: number) {
    [this.name, this.server, this.rooms, this.emptyKib] = [name, server, rooms, server.residentKib()];
    const most = Math.min(ROOMS_A_PROCESS, Math.floor((openFilesLimit() - SPARE_FILES) / SEATS));
    for (let firstRoom = 0; firstRoom < rooms; firstRoom += most) {
      const orders: Orders = {
        players,
        url: server.url,
        firstRoom,
        rooms: Math.min(most, rooms - firstRoom),
      };
      const script = join(import.meta.dirname, "generator.ts");
      const child = tied(fork(script, [JSON.stringify(orders)], { serialization: "advanced" }));
      this.generators.push({ child, rooms: orders.rooms });
    }
  }

  static async seat(name: string, server: Server, players: Players, rooms: number): Promise<Crowd> {
    if (SEATS * rooms + SPARE_FILES > openFilesLimit())
      throw new Error(`${SEATS * rooms} sockets are too many for \`ulimit -n\` ${openFilesLimit()}`);
    console.error(`Seating ${name}, pid ${server.process.pid}`);
    await sleep(SETTLING_MS);
    const crowd = new Crowd(name, server, players, rooms);
    await crowd.answers();
    return crowd;
  }

  play({ perS, seconds }: Spell): Promise<Heard[]> {
    for (const { child, rooms } of this.generators)
      child.send({ perS: (perS * rooms) / this.rooms, seconds });
    return this.answers();
  }

  async measure(spell: Spell): Promise<Cost> {
    console.error(`Measuring ${this.name} for ${spell.seconds} s, pid ${this.server.process.pid}`);
    const [usedS, beganMs] = [this.server.startCpuMeter(), performance.now()];
    const heard = await this.play(spell);
    const [cpuS, tookMs, residentKib] = [usedS(), performance.now() - beganMs, this.server.residentKib()];
    const [waitsMs, latesMs] = [heard.flatMap((one) => one.waitsMs), heard.flatMap((one) => one.latesMs)];
    const faults = heard.flatMap((one) => one.faults);
    const cost = {
      socketKib: (residentKib - this.emptyKib) / (SEATS * this.rooms),
      messageUs: (1e6 * cpuS) / latesMs.length,
      cpuPercent: (1e5 * cpuS) / tookMs,
      deliveredPercent: (100 * waitsMs.length) / heard.reduce((sum, one) => sum + one.due, 0),
      p50Ms: percentile(waitsMs, 50),
      p99Ms: percentile(waitsMs, 99),
      lateMs: percentile(latesMs, 99),
      faults: faults.length,
    };
    const figures = Object.entries(cost).filter(([, value]) => Number.isFinite(value));
    console.error(" ", ...figures.map(([key, value]) => `${key}=${+value.toFixed(2)}`), ...new Set(faults));
    return cost;
  }

  /** Stops the server too. */
  async leave(): Promise<void> {
    await this.server.stop("SIGKILL");
    await Promise.all(this.generators.map(({ child }) => child.kill() && once(child, "exit")));
  }

  private answers<Answer>(): Promise<Answer[]> {
    const answer = (child: ChildProcess): Promise<Answer> =>
      new Promise((resolve, reject) => {
        const fail = (): void => reject(new Error(`the load on ${this.name} failed`));
        child.once("exit", fail).once("message", (message) => {
          child.off("exit", fail);
          resolve(message as Answer);
        });
      });
    return Promise.all(this.generators.map(({ child }) => answer(child)));
  }
}
