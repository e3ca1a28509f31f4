"""Prints a Rust program that uses every public item of some crates, given their rustdoc JSON files.

The program is never run. It stops compiling when one of those items goes or changes.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Json = Any

# Rustdoc knows other crates' items by where they are defined, which is often a private module.
PUBLIC_MODULES = {
    "core::convert": "std::convert",
    "core::error": "std::error",
    "core::fmt": "std::fmt",
    "core::hash": "std::hash",
    "core::iter": "std::iter",
    "core::ops": "std::ops",
    "core::panic": "std::panic",
    "core::str": "std::str",
    "core::time": "std::time",
    "alloc::borrow": "std::borrow",
    "alloc::collections": "std::collections",
    "alloc::sync": "std::sync",
    "std::io": "std::io",
    "std::path": "std::path",
    "schemars": "schemars",
    "serde_core": "serde",
    "serde_json": "serde_json",
}
PRELUDE = {
    *("AsRef", "Box", "Clone", "Copy", "Default", "Eq", "ExactSizeIterator", "Fn", "FnMut", "FnOnce", "From"),
    *("FromIterator", "Into", "IntoIterator", "Iterator", "Option", "Ord", "PartialEq", "PartialOrd", "Send"),
    *("Sized", "String", "Sync", "TryFrom", "Unpin", "Vec"),
}
# Common enough to be worth importing, by their paths' last words.
IMPORTS = {
    "Debug": "std::fmt::Debug",
    "DeserializeOwned": "serde::de::DeserializeOwned",
    "JsonSchema": "schemars::JsonSchema",
    "RefUnwindSafe": "std::panic::RefUnwindSafe",
    "Serialize": "serde::Serialize",
    "UnwindSafe": "std::panic::UnwindSafe",
}
UNNAMED = re.compile(r"(?<!')\b_\b")
UNSTABLE_TRAITS = {"Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}


def commas(words: Iterable[str]) -> str:
    return ", ".join(words)


def angled(words: list[str]) -> str:
    return f"<{commas(words)}>" if words else ""


def tupled(words: Iterable[str]) -> str:
    listed = list(words)
    return f"({listed[0]},)" if len(listed) == 1 else f"({commas(listed)})"


def tagged(value: Json) -> tuple[str, Json]:
    """Takes apart one of rustdoc's enums."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


class Crate:
    """One crate's rustdoc JSON."""

    def __init__(self, file: str) -> None:
        self.json = json.loads(Path(file).read_text())
        self.root = self.item(self.json["root"])

    def item(self, number: int) -> Json:
        return self.json["index"][str(number)]

    def definition(self, number: int) -> str:
        return "::".join(self.json["paths"][str(number)]["path"])

    def exports(self, module: Json, path: str) -> Iterator[tuple[str, Json]]:
        """Every public path, with its item if this crate defines that."""
        for number in module["inner"]["module"]["items"]:
            item = self.item(number)
            name = item["name"]
            if use := item["inner"].get("use"):
                if use["is_glob"]:
                    sys.exit(f"{path} re-exports a glob, which this program cannot follow")
                name, item = use["name"], self.json["index"].get(str(use["id"]))
            if item and "module" in item["inner"]:
                yield from self.exports(item, f"{path}::{name}")
            else:
                yield f"{path}::{name}", item


class Syntax:
    """Writes rustdoc's types and bounds as Rust. `renames` replaces parameters, such as `Self`."""

    def __init__(self, crate: Crate, public_paths: dict[str, str], renames: dict[str, str]) -> None:
        self.crate, self.public_paths, self.renames = crate, public_paths, renames

    def renaming(self, renames: dict[str, str]) -> "Syntax":
        return Syntax(self.crate, self.public_paths, self.renames | renames)

    def name(self, number: int) -> str:
        definition = self.crate.definition(number)
        last = definition.rpartition("::")[2]
        if definition in self.public_paths:
            return self.public_paths[definition]
        if definition.startswith("carom_"):
            # A caller can hold such a value, but cannot write its type.
            return "_"
        if last in PRELUDE or last in IMPORTS or definition == "core::result::Result":
            return last
        for private, public in PUBLIC_MODULES.items():
            if definition.startswith(f"{private}::"):
                return f"{public}::{last}"
        sys.exit(f"add the public module of {definition} to PUBLIC_MODULES")

    def path(self, path: Json, bindings: Iterable[str] = ()) -> str:
        name = self.name(path["id"])
        if name == "serde::Deserialize":
            return "DeserializeOwned"
        kind, args = tagged(path["args"] or {"angle_bracketed": {"args": [], "constraints": []}})
        if kind == "parenthesized":
            return f"{name}({commas(map(self.type, args['inputs']))}){self.returns(args['output'])}"
        words = [self.argument(arg) for arg in args["args"]]
        words += [f"{it['name']} = {self.type(it['binding']['equality']['type'])}" for it in args["constraints"]]
        return name + angled([*words, *bindings])

    def argument(self, argument: Json) -> str:
        kind, inner = tagged(argument)
        if kind == "const":
            constants = (path for path in self.public_paths.values() if path.endswith(f"::{inner['expr']}"))
            return next((f"{{ {path} }}" for path in constants), str(inner["expr"]))
        return self.type(inner) if kind == "type" else self.lifetime(inner)

    def lifetime(self, name: str | None) -> str:
        return self.renames.get(name or "'_", name or "")

    def returns(self, output: Json) -> str:
        return f" -> {self.type(output)}" if output else ""

    def type(self, type_: Json) -> str:
        match tagged(type_):
            case "resolved_path", path:
                return self.path(path)
            case "generic" | "primitive", str(name):
                return self.renames.get(name, name)
            case "tuple", types:
                return tupled(map(self.type, types))
            case "slice", element:
                return f"[{self.type(element)}]"
            case "array", array:
                return f"[{self.type(array['type'])}; {array['len']}]"
            case "borrowed_ref", ref:
                words = [self.lifetime(ref["lifetime"]), "mut" * ref["is_mutable"], self.type(ref["type"])]
                return "&" + " ".join(filter(None, words))
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
            case "qualified_path", path:
                owner = self.type(path["self_type"])
                if "generic" in path["self_type"] and re.fullmatch(r"[A-Z]\w*", owner):
                    return f"{owner}::{path['name']}"
                return f"<{owner} as {self.path(path['trait'])}>::{path['name']}"
        sys.exit(f"this program cannot write the type {type_}")

    def bounds(self, bounds: Json) -> str:
        return " + ".join(map(self.bound, bounds))

    def bound(self, bound: Json) -> str:
        kind, inner = tagged(bound)
        if kind == "trait_bound":
            return ("?" if inner["modifier"] == "maybe" else "") + self.path(inner["trait"])
        return f"use<{commas(tagged(it)[1] for it in inner)}>" if kind == "use" else str(inner)

    def parameters(self, *generics: Json) -> list[str]:
        """With their bounds. `impl Trait` arguments and serde's lifetime are left out."""
        words = []
        for parameter in (parameter for it in generics for parameter in it["params"]):
            kind, inner = tagged(parameter["kind"])
            if not inner.get("is_synthetic") and parameter["name"] != "'de":
                bounds = self.bounds(inner["bounds"]) if kind == "type" else ""
                word = parameter["name"] + (bounds and f": {bounds}")
                words.append(f"const {word}: {self.type(inner['type'])}" if kind == "const" else word)
        return words

    def where(self, *generics: Json) -> str:
        predicates = [predicate["bound_predicate"] for it in generics for predicate in it["where_predicates"]]
        words = commas(f"{self.type(it['type'])}: {self.bounds(it['bounds'])}" for it in predicates)
        return words and f" where {words}"


def arguments(parameters: list[str]) -> list[str]:
    return [parameter.partition(":")[0].removeprefix("const ") for parameter in parameters]


def is_exhaustive(item: Json) -> bool:
    return "non_exhaustive" not in item["attrs"]


def function(syntax: Syntax, callee: str, item: Json, outer: list[str], outer_generics: list[Json]) -> str:
    """A function with the released signature, which passes its arguments on."""
    inner = item["inner"]["function"]
    inputs, output = inner["sig"]["inputs"], inner["sig"]["output"]
    own = syntax.parameters(inner["generics"])
    types = [syntax.type(type_) for _, type_ in inputs]
    result = syntax.type(output) if output else "()"
    lifetimes = []
    if inputs and inputs[0][0] == "self" and types[0].startswith("&") and output:
        # Only a method may leave out that its result borrows from `self`.
        borrowing = syntax.renaming({"'_": "'s"})
        if borrowing.type(output) != result:
            lifetimes, types[0], result = ["'s"], borrowing.type(inputs[0][1]), borrowing.type(output)
    if inner["header"]["is_async"]:
        result = f"impl Future<Output = {result}> + Send"
    turbofish = angled([name for name in arguments(own) if not name.startswith("'")])
    call = f"{callee}{turbofish and '::'}{turbofish}({commas(f'a{n}' for n in range(len(types)))})"
    returns = "" if result == "()" else f" -> {result}"
    if UNNAMED.search(result):
        returns, call = "", f"let _: {result} = {call};"
    parameters = sorted(lifetimes + outer + own, key=lambda word: not word.startswith("'"))
    return (
        f"{'const ' * inner['header']['is_const']}fn NAME{angled(parameters)}"
        f"({commas(f'a{n}: {type_}' for n, type_ in enumerate(types))}){returns}"
        f"{syntax.where(*outer_generics, inner['generics'])} {{ {call} }}"
    )


def member(syntax: Syntax, path: str, item: Json, outer: list[str], outer_generics: list[Json]) -> str:
    """Uses a function or a constant."""
    kind, inner = tagged(item["inner"])
    if kind == "function":
        return function(syntax, path, item, outer, outer_generics)
    type_ = syntax.renaming({"'_": "'static"}).type(inner["type"])
    return f"const fn NAME{angled(outer)}() -> {type_} {{ {path} }}"


def arm(syntax: Syntax, path: str, item: Json) -> str:
    """Takes a struct or a variant apart, checks its fields' types, and builds it again if a caller may."""
    kind, shape = tagged(tagged(item["inner"])[1]["kind"])
    if shape is None:
        return f"{path} => {path}" if is_exhaustive(item) else f"{path} {{ .. }} => any()"
    numbers = shape if kind == "tuple" else shape["fields"]
    fields = [syntax.crate.item(number) for number in numbers if number is not None]
    is_whole = is_exhaustive(item) and None not in numbers and (kind == "tuple" or not shape["has_stripped_fields"])
    names = [f"a{field['name']}" if kind == "tuple" else field["name"] for field in fields]
    places = [f"{name[1:]}: {name}" for name in names] if kind == "tuple" else names
    types = tupled(syntax.type(field["inner"]["struct_field"]) for field in fields)
    if not is_whole:
        return f"{path} {{ {commas([*places, '..'])} }} => {{ let _: {types} = {tupled(names)}; any() }}"
    value = f"{path}({commas(names)})" if kind == "tuple" else f"{path} {{ {commas(names)} }}"
    return f"{value} => {{ let {tupled(names)}: {types} = {tupled(names)}; {value} }}"


def data_type(syntax: Syntax, path: str, item: Json) -> Iterator[str]:
    kind, inner = tagged(item["inner"])
    if kind == "struct":
        arms = [arm(syntax, path, item)]
    else:
        variants = [syntax.crate.item(number) for number in inner["variants"]]
        arms = [arm(syntax, f"{path}::{variant['name']}", variant) for variant in variants]
        arms += [] if is_exhaustive(item) else ["_ => any()"]
        if all(it["inner"]["variant"] == {"kind": "plain", "discriminant": None} for it in variants):
            casts = (f"{path}::{variant['name']} as u8 == {n}" for n, variant in enumerate(variants))
            yield f"const _: () = assert!({' && '.join(casts)});"
    parameters = syntax.parameters(inner["generics"])
    whole = path + angled(arguments(parameters))
    body = f" {arms[0]} " if len(arms) == 1 else "".join(f"\n    {it}," for it in arms) + "\n"
    yield f"fn NAME{angled(parameters)}(it: {whole}) -> {whole} {{ match it {{{body}}} }}"
    yield from implementations(syntax, inner["impls"], parameters)


def implementations(syntax: Syntax, numbers: list[int], declared: list[str]) -> Iterator[str]:
    traits: dict[tuple[str, str, str], list[str]] = {}
    for block in (syntax.crate.item(number)["inner"]["impl"] for number in numbers):
        if block["blanket_impl"] or block["is_negative"]:
            continue
        owner = syntax.type(block["for"])
        own, items = syntax.renaming({"Self": owner}), [syntax.crate.item(number) for number in block["items"]]
        # For `Send` and its like, rustdoc leaves out the bounds that the type itself declares.
        parameters = declared if block["is_synthetic"] else own.parameters(block["generics"])
        if not block["trait"]:
            for item in items:
                yield member(own, f"<{owner}>::{item['name']}", item, parameters, [block["generics"]])
        elif block["trait"]["path"].rpartition("::")[2] not in UNSTABLE_TRAITS:
            types = [(it["name"], it["inner"]["assoc_type"]["type"]) for it in items if "assoc_type" in it["inner"]]
            bindings = [f"{name} = {own.type(type_)}" for name, type_ in types]
            bound = own.path(block["trait"], [it for it in bindings if not UNNAMED.search(it)])
            traits.setdefault((angled(parameters), owner, own.where(block["generics"])), []).append(bound)
    for (generics, owner, where), bounds in traits.items():
        yield f"fn NAME{generics}(it: {owner}) -> impl {' + '.join(bounds)}{where} {{ it }}"


def trait(syntax: Syntax, path: str, item: Json) -> Iterator[str]:
    inner = item["inner"]["trait"]
    parameters = syntax.parameters(inner["generics"])
    path += angled(arguments(parameters))
    items = [syntax.crate.item(number) for number in inner["items"]]
    outer, caller = [*parameters, f"S: {path}"], syntax.renaming({"Self": "S"})
    supertraits = syntax.bounds(inner["bounds"]) or "Sized"
    yield f"fn NAME{angled(outer)}(it: S) -> impl {supertraits} {{ it }}"
    if inner["is_dyn_compatible"] and not any("assoc_type" in it["inner"] for it in items):
        yield f"fn NAME{angled(parameters)}(_: &dyn {path}) {{}}"
    for it in items:
        if "assoc_type" not in it["inner"]:
            yield member(caller, f"<S as {path}>::{it['name']}", it, outer, [])
        elif bounds := syntax.bounds(it["inner"]["assoc_type"]["bounds"]):
            yield f"fn NAME{angled(outer)}(it: S::{it['name']}) -> impl {bounds} {{ it }}"
    if any("generic" in syntax.crate.item(number)["inner"]["impl"]["for"] for number in inner["implementations"]):
        # It is implemented for everything that has its supertraits.
        yield f"fn NAME{angled([*parameters, f'S: {supertraits}'])}(it: S) -> impl {path} {{ it }}"
        return
    required = [it for it in items if not is_provided(it)]
    for chosen in [required] + [items] * (required != items):
        yield implementor(syntax, path, parameters, supertraits, chosen)


def is_provided(item: Json) -> bool:
    kind, inner = tagged(item["inner"])
    return bool(inner[{"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[kind]])


def implementor(syntax: Syntax, path: str, parameters: list[str], supertraits: str, items: list[Json]) -> str:
    """Implements a trait for a type that has its released supertraits and nothing more."""
    types, lines = [], []
    for item in items:
        name, (kind, inner) = item["name"], tagged(item["inner"])
        if kind == "assoc_type":
            types.append(f"{name}: {syntax.bounds(inner['bounds']) or 'Sized'}")
            lines.append(f"type {name} = {name};")
        elif kind == "assoc_const":
            lines.append(f"const {name}: {syntax.type(inner['type'])} = any();")
        else:
            inputs = (
                f"{'self' if it == 'self' else '_'}: {syntax.type(type_)}" for it, type_ in inner["sig"]["inputs"]
            )
            lines.append(
                f"fn {name}{angled(syntax.parameters(inner['generics']))}({commas(inputs)})"
                f"{syntax.returns(inner['sig']['output'])}{syntax.where(inner['generics'])} {{ any() }}"
            )
    body = "".join(f"    {line}\n" for line in lines)
    return (
        f"struct NAME<T>(T);\nimpl{angled(parameters + types)} {path} for NAME<{tupled(arguments(types))}>"
        f" where Self: {supertraits} {{\n{body}}}"
    )


def uses(syntax: Syntax, path: str, item: Json) -> Iterable[str]:
    match tagged(item["inner"]):
        case "function" | "constant", _:
            return [member(syntax, path, item, [], [])]
        case "struct" | "enum", _:
            return data_type(syntax, path, item)
        case "trait", _:
            return trait(syntax, path, item)
        case "type_alias", alias:
            parameters = syntax.parameters(alias["generics"])
            whole = path + angled(arguments(parameters))
            return [f"fn NAME{angled(parameters)}(it: {whole}) -> {syntax.type(alias['type'])} {{ it }}"]
    sys.exit(f"this program cannot use {path}")


def main() -> None:
    crates = [Crate(file) for file in sys.argv[1:]]
    exports = [(crate, path, item) for crate in crates for path, item in crate.exports(crate.root, crate.root["name"])]
    # The items of carom_shared's modules are most of the program, so those modules are imported.
    short = {path: re.sub(r"^carom_shared::(?=\w+::)", "", path) for _, path, _ in exports}
    public_paths = {crate.definition(item["id"]): short[path] for crate, path, item in exports if item}
    modules = sorted({it.partition("::")[0] for path, it in short.items() if it != path})
    lines = [
        "// Written by tests/write_api_guard.py from a release, and never edited. It only has to compile.",
        f"use carom_shared::{{{commas(modules)}}};",
        f"use {{{commas(IMPORTS.values())}}};",
        "const fn any<T>() -> T { unreachable!() }",
    ]
    for crate, path, item in exports:
        found = uses(Syntax(crate, public_paths, {}), short[path], item) if item else [f"use {path} as _;"]
        lines += [line for line in found if line not in lines]
    for number, line in enumerate(lines):
        print(re.sub(r"\bNAME\b(?=[<(])", f"u{number}", line))


if __name__ == "__main__":
    main()
