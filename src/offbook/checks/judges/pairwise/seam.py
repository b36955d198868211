"""What the A/B judge takes and gives."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

Pick = Literal["first", "second", "tie", "both_bad"]
PICKS: tuple[Pick, ...] = get_args(Pick)

PairOutcome = Pick | Literal["order_sensitive", "failed"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Exchange:
    ask: str
    first: str
    second: str
    notes: str = ""
    """What a good reply does here."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Pair:
    """Two sides' replies to the same turns. Nothing here says who wrote either."""

    exchanges: tuple[Exchange, ...]
    card: str = ""
    """What both were told beforehand."""

    def swapped(self) -> "Pair":
        turned = (replace(each, first=each.second, second=each.first) for each in self.exchanges)
        return replace(self, exchanges=tuple(turned))


@dataclass(frozen=True, slots=True)
class Verdict:
    """In one order."""

    pick: Pick | None
    reason: str = ""
    """Why there is no pick."""
    answer: str = ""
    """What the judge wrote, or the chance that it gave each option."""


@dataclass(frozen=True, slots=True)
class Decision:
    picks: tuple[Pick | None, Pick | None]
    """With the pair as given, and swapped. In both, `first` is the pair's own first."""
    reason: str = ""

    @property
    def outcome(self) -> PairOutcome:
        given, swapped = self.picks
        if given is None or swapped is None:
            return "failed"
        return given if given == swapped else "order_sensitive"


@dataclass(frozen=True, slots=True, kw_only=True)
class PairJudgeId:
    """With the language, all that people's votes calibrate."""

    model: str
    """For people."""
    weights: str
    """Changes whenever the model may have, yet is the same on every machine."""
    prompt: str
    """The version of its wording, and how it is asked."""


def opposite(pick: Pick | None) -> Pick | None:
    """The same pick, with the sides named the other way round."""
    return "second" if pick == "first" else "first" if pick == "second" else pick
