// What the load generator needs of a server's rooms, and what it is told and reports.

import type { Route } from "./wire.ts";

export const SEATS = 4;
/** An id fits an aim's angle, and is used again after this many messages. */
export const IDS = 360_000;
/** A socket that has been quiet for this long is pinged, in Carom's protocol. */
export const HEARTBEAT_S = 12;

export type Ears = { onHeard(id: number): void; onFault(why: string): void };

export type Seating = {
  /** How many times `onHeard` is due for each message. */
  hearings: number;
  /** Fills a room, and gives the function that sends a message in it. */
  seat(route: Route, ears: Ears): Promise<(id: number) => void>;
};

export type Players =
  { kind: "carom-aim" | "bun-aim" | "carom-shots" } | { kind: "colyseus-shots"; shotBytes: number };

/** Rooms are numbered across all the generator's processes. */
export type Orders = { players: Players; url: string; firstRoom: number; rooms: number };

export type Spell = { perS: number; seconds: number };

/** `latesMs` has how long after its time each message was sent. `faults` are all since the seating. */
export type Heard = { due: number; waitsMs: number[]; latesMs: number[]; faults: string[] };
