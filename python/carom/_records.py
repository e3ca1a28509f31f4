"""A match's record as a table."""

import codecs
import json
import math
import os
from typing import Any

from . import _carom
from ._address import address
from ._values import encode

# About twice the longest match's record.
MAX_RECORD_BYTES = 128 << 20
SHOT_COLUMNS = ("aim_deg", "power_pct", "side", "top", "stroke", "elevation_deg")
BALLS = ("white", "yellow", "red1", "red2")


def read_record(
    source: str | os.PathLike[str], *, server: str | None = None, password: str | None = None
) -> dict[str, list[Any]]:
    """Replays and checks a record, and gives columns with a row for each shot, as `pandas.DataFrame` takes them.

    `source` is a file, a replay link or a match's id. A record that does not replay raises a ValueError that names
    the line. Shots that were taken back are left out.
    """
    rows = json.loads(_carom.record_rows(_text_of(_bytes_of(source, server, password))))
    table = {name: [row[name] for row in rows] for name in ("turn", "team", "player")}
    table["cue_ball"] = [row["request"]["cue_ball"] for row in rows]
    table |= {name: [row["request"]["shot"].get(name, 0.0) for row in rows] for name in SHOT_COLUMNS}
    table |= {name: [row[name] for row in rows] for name in ("scored", "reason", "score", "duration_s", "digest")}
    starts, rests = [row["request"]["balls"] for row in rows], [row["rest_mm"] for row in rows]
    for suffix, layouts in (("mm", starts), ("rest_mm", rests)):
        for ball in BALLS:
            for index, axis in enumerate("xy"):
                places = [layout[ball][index] if ball in layout else math.nan for layout in layouts]
                table[f"{ball}_{axis}_{suffix}"] = places
    table["request"] = [row["request"] for row in rows]
    return table


def _bytes_of(source: str | os.PathLike[str], server: str | None, password: str | None) -> bytes:
    if isinstance(source, str) and not os.path.exists(source):
        fetched = _carom.fetch_record(source, encode(address(server, password)))
        if fetched is not None:
            return fetched
    with open(os.fspath(source), "rb") as file:
        record = file.read(MAX_RECORD_BYTES + 1)
    if len(record) > MAX_RECORD_BYTES:
        raise ValueError(f"a record has at most {MAX_RECORD_BYTES} bytes")
    return record


def _text_of(record: bytes) -> str:
    # PowerShell's `>` writes UTF-16.
    encoding = "utf-16" if record.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return record.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = record.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8 text; if the record is compressed, unpack it") from None
