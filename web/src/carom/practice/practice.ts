// A match that runs wholly in the page.

import { batch, effect, type Signal, signal } from "@preact/signals";
import type { Level } from "../../online/wire.ts";
import { attemptOf, noteOwnShot } from "../coach/attempts.ts";
import {
  type Attempt,
  factsOf,
  type Match,
  type Move,
  type Places,
  placeBalls,
  playPractice,
  Run,
  type Shot,
  shootPractice,
  startPractice,
  think,
} from "../engine.ts";
import type { Shown } from "../play/playback.ts";
import { View } from "../play/view.ts";

/** The AI shows its aim for this long. */
const AI_AIMS_MS = 1100;
/** It takes longer while the player may still take a shot back. */
const AI_AIMS_FOR_TAKE_BACK_MS = 4000;
/** A review reaches this far back. */
const MOST_ATTEMPTS = 300;

/** The match before the player's last shot, that shot as it was aimed, and as it went after any cue error. */
type Try = { game: Match; shot: Shot; struck: Shot };
type SavedShot = Omit<Shown, "run"> & { before: Match; shot: Shot };

export type Saved = {
  game: Match;
  level?: Level;
  held: Shot;
  lastTry?: Try;
  canRetry: boolean;
  latest?: SavedShot;
  own?: SavedShot;
  attempts?: Attempt[];
};

/** Where a game lies while its screen is closed. */
export type Shelf = { take(): Saved | null; put(saved: Saved | null): void };

function saveShot({ run: { before, shot }, ...rest }: Shown): SavedShot {
  return { before, shot, ...rest };
}

function loadShot({ before, shot, ...rest }: SavedShot): Shown {
  return { run: new Run(before, shot), ...rest };
}

export class Practice {
  readonly view: View;
  readonly level: Level | undefined;
  readonly #game: Signal<Match>;
  readonly lastTry = signal<Try | undefined>(undefined);
  /** Not once the balls have been placed by hand, since a retry would undo that work. */
  readonly canRetry = signal(false);
  /** The shots so far, for a review. A retried one stays, and one that is taken back does not. */
  readonly attempts = signal<Attempt[]>([]);
  readonly #stopAi: () => void;
  #stopSaving: (() => void) | undefined;

  /** The game that lies on the shelf. None if there is none, or if the engine cannot read it. */
  static resume(shelf: Shelf): Practice | undefined {
    const saved = shelf.take();
    if (!saved) return undefined;
    let practice: Practice | undefined;
    try {
      practice = new Practice(saved.game, saved.level);
      const { cue, playback } = practice.view;
      cue.hold(saved.held);
      playback.latest.value = saved.latest && loadShot(saved.latest);
      playback.own.value = saved.own && loadShot(saved.own);
      const { lastTry } = saved;
      practice.lastTry.value = lastTry;
      practice.view.aimed = lastTry && { turn: lastTry.game.position.turn?.number, shot: lastTry.shot };
      practice.canRetry.value = saved.canRetry;
      if (Array.isArray(saved.attempts)) practice.attempts.value = saved.attempts;
      return practice;
    } catch {
      practice?.end();
      return undefined;
    }
  }

  /** With a level, the AI plays seat 1. It waits while the player looks back at a shot. */
  constructor(game: Match, level?: Level) {
    this.level = level;
    this.#game = signal(game);
    this.view = new View(this.#game, () => this.#game.value.position.turn?.seat === 0);
    this.#stopAi = effect(() => {
      const game = this.#game.value;
      if (!level || game.position.turn?.seat !== 1 || this.view.playback.isOnTable.value) return;
      let isWanted = true;
      think(game, level).then((move) => {
        if (isWanted && move.type === "shoot") this.view.othersShot.value = move.shot;
        const waitMs = factsOf(game).seats[0]?.may.take_back ? AI_AIMS_FOR_TAKE_BACK_MS : AI_AIMS_MS;
        setTimeout(() => isWanted && this.move(move, 1), waitMs);
      });
      return () => {
        isWanted = false;
      };
    });
  }

  /** Puts the game on the shelf, and again whenever it changes. */
  keptOn(shelf: Shelf): this {
    const { cue, playback } = this.view;
    this.#stopSaving = effect(() => {
      shelf.put({
        game: this.#game.value,
        level: this.level,
        held: cue.shot.value,
        lastTry: this.lastTry.value,
        canRetry: this.canRetry.value,
        latest: playback.latest.value && saveShot(playback.latest.value),
        own: playback.own.value && saveShot(playback.own.value),
        attempts: this.attempts.value,
      });
    });
    return this;
  }

  shoot(shot: Shot): void {
    const before = this.#game.peek();
    const [played, after] = shootPractice(before, shot);
    batch(() => {
      if (played.seat === 0) {
        this.lastTry.value = { game: before, shot, struck: played.shot };
        this.canRetry.value = true;
        noteOwnShot(before, played.shot, played.verdict.scored);
      }
      const attempt = attemptOf(before, played.shot, played.verdict.scored);
      this.attempts.value = [...this.attempts.peek(), attempt].slice(-MOST_ATTEMPTS);
      this.view.playback.show(before, played, played.seat === 0);
      this.view.othersShot.value = undefined;
      this.view.cue.address(after);
      this.#game.value = after;
    });
  }

  move(move: Move, seat = 0): void {
    if (move.type === "shoot") {
      this.shoot(move.shot);
      return;
    }
    const [, after] = playPractice(this.#game.peek(), seat, move);
    batch(() => {
      if (move.type === "take-back") {
        this.view.playback.forget();
        this.attempts.value = this.attempts.peek().slice(0, -1);
      }
      this.view.othersShot.value = undefined;
      this.view.cue.address(after);
      this.#game.value = after;
    });
  }

  retry(): void {
    const last = this.lastTry.peek();
    if (!last || !this.canRetry.peek()) return;
    batch(() => {
      this.view.playback.forget();
      this.view.cue.hold(last.shot);
      this.#game.value = last.game;
    });
  }

  restart({ rules, targets }: Pick<Match, "rules" | "targets"> = this.#game.peek()): void {
    batch(() => {
      this.view.playback.forget();
      this.view.othersShot.value = this.lastTry.value = undefined;
      this.canRetry.value = false;
      this.attempts.value = [];
      this.#game.value = startPractice(rules, targets);
      this.view.cue.address(this.#game.peek());
    });
  }

  /** Says whether the balls can lie so. If they cannot, nothing changes. */
  place(moved: Places): boolean {
    const game = this.#game.peek();
    const placed = placeBalls(game, { ...game.position.layout.balls_mm, ...moved });
    if (!placed) return false;
    batch(() => {
      this.view.playback.forget();
      this.canRetry.value = false;
      this.#game.value = placed;
    });
    return true;
  }

  end(): void {
    this.#stopAi();
    this.#stopSaving?.();
    this.view.end();
  }
}

/** Whether a new game would cost the player anything: a shot has been played, or a ball placed. */
export function isUnderWay({ position: { turn } }: Match): boolean {
  return Boolean(turn && (turn.number > 1 || !turn.opening));
}
