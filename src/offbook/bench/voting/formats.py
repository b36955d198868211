"""The two files of a blind review: its key, and a reviewer's votes."""

import unicodedata
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationError, model_validator

from offbook import limits
from offbook.errors import InputError
from offbook.files import read_text
from offbook.parsing import parse_json
from offbook.phrases import one_line

VERSION = 1
KEY_FORMAT = "offbook-review-key"
VOTES_FORMAT = "offbook-votes"

Choice = Literal["A", "B", "tie", "both_bad", "skip"]

_MEANT = {
    KEY_FORMAT: "a key that `offbook bench review` wrote",
    VOTES_FORMAT: "votes that were downloaded from a review's page",
}
_MEND = {
    KEY_FORMAT: "Use the key as it was written.",
    VOTES_FORMAT: "Download the votes again.",
}


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Side(_Part):
    run: str
    replies: str
    """Their mark."""


class KeyItem(_Part):
    item: StrictInt
    """Its number on the page."""
    unit: str
    a: Side
    b: Side


class Key(_Part):
    format: str = KEY_FORMAT
    version: int = VERSION
    review: str
    """Random. It ties the key to its page and to that page's votes."""
    runs: tuple[str, str]
    items: tuple[KeyItem, ...]

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        numbers = Counter(each.item for each in self.items)
        units = Counter(each.unit for each in self.items)
        for each in self.items:
            if numbers[each.item] > 1 or units[each.unit] > 1:
                raise ValueError(f"item {each.item} is there twice")
            if {each.a.run, each.b.run} != set(self.runs):
                raise ValueError(f"the sides of item {each.item} are not the two runs")
        return self


class Cast(_Part):
    item: StrictInt
    vote: Choice | None
    """None beside a comment alone."""
    comment: Annotated[str, Field(max_length=limits.VOTE_COMMENT_CHARS)] = ""


class Votes(_Part):
    review: str
    reviewer: Annotated[str, Field(max_length=limits.REVIEWER_CHARS)]
    votes: tuple[Cast, ...]


def read_key(path: Path) -> Key:
    return _read(path, KEY_FORMAT, Key)


def read_votes(path: Path) -> Votes:
    votes = _read(path, VOTES_FORMAT, Votes)
    if not person(votes.reviewer):
        raise InputError(f"{path}: `reviewer` is empty. Write the name of whoever voted.")
    return votes


def person(reviewer: str) -> str:
    """The same however the name was typed: in another case, width or spacing."""
    return one_line(unicodedata.normalize("NFKC", reviewer).casefold())


_File = TypeVar("_File", Key, Votes)


def _read(path: Path, wanted: str, shape: type[_File]) -> _File:
    text = read_text(path, limits.TEXT_FILE_BYTES)
    if text.lstrip().startswith("<"):
        raise InputError(f"{path}: this is a page. Give {_MEANT[wanted]}.")
    document = parse_json(text, path)
    found = document.get("format") if isinstance(document, dict) else None
    if found != wanted:
        held = (
            f"it holds {_MEANT[found]}" if found in list(_MEANT) else "it is another kind of file"
        )
        raise InputError(f"{path}: {held}. Give {_MEANT[wanted]}.")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f"{path}: `version` must be a whole number from 1. {_MEND[wanted]}")
    if version > VERSION:
        raise InputError(
            f"{path}: a newer Offbook wrote it (format {version}; this one reads up to "
            f"{VERSION}). Upgrade Offbook."
        )
    try:
        return shape.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        problem = fault["msg"].removeprefix("Value error, ").replace("tuple", "list")
        place = _place(document, fault["loc"])
        raise InputError(f"{path}{place}: {problem}. {_MEND[wanted]}") from None


def _place(document: Any, steps: tuple[int | str, ...]) -> str:
    """An entry goes by its item's number, which is what the page shows."""
    place = ""
    if steps[1:] and isinstance(steps[1], int) and steps[0] != "runs":
        entries = document[steps[0]]
        number = entries[steps[1]].get("item") if isinstance(entries[steps[1]], dict) else None
        known = type(number) is int
        place = f", item {number}" if known else f", entry {steps[1] + 1} of `{steps[0]}`"
        steps = steps[2:]
    return f"{place}, `{'.'.join(map(str, steps))}`" if steps else place
