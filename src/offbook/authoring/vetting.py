"""Whether a probe can fail: its check must pass a planted good reply, and fail a bad one."""

from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from typing import Literal

from offbook.cartridge.recall import recall_of
from offbook.character.schema import Character
from offbook.checks.building import build_check, is_judged
from offbook.checks.judges.roster import Judges
from offbook.checks.names import with_names
from offbook.checks.seam import Grade, Note, Subject
from offbook.conversation.recall import NothingRecalled, Recall
from offbook.conversation.scene import Scene, room_stated_by
from offbook.evidence.store import Store
from offbook.models.pack import ModelPack
from offbook.models.seam import Reply
from offbook.models.spending import Purse
from offbook.prompt.apps import APPS
from offbook.prompt.setting import DEFAULT_USER
from offbook.run.job import Job
from offbook.run.judging import trust_in
from offbook.run.schedule import user_turn
from offbook.suite.schema import Probe

Outcome = Literal["can_fail", "passes_the_bad", "fails_the_good", "not_planted", "unscored"]

_READ_PASSAGES = ("no_leaks", "consistent", "rubric")


@dataclass(frozen=True, slots=True, kw_only=True)
class Vetted:
    probe: str
    outcome: Outcome
    reason: str = ""
    """The check's own words, with `fails_the_good` and `unscored`."""
    good: Grade | None = None
    """None with `not_planted`; likewise `bad`."""
    bad: Grade | None = None
    judged: bool = False
    advisory: bool = False
    """Whether its judge is not validated."""

    @property
    def can_fail(self) -> bool:
        return self.outcome == "can_fail"

    @property
    def faulty(self) -> bool:
        """Whether its check was shown not to tell the two replies apart."""
        return self.outcome in ("passes_the_bad", "fails_the_good")


def vet_job(job: Job, progress: Callable[[int, int], None]) -> list[Vetted]:
    """`progress` hears how many probes are done, and of how many. Evidence keeps judgements."""
    needs_evidence = any(probe.planted and is_judged(probe.check) for probe in job.probes)
    vetted: list[Vetted] = []
    with (
        Store(job.store) if needs_evidence else nullcontext() as store,
        closing(job.open_judges(store, Purse(job.max_cost))) as judges,
    ):
        probes, recall = job.probes, recall_of(job.character, job.knowledge)
        for probe in probes:
            progress(len(vetted), len(probes))
            searched = recall if probe.check.keys() & _READ_PASSAGES else None
            vetted += vet_probes([probe], job.character, judges, job.user, searched)
    return vetted


def vet_probes(
    probes: Sequence[Probe],
    character: Character,
    judges: Judges,
    user: str = DEFAULT_USER,
    recall: Recall | None = None,
) -> list[Vetted]:
    """In the probes' order. Both replies answer a probe's first wording, at depth 0."""
    scene = Scene(
        character=character,
        app=APPS["plain"],
        room=room_stated_by(ModelPack()),
        user=user,
        recall=recall or NothingRecalled(),
    )
    return [_vet(probe, scene, judges) for probe in probes]


def _vet(probe: Probe, scene: Scene, judges: Judges) -> Vetted:
    trust = trust_in(probe, scene.character, judges)
    vetted = Vetted(
        probe=probe.id,
        outcome="not_planted",
        judged=trust is not None,
        advisory=trust is not None and trust.advisory,
    )
    if not probe.planted:
        return vetted
    # No model is asked, so setup turns go unanswered.
    turns = [user_turn(scene, probe, 0, turn) for turn in range(len(probe.setup) + 1)]
    prompt = scene.prompt(turns)
    note = Note(prompt.late_note, prompt.retrieved)
    asked = Subject(Reply("", "stop"), prompt.messages, scene.character, scene.user, note=note)
    good, bad = build_check(probe.check, within=probe.within, judges=judges)(
        [
            replace(asked, reply=Reply(with_names(text, asked), "stop"))
            for text in (probe.planted.good, probe.planted.bad)
        ]
    )
    outcome, reason = _outcome(good, bad)
    return replace(vetted, outcome=outcome, reason=reason, good=good, bad=bad)


def _outcome(good: Grade, bad: Grade) -> tuple[Outcome, str]:
    if bad.passed:
        return "passes_the_bad", ""
    if good.passed is False:
        return "fails_the_good", good.reason
    for grade in (good, bad):
        if grade.passed is None:
            return "unscored", grade.reason
    return "can_fail", ""
