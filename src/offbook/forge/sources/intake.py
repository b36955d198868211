"""Taking one file at a time: its copy, its text, and what there is to say of it."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from offbook.cache import cache_folder
from offbook.character.card import Card
from offbook.errors import CartridgeError, StoreError
from offbook.forge.sources import formats
from offbook.forge.sources.collected import (
    Collected,
    Origin,
    SkipKind,
    Skipped,
    SourceDocument,
    UnreadableError,
)
from offbook.forge.sources.formats.reading import Reading
from offbook.forge.sources.mirror import Mirror, Steps
from offbook.hashing import digest

_MOST_LISTED = 8


class Readings:
    """Each file's text, cached so that it is converted once and need not stay in memory."""

    def __init__(self, raw: Path) -> None:
        self._cache = Mirror(cache_folder() / "sources" / digest(str(raw.parent.resolve())))
        self.documents: list[SourceDocument] = []
        """Without their text."""

    def read(self, data: bytes, form: formats.Format) -> tuple[Reading, str]:
        key = digest(formats.VERSION, asdict(form), hashlib.sha256(data).hexdigest())
        if reading := self._load(key):
            self._cache.hold((key,))
        else:
            reading = formats.read(data, form)
            self._cache.put((key,), json.dumps(asdict(reading)).encode())
        return reading, key

    def prune(self) -> None:
        self._cache.prune()

    def __len__(self) -> int:
        return len(self.documents)

    def __iter__(self) -> Iterator[SourceDocument]:
        for document in self.documents:
            if not (reading := self._load(document.digest)):
                raise StoreError("The cache was emptied during the forge. Forge again.")
            yield replace(document, text=reading.text)

    def _load(self, key: str) -> Reading | None:
        with suppress(OSError, ValueError, TypeError):
            return Reading(**json.loads(self._cache.path((key,)).read_bytes()))
        return None


class Haul:
    """All that one forge has collected so far."""

    def __init__(self, raw: Path, progress: Callable[[str], None]) -> None:
        for folder in (raw.parent, raw):
            if folder.is_symlink():
                raise CartridgeError(
                    f"{folder}: this is a link, and the forge would replace what it leads to. "
                    "Remove the link."
                )
        self.copies = Mirror(raw)
        self.readings = Readings(raw)
        self.progress = progress
        self.named_cards: list[Card] = []
        self.found_cards: list[Card] = []
        self.skipped: list[Skipped] = []
        self.seen: set[str] = set()
        """The files and pages that were taken, since one source may lie within another."""

    def finish(self, origins: tuple[Origin, ...]) -> Collected:
        cards = (*self.named_cards, *self.found_cards)
        if cards or self.readings:  # One mistyped path must not empty it.
            self.copies.prune()
            self.readings.prune()
        return Collected(self.readings, cards, tuple(self.skipped), origins)


class Intake:
    """One source's share of a haul."""

    def __init__(self, haul: Haul, label: str) -> None:
        self.haul = haul
        self.label = label
        self._taken = 0
        self._failed = False
        self._unreached: dict[str, None] = {}
        self._left_out: dict[str, Counter[str]] = {}

    def read(self, source: str, data: bytes, form: formats.Format) -> tuple[Reading, str]:
        self.haul.progress(source)
        return self.haul.readings.read(data, form)

    def add(
        self, source: str, steps: Steps, data: bytes, read: tuple[Reading, str], library: str
    ) -> None:
        reading, key = read
        for fault in reading.faults:
            self.note(source, fault, "partial")
        if not reading.text.strip():
            self.count("Empty", "file")
            return
        if reading.secrets:
            self.note_secrets(source, reading.secrets)
            data = reading.text.encode()
            if reading.converted:  # The original cannot be mended, so its text stands in for it.
                steps = _stand_in(steps)
        self.haul.copies.put(steps, data)
        self.haul.readings.documents.append(
            SourceDocument(self.label, source, reading.kind, "", reading.language, library, key)
        )
        self._taken += 1

    def add_card(self, card: Card, named: bool) -> None:
        (self.haul.named_cards if named else self.haul.found_cards).append(card)
        self._taken += 1

    def note(self, source: str, reason: str, kind: SkipKind) -> None:
        self.haul.skipped.append(Skipped(source, reason, kind, self.label))

    def note_secrets(self, source: str, secrets: list[str]) -> None:
        self.note(source, f"Redacted {some(secrets)}.", "redacted")

    def count(self, why: str, what: str) -> None:
        """For what is left out too often to be named each time."""
        self._left_out.setdefault(why, Counter())[what] += 1

    def hold(self, source: str, steps: Steps) -> None:
        """Keep what an earlier forge made of `source`."""
        self._unreached[source] = None
        self.haul.copies.hold(steps)
        self.haul.copies.hold(_stand_in(steps))

    @contextmanager
    def attempt(self, source: str, steps: Steps = (), shown: str = "") -> Iterator[None]:
        """Name `source` if it cannot be read, and go on."""
        try:
            yield
        except (UnreadableError, OSError) as error:
            self._failed = self._failed or source == self.label
            self.note(shown or source, _reason(error), "failed")
            self.hold(source, steps or (self.label,))

    def origin(self) -> Origin:
        for why, kinds in self._left_out.items():
            counts = [_counted(number, what) for what, number in kinds.most_common()]
            self.note(self.label, f"{why}: {some(counts)}.", "counted")
        return Origin(self.label, bool(self._taken) or not self._failed, tuple(self._unreached))


def _stand_in(steps: Steps) -> Steps:
    return (*steps[:-1], f"{steps[-1]}.redacted.md")


def _counted(number: int, what: str) -> str:
    """`what` is a folder's name with its slash, a suffix, or a noun."""
    if what.endswith("/"):
        return what if number == 1 else f"{what} ({number:,} times)"
    return f"{number:,} {what}{'' if number == 1 or what.startswith('.') else 's'}"


def some(items: list[str]) -> str:
    more = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f", and {more:,} more" if more > 0 else "")


def _reason(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"Cannot read it ({error.strerror or error}). Check the path and its permissions."
    return formats.sentence(str(error))
