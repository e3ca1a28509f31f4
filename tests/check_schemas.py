"""Checks a `socket_bot.py --trace`, on standard input, against the schemas that a server serves."""

import json
import sys
from urllib.request import ProxyHandler, build_opener

from jsonschema import Draft202012Validator

fetch = build_opener(ProxyHandler({})).open
trace = [json.loads(line) for line in sys.stdin]
for sender in ["client", "server"]:
    validator = Draft202012Validator(json.load(fetch(f"{sys.argv[1]}/api/schema/carom/{sender}")))
    messages = [line[sender] for line in trace if sender in line]
    assert len(messages) >= 3, f"the {sender} hardly spoke"
    for message in messages:
        validator.validate(message)
    assert not validator.is_valid({"type": "chat", "text": 5}), "the schema takes anything"
