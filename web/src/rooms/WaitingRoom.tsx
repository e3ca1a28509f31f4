import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { SIDES } from "../generated/constants.ts";
import { member } from "../online/member.ts";
import { t } from "../text/index.ts";
import { CopyLink, QrCode } from "../ui/CopyLink.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Button, Check, Form } from "../ui/fields.tsx";
import { asked } from "./asked.ts";
import { Changes } from "./Changes.tsx";
import { Chat } from "./Chat.tsx";
import type { RoomSession } from "./game.ts";
import { NameField } from "./NameField.tsx";
import { gameTitle } from "./names.ts";
import { PastMatches } from "./PastMatches.tsx";
import { RoomActions } from "./RoomActions.tsx";
import { type SeatingProps, SeatRow } from "./SeatRow.tsx";

/** Its children stand under the seats. */
export function WaitingRoom({
  session,
  onJoin,
  isJoining,
  children,
}: SeatingProps & { children: ComponentChildren }): VNode {
  const { charter, rules, players, host, locked = false, rated = false } = session.room.value;
  const [me, game] = [session.me.value, session.game];
  const sides: readonly (readonly number[])[] = SIDES[charter.seating];
  const freeCount = sides.flat().length - players.length;
  const waitsForSeats = locked ? t().isLocked : t().waitingForPlayers(freeCount);
  const waitsFor = freeCount > 0 ? waitsForSeats : t().waitingForReady;
  return (
    <div class="page waiting">
      <section class="card">
        <h1>{`${gameTitle(charter.kind, rules)} · ${t().seatings[charter.seating]}`}</h1>
        <div class="row">
          {rated && <span class="badge good">{t().rated}</span>}
          {game.describeRules(rules).map((rule) => (
            <span key={rule} class="badge">
              {rule}
            </span>
          ))}
          {me && me.id === host && <RulesEditor session={session} />}
        </div>
        {!me && freeCount > 0 && !locked && <NameField needsMember={rated} />}
        {me && me.member == null && member.value && <p class="warning">{t().satAsGuest}</p>}
        {sides.map((seats, side) => {
          const setups = players.filter(({ seat }) => seats.includes(seat)).map(({ setup }) => setup);
          return (
            <div key={side} class="side">
              {seats.length > 1 && (
                <h2>
                  {t().team(side + 1)}
                  {setups.length > 0 && <span>{game.describeSetups(setups, rules)}</span>}
                </h2>
              )}
              {seats.map((seat) => (
                <SeatRow key={seat} session={session} seat={seat} onJoin={onJoin} isJoining={isJoining} />
              ))}
            </div>
          );
        })}
        {children}
        {me?.member != null && me.id === host && game.hasRatings && sides.length > 1 && (
          <Check
            label={t().rated}
            hint={t().ratedHint}
            value={asked(session, "rated").at(-1)?.rated ?? rated}
            onChange={(rated) => session.send({ room: { type: "rated", rated } })}
          />
        )}
        {me && (
          <div class="column readiness">
            {!me.ready && session.isAskedAgain.value && (
              <div class="warning" role="status">
                <b>{t().askedAgain}</b>
                <Changes session={session} />
              </div>
            )}
            <Button
              look={me.ready ? "big" : "primary big"}
              onClick={() => session.send({ room: { type: me.ready ? "unready" : "ready" } })}
            >
              {me.ready ? t().notReady : t().ready}
            </Button>
          </div>
        )}
        <p class="dim centred" aria-live="polite">
          {waitsFor}
        </p>
        <div class="row">
          <RoomActions session={session} />
        </div>
        <PastMatches room={session.room.value} />
      </section>
      <div class="column">
        <section class="card invite">
          <h2>{t().invite}</h2>
          <QrCode link={session.invitation} />
          <p class="code" translate={false}>
            {charter.code}
          </p>
          <CopyLink label={t().inviteLink} link={session.invitation} />
          {me && me.id === host && (
            <Check
              label={t().lock}
              hint={t().lockHint}
              value={asked(session, "lock").at(-1)?.locked ?? locked}
              onChange={(locked) => session.send({ room: { type: "lock", locked } })}
            />
          )}
        </section>
        <Chat session={session} />
      </div>
    </div>
  );
}

function RulesEditor({ session }: { session: RoomSession }): VNode | null {
  const [draft, setDraft] = useState<unknown>(undefined);
  const [{ RulesForm, fitRules }, { seating }] = [session.game, session.room.value.charter];
  if (!RulesForm) return null;
  const save = (): void => {
    session.send({ room: { type: "rules", rules: fitRules?.(draft, seating) ?? draft } });
    setDraft(undefined);
  };
  return (
    <>
      <Button onClick={() => setDraft(session.room.value.rules)}>{t().changeRules}</Button>
      {draft !== undefined && (
        <Dialog title={t().changeRules} onClose={() => setDraft(undefined)}>
          <Form look="column" onSubmit={save}>
            <RulesForm rules={draft} seating={seating} onChange={setDraft} />
            <button type="submit" class="primary">
              {t().save}
            </button>
          </Form>
        </Dialog>
      )}
    </>
  );
}
