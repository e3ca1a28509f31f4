// What one synced commit takes on the disk that the servers use.

import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { scratchFolder } from "./servers.ts";

const COMMITS = 500;
/** SQLite's log starts again when it is about this long. */
const LOG_BYTES = 4 << 20;

/** Each commit adds one event, with the table and the settings of the server's store. */
export function timeCommitsMs(eventBytes: number): number[] {
  const folder = scratchFolder();
  const database = new DatabaseSync(join(folder.path, "commits.db"));
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    CREATE TABLE events (room TEXT NOT NULL, seq INTEGER NOT NULL, body BLOB NOT NULL, UNIQUE (room, seq)) STRICT`);
  const insert = database.prepare("INSERT INTO events VALUES ('7GQ2M4XD', ?, ?)");
  // A running server writes over its log, which syncs sooner than a log that grows.
  insert.run(-1, new Uint8Array(LOG_BYTES));
  database.exec("PRAGMA wal_checkpoint(RESTART)");
  const body = new Uint8Array(eventBytes);
  const timesMs = Array.from({ length: COMMITS }, (_, seq) => {
    const beganMs = performance.now();
    insert.run(seq, body);
    return performance.now() - beganMs;
  });
  database.close();
  folder.remove();
  return timesMs;
}
