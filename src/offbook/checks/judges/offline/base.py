"""What the offline judges share: their identity, their extra and the languages that they read."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from typing import ClassVar

import regex

from offbook.checks.judges.seam import Case, JudgeId, JudgeKind, Judgement
from offbook.checks.language import language_of
from offbook.errors import MissingExtraError
from offbook.hashing import digest
from offbook.models import classifiers
from offbook.models.classifiers.seam import Embedder, Entailer, Pinned
from offbook.text import count_words

_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_LATIN = regex.compile(r"\p{Latin}")
_OTHER_LETTER = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
_ENGLISH = regex.compile(
    r"(?i)\b(?:the|and|is|are|was|were|you|your|my|of|it|that|with|for|has|have|not|in|to|on|by)\b"
)
# Any English text of this many words holds one of those.
_TELLING_WORDS = 25


class OfflineJudge(ABC):
    kind: ClassVar[JudgeKind]
    version: ClassVar[int]
    """Raise it when the code could judge a reply differently, and measure the judge again."""
    wording: ClassVar[tuple[str, ...]]
    """The modules beside this one whose patterns and thresholds it judges by."""
    languages: ClassVar[tuple[str, ...]] = ("en",)

    def __init__(self, entailer: Entailer, embedder: Embedder) -> None:
        self._entailer = entailer
        self._embedder = embedder

    @property
    def models(self) -> tuple[Pinned, ...]:
        return self._entailer.pinned, self._embedder.pinned

    @cached_property
    def id(self) -> JudgeId:
        return JudgeId(
            kind=self.kind,
            model=" + ".join(each.name.partition("/")[2] for each in self.models),
            weights=digest(self.models),
            prompt=f"{self.version}-{_constants_of(('base', 'sentences', *self.wording))[:8]}",
        )

    @cached_property
    def missing(self) -> str | None:
        if classifiers.installed():
            return None
        return str(MissingExtraError(f"the judge for `{self.kind}`", "local"))

    def reads(self, case: Case) -> object:
        return [case.reply, case.whole, case.criterion, language_in(case), self._context(case)]

    def __call__(self, cases: Sequence[Case], attempt: int = 0) -> list[Judgement]:
        return [
            self._judge(case) if language_in(case) in self.languages else self._unreadable()
            for case in cases
        ]

    @abstractmethod
    def _context(self, case: Case) -> object:
        """What it reads besides the reply and the criterion."""

    @abstractmethod
    def _judge(self, case: Case) -> Judgement: ...

    def _unreadable(self) -> Judgement:
        names = " and ".join({"en": "English", "ja": "Japanese"}[code] for code in self.languages)
        return Judgement(passed=None, reason=f"`{self.kind}` reads only {names}; use a rubric")


def language_in(case: Case) -> str | None:
    """The reply's language. One too short to show it is in the language of the turn before."""
    return language_read(case.reply, case.turns[-1].content if case.turns else "")


def language_read(text: str, nearby: str = "") -> str | None:
    if code := language_of(text):
        return code
    if _KANA.search(text):
        return "ja"
    if len(_OTHER_LETTER.findall(text)) > len(_LATIN.findall(text)):
        return "ja" if language_of(nearby) == "ja" else None
    if _ENGLISH.search(text):
        return "en"
    return None if count_words(text) >= _TELLING_WORDS else language_of(nearby) or "en"


def _constants_of(modules: Sequence[str]) -> str:
    """A hash of every constant in them, so that no pattern can change under a calibration."""
    return digest(
        [
            [name, value.pattern if isinstance(value, regex.Pattern) else value]
            for module in modules
            for name, value in sorted(vars(import_module(f"{__package__}.{module}")).items())
            if name.isupper()
            and isinstance(value, regex.Pattern | str | float | int | tuple | dict)
        ]
    )
