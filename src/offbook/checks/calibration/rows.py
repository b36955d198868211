"""Reading a label from a row, with its values as people and spreadsheets write them."""

import ast
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast, get_args

from offbook import limits
from offbook.checks.calibration.label import VERSION, Draw, Label
from offbook.checks.spec import CHECK_KEYS, read_spec
from offbook.checks.values import BadValueError, as_count, shown
from offbook.errors import LabelError
from offbook.models.seam import Message, Role
from offbook.parsing import parse_json, parse_yaml

NEEDED = {
    "id": "a name for the row",
    "messages": "the turns before the reply; it may be empty, or be plain text under `prompt`",
    "reply": "the text that was labelled",
    "check": "as in a suite, such as `refuses: true`",
    "passed": "true if the reply meets the check, and false if not",
}
IN_PLACE_OF_MESSAGES = ("prompt", "ask")

# A spreadsheet saves TRUE and FALSE in the language of its menus.
_YES = "true t yes y 1 1.0 pass passed wahr vrai verdadero verdadeiro vero waar истина"
_NO = "false f no n 0 0.0 fail failed falsch faux falso onwaar ложь"
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_LIST_OF_TURNS = re.compile(r"""\s*(\[\s*(\]\s*$|\{\s*["'])|\{\s*"(role|content)")""")
_PROSE_CHECK = re.compile(r"(rubric|supported_by):[ \t]+(?![\s\"'{\[|>])(.*)", re.DOTALL)
_NEXT_KEY = re.compile(rf"^({'|'.join(CHECK_KEYS)}):", re.MULTILINE)
_DRAW = re.compile(r"([a-z0-9]+)-([a-z])-([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_LEAST_CHANCE = 1e-9


def key_of(heading: object) -> str:
    return "_".join(_word(heading).split()).strip("\ufeff")


def missing_key(keys: Mapping[str, object] | list[str]) -> str | None:
    for key in NEEDED:
        others = IN_PLACE_OF_MESSAGES if key == "messages" else ()
        if not any(name in keys for name in (key, *others)):
            return key
    return None


def read_row(given: Mapping[str, Any], place: str, source: str) -> Label:
    row = {key_of(key): value for key, value in given.items()}
    try:
        _refuse_newer(row.get("version"))
        if key := missing_key(row):
            raise BadValueError(f"it has no `{key}`. Add it: {NEEDED[key]}.")
        for key in ("id", "check"):
            if _blank(row[key]):
                raise BadValueError(f"`{key}` is empty. Fill it in: {NEEDED[key]}.")
        if row["reply"] is None:
            raise BadValueError(f"`reply` is null. Fill it in: {NEEDED['reply']}.")
        row = {key: value for key, value in row.items() if key == "reply" or not _blank(value)}
        within = as_count(row["within"], "within", 1) if "within" in row else None
        turns: object = next(
            (row[key] for key in ("messages", *IN_PLACE_OF_MESSAGES) if key in row), []
        )
        return Label(
            id=_text(row, "id").strip(),
            messages=_messages(turns, place),
            reply=_text(row, "reply"),
            check=_check(row["check"], within),
            passed=_flag(row, "passed"),
            chance=_chance(row["chance"]) if "chance" in row else None,
            language=_language(row["language"]) if "language" in row else None,
            card=_text(row, "card"),
            name=_text(row, "name").strip(),
            user=_text(row, "user").strip(),
            within=within,
            cut_off=bool(_flag(row, "cut_off")),
            group=_text(row, "group").strip(),
            draw=_draw(row["draw"]) if "draw" in row else None,
            queued=_text(row, "queued"),
            replayed=bool(_flag(row, "replayed")),
            place=place,
            source=source,
        )
    except BadValueError as error:
        raise LabelError(f"{place}: {error.problem}") from None


def _word(value: object) -> str:
    """A Japanese keyboard types ｙｅｓ and ０．５."""
    return unicodedata.normalize("NFKC", str(value)).strip().lower()


def _blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _refuse_newer(version: object) -> None:
    digits = str(version).strip()
    if digits.isdecimal() and len(digits) < 10 and int(digits) > VERSION:
        raise BadValueError(
            f"`version` is {digits}, and this Offbook reads labels up to version {VERSION}. "
            "Upgrade Offbook, or rename the key if it means something else."
        )


def _text(row: Mapping[str, Any], key: str) -> str:
    value = row.get(key, "")
    if value is None or isinstance(value, dict | list):
        raise BadValueError(f"`{key}` is {shown(value)}. Write it as text.")
    text = str(value)
    if len(text) > limits.LABELLED_CHARS:
        raise BadValueError(
            f"`{key}` is over the limit of {limits.LABELLED_CHARS:,} characters. Shorten it."
        )
    # JSON can spell half a surrogate pair, which no tokeniser or database takes.
    return text.encode(errors="replace").decode()


def _flag(row: Mapping[str, Any], key: str) -> bool | None:
    if key not in row:
        return None
    flag = _FLAGS.get(_word(row[key]))
    if flag is None:
        raise BadValueError(f"`{key}` is {shown(row[key])}. Write true or false.")
    return flag


def _chance(value: object) -> float:
    text = _word(value).replace(",", ".")
    try:
        chance = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        chance = 0
    if not _LEAST_CHANCE <= chance <= 1:
        raise BadValueError(
            f"`chance` is {shown(value)}. Write the chance that this reply had of being drawn, "
            "above 0 and up to 1, or leave it out."
        )
    return chance


def _language(value: object) -> str:
    try:
        return str(read_spec({"language": value})["language"])
    except BadValueError as error:
        raise BadValueError(error.problem.replace(", or check the `script` instead", "")) from None


def _draw(value: object) -> Draw:
    found = _DRAW.fullmatch(str(value).strip())
    if not found or int(found[3]) > int(found[4]):
        raise BadValueError(
            f"`draw` is {shown(value)}, which is not as `offbook review` wrote it. "
            "Put it back, or rename the key if it means something else."
        )
    return Draw(found[1], found[2], int(found[3]), int(found[4]))


def _messages(value: object, place: str) -> tuple[Message, ...]:
    if isinstance(value, str) and _LIST_OF_TURNS.match(value):
        value = _turns_in(value, place)
    if isinstance(value, dict):
        value = [value]
    if not isinstance(value, list):
        value = [{"role": "user", "content": value}]
    return tuple(map(_message, value))


def _turns_in(cell: str, place: str) -> object:
    if cell.lstrip("[{ \n").startswith("'"):
        # What pandas writes for a column of lists.
        try:
            return ast.literal_eval(cell.strip())
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            pass
    return parse_json(cell, f"{place}, in `messages`", LabelError)


def _message(turn: object) -> Message:
    fields = {key_of(key): each for key, each in turn.items()} if isinstance(turn, dict) else {}
    role = key_of(fields.get("role"))
    if role not in get_args(Role) or "content" not in fields:
        raise BadValueError(
            "each of `messages` needs a `role` (system, user or assistant) and a `content`, "
            'as in {"role": "user", "content": "Hello."}.'
        )
    return Message(cast(Role, role), _text(fields, "content"))


def _check(value: object, within: int | None) -> dict[str, Any]:
    try:
        return read_spec(_check_in(value.strip()) if isinstance(value, str) else value, within)
    except BadValueError as error:
        raise BadValueError(f"in `check`, {error.problem}") from None


@lru_cache(maxsize=256)
def _check_in(cell: str) -> object:
    if (key := key_of(cell)) in CHECK_KEYS:
        try:
            if read_spec({key: True})[key] is True:
                return {key: True}
        except BadValueError:
            pass
        raise BadValueError(f"`{key}` needs a value, as in `{key}: ...`.")
    # YAML would stop at a # or trip on a colon, and prose has both.
    if (prose := _PROSE_CHECK.fullmatch(cell)) and not _NEXT_KEY.search(prose[2]):
        return {prose[1]: prose[2]}
    if re.fullmatch(r"\w+", cell):
        return {cell: True}
    parse = parse_json if re.match(r'\{\s*"', cell) else parse_yaml
    try:
        return parse(cell, "its text", LabelError)
    except LabelError as error:
        raise BadValueError(str(error)) from None
