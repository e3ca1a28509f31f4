import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Player } from "../online/wire.ts";
import { t } from "../text/index.ts";
import { AskFirst } from "../ui/AskFirst.tsx";
import { Button } from "../ui/fields.tsx";
import { verbatim } from "../ui/translation.tsx";
import type { RoomSession } from "./game.ts";

type Props = { session: RoomSession; player: Player; label: string; disabled: boolean };

/** A person cannot come back, so the host is asked first. */
export function RemoveButton({ session, player, label, disabled }: Props): VNode {
  // By id, so that the question never passes to whoever takes the seat next.
  const [askedOf, ask] = useState<number>();
  const close = (): void => ask(undefined);
  const remove = (): void => {
    session.send({ room: { type: "remove", player: player.id } });
    close();
  };
  return (
    <>
      <Button
        look="quiet"
        disabled={disabled}
        onClick={player.kind === "person" ? () => ask(player.id) : remove}
      >
        {t().remove}
      </Button>
      {askedOf === player.id && (
        <AskFirst
          title={t().removeQuestion(verbatim(label))}
          hint={t().removeHint}
          no={t().cancel}
          yes={t().remove}
          onNo={close}
          onYes={remove}
        />
      )}
    </>
  );
}
