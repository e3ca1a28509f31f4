import type { VNode } from "preact";
import { Dialog } from "./Dialog.tsx";
import { Button } from "./fields.tsx";

type Props = { title: string; hint?: string; no: string; yes: string; onNo(): void; onYes(): void };

/** The question before a step in a match or a room that cannot be taken back. */
export function AskFirst({ title, hint, no, yes, onNo, onYes }: Props): VNode {
  return (
    <Dialog title={title} onClose={onNo}>
      {hint && <p>{hint}</p>}
      <div class="row">
        <Button onClick={onNo}>{no}</Button>
        <Button look="danger" onClick={onYes}>
          {yes}
        </Button>
      </div>
    </Dialog>
  );
}
