"""Checks values against a release's schemas. Each line of standard input is a schema's name and a value."""

import json
import sys
from pathlib import Path

from jsonschema import Draft7Validator

schemas = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
for line in sys.stdin:
    name, value = json.loads(line)
    Draft7Validator(schemas[name]).validate(value)
