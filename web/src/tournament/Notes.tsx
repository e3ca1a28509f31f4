import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Note } from "../generated/club.ts";
import { dateAndTime } from "../shell/lists.tsx";
import { t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { asMember } from "../ui/labels.ts";
import { verbatim } from "../ui/translation.tsx";
import { w } from "./words.ts";

const AT_A_TIME = 8;

/** What organisers did and why, the latest first. */
export function Notes({ notes }: { notes: Note[] }): VNode {
  const [count, setCount] = useState(AT_A_TIME);
  return (
    <>
      <ul class="notes">{notes.slice(-count).toReversed().map(row)}</ul>
      {notes.length > count && <Button onClick={() => setCount(4 * count)}>{t().nextPage}</Button>}
    </>
  );
}

function row({ at_unix_s, by, act, number, entrants, reason, undid }: Note): VNode {
  const acts: Record<string, string> = w().acts;
  const names = entrants.map(verbatim).join(number == null ? ", " : t().versus);
  return (
    <li>
      <p>{[acts[act] ?? act, number != null && w().match(number), names].filter(Boolean).join(" · ")}</p>
      {reason && <q translate={false}>{reason}</q>}
      {undid.length > 0 && <small>{w().undid(undid.join(", "))}</small>}
      <small>{`${by ? asMember(by) : w().server} · ${dateAndTime(at_unix_s)}`}</small>
    </li>
  );
}
