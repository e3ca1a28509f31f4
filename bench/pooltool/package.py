"""Times the Python package beside the Rust benchmark, on the same shots. By itself: `package.py CAROM_LAB`."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import carom
import numpy as np

Json = dict[str, Any]

# The machine's speed drifts, so the two take turns, and each round gives a ratio.
ROUNDS = 7
CPU_S_PER_RATE = 1.0
# How many times `play_many` is given each shot in one call, so that the call is worth threads.
REPEATS = 30
BALLS = ("white", "yellow", "red1", "red2")


def run_lab(lab: str, cloth: str, count: int) -> tuple[list[Json], Json]:
    """The benchmark's shots, and its rates."""
    listing = subprocess.check_output([lab, "bench", "--cloth", cloth, "--list", "--shots", str(count)], text=True)
    *cases, rates = map(json.loads, listing.splitlines())
    return cases, rates


def rate(work: Callable[[], object], shots_a_call: int) -> float:
    """Shots a CPU-second, with the time of every thread."""
    start_s, shots = time.process_time(), 0
    while time.process_time() - start_s < CPU_S_PER_RATE:
        work()
        shots += shots_a_call
    return shots / (time.process_time() - start_s)


def time_package(cases: list[Json], cloth: str) -> dict[str, float]:
    calls = []
    for stroke in sorted({case["shot"]["stroke"] for case in cases}):
        own = [case for case in cases if case["shot"]["stroke"] == stroke] * REPEATS
        shots = np.array([[case["shot"][name] for name in ("aim_deg", "power_pct", "side", "top")] for case in own])
        layouts = np.array([[case["balls_mm"][ball] for ball in BALLS] for case in own])
        digests = carom.play_many({"cloth": cloth}, shots, balls_mm=layouts, stroke=stroke).digest
        if digests.tolist() != [int(case["digest"], 16) for case in own]:
            sys.exit("the package's digests are not the engine's")
        calls.append((shots, layouts, stroke))

    def play_many(threads: int | None) -> None:
        for shots, layouts, stroke in calls:
            carom.play_many({"cloth": cloth}, shots, threads, balls_mm=layouts, stroke=stroke)

    requests = [{"cloth": cloth, "balls": case["balls_mm"], "shot": case["shot"]} for case in cases]
    return {
        "play_many on one thread": rate(lambda: play_many(1), REPEATS * len(cases)),
        "play_many on every core": rate(lambda: play_many(None), REPEATS * len(cases)),
        "simulate": rate(lambda: [carom.simulate(request)["scored"] for request in requests], len(cases)),
    }


def compare_with_rust(lab: str, cloth: str, count: int) -> dict[str, float]:
    """Prints the package's share of the engine's rate, and gives the median of every rate."""
    rounds = []
    for _ in range(ROUNDS):
        cases, rust = run_lab(lab, cloth, count)
        rates = {path: rust[f"{path}_per_s"] for path in ("play", "play_and_digest", "trace")}
        rounds.append(rates | time_package(cases, cloth))
    for path in (path for path in rounds[0] if path.startswith("play_many")):
        for base in ("play_and_digest", "play"):
            shares = [rates[path] / rates[base] for rates in rounds]
            print(f"{path}: {statistics.median(shares):.0%} of {base} ({min(shares):.0%} to {max(shares):.0%})")
    return {path: statistics.median(rates[path] for rates in rounds) for path in rounds[0]}


if __name__ == "__main__":
    for name, per_s in compare_with_rust(sys.argv[1], "hall", 3000).items():
        print(f"{name}: {per_s:,.0f} shots a CPU-second")
