import type { VNode } from "preact";
import type { Room } from "../online/wire.ts";
import { t } from "../text/index.ts";

type Props = { charter: Room["charter"]; look?: string; keepsSeat?: boolean };

/** The way back to the tournament or the ladder that a room was made for, if it was. */
export function BookingLink({ charter: { booking }, look = "", keepsSeat }: Props): VNode | null {
  if (!booking) return null;
  const { tournament } = booking;
  return (
    <a
      class={`button ${look}`}
      href={tournament ? `/t/${tournament}` : "/ladder"}
      target={keepsSeat ? "_blank" : undefined}
    >
      {tournament ? t().toTournament : t().ladder}
    </a>
  );
}
