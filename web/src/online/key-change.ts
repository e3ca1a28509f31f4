// A new password ends the browser's key a moment before its next one arrives. No tab may use the old one meanwhile,
// because it would take the member for signed out.

import { remembered } from "../browser/settings.ts";

/** Should the tab that asked crash, and never say that it is done. */
const LONGEST_MS = 30_000;

/** Shared by the browser's tabs. It is a new object whenever any of them asks for a key, or is answered. */
export const keyChange = remembered("key-change", { until_unix_ms: 0 });

export function isKeyChanging(): boolean {
  return Date.now() < keyChange.peek().until_unix_ms;
}

export function announceKeyChange<T>(asking: Promise<T>): Promise<T> {
  const end = (): void => {
    keyChange.value = { until_unix_ms: 0 };
    removeEventListener("pagehide", end);
  };
  keyChange.value = { until_unix_ms: Date.now() + LONGEST_MS };
  addEventListener("pagehide", end);
  return asking.finally(end);
}

export async function keySettled(): Promise<void> {
  if (!isKeyChanging()) return;
  let stop = (): void => {};
  await new Promise((resolve) => {
    stop = keyChange.subscribe(() => isKeyChanging() || resolve(undefined));
    setTimeout(resolve, Math.min(keyChange.peek().until_unix_ms - Date.now(), LONGEST_MS));
  });
  stop();
}
