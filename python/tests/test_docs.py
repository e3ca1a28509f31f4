"""The manual's examples, as they are printed."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import carom
import pytest
from programs import HANG_S, ROOT, poll, running

# These install or build something, which scripts/check-installs and the Rust tests cover.
INSTALLING = re.compile("pip install|cargo run")


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.S | re.M)
    return [block for block in found if not INSTALLING.search(block)]


MINE, *OFFLINE, VISIT = blocks("bots.md", "python")
STAYING, *ONLINE = blocks("bots.md", "sh")


@pytest.fixture(autouse=True)
def saved_files(clean_environment, monkeypatch):
    Path("mine.py").write_text(MINE)
    Path("visit.py").write_text(VISIT)
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def test_the_packages_page():
    names = {}
    for block in blocks("python.md", "python"):
        exec(block, names)
    assert names["played"].scored.any() and len(names["table"]) >= 3 and names["rewards"].shape == (1024,)


@pytest.mark.parametrize("block", OFFLINE, ids=range(len(OFFLINE)))
def test_a_series(block, capsys):
    exec(block, {})
    assert re.search(r"\d\.\d", capsys.readouterr().out)


@pytest.mark.parametrize("block", ONLINE, ids=range(len(ONLINE)))
def test_a_room(block, server):
    done = subprocess.run(["bash", "-ec", block], capture_output=True, text=True, timeout=HANG_S)
    assert done.returncode == 0 and f"{server.url}/m/" in done.stdout + done.stderr, done
    assert "is passed" not in done.stderr


def test_the_first_bot_gets_a_rating(server):
    def has_scored():
        matches = server.ask("GET", "/api/ladder/matches")["items"]
        records = [carom.read_record(it["record"]) for it in matches if it["record"]]
        return any(("Robo", True) in zip(shots["player"], shots["scored"], strict=True) for shots in records)

    assert (ROOT / "examples/bots/ladder_bot.py").read_text() == MINE
    script = STAYING.replace("python mine.py", "exec python mine.py")
    with running("bash", "-ec", script, CAROM_MEMBER_PASSWORD="cue and blue chalk") as bot:
        # The ladder draws the opponent, and against `max` a bot may get only one shot.
        poll(lambda: bot.poll() is not None or has_scored())
        bot.send_signal(signal.SIGTERM)
        assert bot.wait(HANG_S) == 0
    [rung] = [rung for rung in server.ask("GET", "/api/ladder")["rungs"] if rung["name"] == "Robo"]
    assert rung["rating_deviation"] > 0 and has_scored()
