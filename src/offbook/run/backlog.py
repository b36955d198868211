"""The trials that a run still owes, and the histories that they wait for."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from offbook.conversation.state import Conversation
from offbook.evidence.replies import StoredReply
from offbook.run.depths import DepthTally
from offbook.run.histories import SUMMARY_ARM, Break, History, Script, Step, rehearse, stand_in_text
from offbook.run.layout import Layout
from offbook.run.recall import Recalled
from offbook.run.results import CellKey
from offbook.run.schedule import PlannedTrial, Slot


class Evidence(Protocol):
    """Where a backlog looks for replies, and says which it has used."""

    def recall(self, slot: Slot, opening: PlannedTrial | Script) -> Recalled | None: ...

    def stored_for(self, asked: PlannedTrial | Step) -> StoredReply | None: ...

    def never_reached(self, slot: Slot, ended: Break) -> None: ...


class _Place(NamedTuple):
    history: int
    repeat: int
    depth: int
    boundary: str | None


@dataclass(slots=True)
class Work:
    """What the model has yet to write for one depth, if every reply runs to its full length."""

    replies: int = 0
    history_replies: int = 0
    prompt_tokens: int = 0
    exact: bool = True
    """False if the number of summaries depends on how much the model writes."""


class Backlog:
    def __init__(self, layout: Layout, run_seed: int, evidence: Evidence) -> None:
        self._layout = layout
        self._run_seed = run_seed
        self._evidence = evidence
        self._repeats: dict[CellKey, int] = defaultdict(int)
        self._histories: dict[tuple[int, int], History] = {}
        self._waiting: dict[_Place, list[Slot]] = defaultdict(list)
        self._ready: dict[CellKey, list[PlannedTrial]] = defaultdict(list)
        self.tally = DepthTally()
        self.found_replies = 0
        self.found_history_replies = 0

    def add(self, wanted: Mapping[CellKey, int]) -> None:
        """Owe these cells their first so many repeats."""
        for cell, repeats in wanted.items():
            for repeat in range(self._repeats[cell], repeats):
                slot = self._layout.slot(cell, repeat, self._run_seed)
                opening = self._layout.opening(slot)
                # Before its history is looked for, or one that was not kept would be written again.
                is_recalled = self._recall(slot, opening)
                if isinstance(opening, PlannedTrial):
                    self.tally.add(opening)
                    if not is_recalled:
                        self.add_trial(opening)
                elif not is_recalled:
                    place = _Place(slot.history, repeat, cell.depth, cell.boundary)
                    self._waiting[place].append(slot)
            self._repeats[cell] = max(self._repeats[cell], repeats)

    def follow_evidence(self, cells: Collection[CellKey]) -> list[Step]:
        """Take these cells' trials as far as evidence goes. Gives the steps that hold them up."""
        spots = {(cell.depth, cell.boundary) for cell in cells}
        steps = {}
        for place in [place for place in self._waiting if (place.depth, place.boundary) in spots]:
            reached = self._reach(place)
            if isinstance(reached, Step):
                steps[reached.key] = reached
                continue
            for slot in self._waiting.pop(place):
                if isinstance(reached, Break):
                    self._evidence.never_reached(slot, reached)
                else:
                    trial = self._layout.trial(slot, reached)
                    self.tally.add(trial)
                    self.add_trial(trial)
        return list(steps.values())

    def add_control(self, trial: PlannedTrial) -> None:
        if not self._recall(trial.slot, trial):
            self.add_trial(trial)

    def add_trial(self, trial: PlannedTrial) -> None:
        """It is owed from its first turn with no stored reply."""
        while stored := self._evidence.stored_for(trial):
            self.found_replies += 1
            if not trial.goes_on_after(stored.reply):
                return
            trial = trial.after(stored.reply.text)
        self._ready[trial.slot.cell].append(trial)

    def take_ready(self, cells: Collection[CellKey]) -> list[PlannedTrial]:
        """By rising depth, so that each prefix extends the last."""
        ordered = sorted(cells, key=lambda cell: cell.depth)
        return [trial for cell in ordered for trial in self._ready.pop(cell, ())]

    def answered(self, step: Step, stored: StoredReply) -> None:
        fault = step.fault(stored.reply)
        outcome = Break(stored, fault) if fault else stored.reply.text
        self._histories[step.history, step.key.repeat].take(step, outcome)

    def forget(self, step: Step) -> None:
        """Have the step's history read from evidence again, since its reply has been withdrawn."""
        self._histories.pop((step.history, step.key.repeat), None)

    def forecast(self) -> dict[int, Work]:
        cap = self._layout.room.reply_tokens
        work = {depth: Work() for depth in self._layout.job.depths}
        trials = [trial for ready in self._ready.values() for trial in ready]
        rehearsed: dict[tuple[int, int], History] = {}
        for place in sorted(self._waiting, key=lambda place: place.depth):
            if place[:2] not in rehearsed:
                rehearsed[place[:2]] = self._history(place).copy()

            def stand_in(step: Step, work: Work = work[place.depth]) -> str:
                work.history_replies += 1
                work.prompt_tokens += step.prompt.tokens
                on_overflow = self._layout.job.app.summarise == "overflow" and not step.key.boundary
                work.exact &= not (on_overflow and step.key.arm == SUMMARY_ARM)
                return stand_in_text(step, cap)

            before = rehearse(rehearsed[place[:2]], place.depth, place.boundary, stand_in)
            if isinstance(before, Conversation):
                trials += (self._layout.trial(slot, before) for slot in self._waiting[place])
        for trial in trials:
            work[trial.slot.depth].replies += trial.turns_left
            # Each later turn of a trial sends the earlier ones again, with their replies.
            work[trial.slot.depth].prompt_tokens += sum(
                trial.prompt.tokens + turn * cap for turn in range(trial.turns_left)
            )
        return work

    def _recall(self, slot: Slot, opening: PlannedTrial | Script) -> bool:
        if recalled := self._evidence.recall(slot, opening):
            self.found_replies += recalled.replies
        return recalled is not None

    def _reach(self, place: _Place) -> Conversation | Step | Break:
        history = self._history(place)
        while isinstance(reached := history.at(place.depth, place.boundary), Step):
            if not (stored := self._evidence.stored_for(reached)):
                break
            self.found_history_replies += 1
            self.answered(reached, stored)
        return reached

    def _history(self, place: _Place) -> History:
        key = place.history, place.repeat
        if key not in self._histories:
            self._histories[key] = History(self._layout.script(place.history), place.repeat)
        return self._histories[key]
