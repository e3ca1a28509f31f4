"""The real programs, on loopback. `scripts/test-python` builds them, and says where they are."""

import os

import pytest
from programs import PROGRAMS, Server


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("CAROM_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server(monkeypatch, clean_environment):
    server = Server()
    monkeypatch.setenv("CAROM_SERVER", server.url)
    yield server
    server.kill()
