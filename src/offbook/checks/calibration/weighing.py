"""Which labels count towards a judge's figures, and for how much."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from offbook.checks.calibration.label import Draw, Label
from offbook.checks.calibration.labels import identity, refuse_conflicts

LeftOut = Literal["unlabelled", "contested", "queued", "lopsided"]
"""`contested`: the same content has the other label under another id. `queued`: a gate picked it,
which is no random sample. `lopsided`: its sample has labels for only one of the judge's answers."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Weighed:
    label: Label
    content: str
    weight: float
    group: str
    left_out: LeftOut | None


def weigh(labels: Sequence[Label]) -> dict[tuple[str, str], Weighed]:
    """By `identity`, so that a duplicate counts once."""
    refuse_conflicts(labels)
    rows: dict[tuple[str, str], Label] = {}
    draws: dict[tuple[str, str], set[Draw]] = defaultdict(set)
    for label in labels:
        key = identity(label)
        rows[key] = max(rows.get(key, label), label, key=_standing)
        if label.draw and label.passed is not None:
            draws[key].add(label.draw)
    contents = {key: label.content for key, label in rows.items()}
    said = {(contents[key], label.passed) for key, label in rows.items()}
    contested = {content for content, passed in said if passed and (content, False) in said}
    by_draw = _weights_of_draws(
        Counter(draw for key in draws if contents[key] not in contested for draw in draws[key])
    )
    groups: dict[str, str] = {}
    weighed = {}
    for key, label in rows.items():
        content = contents[key]
        weight = sum(by_draw.get(draw, 0) for draw in sorted(draws[key]))
        left_out = _why_left_out(label, content in contested, draws[key], weight)
        weighed[key] = Weighed(
            label=label,
            content=content,
            weight=0 if left_out else weight or 1 / (label.chance or 1),
            # Copies of one reply are one piece of evidence, whatever their ids.
            group=groups.setdefault(content, label.group or content),
            left_out=left_out,
        )
    return weighed


def _standing(label: Label) -> tuple[bool, bool]:
    """Of the copies of a reply, the one that was labelled and drawn speaks for all."""
    return label.passed is not None, label.draw is not None


def _why_left_out(
    label: Label, contested: bool, draws: Collection[Draw], weight: float
) -> LeftOut | None:
    if label.passed is None:
        return "unlabelled"
    if contested:
        return "contested"
    if draws:
        return None if weight else "lopsided"
    return "queued" if label.queued else None


def _weights_of_draws(labelled: Mapping[Draw, int]) -> dict[Draw, float]:
    """One over the chance as it turned out, after any skips, early stops and later sittings.

    Each pool's weights then sum to its effective size, so that a few labels from a large run
    do not drown those from elsewhere.
    """
    pools: dict[str, list[Draw]] = defaultdict(list)
    for draw in labelled:
        pools[draw.pool].append(draw)
    weights: dict[Draw, float] = {}
    for strata in pools.values():
        total = strata[0].total
        if sum(draw.size for draw in strata) == total:
            scale = total / sum(draw.size**2 / labelled[draw] for draw in strata)
            weights |= {draw: scale * draw.size / labelled[draw] for draw in strata}
    return weights
