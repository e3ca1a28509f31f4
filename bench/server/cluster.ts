// PostgreSQL and nginx for the cluster's figures. Both must be on PATH.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cpuSOf, restOfLine, type Server } from "./servers.ts";

export type Helper = { url: string; cpuS(): number; stop(): Promise<void> };

export type Balancer = Helper & { addAbsent(): void };

/** PostgreSQL refuses to run as root. */
const NOBODY = 65534;

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** A child may end just as it is asked, and its time then counts as its parent's. */
function cpuSOrNone(pid: number): number {
  try {
    return cpuSOf(pid);
  } catch {
    return 0;
  }
}

function helper(url: string, child: ChildProcess, folder: string): Helper {
  const kill = (): boolean => child.kill("SIGINT");
  process.on("exit", kill);
  const children = (): string[] =>
    readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").match(/\d+/g) ?? [];
  return {
    url,
    cpuS: () => [child.pid, ...children()].reduce<number>((sum, pid) => sum + cpuSOrNone(Number(pid)), 0),
    async stop() {
      process.off("exit", kill);
      kill();
      await once(child, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}

/** With its default settings, synced commits included. */
export async function startPostgres(): Promise<Helper> {
  // Not the temporary folder, which may be in memory.
  const [cwd, port] = [mkdtempSync("/var/tmp/carom-"), await freePort()];
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(cwd, NOBODY, NOBODY);
  execFileSync("initdb", ["-Ddata", "--no-locale", "-EUTF8", "-Ucarom", "-Atrust"], { cwd, ...user });
  const flags = ["-Ddata", "-h127.0.0.1", `-p${port}`, "--unix-socket-directories=", "--log-line-prefix="];
  const child = spawn("postgres", flags, { cwd, ...user });
  await restOfLine(child.stderr, "LOG:  database system is ready");
  return helper(`postgres://carom@127.0.0.1:${port}/postgres`, child, cwd);
}

/**
 * nginx with the files of deploy/, in which only addresses and paths are changed. The `absent` nodes are marked
 * as down until `addAbsent` reloads it, which leaves the open sockets where they are.
 */
export async function startBalancer(nodes: Server[], absent: Server[] = []): Promise<Balancer> {
  const [cwd, port] = [mkdtempSync(join(tmpdir(), "carom-")), await freePort()];
  const shipped = (name: string): string =>
    readFileSync(join(import.meta.dirname, "../../deploy", name), "utf8");
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const configure = (down: Server[]): void => {
    const listed = (options: string): string[] =>
      [...nodes, ...absent].map(
        (node) => `server ${new URL(node.url).host} ${options}${down.includes(node) ? " down" : ""};`,
      );
    const site = shipped("balancer.conf")
      .replace(/(?:server 172\S+ (.*);\s*)+/, (_, options) => listed(options).join(""))
      .replace("listen 8080", `listen 127.0.0.1:${port}`)
      .replace("include snippets/carom.conf;", () => shipped("nginx.conf"));
    const main = shipped("nginx-main.conf").replace(
      "include conf.d/balancer.conf;",
      () => scratch.join("") + site,
    );
    writeFileSync(join(cwd, "nginx.conf"), `daemon off; pid nginx.pid; ${main}`);
  };
  configure(absent);
  const child = spawn("nginx", ["-e", "stderr", "-c", "nginx.conf", "-p", cwd], { stdio: "ignore" });
  await sleep(500);
  return {
    ...helper(`http://127.0.0.1:${port}`, child, cwd),
    addAbsent() {
      configure([]);
      child.kill("SIGHUP");
    },
  };
}
