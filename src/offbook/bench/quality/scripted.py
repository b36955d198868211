"""The demo's judge: a rule, and no model."""

from collections.abc import Generator, Sequence

import regex

from offbook.bench.scripted import scripted_info
from offbook.checks.judges.rubric.spec import LEVELS
from offbook.models.pack import Sampler
from offbook.models.seam import Reply, Request
from offbook.models.tokens import estimate_tokens

NAME = "scripted judge (counts words shared with the card)"

_WORD = regex.compile(r"\p{Latin}{4,}|[\p{Han}\p{Katakana}]{2,}")


class ScriptedJudge:
    """Counts the different long words that replies share with their card.

    A rubric's level is 1, and one more for each. Of A and B, the one with more wins; with as many
    it is a tie, and with none both are bad.
    """

    info = scripted_info(NAME, f"{NAME} 1", Sampler(temperature=0))

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def generate(self, requests: Sequence[Request]) -> Generator[tuple[int, Reply], None, None]:
        for at, request in enumerate(requests):
            yield at, Reply(_answer(request.messages[-1].content), "stop")

    def close(self) -> None:
        """It holds nothing open."""


def _answer(question: str) -> str:
    card = _words(_inside("card", question))
    if reply := _inside("reply", question):
        return f'Score: {min(LEVELS[0] + len(_words(reply) & card), LEVELS[-1])}\nQuote: "{reply}"'
    a, b = (len(_words(_inside(side, question)) & card) for side in "ab")
    verdict = "A" if a > b else "B" if b > a else "Tie" if a else "Neither"
    return f"Reason: A shares {a} words with the card, and B {b}.\nVerdict: {verdict}"


def _inside(tag: str, question: str) -> str:
    return " ".join(regex.findall(rf"<{tag}>([^<]*)</{tag}>", question)).strip()


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
