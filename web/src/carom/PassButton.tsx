import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../text/index.ts";
import { AskFirst } from "../ui/AskFirst.tsx";
import { Button } from "../ui/fields.tsx";

type Props = { disabled: boolean; forfeits: boolean; onPass(): void };

/** Asks first if the pass would forfeit the match. */
export function PassButton({ disabled, forfeits, onPass }: Props): VNode {
  const [asks, setAsks] = useState(false);
  const close = (): void => setAsks(false);
  const forfeit = (): void => {
    onPass();
    close();
  };
  return (
    <>
      <Button disabled={disabled} onClick={forfeits ? () => setAsks(true) : onPass}>
        {t().pass}
      </Button>
      {asks && forfeits && !disabled && (
        <AskFirst
          title={t().lastPassQuestion}
          hint={t().lastPassHint}
          no={t().playOn}
          yes={t().passAndForfeit}
          onNo={close}
          onYes={forfeit}
        />
      )}
    </>
  );
}
