import type { Handicap } from "../generated/club.ts";
import { handicapsPath } from "../online/handicaps.ts";
import { asked } from "../rooms/asked.ts";
import type { RoomSession } from "../rooms/game.ts";
import { policyOf } from "../rooms/policy.ts";
import { useListing } from "../shell/polling.ts";

type FairTargets = {
  all: Handicap[];
  /** The player's own, if they are down to play to another. */
  offer?: number;
};

/** None in a room whose targets are not each player's to choose. */
export function useFairTargets(session: RoomSession): FairTargets {
  const [{ charter, rules, players, rated }, me] = [session.room.value, session.me.value];
  const isChosen = !rated && !charter.booking && !policyOf(charter).is_matchmade;
  const { items: all = [] } = useListing<Handicap>(
    isChosen ? handicapsPath({ kind: charter.kind, rules, players }) : undefined,
  );
  const own = all.find(({ member }) => member === me?.member)?.target;
  const setup = (asked(session, "setup").at(-1) ?? me)?.setup as { target: number } | undefined;
  return { all, offer: own === setup?.target ? undefined : own };
}
