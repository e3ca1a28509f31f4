"""Many shots at once."""

import functools
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _carom
from ._values import Floats, as_rows, at_least_one, encode, read_with

# From about a millisecond of work, which is worth a thread, to about fifteen, after which Ctrl-C is noticed.
FEWEST_ROWS, MOST_ROWS = 512, 8192
MOST_THREADS = 256

_core_count = functools.cache(_carom.core_count)


@dataclass(frozen=True, eq=False)
class Played:
    """What each of n shots did."""

    balls: tuple[str, ...]
    """The balls' names, in the order of `rest_mm`."""
    scored: NDArray[np.bool_]
    """(n,): whether the shot scored."""
    rest_mm: Floats
    """(n, balls, 2): where the balls stopped."""
    digest: NDArray[np.uint64]
    """(n,): the hash that `simulate` and a server write as 16 hex digits."""


def batch_of(request: Mapping[str, Any], stroke: str = "normal") -> _carom.Batch:
    return read_with(lambda text: _carom.Batch(text, stroke), encode(request))


def play_many(
    request: Mapping[str, Any],
    shots: ArrayLike,
    threads: int | None = None,
    *,
    balls_mm: ArrayLike | None = None,
    seeds: ArrayLike | None = None,
    elevation_deg: ArrayLike | None = None,
    stroke: Literal["normal", "punch", "push"] = "normal",
) -> Played:
    """Plays each row of `shots`, which is aim_deg, power_pct, side and top, as `simulate` would.

    `threads` is by default one for each core, and never changes the answer. `balls_mm`, shaped like the answer's
    `rest_mm`, gives each row a layout of its own. `seeds` gives each row the cue error of its seed, and
    `elevation_deg` each row's massé. A value that cannot be played raises a ValueError that names its row.
    """
    threads = _core_count() if threads is None else min(at_least_one("threads", threads), MOST_THREADS)
    if balls_mm is not None and isinstance(request, Mapping):
        request = {"opening": False, **request}
    batch = batch_of(request, stroke)
    balls, rows = tuple(batch.balls), as_rows("shots", shots, (4,))
    count = len(rows)
    layouts = None if balls_mm is None else as_rows("balls_mm", balls_mm, (len(balls), 2), count)
    elevations = None if elevation_deg is None else as_rows("elevation_deg", elevation_deg, (), count)
    words = None if seeds is None else _as_seeds(seeds, count)
    played = Played(balls, np.empty(count, np.bool_), np.empty((count, len(balls), 2)), np.empty(count, np.uint64))
    step = min(max(FEWEST_ROWS, -(-count // threads)), MOST_ROWS)

    def play(first_row: int) -> None:
        part = slice(first_row, first_row + step)

        def cut(array: NDArray[Any] | None, dtype: type = np.float64) -> Any:
            return None if array is None else np.require(array[part], dtype, ("C", "A"))

        given = cut(rows), cut(layouts), cut(elevations), cut(words, np.uint64)
        batch.play(first_row, given, (played.scored[part].view(np.uint8), played.rest_mm[part], played.digest[part]))

    first_rows = range(0, count, step)
    if threads == 1 or len(first_rows) <= 1:
        for first_row in first_rows:
            play(first_row)
        return played
    # A pool that outlived the call would not survive a fork.
    pool = ThreadPoolExecutor(threads, "carom")
    try:
        list(pool.map(play, first_rows))
    finally:
        pool.shutdown(cancel_futures=True)
    return played


def _as_seeds(seeds: ArrayLike, count: int) -> NDArray[Any]:
    array = as_rows("seeds", seeds, (), count)
    if array.dtype.kind in "iu":
        is_bad = array < 0
    else:
        # numpy makes floats of a list that has both small and very large integers.
        array = np.asarray(seeds, dtype=object)
        is_bad = np.array([not (0 <= seed < 2**64 and seed == int(seed)) for seed in array], np.bool_)
    if is_bad.any():
        raise ValueError(f"row {is_bad.argmax()}: a seed is a whole number from 0 to {2**64 - 1}")
    return array
