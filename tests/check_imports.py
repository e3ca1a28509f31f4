"""Fails if Rust modules import each other in a circle: `python3 tests/check_imports.py`.

An import counts against the file that defines the item, however it is re-exported. A folder counts as one
module among its siblings, so two folders may not use each other even through different files.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]

CRATES = ["bench/lab/src", "client/src", "client-cli/src/bin/carom", "python/src", "server/src", "shared/src"]
NOT_CODE = re.compile(
    r"""//[^\n]*|r(#+)".*?"\1|'(?:\\.|[^\\'])'|"(?:\\.|[^\\"])*"|#\[cfg\(test\)\]\s*mod \w+ \{.*""", re.S
)
USE = re.compile(r"(\bpub(?:\([^)]*\))?\s+)?\buse\s+([\w{][^;]*);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")
PLANTED: dict[Module, str] = {
    (): "",
    ("room",): "pub use seat::Seat;",
    ("room", "seat"): "pub struct Seat;",
    ("room", "state"): "fn play(game: crate::game::Game) {}",
    ("game",): "use crate::room::{Seat as Place};",
}


def leaves(tree: str) -> Iterator[tuple[Module, str]]:
    """Each path in a `use` tree, with the name that it gets."""
    stack: list[Module] = [()]
    path: Module = ()
    for token in [*re.findall(r"\bas\s+\w+|\w+|[{},*]", tree), ","]:
        if token == "{":
            stack.append(stack[-1] + path)
            path = ()
        elif token in ",}":
            if path:
                alias = path[-1].split()[-1] if path[-1].startswith("as ") else None
                whole = stack[-1] + (path[:-1] if alias else path)
                whole = whole[:-1] if whole[-1] in ("self", "*") else whole
                yield whole, alias or whole[-1]
            path = ()
            if token == "}":
                stack.pop()
        else:
            path += (token,)


def circles(sources: dict[Module, str]) -> list[list[Module]]:
    code = {module: NOT_CODE.sub("", text) for module, text in sources.items()}
    names = {
        module: {name: path for _, tree in USE.findall(text) for path, name in leaves(tree)}
        for module, text in code.items()
    }

    def definer(module: Module, path: Module) -> Module | None:
        """None for another crate's item, or for a bare module."""
        if not path:
            return None
        head, rest = path[0], path[1:]
        if head in ("crate", "super", "self"):
            return definer({"crate": (), "super": module[:-1], "self": module}[head], rest or path[:0])
        if (*module, head) in code:
            return definer((*module, head), rest)
        if head in names[module] and names[module][head][0] != head:
            return start(module, names[module][head] + rest)
        return module

    def start(module: Module, path: Module) -> Module | None:
        is_own = path[0] in ("crate", "super", "self") or (*module, path[0]) in code
        is_imported = names[module].get(path[0], path)[0] != path[0]
        return definer(module, path) if is_own or is_imported else None

    # For each folder, what each of its members uses. The folder's own file is one of the members.
    folders: dict[Module, dict[Module, set[Module]]] = defaultdict(lambda: defaultdict(set))
    for module, text in code.items():
        imported = [path for is_public, tree in USE.findall(text) if not is_public for path, _ in leaves(tree)]
        body = USE.sub("", text)
        exported = [path for name, path in names[module].items() if re.search(rf"\b{name}\b", body)]
        for path in imported + exported + [tuple(path.split("::")) for path in PATH.findall(body)]:
            target = start(module, path)
            if target is not None and target != module:
                depth = next(at for at in range(len(module) + 1) if module[: at + 1] != target[: at + 1])
                folders[module[:depth]][module[: depth + 1]].add(target[: depth + 1])

    found = []
    for members in folders.values():
        try:
            TopologicalSorter(members).prepare()
        except CycleError as error:
            found.append(error.args[1][::-1])
    return found


def read(crate: Path) -> dict[Module, str]:
    def module_of(file: Path) -> Module:
        parts = file.relative_to(crate).with_suffix("").parts
        return parts[:-1] if parts[-1] in ("lib", "main", "mod") else parts

    # Where there are both, lib.rs comes last and stands for the crate.
    files = sorted(crate.rglob("*.rs"), key=lambda file: file.name == "lib.rs")
    sources = {module_of(file): file.read_text(encoding="utf-8") for file in files}
    return {module: text for module, text in sources.items() if module[:1] != ("tests",)}


def main() -> None:
    if not circles(PLANTED):
        sys.exit("the check missed a planted circle")
    root, complaints = Path(__file__).parent.parent, []
    for crate in CRATES:
        sources = read(root / crate)
        if () not in sources:
            sys.exit(f"{crate} holds no crate")
        complaints += [
            f"{crate}: " + " uses ".join("::".join(module) or "the root" for module in circle)
            for circle in circles(sources)
        ]
    if complaints:
        sys.exit("These modules import each other in a circle:\n" + "\n".join(complaints))


if __name__ == "__main__":
    main()
