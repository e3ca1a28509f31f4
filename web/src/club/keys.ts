// Getting this browser a key, and giving it up.

import type { SignedIn } from "../generated/club.ts";
import { account, refreshAccount } from "../online/account.ts";
import { send, sendForKey } from "../online/http.ts";
import { member, setMember } from "../online/member.ts";
import { forgetSeat, tokenFor } from "../online/seats.ts";
import type { Refusal } from "../online/wire.ts";
import { w } from "./words.ts";

/** Each in the order in which they must be tried, since browsers name one another. */
const BROWSERS = {
  KAKAOTALK: "KakaoTalk",
  Whale: "Whale",
  Samsung: "Samsung Internet",
  Edg: "Edge",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  Chrome: "Chrome",
  CriOS: "Chrome",
  Safari: "Safari",
};
const SYSTEMS = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  Windows: "Windows",
  Mac: "Mac",
  CrOS: "ChromeOS",
  Linux: "Linux",
};

function deviceName(): string {
  const found = (names: Record<string, string>): string | undefined =>
    Object.entries(names).find(([sign]) => navigator.userAgent.includes(sign))?.[1];
  return [found(BROWSERS), found(SYSTEMS)].filter(Boolean).join(", ");
}

/** By any route that answers with a key. */
export async function getKey(method: "POST" | "PUT", path: string, body: object): Promise<void> {
  const ask = (): Promise<SignedIn> => sendForKey(method, path, { ...body, device: deviceName() });
  // The refusal has set aside a dead cookie that was in the way.
  await ask().catch((refusal: Refusal) => (refusal.code === "wrong-key" ? ask() : Promise.reject(refusal)));
  await refreshAccount();
  if (!member.peek()) throw { code: "no-cookie", message: w().noCookie };
}

/** By any route that ends this browser's key. Whoever uses the browser next is not led to the member's seats. */
export async function endKey(path: string, body?: object): Promise<void> {
  const rooms = account.peek()?.rooms ?? [];
  await send("DELETE", path, body);
  for (const { code } of rooms) forgetSeat(tokenFor(code));
  setMember(null);
}
