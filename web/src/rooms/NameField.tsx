import type { VNode } from "preact";
import { playerName } from "../browser/settings.ts";
import { MAX_NAME_CHARS } from "../generated/constants.ts";
import { t } from "../text/index.ts";

const GUEST_NUMBER = 100 + Math.floor(900 * Math.random());

/** Nobody is kept from a seat for want of a name. */
export function ownName(): string {
  return playerName.value.trim() || t().guest(GUEST_NUMBER);
}

export function NameField(): VNode {
  return (
    <label class="field">
      <span>{t().yourName}</span>
      <input
        value={playerName.value}
        maxLength={MAX_NAME_CHARS}
        placeholder={t().guest(GUEST_NUMBER)}
        autocomplete="nickname"
        onInput={({ currentTarget }) => (playerName.value = currentTarget.value)}
      />
    </label>
  );
}
