"""The caller's values, as the native module takes them. Each error says where the fault is."""

import json
import math
import numbers
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Json = dict[str, Any]
Floats = NDArray[np.float64]
T = TypeVar("T")

DEEPEST = 16
QUOTED_CHARS = 30


def plain(value: Any) -> Any:
    """What `json` needs to write numpy's arrays and scalars, and any mapping."""
    if isinstance(value, np.floating):
        return float(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a {type(value).__name__} has no place in a request")


_ENCODER = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=plain)


def encode(value: Any) -> str:
    try:
        return _ENCODER.encode(value)
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(_find_fault(value, "", 0) or str(error)) from None


def _find_fault(value: Any, place: str, depth: int) -> str | None:
    if isinstance(value, np.ndarray | np.generic):
        value = plain(value)
    if depth > DEEPEST:
        return "the request is nested too deeply"
    if isinstance(value, Mapping):
        parts = [(f"{place}.{key}".lstrip("."), part) for key, part in value.items()]
    elif isinstance(value, list | tuple):
        parts = [(f"{place}[{index}]", part) for index, part in enumerate(value)]
    elif isinstance(value, float):
        return None if math.isfinite(value) else f"{place or 'the request'} is {value}, and must be finite"
    else:
        is_plain = value is None or isinstance(value, str | int)
        return None if is_plain else f"{place or 'the request'} cannot be a {type(value).__name__}"
    return next(filter(None, (_find_fault(part, place, depth + 1) for place, part in parts)), None)


def read_with(reader: Callable[[str], T], request: str) -> T:
    """The caller never sees the JSON, so an error quotes it in place of a column's number."""
    try:
        return reader(request)
    except ValueError as error:
        if not (column := re.search(r" at column (\d+)$", str(error))):
            raise
        end = int(column[1])
        raise ValueError(f"{str(error)[: column.start()]}, at {request[max(0, end - QUOTED_CHARS) : end]}") from None


def as_rows(name: str, values: ArrayLike, row_shape: tuple[int, ...], count: int | None = None) -> NDArray[Any]:
    """An array of real numbers with rows of that shape. It is not copied if it is an array already."""
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.asarray(None)
    if array.shape == (0,):
        array = np.empty((0, *row_shape))
    if array.dtype.kind not in "iuf" and (array.ndim > 0 or isinstance(values, list | tuple)):
        rows: Any = values if isinstance(values, Sequence) else array
        for index, row in enumerate(rows):
            if not _is_row(row, row_shape):
                wanted = f"numbers in the shape {row_shape}" if row_shape else "a number"
                raise ValueError(f"row {index}: {name} must hold {wanted}, not {row!r:.80}")
        array = array.astype(np.float64)
    if array.ndim == 0 or array.shape[1:] != row_shape or count not in (None, len(array)):
        wanted = ", ".join(map(str, ("n" if count is None else count, *row_shape)))
        misfit = "row 0: " if array.ndim > 0 and len(array) > 0 and array.shape[1:] != row_shape else ""
        raise ValueError(f"{misfit}{name} must have the shape ({wanted}), not {array.shape}")
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"row {np.ma.getmaskarray(values).nonzero()[0][0]}: {name} has a masked value")
    return array


def _is_row(row: Any, shape: tuple[int, ...]) -> bool:
    if not shape:
        return abs(row) <= sys.float_info.max if isinstance(row, int) else isinstance(row, numbers.Real)
    is_list = isinstance(row, list | tuple) or (isinstance(row, np.ndarray) and row.ndim > 0)
    return is_list and len(row) == shape[0] and all(_is_row(part, shape[1:]) for part in row)


def at_least_one(name: str, count: int) -> int:
    if not isinstance(count, int | np.integer) or count < 1:
        raise ValueError(f"{name} must be a whole number from 1 up, not {count!r}")
    return int(count)
