"""JSON, JSON Lines, CSV, YAML and TOML, parsed within the stated limits. Errors name the fix."""

import csv
import io
import json
import re
import warnings
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any

from offbook import limits
from offbook.errors import InputError

CSV_DELIMITERS = ",;\t"

_LONGEST_NUMBER_BITS = 14_000  # Python refuses to print one of over 4,300 digits.
_FENCE = "Remove the ``` lines around it."
_COMMENT = "JSON has no comments, so remove this one."
_FILLED_LINE = re.compile(r"[^\s\ufeff].*")
_UP_TO_A_JSON_MARK = r"""(?s)(?:[^",\[{]++|"(?:[^"\\]++|\\.?)*+"?)*+(?:[,\[{]|\Z)"""
_BEFORE_A_YAML_VALUE = r",|[\[{](?![\]}])|[-?]\s|:\r?\n"
_TOML_KEY_STEP = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""


def with_line_feeds(text: str) -> str:
    """Windows programs that translate line ends twice write two carriage returns."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank, one at a time. JSON may hold U+2028, so that ends no line."""
    text, number, counted = with_line_feeds(text), 1, 0
    for found in _FILLED_LINE.finditer(text):
        start = text.rfind("\n", 0, found.start()) + 1
        number, counted = number + text.count("\n", counted, start), start
        # Files that were joined end to end have a byte-order mark each.
        yield number, text[start : found.end()].lstrip("\ufeff").rstrip()


def numbered_byte_lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    """For a file that is added to in place, where a kill can cut a character in two."""
    for number, line in numbered_lines(data.decode(errors="surrogateescape")):
        yield number, line.strip().encode(errors="surrogateescape")


def is_cut_short(line: bytes) -> bool:
    """Whether it is only the start of a JSON value, which is what a kill leaves."""
    from pydantic_core import from_json

    try:
        from_json(line.decode(errors="ignore"))
    except ValueError as error:
        return str(error).startswith("EOF while parsing")
    return False


def has_more_lines(text: str, most: int) -> bool:
    """Than `most`, not counting blank ones. Counting is far quicker than reading them."""
    return any(islice(_FILLED_LINE.finditer(with_line_feeds(text)), most, None))


def json_lines(
    text: str, place: object, error: type[InputError] = InputError
) -> Iterator[tuple[Any, str]]:
    """Each value, with the file and line to name in an error."""
    for number, line in numbered_lines(text):
        yield parse_json(line, place, error, line=number), f"{place}, line {number}"


def json_values(
    text: str, place: object, error: type[InputError] = InputError
) -> Iterator[tuple[Any, str]]:
    """As `json_lines`, for a file that may instead be one list."""
    if not text.lstrip().startswith("["):
        return json_lines(text, place, error)
    rows = enumerate(parse_json(text, place, error), 1)
    return ((row, f"{place}, row {number}") for number, row in rows)


def csv_rows(
    text: str, delimiter: str, place: object, start: int, error: type[InputError] = InputError
) -> Iterator[tuple[list[str], int]]:
    """The cells of each row from line `start`. A space after `delimiter` is no part of a cell."""
    # Each file has its own limit, and the module's would pass for a quote left open.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(
        islice(io.StringIO(text), start - 1, None),
        delimiter=delimiter[0],
        skipinitialspace=len(delimiter) > 1,
        strict=True,
    )
    line = start
    try:
        for cells in reader:
            yield cells, line
            line = start + reader.line_num
    except csv.Error as cause:
        raise error(
            f"{place}, line {line}: a quoted cell in this row does not end properly. Close it "
            'with ", and write a quote inside it as "".'
        ) from cause


def parse_json(
    text: str, place: object, error: type[InputError] = InputError, line: int = 0
) -> Any:
    """`line` is the number of the one that `text` is, in a file of JSON Lines."""
    file, place = place, f"{place}, line {line}" if line else place
    # Parsed, a text can take thirty times its size. Each value has at most two of these marks.
    if len(text) > limits.TEXT_FILE_BYTES and any(
        islice(re.finditer(_UP_TO_A_JSON_MARK, text), 2 * limits.VALUES + 3, None)
    ):
        raise error(_too_many_values(place))
    try:
        document = json.loads(text, strict=False)
    except json.JSONDecodeError as cause:
        fix = _pasting_slip(text[cause.pos : cause.pos + 2])
        raise error(
            f"{file}, line {line or cause.lineno}, column {cause.colno}: this is not valid JSON "
            f"({cause.msg}). {fix or 'Look for a missing or extra comma, quote or bracket.'}"
            f"{' Write each record whole, on one line.' if line else ''}"
        ) from cause
    except (RecursionError, ValueError) as cause:
        raise error(_too_much_for_python(cause, place)) from cause
    _check_size(document, place, error, _parts)
    return document


def parse_toml(text: str, place: object, error: type[InputError] = InputError) -> dict[str, Any]:
    import tomllib

    # The parser's time and memory grow with the square of a dotted key's length.
    if re.search(f"(?:{_TOML_KEY_STEP}){{{limits.NESTING + 1}}}", text):
        raise error(_too_deep(place))
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as cause:
        raise error(f"{place}: this is not valid TOML: {cause}. {_toml_fix(text)}") from cause
    except (RecursionError, ValueError) as cause:
        raise error(_too_much_for_python(cause, place)) from cause
    _check_size(document, place, error, _parts)
    return document


def parse_yaml(text: str, place: object, error: type[InputError] = InputError) -> Any:
    """Parse `text`, keeping comments and line numbers."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError
    from ruamel.yaml.scanner import RoundTripScanner

    class ShallowScanner(RoundTripScanner):
        # The scanner takes seconds over a long run of brackets before anything can refuse it.
        def fetch_more_tokens(self) -> Any:
            if self.flow_level > limits.NESTING:
                raise RecursionError
            return super().fetch_more_tokens()

    if len(text) > limits.YAML_FILE_BYTES:
        limit = limits.YAML_FILE_BYTES // limits.MIB
        raise error(f"{place}: it is over the limit of {limit} MiB for YAML. Make it smaller.")
    # The parser would take a minute to count so many. No prose has one in every four characters.
    if any(islice(re.finditer(_BEFORE_A_YAML_VALUE, text), limits.VALUES, None)):
        raise error(_too_many_values(place))
    yaml = YAML()
    yaml.Scanner = ShallowScanner
    yaml.preserve_quotes = True
    try:
        with warnings.catch_warnings(action="ignore"):
            root = yaml.compose(text)
            # Building the values would write out the aliases in merges, keys and error messages.
            _check_size(root, place, error, _parts_of_node)
            document = root and yaml.constructor.construct_document(root)
    except InputError:
        raise
    except YAMLError as cause:
        raise error(_yaml_fault(cause, text, place)) from cause
    except RecursionError as cause:
        raise error(_too_deep(place)) from cause
    except Exception as cause:  # Odd tags, escapes and dates raise whatever Python raises.
        raise error(
            f"{place}: a value in it cannot be read as YAML ({_brief(cause)}). Put it in quotes."
        ) from cause
    _check_size(document, place, error, _parts)
    return document


def _too_many_values(place: object) -> str:
    return f"{place}: it holds over {limits.VALUES:,} values. Make it smaller."


def _too_long_a_number(place: object) -> str:
    return f"{place}: a number in it is too long to read. Put it in quotes."


def _too_deep(place: object) -> str:
    return f"{place}: it nests more than {limits.NESTING} levels deep. Flatten it."


def _too_much_for_python(cause: Exception, place: object) -> str:
    return _too_deep(place) if isinstance(cause, RecursionError) else _too_long_a_number(place)


def _brief(cause: object) -> str:
    line = str(cause).partition("\n")[0][:120]
    return "".join(filter(str.isprintable, line)) or "no reason is given"


def _pasting_slip(start: str) -> str | None:
    return {"``": _FENCE, "//": _COMMENT, "/*": _COMMENT}.get(start)


def _toml_fix(text: str) -> str:
    if text.lstrip().startswith("```"):
        return _FENCE
    if re.search("=\xa0|\xa0=", text):
        return "There is a no-break space beside an =. Type an ordinary space there."
    return "Text values need straight quotes, and a Windows path needs single ones."


def _yaml_fault(cause: Exception, text: str, place: object) -> str:
    mark = getattr(cause, "problem_mark", None)
    line = mark.line if mark else text.count("\n", 0, getattr(cause, "position", 0))
    problem = _brief(getattr(cause, "problem", None) or cause)
    if problem.startswith("found duplicate key"):
        problem, fix = problem.partition(" with value")[0], "Keep one of the two."
    elif problem.endswith("another document"):
        problem, fix = "it holds a second document", "Remove this '---', or indent it."
    elif problem.startswith("unacceptable character"):
        fix = "Remove that character."
    elif problem.startswith("found character '`'") and "```" in text:
        fix = _FENCE
    elif ":\xa0" in text:
        fix = "A colon is followed by a no-break space. Type an ordinary space there."
    else:
        fix = (
            "Indent with spaces, and put quotes around text that holds ': ' "
            "or starts with one of * { [ & @."
        )
    return f"{place}, line {line + 1}: this is not valid YAML ({problem}). {fix}"


_Parts = tuple[Collection[Any], int]
"""The values that lie directly within one, and the characters that it holds itself."""


def _parts(value: object) -> _Parts:
    if isinstance(value, dict):
        return value.values(), sum(len(key) for key in value if isinstance(key, str))
    if isinstance(value, list):
        return value, 0
    return (), len(value) if isinstance(value, str) else 0


def _parts_of_node(node: Any) -> _Parts:
    if node is None or node.id == "scalar":
        return (), len(node.value) if node else 0
    if node.id == "sequence":
        return node.value, 0
    inner = [part for key, value in node.value for part in (key, value)[key.id == "scalar" :]]
    return inner, sum(len(key.value) for key, _ in node.value if key.id == "scalar")


def _check_size(
    document: object, place: object, error: type[InputError], parts_of: Callable[[Any], _Parts]
) -> None:
    """Counts as if YAML's aliases were written out, which is how the rest of Offbook sees them."""
    level, values, characters = [document], 0, 0
    for _ in range(limits.NESTING + 1):
        inner: list[object] = []
        for value in level:
            parts, own = parts_of(value)
            inner += parts
            characters += own
            if isinstance(value, int) and value.bit_length() > _LONGEST_NUMBER_BITS:
                raise error(_too_long_a_number(place))
            if values + len(inner) > limits.VALUES:
                raise error(_too_many_values(place))
            if characters > limits.TEXT_FILE_BYTES:
                limit = limits.TEXT_FILE_BYTES // limits.MIB
                raise error(f"{place}: its text is over the limit of {limit} MiB. Make it smaller.")
        if not inner:
            return
        level, values = inner, values + len(inner)
    raise error(_too_deep(place))
