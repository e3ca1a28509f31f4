// What the lobby shows a member.

import type { VNode } from "preact";
import type { MemberSummary } from "../generated/club.ts";
import { account } from "../online/account.ts";
import { member } from "../online/member.ts";
import { AboutRoom } from "../shell/lists.tsx";
import { useListing } from "../shell/polling.ts";
import { t } from "../text/index.ts";
import { profilePath } from "../ui/marks.tsx";
import { ChallengeLink, MemberRow } from "./MembersPage.tsx";
import { w } from "./words.ts";

export function OwnRooms(): VNode | null {
  // A search is its browser's, and the quick match's card takes it up. A call has its own card.
  const rooms = (account.value?.rooms ?? [])
    .filter(({ access, phase }) => access !== "quick" || phase !== "waiting")
    .filter(({ code }) => !account.value?.calls?.some(({ room }) => room === code))
    .toSorted((a, b) => Number(b.phase === "playing") - Number(a.phase === "playing"));
  if (rooms.length === 0) return null;
  return (
    <section class="card own-rooms">
      <h2>{w().yourRooms}</h2>
      <ul class="listing">
        {rooms.map((room) => (
          <li key={room.code}>
            <AboutRoom room={room} />
            <a class={room.phase === "playing" ? "button primary" : "button"} href={`/r/${room.code}`}>
              {room.phase === "playing" ? w().backToMatch : w().backToRoom}
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function useOthersOnline(): MemberSummary[] | undefined {
  const { items } = useListing<MemberSummary>("members?online=true");
  return items?.filter(({ id }) => id !== member.value?.id);
}

export function ClubCard(): VNode {
  const others = useOthersOnline();
  return (
    <section class="card">
      <h2>{t().club}</h2>
      {others?.length === 0 && <p class="dim">{w().nobodyOnline}</p>}
      <ul class="listing">
        {others?.map((other) => (
          <MemberRow key={other.id} member={other}>
            <ChallengeLink to={other} />
          </MemberRow>
        ))}
      </ul>
      <nav class="menu" aria-label={t().club}>
        <a href={profilePath(member.value?.name ?? "")}>{w().myProfile}</a>
        <a href="/tournaments">{t().tournaments}</a>
        <a href="/ranking">{t().ranking}</a>
        <a href="/members">{t().members}</a>
        <a href="/account">{w().account}</a>
        {account.value?.member.organiser && <a href="/organise">{w().organise}</a>}
      </nav>
    </section>
  );
}
