// What an organiser can do to a whole tournament.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useButtonAction } from "../../club/action.ts";
import { TextField } from "../../club/parts.tsx";
import type { Tournament } from "../../generated/club.ts";
import { Button, Select } from "../../ui/fields.tsx";
import { w } from "../words.ts";
import { ActDialog, type ActProps, asking, ReasonField } from "./ActDialog.tsx";
import { EntryList } from "./EntryList.tsx";

const ACTS = { name: AddName, list: EntryList, withdraw: Withdraw, start: Start, cancel: Cancel };

export function Organising({ tournament }: { tournament: Tournament }): VNode | null {
  const [act, setAct] = useState<keyof typeof ACTS>();
  const { run, isBusy } = useButtonAction();
  const { phase, paused, standings } = tournament;
  const [Act, isEntering] = [act && ACTS[act], phase === "entering"];
  if (phase === "finished") {
    // A withdrawal may be what ended it.
    if (tournament.cancelled || !standings.some(({ withdrawn }) => withdrawn)) return null;
    return (
      <section class="card">
        <h2>{w().organise}</h2>
        <Button onClick={() => setAct("name")}>{w().lateEntry}</Button>
        <small class="dim">{w().returnHint}</small>
        {act === "name" && <AddName tournament={tournament} onClose={() => setAct(undefined)} />}
      </section>
    );
  }
  const count = standings.filter(({ withdrawn }) => !withdrawn).length;
  const pauseOrResume = asking(tournament, { type: paused ? "resume" : "pause" });
  return (
    <section class="card">
      <h2>{w().organise}</h2>
      <div class="row even">
        {isEntering ? (
          <Button look="primary" disabled={count < 2} onClick={() => setAct("start")}>
            {w().start}
          </Button>
        ) : (
          <Button
            look={paused ? "primary" : ""}
            disabled={isBusy}
            onClick={() => run(() => pauseOrResume(new URLSearchParams()))}
          >
            {paused ? w().resume : w().pause}
          </Button>
        )}
        <Button onClick={() => setAct("name")}>{isEntering ? w().addName : w().lateEntry}</Button>
        <Button onClick={() => setAct("list")}>{w().addList}</Button>
        <Button disabled={count === 0} onClick={() => setAct("withdraw")}>
          {w().withdrawEntrant}
        </Button>
        <Button onClick={() => setAct("cancel")}>{w().cancel}</Button>
      </div>
      {isEntering && count < 2 && <small class="dim">{w().needsTwo}</small>}
      {Act && <Act tournament={tournament} onClose={() => setAct(undefined)} />}
    </section>
  );
}

function AddName({ tournament, onClose }: ActProps): VNode {
  const [[name, setName], [partner, setPartner]] = [useState(""), useState("")];
  const [{ pairs }, isLate] = [tournament.terms, tournament.phase !== "entering"];
  const entrant = (pairs ? [name, partner] : [name]).map((name) => name.trim());
  return (
    <ActDialog
      title={isLate ? w().lateEntry : w().addName}
      hint={tournament.phase === "finished" ? w().returnHint : isLate ? w().lateHint : undefined}
      label={w().add}
      ask={asking(tournament, { type: "enter", entrants: [entrant] })}
      onClose={onClose}
    >
      <TextField label={w().memberName} purpose="off" value={name} onChange={setName} />
      {pairs && <TextField label={w().partnerName} purpose="off" value={partner} onChange={setPartner} />}
    </ActDialog>
  );
}

function Withdraw({ tournament, onClose }: ActProps): VNode {
  const [[entrant, setEntrant], [reason, setReason]] = [useState(""), useState("")];
  const isLate = tournament.phase !== "entering";
  const names = tournament.standings.filter(({ withdrawn }) => !withdrawn).map(({ entrant }) => entrant);
  return (
    <ActDialog
      title={w().withdrawEntrant}
      hint={isLate ? w().withdrawEntrantHint : undefined}
      label={w().withdraw}
      look="danger"
      ask={asking(tournament, { type: "withdraw", entrant, reason: reason.trim() })}
      onClose={onClose}
    >
      <Select<string>
        label={w().entrant}
        required
        value={entrant}
        options={["", ...names.sort((a, b) => a.localeCompare(b))]}
        name={(name) => name || w().choose}
        onChange={setEntrant}
      />
      {isLate && <ReasonField optional value={reason} onChange={setReason} />}
    </ActDialog>
  );
}

function Start({ tournament, onClose }: ActProps): VNode {
  return (
    <ActDialog
      title={w().start}
      hint={w().startHint(tournament.entrants)}
      ask={asking(tournament, { type: "start" })}
      onClose={onClose}
    />
  );
}

function Cancel({ tournament, onClose }: ActProps): VNode {
  const [reason, setReason] = useState("");
  return (
    <ActDialog
      title={w().cancel}
      hint={w().cancelHint}
      look="danger"
      ask={asking(tournament, { type: "cancel", reason: reason.trim() })}
      onClose={onClose}
    >
      <ReasonField optional value={reason} onChange={setReason} />
    </ActDialog>
  );
}
