"""An engine for the tests, which searches through a dialogue with `carom simulate`.

It plays under every option, since `simulate` judges for it. It never raises the cue, and takes no notice of the score.
"""

import itertools
import json
import subprocess
import sys
from typing import Any

Json = dict[str, Any]

AIMS_DEG = [step / 2 for step in range(720)]
# Power, side and top, tried in this order.
STROKES = [(55, 0.0, 0.3), (80, 0.5, 0.3), (80, -0.5, 0.3), (65, 0.0, -0.5), (100, 0.3, 0.0), (100, -0.3, 0.0)]
# This many neighbouring aims that all score leave room for cue error, and end the search.
WIDE_ENOUGH = 4


class Simulator:
    """One `carom simulate` for the whole match."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            ["carom", "simulate", "--brief"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def scores(self, request: Json, shots: list[Json]) -> list[bool]:
        """Whether each shot would score. The request already holds the balls and the rules."""
        assert self.process.stdin and self.process.stdout
        scored: list[bool] = []
        # In batches whose answers fit in a pipe, or both programs could wait to write.
        for start in range(0, len(shots), 80):
            batch = shots[start : start + 80]
            self.process.stdin.writelines(json.dumps({**request, "shot": shot}) + "\n" for shot in batch)
            self.process.stdin.flush()
            scored += [json.loads(self.process.stdout.readline())["scored"] for _ in batch]
        return scored


def choose(request: Json, simulator: Simulator) -> Json:
    """The answer: the middle of the widest fan of scoring aims."""
    widest: list[Json] = []
    for power_pct, side, top in STROKES:
        shots = [{"aim_deg": aim, "power_pct": power_pct, "side": side, "top": top} for aim in AIMS_DEG]
        tried = zip(shots, simulator.scores(request, shots), strict=True)
        for scored, fan in itertools.groupby(tried, key=lambda pair: pair[1]):
            if scored:
                widest = max(widest, [shot for shot, _ in fan], key=len)
        if len(widest) >= WIDE_ENOUGH:
            break
    if widest:
        return {"shot": widest[len(widest) // 2]}
    # Anything is better than no answer: three passes in a row forfeit.
    return {"respot": True} if request.get("may_respot") else {"shot": {"aim_deg": 30, "power_pct": 80}}


def main() -> None:
    simulator = Simulator()
    for line in sys.stdin:
        print(json.dumps(choose(json.loads(line), simulator)), flush=True)


if __name__ == "__main__":
    main()
