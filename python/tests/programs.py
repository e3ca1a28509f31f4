"""Running `carom`, a server and bots."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

PROGRAMS = Path(os.environ["CAROM_TEST_PROGRAMS"])
ROOT = Path(__file__).parents[2]
# Turns a hang into a failure. Nothing that works comes near it.
HANG_S = 120


def command(*words, lines=(), key=None):
    variables = os.environ | {"CAROM_MEMBER_PASSWORD": "cue and blue chalk"} | ({"CAROM_KEY": key} if key else {})
    text = "".join(json.dumps(line) + "\n" for line in lines)
    done = subprocess.run(["carom", *words], input=text, capture_output=True, text=True, timeout=HANG_S, env=variables)
    assert done.returncode == 0, done.stderr
    return done.stdout


def answers(*words, **more):
    return [json.loads(line) for line in command(*words, **more).splitlines()]


def new_room(*flags):
    return answers("create", "--json", *flags)[0]["link"]


def poll(question):
    deadline = time.monotonic() + HANG_S
    while not (answer := question()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return answer


@contextlib.contextmanager
def running(*words, **variables):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(words, text=True, env=os.environ | variables, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def python(program, **variables):
    return running(sys.executable, "-c", program, **variables)


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


class Server:
    def __init__(self):
        self.start("127.0.0.1:0")

    def start(self, address):
        flags = ["--listen", address, "--admin-listen", "127.0.0.1:0", "--database", "carom.db", "--no-address-limits"]
        flags += ["--ladder-matches-per-hour", "3600"]
        self.process = subprocess.Popen(["carom-server", *flags], stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[2].rstrip("/")
        self.admin_url = self.process.stdout.readline().split()[2]

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def restart(self):
        self.kill()
        self.start(self.url.removeprefix("http://"))

    def ask(self, method, path, body=None, at=None):
        data, headers = body and json.dumps(body).encode(), {"Content-Type": "application/json"}
        request = urllib.request.Request((at or self.url) + path, data, headers, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=HANG_S) as answer:
            return json.loads(answer.read() or "null")

    def member(self, name):
        return answers("sign-up", "--name", name, "--json")[0]["key"]

    def organiser(self, name):
        key = self.member(name)
        self.ask("PUT", f"/members/{name}/organiser", at=self.admin_url)
        return key

    def bot(self, name):
        return answers("account", "add-bot", name, "--json", key=self.member(f"{name}Owner"))[0]["key"]
