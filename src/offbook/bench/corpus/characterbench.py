"""CharacterBench's published data files, read as they are."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from offbook import files, limits, parsing
from offbook.bench.corpus import keys
from offbook.bench.corpus.keys import as_fields, needed, needed_label, needed_list, under
from offbook.bench.corpus.schema import Corpus, Item, Kind, Role, Turn
from offbook.character.document import Document, field_path
from offbook.checks.values import BadValueError, as_choice, as_count, as_text, as_texts, shown
from offbook.errors import CorpusError

CARDS = "characters.json"
CASES = "cases.jsonl"
LANGUAGE = "ja"

_KINDS: dict[str, Kind] = {"diagnostic": "diagnostic", "natural": "single", "dialogue": "dialogue"}
_CHECKS = ("nonempty", "max_chars", "no_headings", "contains", "json_exact")
# Any other field of a card could hold an answer, so the model is not shown it.
_SHOWN = (
    *("name", "role", "setting", "age_group", "traits", "behavior_range", "speech"),
    *("preferences", "knowledge_boundary", "scope"),
)
# The format requires them. If one were misspelt, the model would silently never see it.
_REQUIRED = ("role", "traits", "behavior_range", "speech")
_ORIGIN = (
    "Its files do not say who wrote it. The system prompt is Offbook's, so scores do not compare "
    "with those from CharacterBench's own runner."
)


def read_characterbench(folder: Path, rules: str) -> Corpus:
    roles = _roles(folder / CARDS)
    items = list(_items(folder / CASES, roles))
    if not items:
        raise CorpusError(f"{folder / CASES}: it holds no case. Add one on each line.")
    keys.refuse_too_much(items, folder / CASES)
    home = folder.resolve()
    return Corpus(
        name=f"{home.parent.name if home.name == 'data' else home.name} (CharacterBench's format)",
        revision="unstated",
        language=LANGUAGE,
        origin=_ORIGIN,
        rules=rules,
        characters=tuple(roles.values()),
        items=tuple(items),
    )


def _text(path: Path) -> str:
    return files.read_text(path, limits.CORPUS_FILE_BYTES, CorpusError)


def _parsed(text: str, place: object) -> Any:
    with keys.as_corpus_error():
        return Document(str(place), text, "JSON").value


@contextmanager
def _naming(place: str, what: str, entry: object) -> Iterator[dict[str, Any]]:
    try:
        yield as_fields(entry, f"the {what}")
    except BadValueError as error:
        if isinstance(entry, dict) and entry.get("id"):
            place += f", {what} {shown(entry['id'])}"
        field = f", {field_path(error.keys)}" if len(error.keys) > 1 else ""
        raise CorpusError(f"{place}{field}: {error.problem}") from error


def _roles(path: Path) -> dict[str, Role]:
    cards = _parsed(_text(path), path)
    if not isinstance(cards, list) or not 0 < len(cards) <= limits.CORPUS_CHARACTERS:
        raise CorpusError(
            f"{path}: it must be a list of 1 to {limits.CORPUS_CHARACTERS:,} characters."
        )
    roles: dict[str, Role] = {}
    for number, entry in enumerate(cards, 1):
        with _naming(f"{path}, entry {number}", "character", entry) as card:
            shown_fields = {key: card[key] for key in _SHOWN if key in card}
            role = Role(
                id=needed_label(card, "id"),
                name=needed_label(card, "name"),
                card=json.dumps(shown_fields, ensure_ascii=False, sort_keys=True),
            )
            for key in _REQUIRED:
                needed(card, key)
            if roles.setdefault(role.id, role) is not role:
                raise BadValueError("an earlier character has this `id`. Change one.")
    return roles


def _items(path: Path, roles: dict[str, Role]) -> Iterator[Item]:
    seen = set()
    if parsing.has_more_lines(text := _text(path), limits.CORPUS_REPLIES):
        raise CorpusError(
            f"{path}: it is over the limit of {limits.CORPUS_REPLIES:,} replies. Split it."
        )
    for number, line in parsing.numbered_lines(text):
        entry = _parsed_line(line, number, path)
        with _naming(f"{path}, line {number}", "item", entry) as case:
            item = _item(case, roles)
            if item.id in seen:
                raise BadValueError("an earlier item has this `id`. Change one.")
            seen.add(item.id)
            yield item


def _parsed_line(line: str, number: int, path: Path) -> Any:
    place = f"{path}, line {number}"
    if line.strip() in ("[", "{"):
        raise CorpusError(f"{place}: this JSON spans several lines. Put one whole case on each.")
    try:
        entry = _parsed(line, path)
    except CorpusError as error:
        problem = str(error).removeprefix(str(path)).removeprefix(", line 1")
        raise CorpusError(f"{place}{problem}") from error

    # They would be read as null, which is an answer.
    def refuse(word: str) -> NoReturn:
        raise CorpusError(f"{place}: {word} is not JSON. Write a number, or null.")

    json.loads(line, strict=False, parse_constant=refuse)
    return entry


def _item(case: dict[str, Any], roles: dict[str, Role]) -> Item:
    name, character = needed_label(case, "id"), needed_label(case, "character_id")
    if character not in roles:
        raise BadValueError(f"`character_id` is {shown(character)}, which is not in {CARDS}.")
    kind = _KINDS[as_choice(needed(case, "mode"), "mode", _KINDS)]
    turns = []
    for at, entry in enumerate(needed_list(case, "turns")):
        with under("turns", at):
            turns.append(_turn(as_fields(entry, "the turn"), kind))
    if kind != "dialogue" and len(turns) > 1:
        raise BadValueError('it has several `turns`. Keep one, or set `mode` to "dialogue".')
    family = needed_label(case, "family")
    return Item(id=name, character=character, kind=kind, family=family, turns=tuple(turns))


def _turn(turn: dict[str, Any], kind: Kind) -> Turn:
    ask, given = keys.needed_text(turn, "user"), needed(turn, "eval")
    with under("eval"):
        rating = as_fields(given, "`eval`")
        check: dict[str, Any] = {}
        for at, entry in enumerate(needed_list(rating, "checks")):
            with under("checks", at):
                _add_check(check, as_fields(entry, "the check"))
        expect = check.pop("json_exact", None)
        if kind == "diagnostic" and expect is None:
            raise BadValueError("a diagnostic needs a `json_exact` check. Add one.", "checks")
        judge = () if kind == "diagnostic" else keys.as_dimensions(_named(rating), "dimensions")
        notes = keys.needed_text(rating, "notes") if rating.get("notes") else ""
    return Turn(ask=ask, expect=expect, check=check, judge=judge, notes=notes)


def _named(rating: dict[str, Any]) -> list[str]:
    names = as_texts(needed_list(rating, "dimensions"), "dimensions")
    return ["language" if name == "japanese" else name for name in names]


def _add_check(check: dict[str, Any], rule: dict[str, Any]) -> None:
    match as_choice(needed(rule, "type"), "type", _CHECKS):
        case "max_chars":
            limit = as_count(needed(rule, "value"), "value", 1)
            check["max_code_points"] = min(limit, check.get("max_code_points", limit))
        case "no_headings":
            check["no_headings"] = True
        case "contains":
            check.setdefault("contains", []).append(as_text(needed(rule, "value"), "value"))
        case "json_exact":
            if "json_exact" in check:
                raise BadValueError("this is a second `json_exact` check. Keep one.", "type")
            check["json_exact"] = keys.as_answer(needed(rule, "expected"), "expected")
