"""Between one object of a V2 or V3 card and one part of Offbook's schema, in both directions."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from offbook.character.document import Document, Fields, Location, field_path, quoted
from offbook.character.problems import complaint

Part = TypeVar("Part", bound=BaseModel)

_MOST_WARNINGS = 50


@dataclass(frozen=True)
class Layout(Generic[Part]):
    model: type[Part]
    names: Mapping[str, str]
    """Offbook's field for each key of the format."""
    essential: Collection[str]
    """Keys that shape a prompt. A bad value is a problem here, and elsewhere only set aside."""
    required: Fields
    """What the format demands, and the value to write if there is none."""
    tidy: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    """How to read the off-spec forms that apps write for a key."""
    spelt_as_found: Collection[str] = ()
    """Keys whose own spelling is written back for as long as it means the field's value."""

    def read(
        self,
        raw: Fields,
        document: Document,
        locate: Callable[[str], Location],
        given: Fields,
    ) -> Part | None:
        """The part, with `given` fields added; None if `document` was told of a problem."""
        others = {key: value for key, value in raw.items() if key not in self.names}
        fields = dict(given)
        for key, name in self.names.items():
            if raw.get(key) is not None:
                fields[name] = self.tidy[key](raw[key]) if key in self.tidy else raw[key]
                respelt = isinstance(raw[key], str) and fields[name] != raw[key]
                if respelt and key in self.spelt_as_found:
                    others[key] = raw[key]
        try:
            return self._build(fields, others)
        except ValidationError as failure:
            errors = failure.errors()
        keys = {self._alias(name): key for key, name in self.names.items()}
        keys |= {name: key for key, name in self.names.items()}
        sound = True
        for error in errors:
            key = keys[str(error["loc"][0])]
            if key in self.essential:
                document.reject((*locate(key), *error["loc"][1:]), complaint(error))
                sound = False
            elif self.names[key] in fields:
                del fields[self.names[key]]
                others[key] = raw[key]
                if raw[key] not in ("", "none") and len(document.warnings) < _MOST_WARNINGS:
                    where = field_path(locate(key))
                    document.warn(f"{where} is {quoted(raw[key])}, which is kept but not used.")
        return self._build(given | fields, others) if sound else None

    def write(self, part: Part, stated: Fields) -> Fields:
        """The format's object for `part`, whose fields worth writing are `stated`."""
        others: Fields = getattr(part, "other_fields")  # noqa: B009
        raw = self.required | {key: others[key] for key in others if key not in self.essential}
        for key, name in self.names.items():
            value = stated.get(name)
            as_found = key in self.spelt_as_found and key in others
            if value is not None and not (as_found and self.tidy[key](others[key]) == value):
                raw[key] = value
        return raw

    def _alias(self, name: str) -> str:
        return self.model.model_fields[name].alias or name

    def _build(self, fields: Fields, others: Fields) -> Part:
        return self.model.model_validate(fields | ({"other_fields": others} if others else {}))


def as_text(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else value


def as_texts(value: Any) -> Any:
    """A list of texts, from one text or from a list with gaps and numbers in it."""
    if isinstance(value, list):
        return [as_text(item) for item in value if item is not None]
    value = as_text(value)
    return ([value] if value else []) if isinstance(value, str) else value


def as_words(value: Any) -> Any:
    """Like `as_texts`, but one text is a list with commas, unless it is a /pattern/."""
    if isinstance(value, str) and not value.startswith("/"):
        return [word.strip() for word in value.split(",") if word.strip()]
    return as_texts(value)
