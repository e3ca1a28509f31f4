import type { VNode } from "preact";
import { address } from "../browser/router.ts";
import { t } from "../text/index.ts";

/** It leads back to the screen that it is on. */
export function SignInLink({ look }: { look: string }): VNode {
  const { pathname } = address.value;
  const next = /^\/(r|m|t|new|pair|tournaments)\b/.test(pathname)
    ? `?next=${location.pathname}${location.hash}`
    : "";
  return (
    <a class={`button ${look}`} href={`/sign-in${next}`}>
      {t().signIn}
    </a>
  );
}
