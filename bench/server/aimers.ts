// Rooms in which one player aims and three watch, on Carom and on Bun. Both are sent what the page sends.

import { SEATS, type Seating } from "./play.ts";
import { needRoom } from "./rooms.ts";
import { Wire } from "./wire.ts";

const AIM_FIELD = '"aim_mdeg":';

/** An aim carries its id as its angle, so a reader knows which it has even if some were dropped. */
function aimText(id: number): string {
  const rest = '"power_permille":450,"side_pct":10,"top_pct":10,"stroke":"normal"';
  return `{"type":"signal","signal":{"type":"aim","shot":{${AIM_FIELD}${id},${rest}}}}`;
}

function readAim(text: string, onHeard: (id: number) => void): void {
  const at = text.indexOf(AIM_FIELD);
  if (at >= 0) onHeard(Number.parseInt(text.slice(at + AIM_FIELD.length), 10));
}

export const caromAimers: Seating = {
  hearings: SEATS - 1,
  async seat(route, { onHeard, onFault }) {
    const { guests } = await needRoom(route, { seats: SEATS });
    const [shooter, ...readers] = guests;
    for (const guest of guests) guest.closed.then(({ code }) => onFault(code));
    for (const reader of readers) reader.onText = (text) => readAim(text, onHeard);
    return (id) => shooter.wire.send(aimText(id));
  },
};

export const bunAimers: Seating = {
  hearings: SEATS - 1,
  async seat(route, { onHeard, onFault }) {
    const room = crypto.randomUUID().slice(-12);
    const subscribe = (): Promise<Wire> =>
      new Promise((resolve, reject) => {
        const wire: Wire = new Wire(route, {
          onText: (text) => (text === "welcome" ? resolve(wire) : readAim(text, onHeard)),
          onEnd: (why) => {
            reject(new Error(`a socket was not seated: ${why}`));
            onFault(why);
          },
        });
        wire.send(room);
      });
    const shooter = await subscribe();
    for (let seat = 1; seat < SEATS; seat++) await subscribe();
    return (id) => shooter.send(aimText(id));
  },
};
