// The screens of tournaments, and their parts of other screens.

import type { VNode } from "preact";
import { ForMembers } from "../club/parts.tsx";
import { ErrorPage } from "../shell/ErrorPage.tsx";
import { t } from "../text/index.ts";
import { Followed } from "./Followed.tsx";
import { NewTournament } from "./NewTournament.tsx";
import { TournamentPage } from "./TournamentPage.tsx";
import { TournamentsPage } from "./TournamentsPage.tsx";
import { Television } from "./tv/Television.tsx";
import "../club/club.css";
import "./tournament.css";
import "./bracket.css";
import "./tv/television.css";

export { BookedRoom, ClosedRoom } from "./BookedRoom.tsx";
export { LobbyCard } from "./TournamentsPage.tsx";

export function screen({ pathname }: URL): VNode {
  if (pathname === "/tournaments") return <TournamentsPage />;
  if (pathname === "/tournaments/new")
    return <ForMembers show={(account) => <NewTournament account={account} />} />;
  const [, id, part] = /^\/t\/([0-9a-z-]+)(?:\/([a-z]+))?$/i.exec(pathname) ?? [];
  if (!id) return <ErrorPage text={t().noSuchPage} />;
  return (
    <Followed
      key={id}
      id={id}
      show={(tournament) =>
        part === "tv" ? (
          <Television tournament={tournament} />
        ) : (
          <TournamentPage tournament={tournament} part={part} />
        )
      }
    />
  );
}
