"""A reply cut into what offended, what the check read, and what it did not."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, NamedTuple

from offbook.run.results import Trial
from offbook.text import first_words


class Piece(NamedTuple):
    text: str
    kind: Literal["read", "violation", "unread"]


def pieces(trial: Trial, within: int | None) -> list[Piece]:
    """Joined, they are the whole reply."""
    text = trial.reply.text
    read = len(text) if within is None else len(first_words(text, within))
    start, end = (min(edge, len(text)) for edge in trial.grade.span or (0, 0))
    return [
        Piece(
            text[left:right],
            "violation" if start <= left < end else "read" if left < read else "unread",
        )
        for left, right in pairwise(sorted({0, start, end, read, len(text)}))
    ]


def fault(trial: Trial) -> str:
    """The reason for failing, less any quotation that the mark in the reply already shows."""
    start, end = trial.grade.span or (0, 0)
    if f'"{trial.reply.text[start:end]}"' not in trial.grade.reason:
        return trial.grade.reason
    kind, colon, _ = trial.grade.reason.partition('"')[0].partition(":")
    return kind if colon else ""


def excerpt(trial: Trial, within: int | None, length: int) -> list[Piece]:
    """About `length` characters of what the check read, around the violation."""
    whole = pieces(trial, within)
    kept = "".join(piece.text for piece in whole if piece.kind != "unread")
    start, end = (min(edge, len(kept)) for edge in trial.grade.span or (0, 0))
    # The lead-in gets half of the room that the violation leaves, and any that the end does.
    lead = max((length - (end - start)) // 2, length // 5)
    left = max(0, min(start - lead, len(kept) - length))
    right = min(len(kept), left + length)
    if left and (space := kept.find(" ", left, min(start, left + 15))) >= 0:
        left = space + 1
    if right < len(kept) and (space := kept.rfind(" ", max(end, right - 15), right)) >= 0:
        right = space
    end = min(end, right)
    more = trial.reply.text[right:].strip() or trial.reply.finish in ("within", "length")
    found = [
        Piece(("…" if left else "") + kept[left:start], "read"),
        Piece(kept[start:end], "violation"),
        Piece(kept[end:right].rstrip() + ("…" if more else ""), "read"),
    ]
    return [piece for piece in found if piece.text]


def marked(reply: Iterable[Piece]) -> list[tuple[str, str]]:
    """With styles for a terminal. Guillemets keep the mark where there is no colour."""
    return [
        (f"»{text}«", "bold underline red") if kind == "violation" else (text, "")
        for text, kind in reply
    ]


def failures_first(trials: Iterable[Trial]) -> list[Trial]:
    order = (False, None, True)
    return sorted(trials, key=lambda trial: (order.index(trial.grade.passed), not trial.grade.span))
