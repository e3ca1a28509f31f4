// Resigning, leaving, and moving to another device.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../text/index.ts";
import { AskFirst } from "../ui/AskFirst.tsx";
import { CopyLink, QrCode } from "../ui/CopyLink.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Button } from "../ui/fields.tsx";
import type { RoomSession } from "./game.ts";
import { isOut } from "./reasons.ts";

export function RoomActions({ session }: { session: RoomSession }): VNode {
  const [open, setOpen] = useState<"resign" | "move">();
  const close = (): void => setOpen(undefined);
  if (!session.me.value) return <span class="badge">{t().watching}</span>;
  const isMember = session.me.value.member != null;
  const personalLink = isMember ? session.invitation : `${session.invitation}#seat=${session.token}`;
  const isPlaying = session.room.value.phase === "playing" && !isOut(session, session.game.results);
  const resign = (): void => {
    session.send({ room: { type: "resign" } });
    close();
  };
  return (
    <>
      <Button onClick={() => setOpen("move")}>{t().moveDevice}</Button>
      {isPlaying ? (
        <Button onClick={() => setOpen("resign")}>{t().resign}</Button>
      ) : (
        !session.room.value.charter.booking && (
          <Button onClick={() => session.send({ room: { type: "leave" } })}>{t().leave}</Button>
        )
      )}
      {open === "resign" && isPlaying && (
        <AskFirst title={t().resignQuestion} no={t().playOn} yes={t().resign} onNo={close} onYes={resign} />
      )}
      {open === "move" && (
        <Dialog title={t().moveDevice} onClose={close}>
          <p>{isMember ? t().moveMemberHint : t().moveDeviceHint}</p>
          <QrCode link={personalLink} />
          <CopyLink label={t().personalLink} link={personalLink} />
        </Dialog>
      )}
    </>
  );
}
