import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { MAX_CHAT_CHARS } from "../generated/constants.ts";
import type { Session } from "../online/session.ts";
import { t } from "../text/index.ts";
import { Form } from "../ui/fields.tsx";
import { notify } from "../ui/notify.ts";

export function Chat({ session }: { session: Session }): VNode {
  const [lines, draft, log] = [session.chat.value, useSignal(""), useRef<HTMLDivElement>(null)];
  const shown = useRef(lines);
  useEffect(() => {
    const [element, last] = [log.current, lines.at(-1)];
    element?.scrollTo(0, element.scrollHeight);
    // On a phone the chat lies below the table, where it would go unseen.
    const isOffScreen = element && element.getBoundingClientRect().top > innerHeight;
    if (last && isOffScreen && lines !== shown.current) notify(`${last.name}: ${last.text}`);
  }, [lines]);
  const say = (): void => {
    if (!session.connection.isConnected.value) return;
    if (draft.value.trim()) session.connection.send({ type: "chat", text: draft.value });
    draft.value = "";
    // The keys go back to the game.
    if (session.room.value.phase === "playing") (document.activeElement as HTMLElement | null)?.blur();
  };
  return (
    <section class="card chat">
      <h2>{t().chat}</h2>
      <div ref={log} role="log" aria-label={t().chat}>
        {lines.map(({ name, text }, index) => (
          <p key={index}>
            <b>{name}</b> <bdi>{text}</bdi>
          </p>
        ))}
      </div>
      {session.me.value && (
        <Form look="row joined" onSubmit={say}>
          <input
            value={draft.value}
            maxLength={MAX_CHAT_CHARS}
            aria-label={t().message}
            placeholder={t().message}
            onInput={({ currentTarget }) => (draft.value = currentTarget.value)}
          />
          <button type="submit">{t().send}</button>
        </Form>
      )}
    </section>
  );
}
