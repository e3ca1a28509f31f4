"""Many matches between two players, with no server."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

from . import _carom
from ._choosing import Choose, engine_of, log
from ._values import Json, at_least_one, encode


def series(
    first: Choose | str,
    second: Choose | str,
    matches: int = 100,
    *,
    target: int | None = None,
    seed: int | None = None,
    records: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Json:
    """Plays the matches of `carom series`, and gives the report that it prints with `--json`.

    A player is a function, or "easy", "normal", "hard" or "max". `options` are a room's, and `cue_error` is on
    unless they say otherwise. `records` is a new or empty folder, in which each match's record is kept.
    """
    entries = [
        (player, None) if isinstance(player, str) else (getattr(player, "__name__", "function"), engine_of(player))
        for player in (first, second)
    ]
    arguments = {
        "matches": at_least_one("matches", matches),
        "target": target,
        "seed": secrets.randbits(32) if seed is None else seed,
        "records": records is not None,
        "options": {"cue_error": True, **options},
    }
    if records is not None:
        Path(records).mkdir(parents=True, exist_ok=True)
        if any(Path(records).iterdir()):
            raise FileExistsError(f"{records} is not empty; give records a new folder")

    def ended(number: int, record: bytes | None, warnings: list[str]) -> None:
        for warning in warnings:
            log.warning("%s", warning)
        if records is not None and record is not None:
            Path(records, f"{number:0{len(str(matches))}}.jsonl").write_bytes(record)
        log.info("Played %d of %d matches", number, matches)

    report: Json = json.loads(_carom.play_series(entries, encode(arguments), ended))
    return report
