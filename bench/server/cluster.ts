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

/** PostgreSQL refuses to run as root. */
const NOBODY = 65534;

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

function helper(url: string, child: ChildProcess, folder: string): Helper {
  const kill = (): boolean => child.kill("SIGINT");
  process.on("exit", kill);
  const children = (): string[] =>
    readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").match(/\d+/g) ?? [];
  return {
    url,
    cpuS: () => [child.pid, ...children()].reduce<number>((sum, pid) => sum + cpuSOf(Number(pid)), 0),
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

/** With `spare`, the last node gets players only when the others are down. */
export async function startBalancer(nodes: Server[], spare: boolean): Promise<Helper> {
  const [cwd, port] = [mkdtempSync(join(tmpdir(), "carom-")), await freePort()];
  const upstreams = nodes.map(
    (node) =>
      `server ${new URL(node.url).host} max_fails=0 ${spare && node === nodes.at(-1) ? "backup" : ""};`,
  );
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const site = readFileSync(join(import.meta.dirname, "../../deploy/nginx.conf"));
  writeFileSync(
    join(cwd, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events { worker_connections 19000; }
    http { access_log off; ${scratch.join("")} upstream carom { ${upstreams.join("")} }
      server { listen 127.0.0.1:${port} backlog=8192; ${site} } }`,
  );
  const child = spawn("nginx", ["-e", "stderr", "-c", "nginx.conf", "-p", cwd], { stdio: "ignore" });
  await sleep(500);
  return helper(`http://127.0.0.1:${port}`, child, cwd);
}
