"""A changed line, with the words that changed."""

import re
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import NamedTuple

from offbook.gate.changes import LineChange
from offbook.phrases import one_line, shortened
from offbook.report.card_text import field_title
from offbook.text import word_spans

# Matching takes time with the square of the length; past this, only the shared ends are found.
_MOST_MATCHED = 600


class Stretch(NamedTuple):
    text: str
    changed: bool


class Wording(NamedTuple):
    sign: str
    """`-` for the baseline's, `+` for the candidate's, `~` for a line that only moved."""
    stretches: list[Stretch]


def title(change: LineChange) -> str:
    name = change.field
    if change.record:
        return f"{shortened(change.record[0].upper() + change.record[1:], 120)}, {change.kind}"
    if name == "big_five":
        name = "Big Five"
    elif name.startswith(("retrieval.", "layers.", "embedding_model")):
        name = f"Manifest: {name}"
    elif entry := re.fullmatch(r"(lore\.\d+)(?:\.(.+))?", name):
        name = field_title(entry[1]) + (f": {entry[2]}" if entry[2] else "")
    elif name.lower() != field_title(name).lower() or name.islower():  # Not a setting's own name.
        name = field_title(name)
    spacing = change.kind == "changed" and one_line(change.before or "") == one_line(
        change.after or ""
    )
    return f"{shortened(name, 60)}, {'spacing changed' if spacing else change.kind}"


def unguarded(change: LineChange) -> str:
    """Why no rates stand beside a line."""
    if change.probes:
        return "Its probes were not run."
    if change.record:
        return "No stored prompt holds it."
    return (
        "It says something new that no probe tests." if change.uncovered else "No probe guards it."
    )


def wordings(change: LineChange, length: int | None = None) -> list[Wording]:
    """Each in about `length` characters, which start near the first change."""
    before, after = change.before, change.after
    if change.kind == "moved":
        found = [Wording("~", [Stretch(after or before or "", False)])]
    elif before is not None and after is not None:
        old, new = _compared(_words(before), _words(after))
        found = [Wording("-", old), Wording("+", new)]
    else:
        found = [Wording("+" if before is None else "-", [Stretch(after or before or "", False)])]
    if length is None:
        return found
    return [Wording(sign, _within(stretches, length)) for sign, stretches in found]


def _words(text: str) -> list[str]:
    """Words and what lies between them; joined, they are the text."""
    edges = sorted({0, len(text), *(edge for span in word_spans(text) for edge in span)})
    return [text[left:right] for left, right in pairwise(edges)]


def _compared(old: list[str], new: list[str]) -> tuple[list[Stretch], list[Stretch]]:
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    left, right = old[head : len(old) - tail], new[head : len(new) - tail]
    same = [(0, 0, head)]
    if max(len(left), len(right)) <= _MOST_MATCHED:
        same += [
            (head + a, head + b, size)
            for a, b, size in SequenceMatcher(None, left, right, False).get_matching_blocks()
            if "".join(left[a : a + size]).strip()  # A shared space would split one change in two.
        ]
    same.append((len(old) - tail, len(new) - tail, tail))
    return (
        _stretches(old, [(a, size) for a, _, size in same]),
        _stretches(new, [(b, size) for _, b, size in same]),
    )


def _shared(old: list[str], new: list[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def _stretches(words: list[str], same: list[tuple[int, int]]) -> list[Stretch]:
    found, done = [], 0
    for start, size in same:
        changed = "".join(words[done:start])
        lead, core, rest = changed.partition(changed.strip() or changed) if changed else ("",) * 3
        done = start + size
        found += [
            Stretch(lead, False),
            Stretch(core, True),
            Stretch(rest + "".join(words[start:done]), False),
        ]
    runs = groupby((stretch for stretch in found if stretch.text), lambda each: each.changed)
    return [Stretch("".join(text for text, _ in run), changed) for changed, run in runs]


def _within(stretches: list[Stretch], length: int) -> list[Stretch]:
    if sum(len(text) for text, _ in stretches) <= length:
        return stretches
    first, *rest = stretches
    if rest and not first.changed and len(first.text) > length // 3:
        first = Stretch("…" + first.text[-(length // 3) :], False)
    kept: list[Stretch] = []
    for text, changed in (first, *rest):
        if len(text) > length:
            return [*kept, Stretch(text[:length] + "…", changed)]
        kept.append(Stretch(text, changed))
        length -= len(text)
    return kept
