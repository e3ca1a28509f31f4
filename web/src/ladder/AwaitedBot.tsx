// In a room that was made to play a resident bot: whether it is coming. The match starts when it has.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useButtonAction } from "../club/action.ts";
import type { RoomSession } from "../rooms/game.ts";
import { awaitedBot } from "../shell/current-room.ts";
import { refusalText } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { useTicks } from "../ui/hooks.ts";
import { verbatim } from "../ui/translation.tsx";
import { callBot } from "./challenge.ts";
import { w } from "./words.ts";

/** As long as the server goes on calling a bot. */
const CALL_MS = 30_000;

export function AwaitedBot({ session }: { session: RoomSession }): VNode | null {
  const [awaited, me] = [awaitedBot.value, session.me.value];
  const other = me && session.room.value.players.find(({ id }) => id !== me.id);
  const { run, isBusy } = useButtonAction();
  useTicks(1000);
  useEffect(() => {
    if (!other) return;
    if (other.member != null && other.name === awaited?.name) session.send({ room: { type: "ready" } });
    awaitedBot.value = null;
  }, [other?.id]);
  if (!awaited || !me || other) return null;
  const [{ room, refusal, asked_unix_ms }, name] = [awaited, verbatim(awaited.name)];
  const isLate = Date.now() > asked_unix_ms + CALL_MS;
  const trouble = refusal ? w().wasRefused(name, refusalText(refusal)) : isLate && w().didNotCome(name);
  return (
    <div class="warning row awaited">
      <p class="grows" role="status">
        {trouble || w().awaitsBot(name)}
      </p>
      {trouble && (
        <Button disabled={isBusy} onClick={() => run(() => callBot(awaited.name, room))}>
          {w().askAgain}
        </Button>
      )}
    </div>
  );
}
