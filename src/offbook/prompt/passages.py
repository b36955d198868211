"""Retrieved passages, as a prompt shows them. Their macros are never expanded."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from offbook.prompt.wording import Wording

_SHORTEST_CUT_TOKENS = 60
_LONGEST_LABEL = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    type: str
    """Its layer."""
    id: str
    name: str = ""
    source: str = ""
    content: str
    language: str = ""
    exchange: tuple[str, str] | None = None
    """An example's input and output."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PassageLayout:
    """Sets passages out under their headings."""

    wording: Wording
    expand: Callable[[str], str]
    char: str
    user: str

    def text(self, passages: Sequence[Passage]) -> str:
        # Memories go last, nearest to the turn that they bear on.
        sections = (
            (self.wording.knowledge, ("concept", "skill"), "\n\n"),
            (self.wording.like_examples, ("example",), "\n\n"),
            (self.wording.memories, ("memory",), "\n"),
        )
        return "\n\n".join(
            f"{self.expand(heading)}\n{gap.join(shown)}"
            for heading, layers, gap in sections
            if (shown := [self._shown(each) for each in passages if each.type in layers])
        )

    def fit(
        self, passages: Sequence[Passage], tokens: int, count: Callable[[str], int]
    ) -> list[Passage]:
        """Best first. The first that is too long is cut short, if enough of it would be left."""
        kept: list[Passage] = []
        for passage in passages:
            if count(self.text([*kept, passage])) <= tokens:
                kept.append(passage)
            elif tokens - count(self.text(kept)) >= _SHORTEST_CUT_TOKENS and (
                cut := self._cut(passage, kept, tokens, count)
            ):
                kept.append(cut)
        return kept

    def _cut(
        self, passage: Passage, kept: list[Passage], tokens: int, count: Callable[[str], int]
    ) -> Passage | None:
        if passage.type not in ("concept", "skill"):
            return None
        ends = [
            gap.start() for gap in re.finditer(r"\n+|(?<=[.!?])\s|(?<=[。！？])", passage.content)
        ]

        def up_to(end: int) -> Passage:
            return replace(passage, content=f"{passage.content[:end]}\n…")

        fitting = bisect_right(ends, tokens, key=lambda end: count(self.text([*kept, up_to(end)])))
        return up_to(ends[fitting - 1]) if fitting else None

    def _shown(self, passage: Passage) -> str:
        content = passage.content.strip()
        if passage.type == "memory":
            return f"- {' '.join(content.split())}"
        if passage.exchange:
            asked, answer = passage.exchange
            return f"{self.user}: {asked.strip()}\n{self.char}: {answer.strip()}"
        if passage.type == "skill":
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
            content = f"{fence}{''.join(passage.language.split())}\n{content}\n{fence}"
        label = " ".join(", ".join(filter(None, (passage.name, passage.source))).split())
        return f"[{label[:_LONGEST_LABEL]}]\n{content}" if label else content
