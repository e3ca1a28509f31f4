import { useEffect, useState } from "preact/hooks";

/** Renders again this often, for a countdown. */
export function useTicks(periodMs: number | undefined): void {
  const [, setCount] = useState(0);
  useEffect(() => {
    if (periodMs === undefined) return;
    const timer = setInterval(() => setCount((count) => count + 1), periodMs);
    return () => clearInterval(timer);
  }, [periodMs]);
}

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · Carom` : "Carom";
    return () => {
      document.title = "Carom";
    };
  }, [title]);
}

/** Makes something once, and ends it with the component. */
export function useOwned<T extends { end(): void }>(make: () => T): T {
  const [owned] = useState(make);
  useEffect(() => () => owned.end(), [owned]);
  return owned;
}
