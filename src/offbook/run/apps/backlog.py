"""The trials that a run on an app still owes."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from offbook.run.apps.histories import SharedHistories
from offbook.run.apps.layout import AppLayout
from offbook.run.apps.reuse import AppReuse, Found
from offbook.run.backlog import Work
from offbook.run.results import CellKey
from offbook.run.schedule import Slot


class AppBacklog:
    def __init__(self, layout: AppLayout, reuse: AppReuse) -> None:
        self._layout = layout
        self._reuse = reuse
        self._repeats: dict[CellKey, int] = defaultdict(int)
        self._owed: dict[CellKey, list[Slot]] = defaultdict(list)
        self.histories = SharedHistories(layout, reuse)

    def add(self, wanted: Mapping[CellKey, int]) -> list[tuple[Slot, Found]]:
        """Owe these cells their first so many repeats. Gives those that evidence has."""
        stored = []
        for cell, repeats in wanted.items():
            for repeat in range(self._repeats[cell], repeats):
                slot = self._layout.slot(cell, repeat, self._reuse.run_seed)
                if found := self._reuse.find(slot):
                    stored.append((slot, found))
                else:
                    self._owed[cell].append(slot)
                if self._layout.shares_histories:
                    self.histories.follow_evidence(slot.history, slot.depth)
            self._repeats[cell] = max(self._repeats[cell], repeats)
        return stored

    def take(self, cells: Collection[CellKey]) -> list[Slot]:
        return [slot for cell in cells for slot in self._owed.pop(cell, ())]

    def forecast(self) -> dict[int, Work]:
        """By depth, if no turn fails on the way."""
        work = {depth: Work() for depth in self._layout.job.depths}
        reached = {number: len(replies) for number, replies in self.histories.written.items()}
        for cell in sorted(self._owed, key=lambda cell: cell.depth):
            slots, here = self._owed[cell], work[cell.depth]
            here.replies += len(slots) * self._layout.replies_a_trial(cell)
            here.history_replies += len(slots) * self._layout.lead_in(cell.depth)
            for number in self.unwritten(slots):
                here.history_replies += cell.depth - reached[number]
                reached[number] = cell.depth
        return work

    def unwritten(self, slots: Sequence[Slot]) -> dict[int, int]:
        """The shared histories that these trials wait for, and the depth that each must reach."""
        needs = {(slot.history, slot.depth) for slot in slots if self._layout.shares_histories}
        return dict(sorted(need for need in needs if self.histories.rest(*need)))
