"""Gymnasium environments. Importing this registers `Carom/FourBall-v0` and `Carom/ThreeCushion-v0`.

An episode is one inning from a random layout: each score earns 1 and the player shoots again, and a miss ends it.
"""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._arrays import batch_of, play_many
from ._values import Floats, Json, as_rows, at_least_one

__all__ = ["CaromEnv", "CaromVectorEnv", "observation_of", "shot_of"]

Singles = NDArray[np.float32]
Flags = NDArray[np.bool_]

LONGEST_INNING = 50
# The environment sets these itself.
OWN_FIELDS = ("balls", "cue_ball", "opening", "seed", "shot")


def observation_of(position: Mapping[str, Any]) -> Singles:
    """A bot's position as an environment would show it, with the shooter's own ball first."""
    batch, balls = batch_of({name: value for name, value in position.items() if name != "shot"}), position["balls"]
    names = ["yellow", "white", *batch.balls[2:]] if position.get("cue_ball") == "yellow" else batch.balls
    return _observe(np.array([[balls[name] for name in names]], np.float64), batch.size_mm).ravel()


def shot_of(action: ArrayLike) -> Floats:
    """An action as a row of `play_many`, which a bot may return."""
    return _shots_of([action]).ravel()


def _observe(balls_mm: Floats, size_mm: list[float]) -> Singles:
    return (2 * balls_mm / size_mm - 1).reshape(len(balls_mm), -1).astype(np.float32)


def _shots_of(actions: Any, count: int | None = None) -> Floats:
    """A policy's noise may leave the box, so aim goes on round, and the rest is held to its range."""
    rows = as_rows("the action", actions, (4,), count).astype(np.float64)
    is_bad = ~np.isfinite(rows).all(axis=1)
    if is_bad.any():
        raise ValueError(f"row {is_bad.argmax()}: the action must be finite, not {rows[is_bad.argmax()]}")
    rows[:, 0] = rows[:, 0] % 2 * 180
    rows[:, 1:] = rows[:, 1:].clip(-1, 1)
    rows[:, 1] = 50.5 + 49.5 * rows[:, 1]
    rows[:, 2:] /= np.maximum(1, np.hypot(rows[:, 2], rows[:, 3]))[:, None]
    return rows


class _Tables:
    """Any number of tables under one set of rules."""

    def __init__(self, count: int, rules: Json, render_mode: str | None, threads: int | None = None) -> None:
        if render_mode is not None:
            # Stable-Baselines3 asks for one, and on this error tries again without.
            raise TypeError("there is no render mode; carom.simulate draws a shot")
        if name := next((name for name in OWN_FIELDS if name in rules), None):
            raise ValueError(f"{name} is not a rule; reset takes a seed, and balls among its options")
        # Only plain values are kept, so that an environment can be copied and pickled.
        batch = batch_of(rules)
        self.rules, self.threads = rules, threads
        self.balls, self.size_mm, self.radius_mm = batch.balls, batch.size_mm, batch.radius_mm
        self.balls_mm: Floats = np.zeros((count, len(self.balls), 2))
        self.observation_space = Box(-1, 1, (self.balls_mm[0].size,), np.float32)
        self.action_space = Box(-1, 1, (4,), np.float32)

    def reset(self, random: np.random.Generator, options: Json | None) -> None:
        if not options:
            self.scatter(np.arange(len(self.balls_mm)), random)
            return
        if set(options) != {"balls"} or batch_of({**self.rules, **options}).balls != self.balls:
            raise ValueError(f"the only option is balls, with a place for each of {self.balls}")
        self.balls_mm[:] = [options["balls"][name] for name in self.balls]

    def scatter(self, tables: NDArray[np.intp], random: np.random.Generator) -> None:
        radius_mm, ball_count = self.radius_mm, self.balls_mm.shape[1]
        far_mm, (one, other) = np.subtract(self.size_mm, radius_mm), np.triu_indices(ball_count, 1)
        while len(tables):
            places_mm = random.uniform(radius_mm, far_mm, (len(tables), ball_count, 2))
            self.balls_mm[tables] = places_mm
            gaps_mm = np.linalg.norm(places_mm[:, one] - places_mm[:, other], axis=2)
            tables = tables[(gaps_mm < 2 * radius_mm).any(axis=1)]

    def play(self, tables: NDArray[np.intp], shots: Floats, random: np.random.Generator) -> Flags:
        seeds = random.integers(2**64, size=len(tables), dtype=np.uint64) if self.rules.get("cue_error") else None
        played = play_many(self.rules, shots, self.threads, balls_mm=self.balls_mm[tables], seeds=seeds)
        self.balls_mm[tables] = played.rest_mm
        return played.scored

    def observe(self) -> Singles:
        return _observe(self.balls_mm, self.size_mm)


class CaromEnv(gymnasium.Env[Singles, Singles]):
    """One table. `rules` are fields of a `simulate` request, such as `table`, `cloth` and `cue_error`."""

    def __init__(self, render_mode: str | None = None, **rules: Any) -> None:
        self._tables = _Tables(1, rules, render_mode)
        self.observation_space, self.action_space = self._tables.observation_space, self._tables.action_space

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Singles, Json]:
        super().reset(seed=seed)
        self._tables.reset(self.np_random, options)
        return self._tables.observe()[0], self._info()

    def step(self, action: ArrayLike) -> tuple[Singles, float, bool, bool, Json]:
        scored = bool(self._tables.play(np.arange(1), _shots_of([action]), self.np_random)[0])
        return self._tables.observe()[0], float(scored), not scored, False, self._info()

    def _info(self) -> Json:
        balls = dict(zip(self._tables.balls, self._tables.balls_mm[0].tolist(), strict=True))
        return {"position": {**self._tables.rules, "balls": balls}}


class CaromVectorEnv(VectorEnv[Singles, Singles, NDArray[Any]]):
    """Many tables, played by one `play_many`. A table whose inning has ended is reset by the next step."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int = LONGEST_INNING,
        threads: int | None = None,
        render_mode: str | None = None,
        **rules: Any,
    ) -> None:
        self.num_envs = at_least_one("num_envs", num_envs)
        self._longest = at_least_one("max_episode_steps", max_episode_steps)
        self._tables = _Tables(num_envs, rules, render_mode, threads)
        self.single_observation_space = self._tables.observation_space
        self.single_action_space = self._tables.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._steps = np.zeros(num_envs, np.int64)
        self._has_ended: Flags | None = None

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Singles, Json]:
        super().reset(seed=seed)
        self._tables.reset(self.np_random, options)
        self._steps[:], self._has_ended = 0, np.zeros(self.num_envs, np.bool_)
        return self._tables.observe(), self._info()

    def step(self, actions: ArrayLike) -> tuple[Singles, Floats, Flags, Flags, Json]:
        if self._has_ended is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        shots, is_playing = _shots_of(actions, self.num_envs), ~self._has_ended
        scored = np.zeros(self.num_envs, np.bool_)
        scored[is_playing] = self._tables.play(np.flatnonzero(is_playing), shots[is_playing], self.np_random)
        self._tables.scatter(np.flatnonzero(self._has_ended), self.np_random)
        self._steps = np.where(is_playing, self._steps + 1, 0)
        terminated, truncated = is_playing & ~scored, self._steps >= self._longest
        self._has_ended = terminated | truncated
        return self._tables.observe(), scored.astype(np.float64), terminated, truncated, self._info()

    def _info(self) -> Json:
        return {"balls_mm": self._tables.balls_mm.copy(), "_balls_mm": np.ones(self.num_envs, np.bool_)}


for _name, _game in (("FourBall", "four-ball"), ("ThreeCushion", "three-cushion")):
    gymnasium.register(
        f"Carom/{_name}-v0",
        entry_point="carom.envs:CaromEnv",
        vector_entry_point="carom.envs:CaromVectorEnv",
        max_episode_steps=LONGEST_INNING,
        kwargs={"game": _game},
    )
