import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { password } from "../browser/settings.ts";
import { t } from "../text/index.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Form } from "../ui/fields.tsx";
import { passwordAnswer } from "./current-room.ts";

export function PasswordDialog(): VNode | null {
  const field = useRef<HTMLInputElement>(null);
  const answer = passwordAnswer.value;
  if (!answer) return null;
  const submit = (): void => {
    password.value = field.current?.value ?? "";
    answer(true);
  };
  return (
    <Dialog title={t().clubPassword} onClose={() => answer(false)}>
      <p>{t().needsPassword}</p>
      <Form look="row joined" onSubmit={submit}>
        <input
          ref={field}
          type="password"
          required
          autocomplete="current-password"
          aria-label={t().password}
        />
        <button type="submit" class="primary">
          {t().goOn}
        </button>
      </Form>
    </Dialog>
  );
}
