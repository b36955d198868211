"""What the two paths through the engine take: distinct prompts, each with its trials."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from offbook.models.engine.guidance import Guide
from offbook.models.pack import Sampler
from offbook.models.seam import Reply

Tokens = NDArray[np.int32]


@dataclass(frozen=True, slots=True)
class Trial:
    index: int
    """Of the request."""
    seed: int
    within: int | None


@dataclass(eq=False, slots=True)
class Prompt:
    tokens: Tokens
    trials: list[Trial]
    reply_limit: int
    """The most tokens that a reply may have."""
    sampler: Sampler | None = None
    """In place of the path's."""
    guide: Guide | None = None
    """Where its replies start, if they are held to a schema."""

    def follow(
        self, guide: Guide | None, length: int, token: int
    ) -> tuple[list[int], Guide | None]:
        """What drawing `token` adds to a reply of `length` tokens, and where that leaves it."""
        return guide.after(token, self.reply_limit - length) if guide else ([token], None)


Ending = Callable[[Prompt, Trial, Sequence[int], Guide | None], Reply | None]
"""The finished reply, if a trial ends with these tokens."""

Draw = tuple[int, Reply | None]
"""For each token drawn: its trial's index, and the reply if that was its last."""


class Path(Protocol):
    def run(self, prompts: Sequence[Prompt], ending: Ending) -> Generator[Draw, None, None]: ...

    def logits_after(self, tokens: Tokens, among: Sequence[int]) -> list[float]:
        """For each token of `among`, as the one that follows `tokens`."""
        ...


def common_length(first: Tokens, second: Tokens) -> int:
    """How many tokens the two begin with alike."""
    length = min(len(first), len(second))
    differences = np.flatnonzero(first[:length] != second[:length])
    return int(differences[0]) if len(differences) else length
