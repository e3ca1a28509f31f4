"""A bot's function as an engine."""

import json
import logging
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._values import Json, plain

Choose = Callable[[Json], Mapping[str, Any] | ArrayLike | None]
"""A bot. It is given a position, and returns a shot: a dict, a row of `play_many`, or None to pass."""

ROW = ("aim_deg", "power_pct", "side", "top")

log = logging.getLogger("carom")


def engine_of(choose: Choose) -> Callable[[str], str]:
    """What the native module cannot use costs the turn, and is logged with the cause."""
    if not callable(choose):
        raise TypeError(f"a bot is a function of a position, not {choose!r:.80}")

    def answer(position: str) -> str:
        shot: Any = choose(json.loads(position))
        if hasattr(shot, "__array__"):
            shot = np.asarray(shot).tolist()
        if isinstance(shot, list | tuple) and len(shot) == len(ROW):
            shot = dict(zip(ROW, shot, strict=True))
        is_whole_answer = isinstance(shot, Mapping) and ("shot" in shot or "respot" in shot)
        return json.dumps(shot if is_whole_answer else {"shot": shot}, default=_plain_or_quoted)

    return answer


def _plain_or_quoted(value: Any) -> Any:
    try:
        return plain(value)
    except TypeError:
        return repr(value)
