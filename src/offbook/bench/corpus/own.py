"""Offbook's corpus format: corpus.yaml, and a file for each character with its items."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from offbook import files, limits
from offbook.bench.corpus import keys
from offbook.bench.corpus.keys import as_fields, needed_label, needed_list, needed_text, under
from offbook.bench.corpus.schema import Corpus, Item, Kind, Role, Turn
from offbook.character.document import Document, field_path
from offbook.checks.values import BadValueError, as_count, refuse_unknown_keys, shown
from offbook.errors import CorpusError

HEAD = "corpus.yaml"
CHARACTERS = "characters"
VERSION = 1

_HEAD_KEYS = ("version", "name", "revision", "language", "origin", "rules", "check")
_TURN_KEYS = ("ask", "expect", "check", "judge", "notes")
_ORDER = re.compile(r"^\d+-(?=.)")


def read_own(folder: Path, usual_rules: Callable[[str], str | None]) -> Corpus:
    head, every_reply = read_head(folder, usual_rules)
    roles: dict[str, Role] = {}
    items: list[Item] = []
    for path in _character_files(folder / CHARACTERS):
        name = _ORDER.sub("", path.stem)
        if name in roles:
            raise CorpusError(f"{path}: another file is also the character '{name}'. Rename one.")
        with _reading(path) as document:
            roles[name], theirs = _character(name, document.value, every_reply)
        items += theirs
        if len(items) > limits.CORPUS_REPLIES:
            break
    keys.refuse_too_much(items, folder)
    return Corpus(**head, characters=tuple(roles.values()), items=tuple(items))


def read_head(
    folder: Path, usual_rules: Callable[[str], str | None] = lambda _: None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The corpus's own fields, and the constraints on every free-text reply."""
    with _reading(folder / HEAD) as document:
        given = as_fields(document.value, "the file")
        if as_count(keys.needed(given, "version"), "version", 1) > VERSION:
            raise BadValueError("a newer Offbook wrote this format. Upgrade Offbook.", "version")
        refuse_unknown_keys(given, _HEAD_KEYS, HEAD)
        language = _language(needed_label(given, "language"))
        usual = {"name": folder.resolve().name, "revision": "1", "origin": "Not stated."}
        if "rules" not in given and (rules := usual_rules(language)):
            usual["rules"] = rules
        if typed := "revision" in given and document.spelling(("revision",)):
            given["revision"] = typed
        head = {key: needed_label(usual | given, key) for key in ("name", "revision", "origin")}
        head |= {"language": language, "rules": needed_text(usual | given, "rules")}
        with under("check"):
            return head, keys.as_check(given.get("check", {}))


def _language(typed: str) -> str:
    """It chooses rubrics and calibrations, which "Japanese" would silently miss."""
    if not (code := re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*", typed.lower())):
        raise BadValueError(
            f"`language` is {shown(typed)}. Give its code, such as en or ja.", "language"
        )
    return code[1]


def _character_files(folder: Path) -> list[Path]:
    paths = sorted(
        path
        for path in folder.glob("[!.]*")
        if path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith("~")
    )
    if not paths:
        raise CorpusError(f"{folder}: there is no character here. Add a .yaml file for each.")
    if len(paths) > limits.CORPUS_CHARACTERS:
        raise CorpusError(
            f"{folder}: it is over the limit of {limits.CORPUS_CHARACTERS:,} characters. Split it."
        )
    return paths


@contextmanager
def _reading(path: Path) -> Iterator[Document]:
    text = files.read_text(path, limits.YAML_FILE_BYTES, CorpusError)
    with keys.as_corpus_error():
        document = Document(str(path), text, "YAML")
    try:
        yield document
    except BadValueError as error:
        line = f", line {number}" if (number := document.line(error.keys)) else ""
        place = f"{path}{line}{_item_at(document.value, error.keys)}"
        raise CorpusError(f"{place}: {error.problem}") from error


def _item_at(value: Any, location: tuple[str | int, ...]) -> str:
    match location:
        case ("items", int(at), *rest):
            item = value["items"][at]
            named = isinstance(item, dict) and item.get("id")
            where = f", item {shown(named) if named else at + 1}"
            if len(rest) > 1 and rest[0] == "turns" and isinstance(rest[1], int):
                where, rest = f"{where}, turn {rest[1] + 1}", rest[2:]
            return f"{where}, {field_path(tuple(rest))}" if len(rest) > 1 else where
    return ""


def _character(name: str, value: object, every_reply: dict[str, Any]) -> tuple[Role, list[Item]]:
    given = as_fields(value, "the file")
    refuse_unknown_keys(given, ("name", "card", "items"), "a character")
    role = Role(id=name, name=needed_label(given, "name"), card=needed_text(given, "card"))
    items: dict[str, Item] = {}
    for at, entry in enumerate(needed_list(given, "items")):
        with under("items", at):
            item = _item(name, as_fields(entry, "the item"), every_reply)
            if items.setdefault(item.id, item) is not item:
                raise BadValueError("an earlier item has this `id`. Change one.", "id")
    return role, list(items.values())


def _item(character: str, given: dict[str, Any], every_reply: dict[str, Any]) -> Item:
    refuse_unknown_keys(given, ("id", "family", "turns", *_TURN_KEYS), "an item")
    name = needed_label(given, "id")
    family = needed_label({"family": name} | given, "family")
    turns, kind = list[Turn](), _kind(given)
    if kind != "dialogue":
        turns.append(_turn(given, every_reply))
    for at, entry in enumerate(needed_list(given, "turns") if kind == "dialogue" else ()):
        with under("turns", at):
            turn = as_fields(entry, "the turn")
            refuse_unknown_keys(turn, _TURN_KEYS, "a turn")
            turns.append(_turn(turn, every_reply))
    return Item(
        id=f"{character}.{name}", character=character, kind=kind, family=family, turns=tuple(turns)
    )


def _kind(given: dict[str, Any]) -> Kind:
    if "turns" not in given:
        return "diagnostic" if "expect" in given else "single"
    for key in given.keys() & _TURN_KEYS:
        raise BadValueError(f"`{key}` is beside `turns`. Move it into one of them.", key)
    return "dialogue"


def _turn(given: dict[str, Any], every_reply: dict[str, Any]) -> Turn:
    with under("check"):
        check = keys.as_check(given.get("check", {}))
    ask, notes = needed_text(given, "ask"), needed_text(given, "notes") if "notes" in given else ""
    if "expect" in given:
        if "judge" in given:
            raise BadValueError("a turn with `expect` is not judged. Remove `judge`.", "judge")
        expect = keys.as_answer(given["expect"], "expect")
        return Turn(ask=ask, expect=expect, check=check, notes=notes)
    judge = keys.as_dimensions(given.get("judge", "persona"), "judge")
    return Turn(ask=ask, check=every_reply | check, judge=judge, notes=notes)
