// The address bar as a signal. Links within the page never load it again, so practice needs no network.

import { signal } from "@preact/signals";

export const address = signal(new URL(location.href));

export function navigate(to: string): void {
  if (new URL(to, location.href).href === location.href) return;
  history.pushState(null, "", to);
  address.value = new URL(location.href);
  scrollTo(0, 0);
}

addEventListener("popstate", () => {
  address.value = new URL(location.href);
});

addEventListener("click", (event) => {
  const link = (event.target as Element).closest?.("a");
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !isPlain || link.target || link.download || link.origin !== location.origin) return;
  event.preventDefault();
  navigate(link.href);
});
