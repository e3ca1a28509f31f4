import logging
from typing import Any

import carom
import numpy as np

STROKES = [(55, 0, 0.3), (80, 0.5, 0.3), (80, -0.5, 0.3), (65, 0, -0.5)]  # power, side, top
SHOTS = np.array([(aim, *stroke) for stroke in STROKES for aim in np.arange(0, 360, 0.25)])


def choose(position: dict[str, Any]) -> Any:
    scored = carom.play_many(position, SHOTS).scored
    # A shot whose neighbours score too is likely to survive cue error.
    return SHOTS[np.convolve(scored, [1, 2, 3, 2, 1], "same").argmax()]


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO)
    carom.stay(choose, ladder=True)
