import type { VNode } from "preact";
import { t } from "../../text/index.ts";
import { Button } from "../../ui/fields.tsx";
import { w } from "./words.ts";

/** In place of an answer that the coach could not give. */
export function Failed({ onRetry }: { onRetry(): void }): VNode {
  return (
    <div class="row">
      <p role="alert">{w().failed}</p>
      <Button onClick={onRetry}>{t().tryAgain}</Button>
    </div>
  );
}
