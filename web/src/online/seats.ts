// The tokens of the seats that this browser holds.

import { remembered } from "../browser/settings.ts";

type Seat = { room: string; token: string };

const KEPT_SEATS = 8;
/** Newest first. */
export const seats = remembered<Seat[]>("seats", []);

export function rememberSeat(room: string, token: string): void {
  seats.value = [{ room, token }, ...seats.peek().filter((seat) => seat.room !== room)].slice(0, KEPT_SEATS);
}

export function forgetSeat(room: string): void {
  seats.value = seats.peek().filter((seat) => seat.room !== room);
}

export function tokenFor(room: string): string | undefined {
  return seats.peek().find((seat) => seat.room === room)?.token;
}

/** Not `crypto.randomUUID`, which plain http lacks. */
export function newToken(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
