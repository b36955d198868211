"""When a stored grade stands in for a trial whose text was not kept."""

from collections.abc import Collection
from typing import NamedTuple

from offbook.evidence.keeping import Keep
from offbook.evidence.runs import StoredGrade, TurnKey
from offbook.evidence.store import Store
from offbook.evidence.trials import StoredTrial
from offbook.run.grading import Grader
from offbook.run.histories import Script
from offbook.run.identity import Identities
from offbook.run.reuse import Reuse
from offbook.run.schedule import UNREACHED_TURN, PlannedTrial, Slot


class Recalled(NamedTuple):
    trial: StoredTrial
    grade: StoredGrade

    @property
    def replies(self) -> int:
        return 0 if self.trial.turn == UNREACHED_TURN else len(self.trial.setup) + 1


class Recall:
    """A failure whose text was kept is treated just as a pass whose text was not.

    Were the failures graded again and only the passes drawn again, the rate would fall.
    """

    def __init__(self, store: Store, reuse: Reuse, grader: Grader, keep: Keep) -> None:
        self._store = store
        self._reuse = reuse
        self._grader = grader
        self._keep = keep
        self._identities = Identities(reuse.model, reuse.run_seed)
        self._asked: dict[TurnKey, bytes] = {}
        """The identities that cannot be worked out again from a trial's last turn."""
        self._drawn_again: dict[str, None] = {}

    def find(self, slot: Slot, opening: PlannedTrial | Script) -> Recalled | None:
        """None if the trial is to be followed turn by turn, through evidence or the model."""
        identity = self._identities.of(slot, opening)
        if isinstance(opening, Script) or slot.probe.setup:
            self._asked[slot.key(0)] = identity
        text_is_gone = False
        for trial in self._reuse.trials_for(identity):
            if trial.last.key:
                # All of its text is there, so any check can read it.
                return None
            grade = self._store.trials.grade(trial.last.id, self._grader.basis(slot.probe.id))
            if grade and self._reuse.judges_again(slot.probe, trial.last.reply, grade):
                return None
            if grade and self._keep != "all":
                return Recalled(trial, grade)
            text_is_gone |= not self._store.replies.is_held(trial.last.id)
        if text_is_gone:
            self._drawn_again[slot.probe.id] = None
        return None

    def note(
        self,
        trial: PlannedTrial | Slot,
        turn: int,
        setup: list[int],
        reply: int,
        grade: StoredGrade,
    ) -> None:
        """Whatever the setting, since `prune` may erase the text later.

        A trial whose history broke off has only its slot.
        """
        if isinstance(trial, Slot):
            slot, identity = trial, self._asked[trial.key(0)]
        else:
            slot = trial.slot
            identity = self._asked.get(slot.key(0)) or self._identities.of(slot, trial)
        self._store.trials.add(identity, reply, turn=turn, setup=setup)
        self._store.trials.add_grade(reply, self._grader.basis(slot.probe.id), grade)

    @property
    def notices(self) -> tuple[str, ...]:
        return drawn_again(self._drawn_again, self._keep)


def drawn_again(probes: Collection[str], keep: Keep) -> tuple[str, ...]:
    if not probes:
        return ()
    why = (
        "every conversation is now to be kept"
        if keep == "all"
        else "the check, or what it reads from the card, has changed"
    )
    return (
        f"Passes and failures alike are drawn again, since {why} and the earlier replies "
        f"were not all kept: {', '.join(probes)}.",
    )
