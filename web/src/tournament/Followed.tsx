import type { VNode } from "preact";
import type { Tournament } from "../generated/club.ts";
import { useTournament } from "../online/tournament-feed.ts";
import { askPassword } from "../shell/current-room.ts";
import { ErrorPage } from "../shell/ErrorPage.tsx";
import { refusalText, t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";

/** Shows a tournament once it has come, and goes on showing it through an outage. */
export function Followed({ id, show }: { id: string; show(tournament: Tournament): VNode }): VNode {
  const { tournament, refusal } = useTournament(id);
  if (refusal?.code === "wrong-password")
    return (
      <ErrorPage text={t().needsPassword}>
        <Button look="primary" onClick={askPassword}>
          {t().givePassword}
        </Button>
      </ErrorPage>
    );
  if (refusal?.code === "no-such-tournament" || refusal?.code === "malformed")
    return <ErrorPage text={t().refusals["no-such-tournament"]} />;
  if (!tournament)
    return refusal ? (
      <ErrorPage text={refusalText(refusal)} />
    ) : (
      <p class="page centred dim">{t().loading}</p>
    );
  return (
    <>
      <div aria-live="polite">{refusal && <p class="banner">{t().reconnecting}</p>}</div>
      {show(tournament)}
    </>
  );
}
