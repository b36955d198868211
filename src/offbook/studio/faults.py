"""What a page says of an error or a notice, which the library words for a terminal."""

import re
import traceback

from offbook.errors import OffbookError
from offbook.phrases import listed

_ON_A_PAGE = {
    "--context-tokens": "“Context size” on the Model page",
    "--max-tokens": "“Longest reply” on the Model page",
}
_THE_STUDIOS = (
    *("--base-url", "--concurrency", "--config", "--depths", "--judge"),
    *("--keep", "--max-cost", "--model", "--store", "--user"),
)
_THE_COMMANDS = (
    *("--accept", "--against", "--against-model", "--fresh", "--greeting"),
    *("--logs", "--lore", "--repeats", "--send-logs", "--suite"),
)
_FLAG = re.compile(r"(?<![^\s(])--[a-z-]*[a-z]")
# The studio always asks again for a reply that failed.
_AGAIN = re.compile(r"([Rr])un the same command(?: with --retry-errors)?")


def explained(error: Exception) -> str:
    if isinstance(error, OffbookError):
        return for_a_page(str(error))
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror or error}."
    traceback.print_exception(error)
    return "This is a fault in Offbook, and the terminal has the details. Your files are intact."


def for_a_page(text: str) -> str:
    """A flag gives way to its control on a page. Of any other, it says where that is typed."""
    text = _FLAG.sub(
        lambda flag: _ON_A_PAGE.get(flag[0], flag[0]), _AGAIN.sub(r"\1un it again", text)
    )
    named = dict.fromkeys(_FLAG.findall(text))
    if own := [flag for flag in named if flag in _THE_STUDIOS]:
        text += f" (Give {listed(own)} to `offbook studio` when you start it.)"
    if others := [flag for flag in named if flag in _THE_COMMANDS]:
        text += f" (Only the commands in a terminal take {listed(others)}.)"
    return text
