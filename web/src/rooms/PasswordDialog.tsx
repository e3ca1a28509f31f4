import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Dialog } from "../app/Dialog.tsx";
import { Form } from "../app/fields.tsx";
import { password } from "../app/settings.ts";
import { passwordAnswer } from "../online/door.ts";
import { t } from "../text/index.ts";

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
