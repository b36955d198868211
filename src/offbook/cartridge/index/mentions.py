"""Telling which skills a sentence names.

`fill_time` can only be a name, but `copy` may be a verb. English marks a name by its place: it
stands where a noun would, with no article. So a word is weighed by its two neighbours.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import regex

from offbook.cartridge.index.terms import LETTER
from offbook.cartridge.records import Record
from offbook.text import UNSPACED

NAMED = 1.75
"""The evidence from which a word is taken for a name."""
PERHAPS_NAMED = -2.0
"""From which it is, if the sentence is about nothing else that the cartridge holds."""

_ODD = 5.0
_CODE = 20.0
_WHOLE_QUERY = 100.0
_DOUBT = 0.125  # Decides only between equals.
_JOIN = r"\.|::|\#|->"
_WORD = rf"[{LETTER}$]+(?:(?:{_JOIN}|-)[{LETTER}$]+)*"
_TOKEN = regex.compile(rf"(?V1)({_WORD})(['’](?:s|t|m|d|re|ve|ll)\b)?|[{UNSPACED}]+|\S")
_STEP = regex.compile(rf"{_JOIN}|[\s/]+")
_SHAPED_AS_CODE = regex.compile(r"[_$]|\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|\p{L}\p{N}")
_FOREIGN = regex.compile(r"[^\p{Latin}\p{Common}\p{Inherited}]|ー")
_QUOTES = frozenset("`'\"‘’“”«»「」*")


def _weights(*groups: tuple[float, str]) -> dict[str, float]:
    return {word: weight for weight, words in groups for word in words.split()}


_KINDS = "function method class routine helper procedure subroutine func fn def decorator builtin"
_ARTICLES = "a an the my your our their its his her each every some any another no this these those"
_PREPOSITIONS = "of for with from in on at by into inside within behind without via through than"
_LINKS = "and or but if when whenever whether because since while before after once so unless until"
_AUXILIARIES = "is was does did has can could will would should must may might"
_NEGATIVES = "isn wasn doesn didn hasn won wouldn shouldn couldn cannot"
_ASKING = f"{_AUXILIARIES} {_NEGATIVES}"

_BEFORE = _weights(
    (4, _KINDS),
    (3, "named called"),
    (2, "use uses used using call calls calling invoke invoking explain describe about regarding"),
    (2, "understand define defines implement implements mock debug debugging import vs versus"),
    (1.5, "how what why where"),
    (1, f"{_PREPOSITIONS} {_LINKS} that like me up try tried trying run ran running mentioned"),
    (1, "think thought says said suggested recommended recommends"),
    (-1, f"to {_ASKING}"),
    (-2, _ARTICLES),
    (-3, "i you we they he she it please let lets don not"),
)
_AFTER = _weights(
    (5, _KINDS),
    (3, "do does work works return returns take takes accept accepts raise raises throw throws"),
    (3, "expects fails crashes behave behaves defined implemented called signature docstring"),
    (2, f"{_ASKING} call keeps seems gives need needs expect mean means"),
    (1, f"{_PREPOSITIONS} {_LINKS} to as here there again instead please actually really"),
    (1, "exactly now first correctly properly safely twice ever always never"),
    (-2, f"{_ARTICLES} me it them us you all two up out"),
)
_ABOUT_CODE = _weights(
    (0, "show tell give find look see read help want know wonder get got source code example"),
    (0, "examples docs documentation usage argument arguments parameter parameters purpose"),
    (0, "definition implementation script program project error bug question more details am are"),
    (0, "be been have which who good right way thanks thank hi hello python library module"),
)
_ASKS = frozenset(_ASKING.split())
_WH_WORDS = frozenset(("how", "what", "why", "where", "when", "and", "but", "so"))
_GRAMMAR = frozenset(f"{_ARTICLES} {_ASKING} i me you we it how what why".split())
_NOT_A_TOPIC = _BEFORE.keys() | _AFTER.keys() | _ABOUT_CODE.keys()


class Names:
    def __init__(self, records: Sequence[Record], finds_odd: Callable[[str], bool]) -> None:
        self._records = records
        self._finds_odd = finds_odd
        self._bearers: dict[str, list[int]] = defaultdict(list)
        self._owners: set[str] = set()
        for number, record in enumerate(records):
            if record.type == "skill" and (own := _steps(record.name)[-1]):
                self._bearers[own.casefold()].append(number)
                self._owners.add(record.name.rpartition(".")[0])

    def mentioned(self, query: str) -> dict[int, float]:
        """For each skill whose name is in the query, the evidence that it is meant as one."""
        found: dict[int, float] = {}
        # A query that is a name and nothing else needs no grammar, whatever the name holds.
        for number in self._bearers.get(_steps(query)[-1].casefold(), ()):
            if f".{self._records[number].name}".endswith(f".{query.strip()}"):
                found[number] = _WHOLE_QUERY
        sentence = _Sentence(query)
        said: dict[tuple[str, ...], list[float]] = defaultdict(list)
        for place, token in enumerate(sentence.tokens):
            for steps in self._readings(token[1] or token[0]):
                said[tuple(steps)].append(sentence.evidence(place, steps[-1], self._finds_odd))
        for (*owners, own), evidence in said.items():
            for number in self._bearers[own.casefold()]:
                fit = self._fit(self._records[number], owners, own, max(evidence))
                found[number] = max(fit, found.get(number, fit))
        return found

    def _readings(self, word: str) -> Iterator[list[str]]:
        steps = _steps(word)
        if steps[-1].casefold() in self._bearers:
            yield steps
        else:  # As in "fill_time-based", or "parse_args.__doc__".
            for part in regex.split(rf"{_JOIN}|-", word):
                if part.casefold() in self._bearers and _SHAPED_AS_CODE.search(part):
                    yield [part]

    def _fit(self, skill: Record, owners: list[str], own: str, evidence: float) -> float:
        *its_owners, its_own = _steps(skill.name)
        if shared := {*map(str.casefold, its_owners)} & {*map(str.casefold, owners)}:
            evidence = _CODE + len(shared) + (its_owners[-1] == owners[-1])
        elif owners and len(own) > 1:  # After a variable, perhaps; but not as in "e.g."
            evidence = max(evidence, NAMED + 2)
        if not skill.signature and skill.name in self._owners:
            # A module's loose code. In "dedent, from textwrap", the function is what is wanted.
            evidence = min(evidence - _ODD, NAMED)
        return evidence - (its_own != own) * _DOUBT


class _Sentence:
    def __init__(self, query: str) -> None:
        self.tokens = list(_TOKEN.finditer(query))
        words = [(token[1] or token[0]).casefold() for token in self.tokens]
        self._words = [".", ".", *words, "."]
        self._topics = {word for word in words if word[0].isalnum()} - _NOT_A_TOPIC
        self._is_keywords = _GRAMMAR.isdisjoint(words)

    def evidence(self, place: int, name: str, finds_odd: Callable[[str], bool]) -> float:
        token = self.tokens[place]
        earlier, before, word, after = self._words[place : place + 4]
        if (
            _SHAPED_AS_CODE.search(name)
            or token.string.startswith("(", token.end())
            or (before in _QUOTES and after in _QUOTES)
            or (_FOREIGN.search(before + after) and not _FOREIGN.search(name))
        ):
            return _CODE
        opens, ends = not before[0].isalnum(), not after[0].isalnum()
        evidence = 0.0 if opens else _BEFORE.get(before, -1)
        if before in _ASKS and (earlier in _WH_WORDS or not earlier[0].isalnum()):
            evidence = 3  # Only a question's subject can stand here.
        if token[2]:
            evidence += 2 if token[2][1:] == "s" and word not in _NOT_A_TOPIC else -5
        elif ends:
            evidence += -1 if opens and after in ",!" else 1  # As in "Wait, what?"
        elif after in _AFTER:
            evidence += _AFTER[after]
        elif not after.endswith(("s", "ed", "ly", "ing")):  # Those may be its verb.
            evidence -= 1
        if name.istitle() and not opens and len(name) > 1:
            evidence += 1
        if finds_odd(name) and not name.isupper():
            evidence += _ODD
        others = len(self._topics) - (word in self._topics)
        if others == 0:  # There is nothing else for it to be about.
            evidence += 1
        elif self._is_keywords or (ends and others > 2):  # As in "parse a date from text".
            evidence -= 1
        return evidence - (word in _GRAMMAR) * 2 - (word in _NOT_A_TOPIC) * _DOUBT


def _steps(name: str) -> list[str]:
    return _STEP.split(name.strip().removesuffix("()"))
