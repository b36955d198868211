"""Entering an app's trials in evidence, and grading them."""

from collections import defaultdict
from collections.abc import Sequence

from offbook.checks.building import is_judged
from offbook.checks.seam import Note
from offbook.conversation.app import Answer
from offbook.evidence.keeping import keeps
from offbook.evidence.replies import StoredReply
from offbook.evidence.runs import StoredGrade, StoredRun, TurnKey
from offbook.evidence.store import Store
from offbook.models.seam import Message, Reply, Request
from offbook.run.apps.layout import AppLayout
from offbook.run.apps.playing import Talk, fault_on_the_way
from offbook.run.apps.reuse import AppReuse, Found
from offbook.run.apps.transcripts import conversation, for_checks, preamble
from offbook.run.grading import Grader
from offbook.run.histories import OWN_REPLY_ARM
from offbook.run.results import CellKey
from offbook.run.schedule import UNREACHED_TURN, Slot

_Ungraded = tuple[Slot, list[int], tuple[Message, ...], StoredReply, bool]
"""With the ids of its earlier replies, what checks read, its last reply, and if that is new."""


class Ledger:
    """Call all but `judge` in a transaction."""

    def __init__(
        self,
        layout: AppLayout,
        store: Store,
        run: StoredRun,
        grading: int,
        reuse: AppReuse,
        grader: Grader,
    ) -> None:
        self._layout = layout
        self._keep = layout.job.keep
        self._store = store
        self._run = run
        self._grading = grading
        self._reuse = reuse
        self._grader = grader
        self._unjudged: dict[str, list[_Ungraded]] = defaultdict(list)
        self.outcomes: dict[CellKey, dict[int, bool | None]] = defaultdict(dict)
        """By repeat."""

    def add_reply(self, request: Request, reply: Reply) -> StoredReply:
        replies = self._store.replies
        add = replies.add if self._keep == "all" else replies.hold
        return add(self._reuse.key, request, reply)

    def add_shared(self, number: int, depth: int, reply: int, *, drawn: bool) -> None:
        key = TurnKey(OWN_REPLY_ARM, str(number), depth, "", number, 0)
        self._store.runs.add_turn(
            self._run, key, wording=0, history=number, reply=reply, drawn=drawn
        )

    def add_played(self, slot: Slot, talk: Talk, answers: Sequence[Answer]) -> None:
        scene = self._layout.script(slot.history).scene
        texts, before = [answer.reply.text for answer in answers], preamble(scene)
        *on_the_way, last = answers
        earlier = []
        for at, answer in enumerate(on_the_way):
            request = Request((*before, *conversation(talk, texts[:at])), talk.turns[at].seed)
            earlier.append(self.add_reply(request, answer.reply).id)
        messages = for_checks(scene, conversation(talk, texts[:-1]), last.prompt)
        stored = self.add_reply(Request(messages, talk.turns[len(earlier)].seed), last.reply)
        if len(answers) < len(talk.turns):
            self.add_unreached(slot, [*earlier, stored.id], stored, drawn=True)
        else:
            self._add_answered((slot, earlier, messages, stored, True))

    def add_found(self, slot: Slot, found: Found) -> None:
        trial, earlier = found.trial, list(found.trial.setup)
        if found.grade:
            self._add_turns(slot, earlier, drawn=False)
            self._add_grade(slot, trial.turn, trial.last.id, found.grade, drawn=False)
        elif trial.turn == UNREACHED_TURN:
            self.add_unreached(slot, earlier, trial.last, drawn=False)
        else:
            messages = self._store.replies.messages(trial.last.prompt)
            self._add_answered((slot, earlier, messages, trial.last, False))

    def add_unreached(
        self, slot: Slot, replies: list[int], faulty: StoredReply, *, drawn: bool
    ) -> None:
        """`replies` are those of its own session, the faulty one included."""
        self._add_turns(slot, replies, drawn=drawn)
        grade = StoredGrade(None, fault_on_the_way(faulty.reply) or "", None)
        self._end(slot, UNREACHED_TURN, replies, faulty, grade, drawn=False)

    def judge(self) -> None:
        for probe in list(self._unjudged):
            waiting = self._unjudged.pop(probe)
            grades = self._grades(probe, waiting)
            with self._store.transaction():
                self._end_all(waiting, grades)

    def _add_answered(self, trial: _Ungraded) -> None:
        slot, earlier, _, last, drawn = trial
        self._add_turns(slot, [*earlier, last.id], drawn=drawn)
        if not is_judged(slot.probe.check):
            self._end_all([trial], self._grades(slot.probe.id, [trial]))
            return
        self._unjudged[slot.probe.id].append(trial)
        if last.kept:
            # So that it is not drawn again, should the command stop before it is judged.
            self._remember(slot, len(slot.probe.setup), earlier, last)

    def _grades(self, probe: str, trials: Sequence[_Ungraded]) -> list[StoredGrade]:
        return self._grader.grade(probe, [(read, Note(), last) for _, _, read, last, _ in trials])

    def _end_all(self, trials: Sequence[_Ungraded], grades: Sequence[StoredGrade]) -> None:
        for (slot, earlier, _, last, drawn), grade in zip(trials, grades, strict=True):
            self._end(slot, len(slot.probe.setup), earlier, last, grade, drawn=drawn)

    def _end(
        self,
        slot: Slot,
        turn: int,
        earlier: list[int],
        last: StoredReply,
        grade: StoredGrade,
        *,
        drawn: bool,
    ) -> None:
        self._add_grade(slot, turn, last.id, grade, drawn=drawn)
        self._remember(slot, turn, earlier, last)
        basis = self._grader.basis(slot.probe.id)
        self._store.trials.add_grade(last.id, basis, grade.as_kept(self._keep))
        if keeps(self._keep, grade.passed) and not last.kept:
            self._store.replies.keep_failure(last.id)

    def _remember(self, slot: Slot, turn: int, earlier: list[int], last: StoredReply) -> None:
        self._store.trials.add(self._reuse.identity(slot), last.id, turn=turn, setup=earlier)

    def _add_turns(self, slot: Slot, replies: Sequence[int], *, drawn: bool) -> None:
        lead_in = self._layout.lead_in(slot.depth)
        for at, reply in enumerate(replies):
            key = (
                slot.key(at - lead_in)
                if at >= lead_in
                else slot.key(at)._replace(arm=OWN_REPLY_ARM)
            )
            self._add_turn(slot, key, reply, drawn=drawn)

    def _add_turn(self, slot: Slot, key: TurnKey, reply: int, *, drawn: bool) -> int:
        return self._store.runs.add_turn(
            self._run, key, wording=slot.wording, history=slot.history, reply=reply, drawn=drawn
        )

    def _add_grade(
        self, slot: Slot, turn: int, reply: int, grade: StoredGrade, *, drawn: bool
    ) -> None:
        turn_id = self._add_turn(slot, slot.key(turn), reply, drawn=drawn)
        self._store.runs.add_grade(self._grading, turn_id, grade.as_kept(self._keep))
        self.outcomes[slot.cell][slot.repeat] = grade.passed
