// Asking the server for an organiser's act. If that would undo other matches, it shows them and asks first.

import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { DOUBLE_TAP_MS } from "../../club/action.ts";
import { ActionForm, TextField } from "../../club/parts.tsx";
import type { Acted, Pairing, Tournament, TournamentAct } from "../../generated/club.ts";
import { refreshAccount } from "../../online/account.ts";
import { send } from "../../online/http.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { useDelay } from "../../ui/hooks.ts";
import { MatchLine } from "../MatchLine.tsx";
import { w } from "../words.ts";

/** It is given the query that names the matches which the organiser has agreed to undo. */
type Ask = (query: URLSearchParams) => Promise<Acted>;

export type ActProps = { tournament: Tournament; onClose(): void };

export function asking({ tournament }: Tournament, act: TournamentAct): Ask {
  return (query) => send("POST", `tournaments/${tournament}/acts?${query}`, act);
}

type Props = {
  title: string;
  hint?: string;
  label?: string;
  look?: string;
  ask: Ask;
  onClose(): void;
  children?: ComponentChildren;
};

export function ActDialog({ title, hint, label = title, look, ask, onClose, children }: Props): VNode {
  const [undoes, setUndoes] = useState<Pairing[]>([]);
  const isSettled = useDelay(DOUBLE_TAP_MS);
  const isWarned = undoes.length > 0;
  const submit = async (): Promise<void> => {
    const undoing = undoes.map(({ number }) => number).join();
    const acted = await ask(new URLSearchParams(isWarned ? { undoing } : {}));
    if (!acted.done) return setUndoes(acted.undoes);
    refreshAccount();
    onClose();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      {hint && <p class="dim">{hint}</p>}
      <div class="act">
        <ActionForm
          label={isWarned ? w().undoAndGoOn : label}
          look={isWarned ? "danger" : look}
          disabled={!isSettled}
          onSubmit={submit}
        >
          {/* The warning was about the act as it stood. */}
          <div class="column" onInput={() => setUndoes([])}>
            {children}
          </div>
          {isWarned && (
            <div class="warning column" role="alert">
              <b>{w().wouldUndo}</b>
              {undoes.map((match) => (
                <MatchLine key={match.number} match={match} />
              ))}
            </div>
          )}
        </ActionForm>
      </div>
    </Dialog>
  );
}

export function ReasonField(field: {
  value: string;
  onChange(reason: string): void;
  optional?: boolean;
}): VNode {
  return (
    <TextField
      label={w().reason}
      hint={field.optional ? w().optionalReasonHint : w().reasonHint}
      purpose="off"
      {...field}
    />
  );
}
