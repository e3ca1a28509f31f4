"""The variables that the `carom` command reads too."""

import os

from ._values import Json


def address(server: str | None, password: str | None, key: str | None = None) -> Json:
    return {
        "server": server,
        "usual_server": variable("CAROM_SERVER"),
        "password": os.environ.get("CAROM_PASSWORD", "").rstrip("\r") or None if password is None else password,
        "key": key,
    }


def variable(name: str) -> str | None:
    """An env file cannot unset a variable, and one that was saved on Windows ends each with a CR."""
    return os.environ.get(name, "").strip() or None
