// Making a room within a resident bot's terms, and calling the bot to it.

import type { Discipline, Rules } from "../carom/engine.ts";
import type { Resident } from "../generated/club.ts";
import { DISCIPLINES } from "../generated/constants.ts";
import { ownHandicap } from "../online/handicaps.ts";
import { send } from "../online/http.ts";
import { newToken } from "../online/seats.ts";
import type { Refusal } from "../online/wire.ts";
import { ownName } from "../rooms/NameField.tsx";
import { awaitedBot, checkName, enter, session } from "../shell/current-room.ts";

/** Rejects if no room could be made. What the bot says to it shows in that room. */
export async function playBot(bot: Resident, game: Discipline): Promise<void> {
  if (!checkName()) return;
  const { default_target, points_per_score } = DISCIPLINES[game];
  // Every bot takes a room with no clock.
  const rules: Rules = { ...DISCIPLINES[game].rules, clock_s: null };
  const handicap = await ownHandicap({ kind: "carom", rules, players: [] });
  const target = Math.min(handicap?.target ?? default_target, bot.most_scores * points_per_score);
  const [token, player] = [newToken(), { name: ownName(), setup: { target } }];
  const refusal = await enter({ type: "create", kind: "carom", token, seating: "2", rules, player });
  if (refusal) throw refusal;
  const made = session.peek();
  if (made?.token === token) await callBot(bot.name, made.room.peek().charter.code);
}

export async function callBot(name: string, room: string): Promise<void> {
  const awaited = { name, room, asked_unix_ms: Date.now() };
  awaitedBot.value = awaited;
  await send("POST", "challenges", { member: name, room }).catch((refusal: Refusal) => {
    if (awaitedBot.peek() === awaited) awaitedBot.value = { ...awaited, refusal };
  });
}
