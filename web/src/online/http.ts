// The server's lists and records.

import { password } from "../browser/settings.ts";
import type { Refusal } from "./wire.ts";

/** Rejects with a refusal. */
export async function get(path: string): Promise<string> {
  const login = String.fromCharCode(...new TextEncoder().encode(`:${password.peek()}`));
  const headers: Record<string, string> = password.peek() ? { authorization: `Basic ${btoa(login)}` } : {};
  const unreachable: Refusal = { code: "unreachable", message: "" };
  const answer = await fetch(`/api/${path}`, { headers }).catch(() => Promise.reject(unreachable));
  if (!answer.ok) throw await answer.json().catch(() => unreachable);
  return answer.text();
}
