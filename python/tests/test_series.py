"""Series, and the records that they keep."""

import gzip
import json
from pathlib import Path

import carom
import numpy as np
import pandas as pd
import pytest
from programs import answers, command


def test_a_function_plays_the_matches_that_the_same_engine_does():
    flags = ["--matches", "3", "--seed", "7", "--target", "2", "--preset", "federation", "--no-clock", "--json"]
    [expected] = answers("series", "carom solve", "easy", *flags)
    expected["players"][0]["name"] = "solve"
    assert carom.series(carom.solve, "easy", 3, seed=7, target=2, preset="federation", clock_s=None) == expected


@pytest.mark.parametrize(
    ("shot", "passes"),
    [
        ({"aim_deg": np.float32(5)}, {}),
        ((5, 50, 0, 0), {}),
        (np.array([5, 50, 0, 0], np.float32), {}),
        ({"name": "bank", "shot": {"aim_deg": 5}, "chance": 1}, {}),
        (None, {"no-shot": 3}),
        ([5, 101, 0, 0], {"illegal": 3}),
        ({"respot": True}, {"illegal": 3}),
        ({"aim_deg": np.nan}, {"nonsense": 3}),
        (np.zeros((4, 4)), {"nonsense": 3}),
        (object(), {"nonsense": 3}),
    ],
)
def test_what_a_function_may_return(shot, passes, caplog):
    report = carom.series(lambda _: shot, lambda _: {"aim_deg": 180, "power_pct": 1}, 1, seed=0, inning_limit=5)
    assert report["players"][0]["passes"] == passes
    assert len(caplog.records) == len(passes)


def test_an_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        carom.series(lambda _: 1 / 0, "easy")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"second": "expert"}, '"expert" is not a player'),
        ({"matches": 0}, "matches must be"),
        ({"target": 15}, "target must be from 10 to 500"),
        ({"seed": -1}, "seed cannot be read"),
        ({"inning_limt": 3}, '"inning_limt" is not an argument'),
        ({"time_outs": 1}, "time_outs needs a shot clock"),
        ({"game": "pool"}, "game cannot be read"),
    ],
)
def test_a_bad_argument_is_named(more, words):
    with pytest.raises(ValueError, match=words):
        carom.series(**{"first": "easy", "second": "easy", **more})


@pytest.fixture
def kept():
    report = carom.series("easy", "normal", 1, target=30, seed=1, records="kept")
    return Path("kept/1.jsonl"), report


def test_a_record_is_a_table_whose_rows_play_again(kept):
    path, report = kept
    shots = pd.DataFrame(carom.read_record(path))
    assert len(shots) == answers("verify", str(path), "--json")[0]["shots"]
    assert shots.groupby("player").scored.sum().to_dict() == {
        it["name"]: it["scoring_shots"] for it in report["players"]
    }
    assert shots.score.iloc[-1] == 30 and shots.red1_x_mm[1:].tolist() == shots.red1_x_rest_mm[:-1].tolist()
    for row in shots.itertuples():
        again = carom.simulate(row.request)
        assert (again["digest"], again["scored"]) == (row.digest, row.scored)
        assert again["rest_mm"]["white"] == [row.white_x_rest_mm, row.white_y_rest_mm]
    assert carom.simulate(shots.request[1]).svg() + "\n" == command("draw", str(path), "--shot", "2")
    with pytest.raises(FileExistsError):
        carom.series("easy", "easy", 1, records="kept")


def test_a_record_is_read_as_it_was_saved_or_refused_by_its_line(kept):
    path, _ = kept
    text, clean = path.read_text(), carom.read_record(path)
    for encoding, ending in [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\n \n"), ("utf-8", "\r")]:
        path.write_bytes(text.replace("\n", ending).encode(encoding))
        assert carom.read_record(str(path)) == clean
    lines = text.splitlines(keepends=True)
    for damaged, words in [
        (b"", "the record is empty"),
        (gzip.compress(text.encode()), "line 1 is not UTF-8 text"),
        ("".join(lines[1:]).encode(), "line 1: this is not the header"),
        ("".join(lines[:-1]).encode(), "stops before the match has ended"),
        (text.replace(clean["digest"][1], "0" * 16).encode(), "line 4: "),
        (json.dumps(json.loads(lines[0]) | {"kind": "arena"}).encode(), "has no shots"),
    ]:
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=words):
            carom.read_record(path)
    with pytest.raises(FileNotFoundError):
        carom.read_record("missing.jsonl")
