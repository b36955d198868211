"""A reply as a row of tokens, for looking at the words around a value."""

from dataclasses import dataclass
from decimal import Decimal

from offbook.checks.phrases import Hit, Token


def words(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


SENTENCE_BREAKS = words('. ! ? ; 。 " 「 」 ( )')
CLAUSE_BREAKS = SENTENCE_BREAKS | words(
    ", : — – 、 but though although however while whereas because yet except besides"
)
SUBJECTS = words("i i'm i've i'd she he it they they're we you")
POSSESSIVES = words("my her his their its our")


@dataclass(frozen=True, slots=True)
class Context:
    text: str
    tokens: tuple[Token, ...]

    def word(self, place: int) -> str:
        """Empty beyond either end."""
        return self.tokens[place].text if 0 <= place < len(self.tokens) else ""

    def value(self, place: int) -> Decimal | None:
        return self.tokens[place].value if 0 <= place < len(self.tokens) else None

    def after(self, place: int) -> int:
        """The next place, over a hyphen."""
        return place + (2 if self.word(place + 1) == "-" else 1)

    def hit(self, first: int, last: int) -> Hit:
        return Hit(first, last, (self.tokens[first].span[0], self.tokens[last].span[1]))

    def breaks_after(self, place: int) -> bool:
        """Whether a line, an action or a dash ends something between this token and the next."""
        gap = self.text[self.tokens[place].span[1] : self.tokens[place + 1].span[0]]
        if "\n" in gap:
            return True
        if self.word(place) == "*":  # Unless it is stress on one word.
            return "*" not in (self.word(place - 2), self.word(place + 2))
        return self.word(place) == "-" and bool(gap)
