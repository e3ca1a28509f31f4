"""Carom billiards: the server's own physics, and bots that play on a server.

The Gymnasium environments are in `carom.envs`.
"""

from ._arrays import Played, play_many
from ._carom import VERSION, Refused
from ._choosing import Choose
from ._online import Result, play_quick, play_room, play_tournament, stay
from ._records import read_record
from ._requests import Paths, Simulation, hint, simulate, solve
from ._series import series

__version__ = VERSION
__all__ = [
    "Choose",
    "Paths",
    "Played",
    "Refused",
    "Result",
    "Simulation",
    "hint",
    "play_many",
    "play_quick",
    "play_room",
    "play_tournament",
    "read_record",
    "series",
    "simulate",
    "solve",
    "stay",
]
