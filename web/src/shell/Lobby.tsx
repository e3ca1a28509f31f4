import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { pathFor } from "../browser/links.ts";
import { navigate } from "../browser/router.ts";
import { Poster } from "../carom/Poster.tsx";
import type { Resident, TournamentSummary } from "../generated/club.ts";
import { account, club } from "../online/account.ts";
import { isUnreachable } from "../online/http.ts";
import { hasClub, member } from "../online/member.ts";
import { search } from "../online/search.ts";
import { seats } from "../online/seats.ts";
import { NameField } from "../rooms/NameField.tsx";
import { t } from "../text/index.ts";
import { Form } from "../ui/fields.tsx";
import { notify } from "../ui/notify.ts";
import { verbatim } from "../ui/translation.tsx";
import { ClubPart, LadderPart, TournamentPart } from "./club-parts.tsx";
import { MatchList, RoomList } from "./lists.tsx";
import { useListing } from "./polling.ts";
import { QuickMatch } from "./QuickMatch.tsx";

export function Lobby(): VNode {
  const isListed = (room: string): boolean => account.value?.rooms.some(({ code }) => code === room) ?? false;
  const lastSeat = seats.value.find(
    ({ room, token }) => token !== search.value?.entry.token && !isListed(room),
  );
  return (
    <div class="page lobby">
      {isUnreachable.value && (
        <p class="warning" role="alert">
          {t().noNetwork}
        </p>
      )}
      {member.value && <ClubPart show={({ OwnRooms }) => <OwnRooms />} />}
      {hasClub.value && <TournamentsOn />}
      <section class="hero">
        <div>
          <h1>{t().headline}</h1>
          <p>{t().tagline}</p>
          <NameField />
          <div class="row">
            <a class="button primary big" href="/new">
              {t().createRoom}
            </a>
            <a class="button big" href="/practice">
              {t().practice}
            </a>
          </div>
          {lastSeat && <a href={`/r/${lastSeat.room}`}>{t().returnTo(verbatim(lastSeat.room))}</a>}
        </div>
        <Poster />
      </section>
      <div class="cards">
        <QuickMatch />
        <div class="column">
          {member.value ? (
            <ClubPart show={({ ClubCard }) => <ClubCard />} />
          ) : (
            hasClub.value && <GuestsClubCard />
          )}
          <JoinByCode />
        </div>
        <section class="card">
          <h2>{t().onYourOwn}</h2>
          <nav class="menu" aria-label={t().onYourOwn}>
            <a href="/practice/ai">{t().againstAi}</a>
            <a href="/practice/drills">{t().drills}</a>
            <a href="/practice/basics">{t().basics}</a>
            <a href="/help">{t().helpAndLessons}</a>
            {hasClub.value && <a href="/ladder">{t().ladder}</a>}
          </nav>
        </section>
      </div>
      <div class="cards">
        {hasClub.value && <BotsOnline />}
        <RoomList />
        <MatchList />
        <section class="card">
          <h2>{t().moreGames}</h2>
          <nav class="menu" aria-label={t().moreGames}>
            <a href="/new/building">{t().games.building}</a>
            <a href="/new/arena">{t().games.arena}</a>
          </nav>
        </section>
      </div>
    </div>
  );
}

function TournamentsOn(): VNode | null {
  const { items = [] } = useListing<TournamentSummary>("tournaments");
  const on = items.filter(({ phase }) => phase !== "finished");
  return on.length > 0 ? <TournamentPart show={({ LobbyCard }) => <LobbyCard tournaments={on} />} /> : null;
}

function BotsOnline(): VNode | null {
  const { items = [] } = useListing<Resident>("bots");
  return items.length > 0 ? <LadderPart show={({ BotsCard }) => <BotsCard bots={items} />} /> : null;
}

function GuestsClubCard(): VNode {
  return (
    <section class="card">
      <h2>{t().club}</h2>
      <p class="dim">{t().clubHint}</p>
      <nav class="menu" aria-label={t().club}>
        {!club.value?.invite_only && <a href="/sign-up">{t().signUp}</a>}
        <a href="/tournaments">{t().tournaments}</a>
        <a href="/ranking">{t().ranking}</a>
        <a href="/members">{t().members}</a>
      </nav>
    </section>
  );
}

function JoinByCode(): VNode {
  const typed = useSignal("");
  const go = (): void => {
    const path = pathFor(typed.value);
    if (path) navigate(path);
    else notify(t().notACode);
  };
  return (
    <section class="card">
      <h2>{t().joinOrWatch}</h2>
      <p class="dim">{t().joinHint}</p>
      <Form look="row joined" onSubmit={go}>
        <input
          value={typed.value}
          required
          aria-label={t().codeOrLink}
          placeholder={t().codeOrLink}
          autocapitalize="characters"
          spellcheck={false}
          onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
        />
        <button type="submit">{t().go}</button>
      </Form>
    </section>
  );
}
