import type { ComponentChildren, VNode } from "preact";
import type { Attempt, Shot } from "../engine.ts";
import { practiceLink } from "./positions.ts";

type Props = { attempt: Attempt; shot: Shot; children: ComponentChildren };

/** From a room it opens in a new tab, so that the player keeps their seat. */
export function PracticeLink({ attempt, shot, children }: Props): VNode {
  const target = location.pathname.startsWith("/r/") ? "_blank" : undefined;
  return (
    <a class="button primary" href={practiceLink(attempt, shot)} target={target}>
      {children}
    </a>
  );
}
