import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { renderSVG } from "uqr";
import { t } from "../text/index.ts";
import { Button } from "./fields.tsx";
import { notify } from "./notify.ts";

export function CopyLink({ label, link }: { label: string; link: string }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const copy = (): void => {
    field.current?.select();
    // Plain http, as on a club's Wi-Fi, has no clipboard API. This works on both.
    notify(document.execCommand("copy") ? t().copied : t().copyByHand);
  };
  return (
    <div class="row joined">
      <input ref={field} readOnly value={link} aria-label={label} onFocus={() => field.current?.select()} />
      <Button onClick={copy}>{t().copy}</Button>
    </div>
  );
}

export function QrCode({ link }: { link: string }): VNode {
  const picture = `data:image/svg+xml,${encodeURIComponent(renderSVG(link, { border: 3 }))}`;
  return <img class="qr" src={picture} alt={t().qrCode} />;
}
