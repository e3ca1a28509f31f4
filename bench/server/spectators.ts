// The process that follows a tournament as its page does, on a connection for each spectator.

import { once } from "node:events";
import { Agent, get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

/** `errors` are the statuses and codes of the requests that failed. */
export type Polls = { pollsMs: number[]; bytes: number; errors: string[] };

const POLL_GAP_MS = 2000;

process.on("disconnect", () => process.exit());
const { url, count }: { url: string; count: number } = JSON.parse(process.argv[2] ?? "");
let polls: Polls = { pollsMs: [], bytes: 0, errors: [] };

/** Gives the tournament's version. It is not worth the server's cores to parse the rest. */
function ask(agent: Agent, version?: string): Promise<string | undefined> {
  const { promise, resolve } = Promise.withResolvers<string | undefined>();
  const beganMs = performance.now();
  const fail = (why: string): void => {
    polls.errors.push(why);
    resolve(version);
  };
  get(version ? `${url}?since=${version}` : url, { agent }, (response) => {
    const chunks: Buffer[] = [];
    response.on("data", (chunk) => chunks.push(chunk));
    response.on("error", (error) => fail(error.message));
    response.on("end", () => {
      if (response.statusCode !== 200) return fail(`status ${response.statusCode}`);
      const body = Buffer.concat(chunks);
      polls.pollsMs.push(performance.now() - beganMs);
      polls.bytes += body.length;
      resolve(/"version":(\d+)/.exec(body.toString("latin1", 0, 2048))?.[1]);
    });
  }).on("error", (error) => fail(error.message));
  return promise;
}

async function follow(index: number): Promise<never> {
  const agent = new Agent({ keepAlive: true });
  await sleep((POLL_GAP_MS * index) / count);
  for (let version: string | undefined; ; )
    [version] = await Promise.all([ask(agent, version), sleep(POLL_GAP_MS)]);
}

for (let index = 0; index < count; index++) void follow(index);
await sleep(POLL_GAP_MS);
polls = { ...polls, pollsMs: [], bytes: 0 };
process.send?.("ready");
await once(process, "message");
process.send?.(polls);
