"""The files beside a card: one record a line, each with its version, so that git can merge them."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from offbook import files, limits, parsing
from offbook.approvals.places import is_folder, unlinked
from offbook.errors import InputError

_VERSION = 1
_CONFLICT = re.compile(r"(<{7}|\|{7}|={7}|>{7})(\s|$)")
# Editors break a line at the first three, and the rest cannot be written as UTF-8.
_ODD = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_MEND = "Mend the line, or restore it from version control."


class Stored(BaseModel):
    # Fields that a later release adds are kept.
    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)


_Record = TypeVar("_Record", bound=Stored)


@dataclass(frozen=True, kw_only=True)
class LedgerFormat(Generic[_Record]):
    suffix: str
    kinds: Mapping[str, type[_Record]]
    """By the key that holds a line's version."""
    most_bytes: int
    to_shrink: str
    """What to do about a file that would be larger."""

    def path_for(self, card: Path) -> Path:
        """orla.escapes.jsonl beside orla.png. A cartridge's is in its folder, and never travels."""
        if is_folder(card):
            return unlinked(card / f"cartridge{self.suffix}")
        return card.parent / f"{card.stem}{self.suffix}"

    def read(self, path: Path) -> tuple[list[_Record], tuple[str, ...]]:
        """The records in the file's order, and any notice."""
        text = files.read_text(path, self.most_bytes) if os.path.lexists(path) else ""
        records, notices = [], set()
        for number, line in parsing.numbered_lines(text):
            if _CONFLICT.match(line):
                notices.add(
                    f"{path} holds the markers of a merge conflict. Both sides are read, so "
                    "delete only the markers."
                )
            else:
                records.append(self._record(line, f"{path}, line {number}"))
        return records, tuple(notices)

    def write(self, path: Path, records: Iterable[_Record]) -> None:
        data = "".join(f"{self.line_of(each)}\n" for each in records).encode()
        if len(data) > self.most_bytes:
            limit = self.most_bytes // limits.MIB
            raise InputError(f"{path}: it would be over {limit} MiB. {self.to_shrink}")
        files.write_whole(path, data)

    def line_of(self, record: _Record) -> str:
        key = next(key for key, kind in self.kinds.items() if isinstance(record, kind))
        fields = {key: _VERSION} | record.model_dump(mode="json", exclude_defaults=True)
        line = json.dumps(fields, ensure_ascii=False)
        return _ODD.sub(lambda odd: json.dumps(odd[0])[1:-1], line)

    def _record(self, line: str, place: str) -> _Record:
        try:
            fields = parsing.parse_json(line, place)
        except InputError:
            raise InputError(f"{place}: this is not one whole JSON record. {_MEND}") from None
        key = next((key for key in self.kinds if isinstance(fields, dict) and key in fields), None)
        if key is None:
            raise InputError(f"{place}: it has no `{next(iter(self.kinds))}`. {_MEND}")
        if (version := fields.pop(key)) != _VERSION:
            fix = "Upgrade Offbook." if isinstance(version, int) and version > _VERSION else _MEND
            raise InputError(f"{place}: this Offbook reads only `{key}` {_VERSION}. {fix}")
        try:
            return self.kinds[key].model_validate(fields)
        except ValidationError as error:
            fault = error.errors()[0]
            field = "".join(f"`{step}`: " for step in fault["loc"])
            problem = fault["msg"].removeprefix("Value error, ").rstrip(".")
            raise InputError(f"{place}: {field}{problem}. {_MEND}") from None
