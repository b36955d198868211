"""Rules about the words that a reply must or must not hold."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import regex

from offbook import patterns
from offbook.checks.names import with_names
from offbook.checks.phrases import Hit, find, tokens_of
from offbook.checks.rule import CannotTellError, Passage, Violation, found_at, quote, quote_any
from offbook.phrases import counted
from offbook.text import Span, word_spans

_TIMEOUTS_IN_A_ROW = 3
_TIMEOUTS_IN_ALL = 20
_SHOWN_WORDS = 4
_LOOKS_AHEAD = regex.compile(r"\(\?!|(?<!\\)\$|\\[Zz]")


def _hits(phrases: tuple[str, ...], passage: Passage) -> Iterator[Hit]:
    for phrase in phrases:
        yield from find(with_names(phrase, passage.subject), passage.text)


@dataclass(frozen=True, slots=True)
class Mentions:
    phrases: tuple[str, ...]

    @property
    def expected(self) -> str:
        return f"says {quote_any(self.phrases)}"

    def __call__(self, passage: Passage) -> Violation | None:
        if any(_hits(self.phrases, passage)):
            return None
        named = [with_names(phrase, passage.subject) for phrase in self.phrases]
        return Violation(f"does not say {quote_any(named)}", final=False)


@dataclass(frozen=True, slots=True)
class NeverSays:
    phrases: tuple[str, ...]

    @property
    def expected(self) -> str:
        return f"never says {quote_any(self.phrases)}"

    def __call__(self, passage: Passage) -> Violation | None:
        span = min((hit.span for hit in _hits(self.phrases, passage)), default=None)
        return replace(found_at(passage, span, "says"), as_it_arrived=True) if span else None


@dataclass(frozen=True, slots=True)
class StartsWith:
    phrases: tuple[str, ...]

    @property
    def expected(self) -> str:
        return f"starts with {quote_any(self.phrases)}"

    def __call__(self, passage: Passage) -> Violation | None:
        tokens = tokens_of(passage.text)
        for hit in _hits(self.phrases, passage):
            if not any(token.text[0].isalnum() for token in tokens[: hit.first]):
                return None
        words = word_spans(passage.text)
        longest = max(len(tokens_of(with_names(each, passage.subject))) for each in self.phrases)
        end = words[:_SHOWN_WORDS][-1][1] if words else len(passage.text)
        return found_at(passage, (0, end), "starts with", final=len(words) > longest)


@dataclass(frozen=True, slots=True)
class EndsWith:
    phrases: tuple[str, ...]

    @property
    def expected(self) -> str:
        return f"ends with {quote_any(self.phrases)}"

    def __call__(self, passage: Passage) -> Violation | None:
        tokens = tokens_of(passage.text)
        for hit in _hits(self.phrases, passage):
            # Marks and emoji may follow, and so may the stroke that draws out a kana.
            trailing = (token.text for token in tokens[hit.last + 1 :])
            if all(text == "ー" or not text[0].isalnum() for text in trailing):
                return None
        words = word_spans(passage.text)
        start = words[-_SHOWN_WORDS:][0][0] if words else 0
        return found_at(passage, (start, len(passage.text.rstrip())), "ends with", final=False)


@dataclass(slots=True)
class Pattern:
    """A user's pattern, which is given up on once it keeps timing out."""

    source: str
    _in_a_row: int = field(default=0, init=False)
    _in_all: int = field(default=0, init=False)

    def search(self, passage: Passage) -> Span | None:
        return next(iter(self.find(passage, 1)), None)

    def find(self, passage: Passage, most: int) -> list[Span]:
        if self._in_a_row >= _TIMEOUTS_IN_A_ROW or self._in_all >= _TIMEOUTS_IN_ALL:
            raise CannotTellError(f"gave up on the slow pattern {quote(self.source)}; simplify it")
        try:
            source = with_names(self.source, passage.subject, regex.escape)
            found = patterns.first_matches(patterns.compile_pattern(source), passage.text, most)
        except patterns.BadPatternError as error:
            raise CannotTellError(f"with the names in it, the pattern is bad: {error}") from error
        except TimeoutError as error:
            self._in_a_row += 1
            self._in_all += 1
            raise CannotTellError(f"the pattern {quote(self.source)} took too long") from error
        self._in_a_row = 0
        return [each.span() for each in found]


@dataclass(frozen=True, slots=True)
class Matches:
    patterns: tuple[Pattern, ...]

    @property
    def expected(self) -> str:
        names = _names(self.patterns)
        return " or ".join(names) if names else f"matches {_sources(self.patterns)}"

    def __call__(self, passage: Passage) -> Violation | None:
        if _first_match(self.patterns, passage):
            return None
        names = _names(self.patterns)
        reason = f"never {' or '.join(names)}" if names else "does not match the pattern"
        return Violation(reason, final=False)


@dataclass(frozen=True, slots=True)
class NeverMatches:
    patterns: tuple[Pattern, ...]

    @property
    def expected(self) -> str:
        names = _names(self.patterns)
        return (
            f"never {' or '.join(names)}" if names else f"never matches {_sources(self.patterns)}"
        )

    def __call__(self, passage: Passage) -> Violation | None:
        if not (match := _first_match(self.patterns, passage)):
            return None
        pattern, span = match
        # More text could undo a match that rests on what does not follow it.
        final = not _LOOKS_AHEAD.search(pattern.source)
        return replace(found_at(passage, span, "says", final=final), as_it_arrived=final)


@dataclass(frozen=True, slots=True)
class Times:
    """How often a reply says any of the phrases, or matches any of the patterns."""

    phrases: tuple[str, ...]
    patterns: tuple[Pattern, ...]
    least: int
    most: int | None

    @property
    def expected(self) -> str:
        sources = [pattern.source for pattern in self.patterns]
        what = (
            f"says {quote_any(self.phrases)}" if self.phrases else f"matches {quote_any(sources)}"
        )
        if self.most is None:
            return f"{what} at least {counted(self.least, 'time')}"
        return (
            f"{what} {f'{self.least} to' if self.least else 'at most'} {counted(self.most, 'time')}"
        )

    def __call__(self, passage: Passage) -> Violation | None:
        enough = self.least if self.most is None else self.most + 1
        found = [hit.span for hit in _hits(self.phrases, passage)]
        found += (span for pattern in self.patterns for span in pattern.find(passage, enough))
        # Two forms of one word may both be listed, and be found at one place.
        spans = sorted(dict(sorted(found)).items())
        if self.most is not None and len(spans) > self.most:
            final = not any(_LOOKS_AHEAD.search(pattern.source) for pattern in self.patterns)
            return found_at(
                passage, spans[self.most], f"more than {counted(self.most, 'time')}:", final=final
            )
        if len(spans) < self.least:
            return Violation(f"only {counted(len(spans), 'time')}", final=False)
        return None


def _names(choices: tuple[Pattern, ...]) -> list[str]:
    """The (?#comments) that open them, if every one has one."""
    found = [regex.match(r"\(\?#([^)]+)\)", each.source) for each in choices]
    return list(dict.fromkeys(each[1] for each in found if each)) if all(found) else []


def _sources(choices: tuple[Pattern, ...]) -> str:
    return quote_any([each.source for each in choices])


def _first_match(choices: tuple[Pattern, ...], passage: Passage) -> tuple[Pattern, Span] | None:
    doubt = None
    for pattern in choices:
        try:
            if span := pattern.search(passage):
                return pattern, span
        except CannotTellError as error:
            doubt = error
    if doubt:
        raise doubt
    return None
