"""How a gate tells its caller what is happening."""

from collections.abc import Mapping

from offbook.gate.entry import Entry
from offbook.gate.terms import Decision
from offbook.run.results import CellKey


class GateWatcher:
    """Hears nothing; a progress display overrides what it needs."""

    def entry_began(self, entry: Entry, cells: int) -> None: ...

    def round_began(self, depth: int, undecided: int) -> None:
        """`undecided` counts the cells at this depth that still need replies."""

    def replied(self) -> None: ...

    def judged(self, done: int, owed: int) -> None:
        """How many of one batch's new judgements have been made."""

    def depth_ended(self, depth: int, decisions: Mapping[CellKey, Decision]) -> None: ...

    def rises_began(self, cells: int) -> None:
        """So many cells, whose depths have ended once, go on since a rise is expected."""
