"""The requests of `carom simulate`, `carom solve` and `carom hint`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _carom
from ._values import Floats, Json, as_rows, encode, read_with

PATH_STEP_S = 0.01


@dataclass(frozen=True, eq=False)
class Paths:
    """Every ball's motion through one shot."""

    balls: tuple[str, ...]
    """The balls' names, in the order of the arrays."""
    t_s: Floats
    """(k,): seconds after the stroke."""
    at_mm: Floats
    """(k, balls, 2): the centres."""
    v_mps: Floats
    """(k, balls, 2): the velocities."""
    spin_radps: Floats
    """(k, balls, 3): the spins about x, y and z, with z up."""


class Simulation(dict[str, Any]):
    """The answer of `carom simulate`. In a notebook it shows as a picture of the shot."""

    _request: str

    def paths(self, t_s: ArrayLike | None = None) -> Paths:
        """The balls at these times. By default they are every 10 ms, each contact, and the end."""
        if t_s is None:
            moments_s = [*(contact["t_s"] for contact in self["contacts"]), self["duration_s"]]
            t_s = np.union1d(np.arange(0, self["duration_s"], PATH_STEP_S), moments_s)
        times_s = as_rows("t_s", t_s, ()).astype(np.float64)
        if np.isnan(times_s).any():
            raise ValueError(f"row {np.isnan(times_s).argmax()}: t_s is NaN")
        balls = tuple(self["rest_mm"])
        states = np.empty((len(times_s), len(balls), 7))
        _carom.states(self._request, times_s, states)
        return Paths(balls, times_s, states[..., :2], states[..., 2:4], states[..., 4:])

    def svg(self) -> str:
        """The picture of `carom draw`."""
        return _carom.draw(self._request)

    _repr_svg_ = svg


def simulate(request: Mapping[str, Any]) -> Simulation:
    """Plays and judges the request's `shot`. A bad request raises ValueError."""
    text = encode(request)
    simulation = Simulation(json.loads(read_with(_carom.simulate, text)))
    simulation._request = text
    return simulation


def solve(request: Mapping[str, Any]) -> Json:
    """Gives the request with a `shot` that scores, or `{"shot": None}`. A bad request raises ValueError."""
    answer: Json = json.loads(read_with(_carom.solve, encode(request)))
    return answer


def hint(request: Mapping[str, Any]) -> Json:
    """Gives `routes`, best first, each with a `name`, a `shot` and its `chance` under cue error."""
    answer: Json = json.loads(read_with(_carom.hint, encode(request)))
    return answer
