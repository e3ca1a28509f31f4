// The servers under test, and what each costs, read from /proc.

import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { Sizes } from "./sizes.ts";

export type Load = { rooms: number; rate: number; seconds: number };

const BIN = process.env.CAROM_BIN ?? "";
const TICKS_PER_S = Number(execFileSync("getconf", ["CLK_TCK"]));

export class Server {
  url = "";
  readonly process: ChildProcessWithoutNullStreams;
  readonly startLoad: (load: Load) => ChildProcessWithoutNullStreams;

  private constructor(command: string[], loadCommand: (url: string, load: Load) => unknown[]) {
    this.process = start(command);
    this.process.stderr.resume();
    this.startLoad = (load) => start(loadCommand(this.url, load));
  }

  static carom(store: "memory" | "sqlite"): Promise<Server> {
    // Beside the binaries, because a temporary folder may be in memory, where a sync costs nothing.
    const folder = mkdtempSync(join(BIN, "bench-"));
    const database = store === "memory" ? ":memory:" : join(folder, "carom.db");
    const server = new Server(
      [`${BIN}/carom-server`, "--listen=127.0.0.1:0", `--database=${database}`, "--no-address-limits"],
      (url, { rooms, rate, seconds }) => [
        ...[`${BIN}/carom`, "load", "--json", "--server", url],
        ...["--rooms", rooms, "--rate", rate, "--seconds", seconds],
      ],
    );
    server.process.on("exit", () => rmSync(folder, { recursive: true }));
    return server.listening();
  }

  static colyseus({ shotBytes, resultBytes }: Sizes): Promise<Server> {
    const node = (script: string): string[] => [process.execPath, join(import.meta.dirname, script)];
    return new Server([...node("colyseus-server.ts"), `${resultBytes}`], (url, { rooms, rate, seconds }) => [
      ...node("colyseus-load.ts"),
      ...[url, rooms, rate, seconds, shotBytes],
    ]).listening();
  }

  /** User and system time of all threads. */
  cpuS(): number {
    const fields = readFileSync(`/proc/${this.process.pid}/stat`, "utf8").split(") ")[1]?.split(" ");
    return (Number(fields?.[11]) + Number(fields?.[12])) / TICKS_PER_S;
  }

  residentKib(): number {
    return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${this.process.pid}/status`, "utf8"))?.[1]);
  }

  async stop(): Promise<void> {
    this.process.kill();
    await once(this.process, "exit");
  }

  private async listening(): Promise<Server> {
    this.url = await restOfLine(this.process.stdout, "Listening on ");
    return this;
  }
}

function start([program, ...flags]: unknown[]): ChildProcessWithoutNullStreams {
  const child = spawn(String(program), flags.map(String), { env: { NODE_ENV: "production" } });
  const kill = (): boolean => child.kill();
  process.on("exit", kill);
  return child.on("exit", () => process.off("exit", kill));
}

/** Waits for a line that begins so, and lets the stream run on. */
export async function restOfLine(stream: Readable, beginning: string): Promise<string> {
  let last = "";
  for await (last of createInterface({ input: stream })) {
    if (!last.startsWith(beginning)) continue;
    setImmediate(() => stream.resume());
    return last.slice(beginning.length);
  }
  throw new Error(`expected "${beginning}", but the last line was: ${last}`);
}
