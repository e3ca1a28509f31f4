// The keys and the rules, in short.

import type { VNode } from "preact";
import { t } from "../../text/index.ts";
import { Dialog } from "../../ui/Dialog.tsx";

/** For the table, where leaving the page would leave the match. */
export function KeysDialog({ onClose }: { onClose(): void }): VNode {
  return (
    <Dialog title={t().help} onClose={onClose}>
      <a href="/help" target={location.pathname.startsWith("/r/") ? "_blank" : undefined}>
        {t().helpAndLessons}
      </a>
      <KeyTable />
      <RulesText />
    </Dialog>
  );
}

export function RulesText(): VNode {
  return (
    <>
      <h2>{t().rulesTitle}</h2>
      {t().rulesText.map(([name, text]) => (
        <p key={name}>
          <b>{name}</b> {text}
        </p>
      ))}
    </>
  );
}

export function KeyTable(): VNode {
  return (
    <>
      <h2>{t().keysTitle}</h2>
      <table class="figures keys">
        <tbody>
          {t().keys.map(([keys, effect]) => (
            <tr key={keys}>
              <th scope="row">{keys}</th>
              <td>{effect}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
