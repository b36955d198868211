"""A reply's mechanical grades. They quote nothing, so they outlive its text."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from offbook.bench.corpus.keys import LITERAL_KEYS
from offbook.bench.corpus.schema import Corpus, Item, Turn
from offbook.bench.diagnosing import diagnose
from offbook.bench.protocol import character_of
from offbook.bench.results import Grades, Outcome
from offbook.checks.building import GRADER_VERSION, build_check
from offbook.checks.seam import Subject
from offbook.models.seam import Message, Reply
from offbook.prompt.setting import DEFAULT_USER

GRADER = f"1.{GRADER_VERSION}"
"""Raise the first number whenever the bench's own rules could grade a stored reply differently."""

_MARKUP = re.compile(r"^[^\S\n]*(?:(?:#{1,6}|[*+-]|[0-9]+[.)])\s|```|[・•●○■◆]\s*\S)", re.MULTILINE)


def grade(
    corpus: Corpus, item: Item, turn: Turn, prompt: Sequence[Message], reply: Reply
) -> Grades | None:
    """None unless the reply ended by itself."""
    if reply.finish != "stop":
        return None
    outcomes = [Outcome("nonempty", bool(reply.text.strip())), *_literal(turn.check, reply.text)]
    if others := sorted(turn.check.keys() - LITERAL_KEYS):
        character = character_of(corpus, corpus.role(item.character))
        subject = Subject(reply, tuple(prompt), character, DEFAULT_USER)
        outcomes += [
            Outcome(key, build_check({key: turn.check[key]})([subject])[0].passed) for key in others
        ]
    diagnosis = None if turn.expect is None else diagnose(reply.text, turn.expect)
    return Grades(diagnosis=diagnosis, constraints=tuple(outcomes))


def _literal(check: dict[str, Any], text: str) -> Iterator[Outcome]:
    if limit := check.get("max_code_points"):
        yield Outcome("max_code_points", len(text) <= limit)
    if check.get("no_headings"):
        yield Outcome("no_headings", not _MARKUP.search(text))
    if wanted := check.get("contains"):
        yield Outcome("contains", all(phrase in text for phrase in wanted))
