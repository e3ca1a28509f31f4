// A list of entrants, pasted or as a file. The server reads it.

import type { VNode } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import type { Acted } from "../../generated/club.ts";
import { send } from "../../online/http.ts";
import type { Refusal } from "../../online/wire.ts";
import { Button } from "../../ui/fields.tsx";
import { notify } from "../../ui/notify.ts";
import { w } from "../words.ts";
import { ActDialog, type ActProps } from "./ActDialog.tsx";

const MOST_KIB = 256;

export function EntryList({ tournament, onClose }: ActProps): VNode {
  const [[text, setText], [file, setFile]] = [useState(""), useState<File>()];
  /** Once the file has been refused as not Unicode, the button offers to read it so. */
  const [isCp949, setCp949] = useState(false);
  const [picker, id] = [useRef<HTMLInputElement>(null), useId()];
  const use = (file?: File): void => {
    setCp949(false);
    setFile(file);
  };
  // Copied at once, since a browser will not send a file that has been saved again. Emptied, so that it can be chosen again.
  const choose = async (input: HTMLInputElement): Promise<void> => {
    const chosen = input.files?.[0];
    if (!chosen) return;
    await chosen
      .slice(0, 1024 * MOST_KIB + 1)
      .arrayBuffer()
      .then(
        (bytes) => use(new File([bytes], chosen.name)),
        () => notify(w().unreadableFile),
      );
    input.value = "";
  };
  const ask = async (query: URLSearchParams): Promise<Acted> => {
    const list = file ?? new Blob([text]);
    if (list.size > 1024 * MOST_KIB) throw { code: "long-list", message: w().listIsTooLong(MOST_KIB) };
    if (isCp949) query.set("charset", "cp949");
    return send<Acted>("POST", `tournaments/${tournament.tournament}/list?${query}`, list).catch(
      (refusal: Refusal) => {
        if (refusal.code === "malformed" && file) setCp949(true);
        throw refusal;
      },
    );
  };
  const hint = tournament.terms.pairs ? w().pairsListHint : w().listHint;
  return (
    <ActDialog
      title={w().addList}
      hint={tournament.phase === "entering" ? hint : `${hint} ${w().lateHint}`}
      label={isCp949 ? w().readAsCp949 : w().enterAll}
      look="primary wraps"
      ask={ask}
      onClose={onClose}
    >
      {file ? (
        <p>
          <b translate={false}>{file.name}</b>
          <small class="dim">{` ${w().fileHint}`}</small>
        </p>
      ) : (
        <div class="field">
          <label for={id}>{w().list}</label>
          <textarea
            id={id}
            rows={7}
            required
            value={text}
            autocapitalize="none"
            spellcheck={false}
            onInput={({ currentTarget }) => setText(currentTarget.value)}
          />
        </div>
      )}
      <div class="row even">
        <Button onClick={() => picker.current?.click()}>{w().chooseFile}</Button>
        {file && <Button onClick={() => use(undefined)}>{w().dropFile}</Button>}
      </div>
      <input ref={picker} type="file" hidden onChange={({ currentTarget }) => choose(currentTarget)} />
    </ActDialog>
  );
}
