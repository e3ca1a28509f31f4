"""A bot on a server. Its function is always called on the caller's thread, for one turn at a time."""

import contextlib
import json
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, TypedDict

from . import _carom
from ._address import address, variable
from ._choosing import Choose, engine_of, log
from ._values import Json, at_least_one, encode

Game = Literal["four-ball", "three-cushion"]

GAMES: tuple[Game, ...] = ("four-ball", "three-cushion")
MOST_AT_ONCE = 32
RESULTS_KEPT = 1000


class Result(TypedDict):
    """A match that has ended. `own_side` and `winner` are indices into `scores` and `targets`."""

    room: str
    replay: str
    players: list[str]
    own_side: int
    winner: int | None
    scores: list[int]
    targets: list[int]
    mismatches: int


def play_room(
    choose: Choose,
    room: str,
    *,
    matches: int = 1,
    name: str = "Bot",
    side: int | None = None,
    target: int | None = None,
    server: str | None = None,
    key: str | None = None,
    password: str | None = None,
) -> list[Result]:
    """Takes a seat in the room of this link or code, plays, and asks for rematches until `matches` are over."""
    arguments = {"room": room, "matches": at_least_one("matches", matches), "name": name, "side": side}
    arguments |= {"target": target, **_member(server, password, key)}
    return list(_attend(engine_of(choose), "room", arguments))


def play_quick(
    choose: Choose,
    *,
    matches: int = 1,
    seats: Literal["2", "2v2"] = "2",
    game: Game = "four-ball",
    table: Literal["medium", "match"] = "medium",
    cloth: Literal["hall", "match"] = "hall",
    name: str = "Bot",
    target: int | None = None,
    server: str | None = None,
    key: str | None = None,
    password: str | None = None,
) -> list[Result]:
    """Plays quick matches against other bots that want the same game, table, cloth, target and seats."""
    arguments: Json = {"matches": at_least_one("matches", matches), "seats": str(seats), "name": name, "target": target}
    arguments |= {"options": {"game": game, "table": table, "cloth": cloth}, **_member(server, password, key)}
    return list(_attend(engine_of(choose), "quick", arguments))


def play_tournament(
    choose: Choose,
    tournament: str,
    *,
    partner: str | None = None,
    server: str | None = None,
    key: str | None = None,
    password: str | None = None,
) -> list[Result]:
    """Enters the tournament of this link or id as the key's member, and plays until it is over.

    An exception in `choose` is logged, and costs one turn.
    """
    arguments = {"tournament": tournament, "partner": partner, **_member(server, password, key)}
    return list(_attend(_forgiving(engine_of(choose)), "tournament", arguments))


def stay(
    choose: Choose,
    *,
    ladder: bool = False,
    games: Sequence[Game] = GAMES,
    at_once: int = 4,
    most_scores: int = 50,
    least_clock_s: int = 0,
    members_only: bool = False,
    idle_s: int = 180,
    matches: int | None = None,
    server: str | None = None,
    key: str | None = None,
    password: str | None = None,
) -> list[Result]:
    """Stays online as the key's bot account. It takes challenges in `games`, and with `ladder` plays on the ladder.

    SIGTERM, Ctrl-C or the end of `matches` matches makes it finish those in play, and give its last 1,000 results.
    A second signal stops it at once. An exception in `choose` is logged, and costs one turn.
    """
    games = [games] if isinstance(games, str) else list(games)  # type: ignore[list-item]
    if not all(game in GAMES for game in games):
        raise ValueError(f"games must be among {GAMES}, not {games!r:.80}")
    if not games and not ladder:
        raise ValueError("with no games and no ladder, the bot would have nothing to play")
    if at_least_one("at_once", at_once) > MOST_AT_ONCE:
        raise ValueError(f"at_once must be at most {MOST_AT_ONCE}")
    arguments: Json = {"ladder": ladder, "games": games, "at_once": at_once, "most_scores": most_scores}
    arguments |= {"least_clock_s": least_clock_s, "members_only": members_only}
    arguments |= {"idle_s": at_least_one("idle_s", idle_s), **_member(server, password, key)}
    enough = None if matches is None else at_least_one("matches", matches)
    return list(deque(_attend(_forgiving(engine_of(choose)), "stay", arguments, enough), RESULTS_KEPT))


def _member(server: str | None, password: str | None, key: str | None) -> Json:
    return address(server, password, variable("CAROM_KEY") if key is None else key.strip() or None)


def _attend(engine: Callable[[str], str], kind: str, arguments: Json, enough: int | None = None) -> Iterator[Result]:
    with contextlib.ExitStack() as stack:
        visit = stack.enter_context(contextlib.closing(_carom.Visit(kind, encode(arguments))))
        if kind == "stay" and threading.current_thread() is threading.main_thread():
            stack.enter_context(_finishing_on_a_signal(visit))
        count = 0
        while True:
            match visit.next():
                case "turn", position:
                    visit.answer(engine(position))
                case "info", text:
                    log.info("%s", text)
                case "warning", text:
                    log.warning("%s", text)
                case "result", text:
                    result: Result = json.loads(text)
                    log.info("%s: %s. %s", " v ".join(result["players"]), result["scores"], result["replay"])
                    count += 1
                    if count == enough:
                        visit.finish()
                    yield result
                case "done", _:
                    return


def _forgiving(engine: Callable[[str], str]) -> Callable[[str], str]:
    """One bad position must not end the bot's other matches."""

    def answer(position: str) -> str:
        try:
            return engine(position)
        except Exception:
            log.exception("The bot failed at the position %s", position)
            return "null"

    return answer


@contextlib.contextmanager
def _finishing_on_a_signal(visit: _carom.Visit) -> Iterator[None]:
    is_finishing, process = False, os.getpid()

    def on_signal(number: int, frame: Any) -> None:
        nonlocal is_finishing
        if os.getpid() != process:
            # A worker that the bot has forked inherits this handler, and must still end when it is told to.
            signal.signal(number, signal.SIG_DFL)
            return signal.raise_signal(number)
        if is_finishing:
            raise KeyboardInterrupt
        is_finishing = True
        log.warning("Finishing the matches in play. A second signal stops at once.")
        visit.finish()

    earlier = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
