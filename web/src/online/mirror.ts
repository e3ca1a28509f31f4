// A room's copy inside a game's module. web/engine/src/mirrors.rs is the other end.

import type { Module } from "../browser/module.ts";
import type { GameEngine } from "./engine.ts";

let mirrorCount = 0;

/** `module` is asked at each call, so it may be loaded later. */
export function mirrorIn(module: () => Module): GameEngine["Mirror"] {
  const forgotten = new FinalizationRegistry((id: string) => module().callJson("free", id));
  return class Mirror {
    readonly #id = `${++mirrorCount}`;

    constructor(snapshot: string) {
      module().callJson("open", this.#id, snapshot);
      forgotten.register(this, this.#id);
    }

    static ofRecord(header: string, started: string): Mirror {
      return new Mirror(module().callJson("record-start", header, started));
    }

    static physics(): number {
      return module().call("physics");
    }

    apply(event: string): string | undefined {
      return JSON.parse(module().callJson("apply", this.#id, event)) ?? undefined;
    }

    state(): string {
      return module().callJson("state", this.#id);
    }

    free(): void {
      module().callJson("free", this.#id);
    }
  };
}
