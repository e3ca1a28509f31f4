// A room's page: back into one's seat if there is one, and otherwise watching.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { address, navigate } from "../browser/router.ts";
import { newToken, tokenFor } from "../online/seats.ts";
import type { Refusal } from "../online/wire.ts";
import { Absences } from "../rooms/Absences.tsx";
import { Chat } from "../rooms/Chat.tsx";
import { Ending } from "../rooms/Ending.tsx";
import type { RoomSession } from "../rooms/game.ts";
import { ownName } from "../rooms/NameField.tsx";
import { RoomActions } from "../rooms/RoomActions.tsx";
import { WaitingRoom } from "../rooms/WaitingRoom.tsx";
import { refusalText, t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { notify } from "../ui/notify.ts";
import { disconnect, enter, enterOrNotify, isEntering, session } from "./current-room.ts";
import { ErrorPage } from "./ErrorPage.tsx";

async function resumeOrWatch(room: string): Promise<Refusal | undefined> {
  // A personal link. Its token must not stay in the address bar, from where it would be passed on.
  const given = new URLSearchParams(location.hash.slice(1)).get("seat");
  history.replaceState(null, "", location.pathname);
  const token = given ?? tokenFor(room.toUpperCase());
  if (token) {
    const refusal = await enter({ type: "resume", room, token });
    if (refusal?.code !== "wrong-token") return refusal;
    notify(refusalText(refusal));
  }
  const refusal = await enter({ type: "watch", room });
  return refusal?.code === "malformed" ? { ...refusal, code: "no-such-room" } : refusal;
}

export function RoomPage({ code }: { code: string }): VNode {
  const [refused, setRefused] = useState<Refusal>();
  const connect = (): void => void resumeOrWatch(code).then(setRefused);
  useEffect(() => disconnect, []);
  useEffect(() => {
    if (location.hash || session.peek()?.room.peek().charter.code !== code) connect();
  }, [address.value]);
  const current = session.value;
  const refusal = refused ?? current?.ended.value;
  useEffect(() => {
    if (refusal?.code === "left") navigate("/");
  }, [refusal]);

  if (refusal) {
    const isOutdated = ["physics-version", "protocol-version", "out-of-date"].includes(refusal.code);
    const isFinal = ["no-such-room", "room-closed", "removed", "left"].includes(refusal.code);
    return (
      <ErrorPage text={refusalText(refusal)}>
        {!isFinal && (
          <Button look="primary" onClick={isOutdated ? () => location.reload() : connect}>
            {refusal.code === "replaced" ? t().playHere : t().tryAgain}
          </Button>
        )}
      </ErrorPage>
    );
  }
  if (!current) return <p class="page centred dim">{t().connecting}</p>;
  return (
    <>
      {!current.connection.isConnected.value && <p class="banner">{t().reconnecting}</p>}
      <RoomView key={current} session={current} />
    </>
  );
}

function RoomView({ session }: { session: RoomSession }): VNode {
  const { charter, phase, play } = session.room.value;
  // One player's rematch must not snatch the last shot and the result from the others.
  const witnessed = useRef<number | undefined>(undefined);
  const [dismissed, dismiss] = useState<number>();
  if (phase !== "waiting") witnessed.current = play?.first_seq;
  if (!play || witnessed.current !== play.first_seq || dismissed === play.first_seq) {
    const join = (seat: number): Promise<void> =>
      enterOrNotify({
        type: "join",
        room: charter.code,
        token: newToken(),
        player: { name: ownName(), seat },
      });
    return <WaitingRoom session={session} isJoining={isEntering.value} onJoin={join} />;
  }
  return (
    <session.game.Match
      key={play.first_seq}
      session={session}
      overlay={
        phase === "playing" ? (
          <Absences session={session} />
        ) : (
          <Ending session={session} play={play} onDismiss={() => dismiss(play.first_seq)} />
        )
      }
      actions={<RoomActions session={session} />}
      aside={<Chat session={session} />}
    />
  );
}
