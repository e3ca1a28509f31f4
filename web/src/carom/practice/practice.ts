// A match that runs wholly in the page.

import { batch, effect, type Signal, signal } from "@preact/signals";
import type { Level } from "../../online/wire.ts";
import {
  type Match,
  type Places,
  placeBalls,
  type Shot,
  shootPractice,
  startPractice,
  think,
} from "../engine.ts";
import { View } from "../play/view.ts";

/** The AI shows its aim for this long. */
const AI_AIMS_MS = 1100;

export class Practice {
  readonly view: View;
  readonly #game: Signal<Match>;
  /** The match before the player's last shot, and that shot before any cue error. */
  readonly lastTry = signal<{ game: Match; shot: Shot } | undefined>(undefined);
  readonly #stopAi: () => void;

  /** With a level, the AI plays seat 1. */
  constructor(game: Match, level?: Level) {
    this.#game = signal(game);
    this.view = new View(this.#game, () => this.#game.value.position.turn?.seat === 0);
    this.#stopAi = effect(() => {
      const game = this.#game.value;
      if (!level || game.position.turn?.seat !== 1 || this.view.playback.isFresh.value) return;
      let isWanted = true;
      think(game, level).then((shot) => {
        if (isWanted) this.view.othersShot.value = shot;
        setTimeout(() => isWanted && this.shoot(shot), AI_AIMS_MS);
      });
      return () => {
        isWanted = false;
      };
    });
  }

  shoot(shot: Shot): void {
    const before = this.#game.peek();
    const [played, after] = shootPractice(before, shot);
    batch(() => {
      if (played.seat === 0) this.lastTry.value = { game: before, shot };
      this.view.playback.show(before, played);
      this.view.othersShot.value = undefined;
      this.view.cue.address(after);
      this.#game.value = after;
    });
  }

  retry(): void {
    const last = this.lastTry.peek();
    if (!last) return;
    this.view.playback.stop();
    this.view.cue.set(last.shot);
    this.#game.value = last.game;
  }

  restart({ rules, targets }: Pick<Match, "rules" | "targets"> = this.#game.peek()): void {
    batch(() => {
      this.view.playback.forget();
      this.lastTry.value = undefined;
      this.#game.value = startPractice(rules, targets);
      this.view.cue.address(this.#game.peek());
    });
  }

  /** Does nothing if the balls cannot lie so. */
  place(moved: Places): void {
    const game = this.#game.peek();
    this.view.playback.stop();
    this.#game.value = placeBalls(game, { ...game.position.layout.balls_mm, ...moved }) ?? game;
  }

  end(): void {
    this.#stopAi();
    this.view.end();
  }
}
