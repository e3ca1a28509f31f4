// The page's words, in the player's language.

import { remembered } from "../browser/settings.ts";
import type { Refusal } from "../generated/carom/server.ts";
import { en } from "./en.ts";
import { ko } from "./ko.ts";

const preferred = navigator.languages.find((tag) => /^(ko|en)\b/.test(tag));
export const language = remembered<"en" | "ko">("language", preferred?.startsWith("ko") ? "ko" : "en");

language.subscribe((tag) => {
  document.documentElement.lang = tag;
});

export function t(): typeof en {
  return language.value === "ko" ? ko : en;
}

/** By its code. One from a later server is shown in the server's words. */
export function refusalText({ code, message }: Refusal): string {
  const known: Record<string, string> = t().refusals;
  return known[code] ?? message;
}
