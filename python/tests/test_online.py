"""Bots on a real server."""

import itertools
import json
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import carom
import pandas as pd
import pytest
from programs import HANG_S, answers, command, free_address, new_room, poll, python, running
from websockets.sync.client import connect


def test_a_bot_returns_to_its_room_after_a_crash_of_the_server(server):
    threads = []

    def choose(position):
        threads.append(threading.current_thread())
        if len(threads) == 2:
            server.restart()
        return carom.solve(position)

    first, second = carom.play_room(choose, new_room("--seats", "1"), matches=2, name="민아", target=20)
    assert (first["players"], first["scores"], first["winner"], second["mismatches"]) == (["민아"], [20], 0, 0)
    assert set(threads) == {threading.current_thread()}
    assert carom.read_record(second["replay"])["score"] == [10, 20]


def test_an_exception_gives_up_the_seat_and_an_illegal_shot_only_the_turn(server, caplog):
    shots = iter([{"aim_deg": 0, "power_pct": 500}])
    link = new_room()
    with running("carom", "bot", "--room", link, "--level", "easy", "--target", "500", "--json") as other:
        with pytest.raises(IndexError):
            carom.play_room(lambda _: next(shots, None) or [][0], link)
        assert json.loads(other.communicate(timeout=HANG_S)[0].splitlines()[-1])["winner"] is not None
    assert "is passed: the engine's shot is illegal: the power" in caplog.text


def test_a_late_shot_is_not_taken_for_the_next_turn(server, caplog):
    late, opening = [{"aim_deg": 123}], carom.solve({})

    def choose(position):
        time.sleep(position["clock_s"] if late else 0)
        return late.pop() if late else opening

    [result] = carom.play_room(choose, new_room("--seats", "1", "--clock-s", "5"), target=10)
    assert carom.read_record(result["replay"])["scored"] == [True]
    assert "is passed: the engine gave no answer in 4.8 s" in caplog.text


def test_a_shot_may_be_a_row_of_a_data_frame(server):
    shot = carom.solve({})["shot"]
    row = pd.Series([shot[name] for name in ("aim_deg", "power_pct", "side", "top")], dtype="float32")
    [result] = carom.play_room(lambda position: row, new_room("--seats", "1"), target=10)
    assert carom.read_record(result["replay"])["scored"] == [True]


def test_two_bots_meet_in_quick_match(server):
    with ThreadPoolExecutor() as pool:
        [one], [other] = pool.map(lambda name: carom.play_quick(carom.solve, name=name, target=10), "AB")
    assert one["replay"] == other["replay"] and sorted(one["players"]) == ["A", "B"]
    assert {one["own_side"], other["own_side"]} == {0, 1}


def test_two_bots_play_a_tournament(server):
    organiser, keys = server.organiser("Mina"), [server.bot("A"), server.bot("B")]
    [made] = answers("tournament", "create", "--name", "Cup", "--bots", "--target", "10", "--json", key=organiser)
    command("tournament", "add", made["tournament"], "A", "B", key=organiser)
    command("tournament", "start", made["tournament"], key=organiser)
    with ThreadPoolExecutor() as pool:
        [one], [other] = pool.map(lambda key: carom.play_tournament(carom.solve, made["link"], key=key), keys)
    [shown] = answers("tournament", "show", made["tournament"], "--json")
    assert (shown["phase"], shown["matches"][0]["winner"]) == ("finished", one["players"][other["winner"]])


def test_failures_have_their_own_exceptions(server, caplog):
    with pytest.raises(carom.Refused) as refused:
        carom.play_room(carom.solve, "7GQ2M4XD")
    assert refused.value.code == "no-such-room"
    with pytest.raises(carom.Refused, match="wrong-key"):
        carom.stay(carom.solve, key="not a key")
    with pytest.raises(ConnectionError, match="cannot reach"):
        carom.play_quick(carom.solve, server=f"http://{free_address()}")
    with pytest.raises(ValueError, match="needs a key"):
        carom.stay(carom.solve)
    with pytest.raises(TypeError, match="a bot is a function"):
        carom.play_room("7GQ2M4XD", carom.solve)


def test_a_key_is_not_sent_to_the_server_of_a_link(server, monkeypatch, caplog):
    key, links = server.member("Mina"), [new_room("--seats", "1") for _ in range(2)]
    monkeypatch.setenv("CAROM_KEY", key + "\r")
    assert carom.play_room(carom.solve, links[0], target=10)[0]["players"] == ["Mina"]
    monkeypatch.setenv("CAROM_SERVER", f"http://{free_address()}")
    assert carom.play_room(carom.solve, links[1], target=10)[0]["players"] == ["Bot"]
    assert "The key is not sent" in caplog.text


def test_ctrl_c_ends_the_wait_for_an_opponent(server):
    link = new_room()
    program = f"""
import carom, logging, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
logging.basicConfig(level="INFO", stream=sys.stdout)
carom.play_room(carom.solve, {link!r})
"""
    with python(program) as bot:
        assert link in bot.stdout.readline()
        bot.send_signal(signal.SIGINT)
        assert bot.wait(HANG_S) == -signal.SIGINT


def challenge_and_pass(server, bot):
    """As a guest who never shoots, until the match ends."""
    room = new_room().rsplit("/")[-1]
    with connect(server.url.replace("http", "ws") + "/ws", subprotocols=["carom.json"], proxy=None) as socket:
        player = {"name": "Jun", "ready": True, "setup": {"target": 10}}
        socket.send(json.dumps({"protocol": 1, "type": "join", "room": room, "token": "1" * 32, "player": player}))
        welcome = json.loads(socket.recv(HANG_S))
        assert welcome["type"] == "welcome", welcome
        server.ask("POST", "/api/challenges", {"member": bot, "room": room})
        for number in itertools.count(1):
            match json.loads(socket.recv(HANG_S)):
                case {"room": {"type": "ended"}}:
                    return
                case {"room": {"game": {"position": {"turn": turn}}}} | {"game": {"next": turn}} if turn:
                    if turn["seat"] == 0:
                        move = {"type": "pass", "turn": turn["number"]}
                        socket.send(json.dumps({"type": "command", "n": number, "game": move}))


def test_a_resident_outlasts_its_own_exception_and_finishes_its_match_on_sigterm(server):
    program = """
import carom, json, os, signal
turns = []
def choose(position):
    turns.append(position)
    if len(turns) == 1:
        os.kill(os.getpid(), signal.SIGTERM)
        raise RuntimeError
    return carom.solve(position)
print(json.dumps(carom.stay(choose, games=["four-ball"])))
"""
    with python(program, CAROM_KEY=server.bot("Robo")) as bot:
        [listed] = poll(lambda: server.ask("GET", "/api/bots")["items"])
        assert (listed["name"], listed["games"], listed["ladder"]) == ("Robo", ["four-ball"], False)
        challenge_and_pass(server, "Robo")
        [result] = json.loads(bot.communicate(timeout=HANG_S)[0])
    assert bot.returncode == 0 and result["winner"] == result["own_side"]
    assert server.ask("GET", "/api/bots")["items"] == []
