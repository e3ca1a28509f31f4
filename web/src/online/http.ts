// Requests to the server's routes.

import { signal } from "@preact/signals";
import { password } from "../browser/settings.ts";
import { NO_SERVER } from "./health.ts";
import { announceKeyChange, keyChange, keySettled } from "./key-change.ts";
import { loseMember, member } from "./member.ts";
import type { Refusal } from "./wire.ts";

const PATIENCE_MS = 5000;
const UNREACHABLE: Refusal = { code: "unreachable", message: "" };

/** By the latest request. The browser's own word on the network says nothing of this server. */
export const isUnreachable = signal(false);

/** Rises with each change that the page has asked for, so that what is on show is read again. */
export const changeCount = signal(0);

type Manner = {
  /** In place of the password that the browser remembers. */
  word?: string;
  /** How long the server may take on purpose. */
  heldMs?: number;
  signal?: AbortSignal;
};

/** A file is sent as it is, and any other body as JSON. Rejects with a refusal. */
export async function request(
  method: string,
  path: string,
  body?: object,
  { word = password.peek(), heldMs = 0, signal }: Manner = {},
): Promise<Response> {
  await keySettled();
  const login = String.fromCharCode(...new TextEncoder().encode(`:${word}`));
  const isFile = body instanceof Blob;
  const headers = {
    "x-carom-page": location.origin,
    ...(word && { authorization: `Basic ${btoa(login)}` }),
    ...(body && !isFile && { "content-type": "application/json" }),
  };
  const [asker, change] = [member.peek(), keyChange.peek()];
  const timer = setTimeout(() => (isUnreachable.value = true), heldMs + PATIENCE_MS);
  const answer = await fetch(`/api/${path}`, {
    method,
    headers,
    signal,
    body: isFile ? body : JSON.stringify(body),
  }).catch(() => undefined);
  clearTimeout(timer);
  if (signal?.aborted) throw UNREACHABLE;
  isUnreachable.value = !answer || NO_SERVER.includes(answer.status);
  if (!answer) throw UNREACHABLE;
  if (answer.ok) return answer;
  const refusal: Refusal = await answer.json().catch(() => UNREACHABLE);
  if (refusal.code === "wrong-key" && keyChange.peek() !== change)
    return request(method, path, body, { word, heldMs, signal });
  if (refusal.code === "wrong-key" && member.peek() === asker) loseMember();
  throw refusal;
}

export async function getJson<T>(path: string): Promise<T> {
  return (await request("GET", path)).json().catch(() => Promise.reject(UNREACHABLE));
}

export async function send<T = void>(
  method: "POST" | "PUT" | "DELETE",
  path: string,
  body?: object,
): Promise<T> {
  const answer = await request(method, path, body);
  changeCount.value++;
  return answer.status === 204 ? (undefined as T) : answer.json().catch(() => Promise.reject(UNREACHABLE));
}

/** Later requests wait for it, in every tab. */
export function sendForKey<T>(method: "POST" | "PUT", path: string, body: object): Promise<T> {
  return announceKeyChange(send<T>(method, path, body));
}

/** Its header, and then its events. */
export async function getRecord(record: string): Promise<string[]> {
  const answer = await request("GET", `matches/${record}`);
  return (await answer.text()).trimEnd().split("\n");
}

/** False also if the server cannot say. */
export function isWrongPassword(word: string): Promise<boolean> {
  return request("GET", "rooms", undefined, { word }).then(
    () => false,
    ({ code }: Refusal) => code === "wrong-password",
  );
}
