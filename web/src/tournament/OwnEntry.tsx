// Entering oneself, alone or with a partner, and withdrawing.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ActionForm, Confirm, TextField } from "../club/parts.tsx";
import type { Tournament } from "../generated/club.ts";
import { refreshAccount } from "../online/account.ts";
import { send } from "../online/http.ts";
import { member } from "../online/member.ts";
import { SignInLink } from "../rooms/SignInLink.tsx";
import { Button } from "../ui/fields.tsx";
import { verbatim } from "../ui/translation.tsx";
import { ownEntrant } from "./labels.ts";
import { hasPlayedAll } from "./prospects.ts";
import { w } from "./words.ts";

const SHOWN_OPPONENTS = 3;

export function OwnEntry({ tournament }: { tournament: Tournament }): VNode | null {
  const [[partner, setPartner], [isAsking, setAsking]] = [useState(""), useState(false)];
  const [{ terms, phase, matches }, own] = [tournament, ownEntrant(tournament)];
  const path = `tournaments/${tournament.tournament}/entry`;
  if (phase === "finished") return null;
  if (own && !own.withdrawn) {
    const opponents = matches
      .filter(({ status, entrants }) => status !== "over" && entrants.includes(own.entrant))
      .flatMap(({ entrants }) => entrants.filter((name) => name !== own.entrant));
    const shown = [
      ...opponents.slice(0, SHOWN_OPPONENTS).map(verbatim),
      ...(opponents[SHOWN_OPPONENTS] ? ["…"] : []),
    ];
    const outlook = hasPlayedAll(tournament, own.entrant) ? w().youHavePlayedAll : w().youAreIn;
    const question = {
      title: w().withdrawQuestion,
      hint: `${phase === "entering" ? w().withdrawEarlyHint : w().withdrawHint} ${terms.pairs ? w().partnerGoesToo : ""}`,
      label: w().withdraw,
      act: () => send("DELETE", path).then(refreshAccount),
    };
    return (
      <div class="row own-entry">
        <p class="grows">{shown.length > 0 ? w().nextOpponent(shown.join(", ")) : outlook}</p>
        <Button onClick={() => setAsking(true)}>{w().withdraw}</Button>
        {isAsking && <Confirm question={question} onClose={() => setAsking(false)} />}
      </div>
    );
  }
  if (phase !== "entering") return own ? <p class="dim">{w().youAreOut}</p> : null;
  if (terms.closed) return <p class="dim">{w().closed}</p>;
  if (!member.value)
    return (
      <div class="row own-entry">
        <p class="grows">{w().signInToEnter}</p>
        <SignInLink look="primary" />
      </div>
    );
  return (
    <ActionForm
      label={w().enter}
      onSubmit={() => send("PUT", path, terms.pairs ? { partner: partner.trim() } : {})}
    >
      {terms.pairs && (
        <TextField
          label={w().partner}
          hint={w().partnerHint}
          purpose="off"
          value={partner}
          onChange={setPartner}
        />
      )}
    </ActionForm>
  );
}
