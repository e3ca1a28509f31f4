"""`play_many`."""

import sys
import threading

import carom
import numpy as np
import pandas as pd
import pytest
from programs import HANG_S, answers, python

NAMES = ("aim_deg", "power_pct", "side", "top")
GOOD = [10, 50, 0, 0]
SPREAD = [[300, 300], [600, 600], [900, 300], [1200, 600]]


def random_shots(count):
    return np.random.default_rng(count).uniform([-400, 1, -0.7, -0.7], [400, 100, 0.7, 0.7], (count, 4))


def assert_as_the_command(played, requests):
    expected = answers("simulate", lines=requests)
    assert played.scored.tolist() == [answer["scored"] for answer in expected]
    assert [f"{digest:016x}" for digest in played.digest] == [answer["digest"] for answer in expected]
    assert played.rest_mm.tolist() == [[answer["rest_mm"][ball] for ball in played.balls] for answer in expected]


@pytest.mark.parametrize(
    "request_",
    [
        {"opening": False, "target": 100},
        {"game": "three-cushion", "cloth": "match", "table": "match", "cue_error": True, "seed": 3},
        {"balls": {"red2": [700, 500], "yellow": [600, 500]}, "cue_ball": "yellow"},
    ],
)
def test_one_layout_has_the_commands_bits(request_):
    shots = random_shots(600)
    played = carom.play_many(request_, shots, 2)
    assert_as_the_command(played, [{**request_, "shot": dict(zip(NAMES, row, strict=True))} for row in shots.tolist()])
    assert (played.scored.dtype, played.digest.dtype) == (np.bool_, np.uint64)


def test_each_row_may_have_its_own_layout_seed_and_elevation():
    shots, rules = random_shots(600), {"masse": True}
    start = carom.play_many({}, shots[::-1])
    seeds, elevations = [2**64 - 1, *range(599)], np.arange(600) % 30
    played = carom.play_many(
        rules, shots, 2, balls_mm=start.rest_mm, seeds=seeds, elevation_deg=elevations, stroke="push"
    )
    requests = []
    for row, places, seed, elevation in zip(shots, start.rest_mm.tolist(), seeds, elevations.tolist(), strict=True):
        shot = dict(zip(NAMES, row, strict=True), stroke="push", elevation_deg=elevation)
        balls = dict(zip(start.balls, places, strict=True))
        requests.append({**rules, "balls": balls, "cue_error": True, "seed": seed, "shot": shot})
    assert_as_the_command(played, requests)
    assert played.scored.any()


def test_every_form_of_array_gives_the_same_answer():
    shots = random_shots(1100).round()
    shots[:, 2:] = [1, 0]
    unaligned = np.frombuffer(b"\0" + shots.tobytes(), offset=1).reshape(-1, 4)
    forms = [shots.tolist(), tuple(shots), np.asfortranarray(shots), np.repeat(shots, 2, axis=1)[:, ::2], unaligned]
    forms += [shots[::-1].copy()[::-1], pd.DataFrame(shots), *(shots.astype(kind) for kind in ("f4", ">f8", "i2", "O"))]
    expected = carom.play_many({}, shots, 1).digest
    for threads, form in enumerate(forms, 1):
        assert np.array_equal(carom.play_many({}, form, threads).digest, expected)
    assert carom.play_many({}, []).rest_mm.shape == carom.play_many({}, shots[:0]).rest_mm.shape == (0, 4, 2)


def test_a_float32_tip_may_lie_on_the_rim():
    turns = np.linspace(0, 7, 500)
    shots = np.stack([turns, turns + 20, np.cos(turns), np.sin(turns)], axis=1)
    assert np.array_equal(carom.play_many({}, shots.astype(np.float32)).digest, carom.play_many({}, shots).digest)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, 1e300])
@pytest.mark.parametrize("column", range(4))
def test_the_first_bad_row_is_named_whichever_thread_meets_it(bad, column):
    shots = random_shots(1100)
    shots[[551, 1099], column] = bad
    if (bad, column) == (1e300, 0):
        assert len(carom.play_many({}, shots).digest) == 1100
        return
    with pytest.raises(ValueError, match=f"row 551: the {['aim', 'power', 'tip', 'tip'][column]} is out of range"):
        carom.play_many({}, shots, 3)


@pytest.mark.parametrize(
    ("shots", "more", "words"),
    [
        (GOOD, {}, r"shape \(n, 4\), not \(4,\)"),
        (np.zeros((2, 5)), {}, r"row 0: shots must have the shape \(n, 4\), not \(2, 5\)"),
        (None, {}, r"shape \(n, 4\)"),
        ("text", {}, r"shape \(n, 4\)"),
        ([GOOD, [1, 2, 0]], {}, "row 1: shots must hold numbers"),
        ([GOOD, [1, "2", 0, 0]], {}, "row 1: shots must hold numbers"),
        ([GOOD, [None, 2, 0, 0]], {}, "row 1: shots must hold numbers"),
        ([GOOD, [1j, 2, 0, 0]], {}, "row 1: shots must hold numbers"),
        ([GOOD, [10**400, 2, 0, 0]], {}, "row 1: shots must hold numbers"),
        (np.ma.masked_equal([GOOD, [7, 9, 0, 0]], 7), {}, "row 1: shots has a masked value"),
        ([GOOD, [0, 50, 0.8, 0.8]], {}, "row 1: the tip"),
        ([GOOD] * 2, {"balls_mm": [SPREAD]}, r"balls_mm must have the shape \(2, 4, 2\)"),
        ([GOOD] * 2, {"balls_mm": [SPREAD, [[300, 300]] * 4]}, "row 1: white and yellow overlap"),
        ([GOOD] * 2, {"balls_mm": [SPREAD, [[np.nan, 1], *SPREAD[1:]]]}, "row 1: white is off the cloth"),
        ([GOOD] * 2, {"seeds": [0, -1]}, "row 1: a seed"),
        ([GOOD] * 2, {"seeds": [0, 0.5]}, "row 1: a seed"),
        ([GOOD] * 2, {"seeds": [0, np.nan]}, "row 1: a seed"),
        ([GOOD] * 2, {"elevation_deg": [0, 30]}, "row 1: elevation_deg must be 0 unless"),
        ([GOOD], {"stroke": "jab"}, "stroke cannot be read"),
        ([GOOD], {"threads": 0}, "threads must be"),
    ],
)
def test_bad_input_is_named(shots, more, words):
    with pytest.raises(ValueError, match=words):
        carom.play_many({}, shots, **more)


def test_a_requests_own_shot_is_not_passed_over():
    with pytest.raises(ValueError, match="must have no shot"):
        carom.play_many({"shot": {"aim_deg": 0}}, [GOOD])


def test_other_threads_run_meanwhile():
    shots, go, ran, usual_s = random_shots(2000), threading.Event(), [], sys.getswitchinterval()
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    carom.play_many({}, shots[:1])
    other.start()
    # From here this thread keeps the GIL, unless it gives it up.
    sys.setswitchinterval(10 * HANG_S)
    try:
        go.set()
        assert any(carom.play_many({}, shots, 1) and ran for _ in range(500))
    finally:
        sys.setswitchinterval(usual_s)
        other.join()


def test_ctrl_c_ends_a_call_of_many_minutes_and_its_threads():
    program = """
import carom, numpy as np, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
for threads in (1, 2):
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    try:
        timer.start()
        carom.play_many({"balls": {"white": [99, 99]}}, np.broadcast_to([30, 100, 0, 0], (10_000_000, 4)), threads)
    except KeyboardInterrupt:
        timer.join()
        print("interrupted", threading.active_count())
"""
    with python(program) as process:
        assert process.communicate(timeout=HANG_S)[0] == "interrupted 1\n" * 2


def test_simulate_takes_every_float32_tip_on_the_rim_that_play_many_does():
    angles = np.linspace(0, 2 * np.pi, 200)
    shots = np.column_stack([angles * 0, angles * 0 + 20, np.cos(angles), np.sin(angles)]).astype(np.float32)
    for row, digest in zip(shots.tolist(), carom.play_many({}, shots).digest, strict=True):
        shot = dict(zip(("aim_deg", "power_pct", "side", "top"), row, strict=True))
        assert int(carom.simulate({"shot": shot})["digest"], 16) == digest
