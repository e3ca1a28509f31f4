// Keys that work wherever the focus is, unless something is being typed or a dialog is open.

import { useLayoutEffect, useRef } from "preact/hooks";

/** By physical key, so that they work with a Korean keyboard layout on. */
export type Keys = Record<string, ((event: KeyboardEvent) => void) | undefined>;

export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const action = latest.current[event.code];
      const isTaken =
        (event.target as Element).closest("input, select") || document.querySelector("dialog[open]");
      if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
      // On release too, which is when Space would press the button that has the focus.
      event.preventDefault();
      if (event.type === "keydown") action(event);
    };
    addEventListener("keydown", listen);
    addEventListener("keyup", listen);
    return () => {
      removeEventListener("keydown", listen);
      removeEventListener("keyup", listen);
    };
  }, []);
}
