// What a session needs of a game in order to follow a room.

/** The WebAssembly copy of a room. It takes and gives JSON. */
export type Mirror = { apply(event: string): string | undefined; state(): string; free(): void };

export type GameEngine = {
  Mirror: {
    new (snapshot: string): Mirror;
    ofRecord(header: string, started: string): Mirror;
    physics(): number;
  };
  /** Sentences for the game's own codes. */
  refusals?(): Record<string, string>;
};
