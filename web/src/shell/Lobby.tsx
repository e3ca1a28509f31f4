import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { navigate } from "../browser/router.ts";
import { Poster } from "../carom/Poster.tsx";
import { DISCIPLINE_NAMES } from "../carom/RulesForm.tsx";
import { newToken, seats } from "../online/seats.ts";
import type { Seating } from "../online/wire.ts";
import { NameField, ownName } from "../rooms/NameField.tsx";
import { t } from "../text/index.ts";
import { Button, Form, Segments } from "../ui/fields.tsx";
import { notify } from "../ui/notify.ts";
import { enterOrNotify, isEntering } from "./current-room.ts";
import { MatchList, RoomList } from "./lists.tsx";

export function Lobby(): VNode {
  const [lastSeat] = seats.value;
  return (
    <div class="page lobby">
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
          {lastSeat && <a href={`/r/${lastSeat.room}`}>{t().returnTo(lastSeat.room)}</a>}
        </div>
        <Poster />
      </section>
      <div class="cards">
        <QuickMatch />
        <JoinByCode />
        <section class="card">
          <h2>{t().onYourOwn}</h2>
          <nav class="menu">
            <a href="/practice/ai">{t().againstAi}</a>
            <a href="/practice/basics">{t().basics}</a>
            <a href="/help">{t().helpAndLessons}</a>
          </nav>
        </section>
      </div>
      <div class="cards">
        <RoomList />
        <MatchList />
        <section class="card">
          <h2>{t().moreGames}</h2>
          <nav class="menu">
            <a href="/new/building">{t().games.building}</a>
            <a href="/new/arena">{t().games.arena}</a>
          </nav>
        </section>
      </div>
    </div>
  );
}

function QuickMatch(): VNode {
  const game = useSignal(DISCIPLINE_NAMES[0]);
  const seating = useSignal<Seating>("2");
  const find = (): Promise<void> =>
    enterOrNotify({
      type: "quick",
      token: newToken(),
      seating: seating.value,
      rules: { game: game.value },
      player: { name: ownName() },
    });
  return (
    <section class="card">
      <h2>{t().quickMatch}</h2>
      <Segments
        label={t().game}
        value={game.value}
        options={DISCIPLINE_NAMES}
        name={(option) => t().games[option]}
        onChange={(option) => (game.value = option)}
      />
      <Segments<Seating>
        label={t().players}
        value={seating.value}
        options={["2", "2v2"]}
        name={(option) => (option === "2" ? t().oneVsOne : t().seatings[option])}
        onChange={(option) => (seating.value = option)}
      />
      <Button disabled={isEntering.value} onClick={find}>
        {t().findMatch}
      </Button>
    </section>
  );
}

function JoinByCode(): VNode {
  const typed = useSignal("");
  const go = (): void => {
    const code = /^(?:.*\/r\/)?([0-9a-z]{8})\/?(#.*)?$/i.exec(typed.value.replace(/[\s-]/g, ""));
    if (code) navigate(`/r/${code[1]?.toUpperCase()}${code[2] ?? ""}`);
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
