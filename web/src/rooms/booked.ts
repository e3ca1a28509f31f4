// A closed room tells nothing after a reload, so the browser remembers the last one that was made for a match.

import { useLayoutEffect } from "preact/hooks";
import { remembered } from "../browser/settings.ts";
import type { Room } from "../online/wire.ts";

export type Booked = { charter: Room["charter"]; names: string[]; isOver: boolean };

export const lastBooked = remembered<Booked | null>("booked-room", null);

export function asBooked({ charter, players, play }: Room): Booked {
  return { charter, names: players.map(({ name }) => name), isOver: Boolean(play?.outcome) };
}

export function useRememberedBooking(room: Room): void {
  useLayoutEffect(() => {
    if (room.charter.booking) lastBooked.value = asBooked(room);
  }, [room.charter.code, room.phase]);
}
