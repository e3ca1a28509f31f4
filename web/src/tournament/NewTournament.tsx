// The organiser's form for a tournament's terms.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { redirect } from "../browser/router.ts";
import { fitRules, type Rules } from "../carom/engine.ts";
import { RulesForm } from "../carom/RulesForm.tsx";
import { ActionForm, TextField } from "../club/parts.tsx";
import type { Account, TournamentSummary, TournamentTerms } from "../generated/club.ts";
import { DISCIPLINES } from "../generated/constants.ts";
import { getJson, send } from "../online/http.ts";
import { newToken } from "../online/seats.ts";
import type { Refusal } from "../online/wire.ts";
import { ErrorPage } from "../shell/ErrorPage.tsx";
import { t } from "../text/index.ts";
import { Check, Select } from "../ui/fields.tsx";
import { useTitle } from "../ui/hooks.ts";
import { w } from "./words.ts";

type Terms = Omit<TournamentTerms, "rules"> & { rules: Rules };
type Switch = "twice" | "third_place" | "pairs" | "bots" | "closed";

const upTo = (most: number): number[] => Array.from({ length: most }, (_, index) => index + 1);
const NO_SHOW_S = [30, 60, 120, 180, 300, 600, 900, 1800, 3600, 21_600, 86_400];
const FIRST: Terms = {
  name: "",
  format: "round-robin",
  twice: false,
  third_place: false,
  groups: null,
  advance: 2,
  pairs: false,
  bots: false,
  rated: false,
  closed: false,
  seeding: "strength",
  target: null,
  no_show_s: 300,
  rules: DISCIPLINES["four-ball"].rules,
};

/** With whatever the other terms rule out switched off. */
function fitted(terms: Terms): Terms {
  const { format, rules } = terms;
  const { targets, default_target } = DISCIPLINES[rules.game];
  const isTarget = terms.target === null || targets.some((target) => target === terms.target);
  return {
    ...terms,
    twice: terms.twice && format !== "knock-out",
    third_place: terms.third_place && format !== "round-robin",
    groups: format === "groups" ? terms.groups : null,
    rated: terms.rated && mayBeRated(terms),
    target: isTarget ? terms.target : default_target,
    rules: fitRules(rules, terms.pairs ? "2v2" : "2"),
  };
}

function mayBeRated({ target, bots }: Terms): boolean {
  return target !== null && !bots;
}

export function NewTournament({ account }: { account: Account }): VNode {
  const [chosen, setChosen] = useState(FIRST);
  // Chosen here, so that a request which is sent again makes no second tournament.
  const [id] = useState(() => newToken().slice(0, 8).toUpperCase());
  const [wasMade, setMade] = useState(false);
  useTitle(w().newTournament);
  if (!account.member.organiser) return <ErrorPage text={t().refusals["not-organiser"]} />;
  if (wasMade)
    return (
      <ErrorPage text={w().alreadyMade}>
        <a class="button primary" href={`/t/${id}`}>
          {w().openMade}
        </a>
      </ErrorPage>
    );
  const terms = fitted(chosen);
  const change = (part: Partial<Terms>): void => setChosen({ ...chosen, ...part });
  const check = (term: Switch, label: string, hint?: string): VNode => (
    <Check label={label} hint={hint} value={terms[term]} onChange={(isOn) => change({ [term]: isOn })} />
  );
  const create = async (): Promise<void> => {
    const body = { ...terms, name: terms.name.trim() };
    try {
      const { tournament } = await send<TournamentSummary>("POST", `tournaments?id=${id}`, body);
      redirect(`/t/${tournament}`);
    } catch (refusal) {
      // An earlier answer may have been lost, and the terms edited since.
      if ((refusal as Refusal).code !== "not-allowed") throw refusal;
      await getJson(`tournaments/${id}`).catch(() => Promise.reject(refusal));
      setMade(true);
    }
  };
  return (
    <div class="page narrow">
      <section class="card">
        <h1>{w().newTournament}</h1>
        <ActionForm label={w().create} look="primary big" onSubmit={create}>
          <TextField
            label={w().name}
            purpose="off"
            value={terms.name}
            onChange={(name) => change({ name })}
          />
          <Select<Terms["format"]>
            label={w().format}
            value={terms.format}
            options={["round-robin", "knock-out", "groups"]}
            name={(format) => w().formats[format]}
            onChange={(format) => change({ format })}
          />
          <small class="dim">{w().formatHints[terms.format]}</small>
          {terms.format === "groups" && (
            <div class="fields">
              <Select
                label={w().groupCount}
                value={terms.groups}
                options={[null, ...upTo(64)]}
                name={(count) => `${count ?? w().oneForFour}`}
                onChange={(groups) => change({ groups })}
              />
              <Select
                label={w().advance}
                value={terms.advance}
                options={upTo(8)}
                onChange={(advance) => change({ advance })}
              />
            </div>
          )}
          {terms.format !== "knock-out" && check("twice", w().twice)}
          {terms.format !== "round-robin" && check("third_place", w().playForThird)}
          {check("pairs", w().pairs, w().pairsHint)}
          <div class="fields">
            <Select<Terms["seeding"]>
              label={w().seeding}
              value={terms.seeding}
              options={["strength", "entry", "lot"]}
              name={(seeding) => w().seedings[seeding]}
              onChange={(seeding) => change({ seeding })}
            />
            <Select
              label={w().noShow}
              value={terms.no_show_s}
              options={NO_SHOW_S}
              name={w().duration}
              onChange={(no_show_s) => change({ no_show_s })}
            />
          </div>
          {check("closed", w().closed)}
          {check("bots", w().bots, w().botsHint)}
          <h2>{w().rules}</h2>
          <RulesForm
            rules={chosen.rules}
            seating={terms.pairs ? "2v2" : "2"}
            onChange={(rules) => change({ rules })}
          />
          <Select<number | null>
            label={t().target}
            value={terms.target}
            options={[null, ...DISCIPLINES[terms.rules.game].targets]}
            name={(target) => `${target ?? w().handicaps}`}
            onChange={(target) => change({ target })}
          />
          <Check
            label={t().rated}
            hint={w().ratedHint}
            value={terms.rated}
            disabled={!mayBeRated(terms)}
            onChange={(rated) => change({ rated })}
          />
        </ActionForm>
      </section>
    </div>
  );
}
