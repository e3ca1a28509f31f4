// Turns a match, a cue and a playback into the scene to draw.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { showsPreview, wantsReducedMotion } from "../../browser/settings.ts";
import type { Match, Run, Shot } from "../engine.ts";
import { type Marks, NO_MARKS, type Scene } from "../stage/scene.ts";
import { Cue, cueBallAt, firstIdea } from "./cue.ts";
import { Playback, SWING_S } from "./playback.ts";
import { preview } from "./preview.ts";

const TRAIL = "#bfe0ff";

function drawnBackMm(powerPermille: number): number {
  return 12 + 0.26 * powerPermille;
}

/** What every screen with a table is built on. */
export class View {
  readonly cue = new Cue();
  readonly playback = new Playback();
  readonly isCueView = signal(false);
  /** How another player holds the cue. */
  readonly othersShot = signal<Shot | undefined>(undefined);
  /** What the coach draws on the standing table. */
  readonly advice = signal<Marks>(NO_MARKS);
  /** The player's last shot before any cue error, and the turn that it was for. */
  aimed: { turn?: number; shot: Shot } | undefined;
  readonly game: ReadonlySignal<Match>;
  readonly #isOwnTurn: () => boolean;

  /** The match as the player may know it so far. */
  readonly shownGame = computed(
    () => (this.playback.isFresh.value && this.playback.last.value?.run.before) || this.game.value,
  );
  readonly canShoot = computed(() => this.#isOwnTurn() && !this.playback.isFresh.value);
  readonly scene = computed((): Scene => {
    const [last, timeS] = [this.playback.last.value, this.playback.timeS.value];
    return last && timeS !== undefined ? this.#rolling(last.run, timeS) : this.#standing(this.game.value);
  });

  /** Worked out apart from the scene, which the gauge changes too. */
  readonly #held = computed(() =>
    this.#isOwnTurn() ? this.cue.shot.value : (this.othersShot.value ?? firstIdea(this.game.value)),
  );
  readonly #preview = computed(() => {
    const game = this.game.value;
    const isAimed = this.#isOwnTurn() || this.othersShot.value !== undefined;
    const isShown = isAimed && game.position.turn && showsPreview.value && !game.rules.no_aim_line;
    return isShown ? preview(game, this.#held.value) : NO_MARKS;
  });

  constructor(game: ReadonlySignal<Match>, isOwnTurn: () => boolean) {
    this.game = game;
    this.#isOwnTurn = isOwnTurn;
    this.cue.address(game.peek());
  }

  end(): void {
    this.playback.end();
  }

  #standing(game: Match): Scene {
    const [{ layout, turn }, at, shot] = [game.position, cueBallAt(game), this.#held.value];
    const [advice, previewed] = [this.advice.value, this.#preview.value];
    const [lines, rings] = [advice.lines.concat(previewed.lines), advice.rings.concat(previewed.rings)];
    // Nothing has moved for this player, so the last shot is shown as its path.
    const last = wantsReducedMotion() ? this.playback.last.value?.run : undefined;
    const pull = this.#isOwnTurn()
      ? (this.cue.pulledPermille.value ?? 0.3 * shot.power_permille)
      : 0.6 * shot.power_permille;
    return {
      table: layout.table,
      places: layout.balls_mm,
      lines: last ? [{ points: last.path(last.cueBall), colour: "#5ea3de" }, ...lines] : lines,
      rings,
      cue: turn ? { ball: turn.cue_ball, shot, drawnBackMm: drawnBackMm(pull) } : undefined,
      eye: at && this.isCueView.value ? { at, aimMdeg: shot.aim_mdeg } : undefined,
    };
  }

  #rolling(run: Run, timeS: number): Scene {
    const { before, shot, cueBall } = run;
    const at = cueBallAt(before);
    // Slowly back, then quickly through.
    const swing = Math.sin(Math.PI * (0.15 + 0.85 * (1 + timeS / SWING_S) ** 2));
    const staysBehindCue = at && this.isCueView.value && timeS < 1.2 && this.playback.isRunning.value;
    return {
      table: before.rules.table,
      places: run.placesAt(timeS),
      moment: { run, timeS },
      lines:
        this.playback.isFresh.value || timeS <= 0
          ? []
          : [{ points: run.path(cueBall, 0, timeS), colour: TRAIL }],
      rings: [],
      highlight: this.playback.highlight.value,
      cue:
        timeS < 0
          ? { ball: cueBall, shot, drawnBackMm: swing * drawnBackMm(shot.power_permille) }
          : undefined,
      eye: staysBehindCue ? { at, aimMdeg: shot.aim_mdeg } : undefined,
    };
  }
}
