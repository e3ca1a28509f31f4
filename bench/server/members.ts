// Whether a profile, a history page and the ranking take longer in a large club than in a small one.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { startPostgres } from "./cluster.ts";
import { Guest, gamePart, newToken } from "./guest.ts";
import { Server, scratchFolder } from "./servers.ts";
import { heading, percentile, row, verdict } from "./tables.ts";

type Size = { members: number; matches: number };
type Club = { server: Server; keys: Map<string, string> };
type Lists = { items?: unknown[]; trend?: unknown[]; rivals?: unknown[] };

const SIZES: Size[] = [
  { members: 1000, matches: 1000 },
  { members: 100_000, matches: 1_000_000 },
];
/** They sign up, and so have the ids 1 to 3. */
const NAMES = ["Regular", "Busiest", "Viewer"];
/** The regular plays this many at both sizes. So does the busiest, or one match in a hundred if that is more. */
const OWN_MATCHES = 200;
const ROUNDS = 100;
const MOST_RATIO = 2;
const FULL_PAGES = { items: 50, trend: 100, rivals: 20 };
/** What is asked, by whom, and where. */
const QUESTIONS = [
  ["A regular's profile", "Viewer", "members/Regular"],
  ["The busiest member's profile", "Viewer", "members/Busiest"],
  ["The same, to that member", "Busiest", "members/Busiest"],
  ["A regular's history", "Viewer", "matches?member=Regular"],
  ["The busiest member's history", "Viewer", "matches?member=Busiest"],
  ["The same, to that member", "Busiest", "matches?member=Busiest"],
  ["The same, from half-way back", "Viewer", "matches?member=Busiest&after=HALF"],
  ["The ranking by average", "Viewer", "ranking"],
  ["The ranking by rating, from the middle", "Viewer", "ranking?by=rating&after=1001500.0,0,0"],
] as const;

export async function members(): Promise<void> {
  heading("Store", "Request", "Small club, ms", "Large club, ms", "Ratio", "Result");
  const folder = scratchFolder();
  await compare("SQLite", (index) => join(folder.path, `club${index}.db`));
  folder.remove();
  const postgres = await startPostgres();
  await compare("PostgreSQL", (index) => {
    run(postgres.url, `CREATE DATABASE club${index};`);
    return new URL(`club${index}`, postgres.url).href;
  });
  await postgres.stop();
}

/** The two clubs are asked in turn, so that a noisy spell falls on both alike. Each figure is a median. */
async function compare(store: string, newDatabase: (index: number) => string): Promise<void> {
  const clubs: Club[] = [];
  for (const [index, size] of SIZES.entries()) clubs.push(await found(newDatabase(index), size));
  for (const [name, asker, path] of QUESTIONS) {
    const timesMs = clubs.map((): number[] => []);
    let isFull = true;
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, { server, keys }] of clubs.entries()) {
        const half = `${(SIZES[index]?.matches ?? 0) / 2}`;
        const beganMs = performance.now();
        const text = await server.text(path.replace("HALF", half), keys.get(asker));
        timesMs[index]?.push(performance.now() - beganMs);
        const lists: Lists = JSON.parse(text);
        isFull &&= (lists.items ? (["items"] as const) : (["trend", "rivals"] as const)).every(
          (list) => lists[list]?.length === FULL_PAGES[list],
        );
      }
    }
    const [smallMs = 0, largeMs = 0] = timesMs.map((times) => percentile(times, 50));
    const result = verdict([largeMs > MOST_RATIO * smallMs && "too slow", !isFull && "a page was not full"]);
    row(store, name, smallMs.toFixed(1), largeMs.toFixed(1), (largeMs / smallMs).toFixed(2), result);
  }
  for (const { server } of clubs) await server.stop();
}

/** A server plays one real match, whose rows are then copied with SQL. */
async function found(database: string, size: Size): Promise<Club> {
  const [founder, keys] = [await Server.carom(database), new Map<string, string>()];
  for (const name of NAMES) {
    keys.set(
      name,
      (await founder.ask<{ key: string }>("members", undefined, { name, password: newToken() })).key,
    );
  }
  await playOneMatch(founder, [...keys.values()]);
  await founder.text("ranking");
  await founder.stop();
  run(database, filling(size, isPostgres(database)));
  return { server: await Server.carom(database), keys };
}

async function playOneMatch({ url }: Server, keys: string[]): Promise<void> {
  const [started, ended] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const player = { name: "Member", ready: true, setup: { target: 10 } };
  const hello = (seat: number): object => ({ key: keys[seat], token: newToken(), player });
  const first = await Guest.ask({ url }, { type: "create", rated: true, ...hello(0) }, (text) => {
    if (text.includes('"type":"started"')) started.resolve();
    if (text.includes('"type":"ended"')) ended.resolve();
  });
  if (!(first instanceof Guest)) throw new Error(`a room was refused as ${first.code}`);
  await Guest.ask({ url }, { type: "join", room: first.room, ...hello(1) });
  await started.promise;
  const shot = { aim_mdeg: 5481, power_permille: 450, top_pct: 50 };
  await first.command(gamePart({ type: "shoot", turn: 1, shot }));
  await ended.promise;
}

/** One match in four is private. The two who are measured meet a new opponent in every match. */
function filling({ members, matches }: Size, isPostgres: boolean): string {
  const half = Math.floor((members - NAMES.length) / 2);
  const [regularEvery, busiestEvery] = [matches / OWN_MATCHES, Math.min(matches / OWN_MATCHES, 100)];
  const tables = ["played", "member_matches", "standings", "rivals"];
  const unsafely = isPostgres
    ? tables.map((table) => `ALTER TABLE ${table} SET UNLOGGED;`).join("\n")
    : "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;";
  return `${unsafely}
    CREATE TEMP TABLE model AS SELECT result, change, standing FROM played, member_matches, standings LIMIT 1;
    ${tables.map((table) => `DELETE FROM ${table};`).join("\n")}
    CREATE TEMP TABLE pairs AS
      WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS bigint) UNION ALL SELECT n + 1 FROM numbers WHERE n < ${matches})
      SELECT n, CASE WHEN n / 7 % 4 = 0 THEN 0 ELSE 1 END AS is_public,
        CASE WHEN n % ${regularEvery} = 1 THEN 1 WHEN n % ${busiestEvery} = 0 THEN 2
          ELSE 3 + (n * 7919 + n / ${half}) % ${half} END AS winner,
        3 + ${half} + n * 104729 % ${half} AS loser
      FROM numbers;
    -- In the order in which each store would hold them.
    CREATE TEMP TABLE seats AS
      SELECT winner AS member, loser AS rival, n, is_public, 1 AS wins FROM pairs
      UNION ALL SELECT loser, winner, n, is_public, 0 FROM pairs ORDER BY ${isPostgres ? "n" : "member, n"};
    INSERT INTO members SELECT n, 'm' || n, 'm' || n, 'm' || n, 'm' || n, '', NULL, 0, 0, 0, 0, 0
      FROM pairs WHERE n > ${NAMES.length} AND n <= ${members};
    INSERT INTO standings SELECT id, 'four-ball', 0, 1000001 + id * 7919 % 2000 / 1000.0, 1001000 + id * 7919 % 1000,
      (SELECT standing FROM model) FROM members;
    INSERT INTO played SELECT n, 'r' || (10000000 + n), (SELECT result FROM model) FROM pairs;
    INSERT INTO member_matches SELECT member, n, is_public, (SELECT change FROM model) FROM seats;
    INSERT INTO rivals SELECT member, rival, 'four-ball', public_only, sum(wins), 0, sum(1 - wins)
      FROM seats, (SELECT 0 AS public_only UNION SELECT 1) kinds WHERE public_only <= is_public
      GROUP BY member, rival, public_only ORDER BY member, rival, public_only;
    UPDATE counters SET value = ${members} WHERE name = 'members';
    UPDATE counters SET value = ${matches} WHERE name = 'played';
    ${isPostgres ? `VACUUM ANALYZE members, ${tables.join(", ")};` : ""}`;
}

function isPostgres(database: string): boolean {
  return database.startsWith("postgres:");
}

function run(database: string, input: string): void {
  const [program, flags] = isPostgres(database)
    ? ["psql", ["-Xq", "-vON_ERROR_STOP=1"]]
    : ["sqlite3", ["-bail"]];
  execFileSync(program, [...flags, database], { input });
}
