// The servers under test, and what each costs, read from /proc.

import {
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
  execFileSync,
  spawn,
} from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { get } from "node:http";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";

export type Load = { rooms: number; rate: number; seconds: number };

const BINARY = process.env.CAROM_BINARY ?? "";
const TICKS_PER_S = Number(execFileSync("getconf", ["CLK_TCK"]));

export class Server {
  url = "";
  adminUrl = "";
  readonly process: ChildProcessWithoutNullStreams;

  private constructor(command: string[]) {
    this.process = start(command);
    this.process.stderr.resume();
  }

  /** `store` is `memory`, `sqlite`, a SQLite file that is to outlive the server, or a PostgreSQL URL. */
  static carom(store: string, flags = ["--no-address-limits"]): Promise<Server> {
    const folder = scratchFolder();
    const database = { memory: ":memory:", sqlite: join(folder.path, "carom.db") }[store] ?? store;
    const admin = store.startsWith("postgres:") ? ["--admin-listen=127.0.0.1:0"] : [];
    const server = new Server([BINARY, "--listen=127.0.0.1:0", `--database=${database}`, ...flags, ...admin]);
    server.process.on("exit", folder.remove);
    return server.listening([...flags, ...admin].some((flag) => flag.startsWith("--admin-listen")));
  }

  /** With `heartbeatS` 0, it sends no pings. */
  static colyseus(resultBytes: number, heartbeatS: number): Promise<Server> {
    const script = join(import.meta.dirname, "colyseus-server.ts");
    return new Server([process.execPath, script, `${resultBytes}`, `${heartbeatS}`]).listening();
  }

  static bun(): Promise<Server> {
    const command = ["node_modules/.bin/bun", "bun-server.ts"].map((file) => join(import.meta.dirname, file));
    return new Server(command).listening();
  }

  /** Runs `carom load`. */
  startLoad({ rooms, rate, seconds }: Load, url = this.url): ChildProcessWithoutNullStreams {
    return start([
      ...[join(dirname(BINARY), "carom"), "load", "--json", "--server", url],
      ...["--rooms", rooms, "--rate", rate, "--seconds", seconds],
    ]);
  }

  cpuS(): number {
    return cpuSOf(this.process.pid ?? 0);
  }

  /**
   * Gives a function that tells the CPU time used since this call. The threads' clocks count nanoseconds, but
   * one is lost when its thread ends. The process's loses nothing, but rounds its two parts down to ticks.
   */
  startCpuMeter(): () => number {
    const pid = this.process.pid ?? 0;
    const [tickedS, threadsS] = [cpuSOf(pid), threadsCpuS(pid)];
    return () => {
      const exactS = [...threadsCpuS(pid)].reduce(
        (sum, [id, cpuS]) => sum + cpuS - (threadsS.get(id) ?? 0),
        0,
      );
      return Math.max(exactS, cpuSOf(pid) - tickedS - 2 / TICKS_PER_S);
    };
  }

  /** Asks a route under `/api`, and gives the answer's text. With a body it posts. */
  async text(path: string, key?: string, body?: object): Promise<string> {
    const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
    const posting = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`${this.url}/api/${path}`, { headers, ...posting });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.text();
  }

  async ask<Answer>(path: string, key?: string, body?: object): Promise<Answer> {
    return JSON.parse(await this.text(path, key, body));
  }

  /**
   * A node of a cluster has an admin port without asking for one. `fetch` would take a twentieth of the machine
   * from a failover that is polled, since it is slow to warm up.
   */
  async metric(name: string): Promise<number> {
    const [response] = await once(get(`${this.adminUrl}/metrics`), "response");
    const metrics = await text(response);
    return Number(new RegExp(`^${name} (.*)$`, "m").exec(metrics)?.[1] ?? 0);
  }

  residentKib(): number {
    return this.statusKib("VmRSS");
  }

  /** The most that has ever been resident, as the kernel has counted it. */
  peakKib(): number {
    return this.statusKib("VmHWM");
  }

  isRunning(): boolean {
    return this.process.exitCode === null && this.process.signalCode === null;
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (!this.isRunning()) return;
    this.process.kill(signal);
    await once(this.process, "exit");
  }

  private statusKib(field: string): number {
    const status = readFileSync(`/proc/${this.process.pid}/status`, "utf8");
    return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1] ?? 0);
  }

  private async listening(hasAdmin = false): Promise<Server> {
    const after = (words: string): Promise<string> => restOfLine(this.process.stdout, words);
    [this.url, this.adminUrl] = await Promise.all([
      after("Listening on "),
      hasAdmin ? after("Admin on ") : "",
    ]);
    return this;
  }
}

/** Not in the temporary folder, which may be in memory, where a sync costs nothing. */
export function scratchFolder(): { path: string; remove(): void } {
  const path = mkdtempSync("/var/tmp/carom-");
  const remove = (): void => {
    process.off("exit", remove);
    rmSync(path, { recursive: true });
  };
  process.on("exit", remove);
  return { path, remove };
}

/** User and system time of all a process's threads, and of its children that have ended. */
export function cpuSOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_S;
}

function threadsCpuS(pid: number): Map<string, number> {
  const threads = new Map<string, number>();
  for (const id of readdirSync(`/proc/${pid}/task`)) {
    try {
      threads.set(id, Number.parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, "utf8"), 10) / 1e9);
    } catch {
      // The thread has just ended.
    }
  }
  return threads;
}

/** The most files that this process, and so each that it starts, may have open. */
export function openFilesLimit(): number {
  return Number(/Max open files\s+(\d+)/.exec(readFileSync("/proc/self/limits", "utf8"))?.[1]);
}

function start([program, ...flags]: unknown[]): ChildProcessWithoutNullStreams {
  return tied(spawn(String(program), flags.map(String), { env: { NODE_ENV: "production" } }));
}

/** Makes a child end when this process does. */
export function tied<Child extends ChildProcess>(child: Child): Child {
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
