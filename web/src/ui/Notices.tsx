import type { VNode } from "preact";
import { notices } from "./notify.ts";

export function Notices(): VNode {
  return (
    <div class="notices" role="alert">
      {notices.value.map((text) => (
        <p key={text}>{text}</p>
      ))}
    </div>
  );
}
