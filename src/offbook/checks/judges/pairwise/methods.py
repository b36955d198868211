"""The two ways of asking for a verdict in one order."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict, astuple

import regex

from offbook.checks.judges.pairwise import wording
from offbook.checks.judges.pairwise.seam import PICKS, Pair, Verdict
from offbook.checks.judges.rubric.method import Room
from offbook.checks.judges.rubric.written import failure_of
from offbook.checks.rule import quote
from offbook.hashing import seed_from
from offbook.models.seam import Choice, Message, Model, Reply, Request, WeighsOptions
from offbook.prompt.turns import reshape

Prompt = tuple[Message, ...]
Arriving = Generator[tuple[int, Verdict], None, None]

_OPTION_TOKENS = 8
_VERDICT = regex.compile(r"(?im)^[ \t*_#]*+verdict[ \t*_]*+[:：](?P<value>.*)")
_DECORATION = " \t\r*_`.。"
_PICK_BY_WORD = {word.lower(): pick for word, pick in zip(wording.WORDS, PICKS, strict=True)}


class Written:
    """Any model behind a server."""

    def __init__(self, model: Model) -> None:
        self._model = model
        sampler = model.info.sampler
        self.room = Room(model, sampler.max_tokens)
        self.name = f"pair written {wording.VERSION} at temperature {sampler.filled().temperature}"
        self.settings: object = asdict(sampler)

    def prompt(self, pair: Pair) -> Prompt:
        return reshape(wording.to_write(pair), self._model.info.turns, "")

    def __call__(self, prompts: Sequence[Prompt], attempts: Sequence[int]) -> Arriving:
        requests = [
            Request(prompt, seed_from(astuple(prompt[-1]), attempt))
            for prompt, attempt in zip(prompts, attempts, strict=True)
        ]
        with closing(self._model.generate(requests)) as arriving:
            for at, reply in arriving:
                is_whole = reply.finish == "stop"
                yield at, read_verdict(reply.text) if is_whole else Verdict(None, failure_of(reply))


class Chosen:
    """The embedded engine's models, held to the four words.

    Their lean towards one place is left in: taken out, it would turn no opinion into a tie.
    """

    name = f"pair chosen {wording.VERSION}"
    settings: object = None

    def __init__(self, model: WeighsOptions) -> None:
        self._model = model
        self.room = Room(model, _OPTION_TOKENS)

    def prompt(self, pair: Pair) -> Prompt:
        return reshape(wording.to_choose(pair), self._model.info.turns, "")

    def __call__(self, prompts: Sequence[Prompt], attempts: Sequence[int]) -> Arriving:
        for at, prompt in enumerate(prompts):
            chances = self._model.weigh(Choice(prompt, "", wording.WORDS))
            if isinstance(chances, Reply):
                yield at, Verdict(None, f"the judge failed: {chances.problem}")
                continue
            shown = (
                f"{word} {each:.3f}" for word, each in zip(wording.WORDS, chances, strict=True)
            )
            yield at, Verdict(PICKS[chances.index(max(chances))], answer=", ".join(shown))


def read_verdict(answer: str) -> Verdict:
    """One Verdict line, which holds one of the four words and nothing else."""
    values = [found["value"] for found in _VERDICT.finditer(answer)]
    if not values:
        return Verdict(None, f"the judge gave no verdict; it wrote {quote(answer)}", answer)
    if len(values) > 1:
        return Verdict(None, "the judge gave more than one verdict", answer)
    if pick := _PICK_BY_WORD.get(values[0].strip(_DECORATION).lower()):
        return Verdict(pick, answer=answer)
    said = quote(values[0].strip())
    return Verdict(None, f"the judge's verdict {said} is not A, B, Tie or Neither", answer)
