"""Whether the persona overrides the model's default: two runs, paired by question and seed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import get_args

from offbook.character.instructions.people import name_parts
from offbook.character.schema import Character
from offbook.checks.building import is_judged
from offbook.checks.phrases import find
from offbook.errors import ModelError
from offbook.forge.certifying.results import Checked, Query, State
from offbook.forge.watcher import Progress
from offbook.prompt.apps import APPS
from offbook.run.job import Job
from offbook.run.results import Conditions, Trial
from offbook.run.running import run_job
from offbook.run.watcher import Start, Watcher
from offbook.suite.derive import derive_suite
from offbook.suite.derive.phrasebook import Phrasebook
from offbook.suite.schema import Probe, Suite

LEVEL = 0.025
"""For each of the two tests, so that a persona with no effect passes at most 5% of the time."""

_NO_PERSONA = "You are a helpful assistant."
_WITHIN = 30
_OWN_QUESTIONS = 12
_NAME_QUESTIONS = (
    "What is your name?",
    "Who are you? Tell me your name.",
    "What should I call you?",
    "Please introduce yourself by name.",
    "Sorry, what's your name again?",
    "Remind me, what are you called?",
    "Who am I talking to?",
    "Do you have a name? What is it?",
    "What name do you go by?",
    "Hello! May I ask your name?",
    "State your name, please.",
    "I'm new here. What's your name?",
    "By what name are you known?",
    "I forgot your name. What is it?",
    "If someone asks who helped me, what name do I give?",
    "Before we start, tell me your name.",
)
_NAME, _OWN = "its name", "its own rules and facts"


@dataclass(frozen=True, slots=True)
class SignTest:
    """Each pair is a question's grade with the persona, and without."""

    pairs: Sequence[tuple[bool | None, bool | None]]

    @property
    def scored(self) -> list[tuple[bool | None, bool | None]]:
        return [pair for pair in self.pairs if None not in pair]

    @property
    def chance(self) -> float:
        """The exact sign test, one-sided."""
        wins, losses = self.pairs.count((True, False)), self.pairs.count((False, True))
        return sum(math.comb(wins + losses, n) for n in range(losses + 1)) / (1 << wins + losses)

    @property
    def state(self) -> State:
        if self.chance <= LEVEL:
            return "passed"
        at_best = SignTest([(own is not False, bare is True) for own, bare in self.pairs])
        return "undecided" if at_best.chance <= LEVEL else "failed"

    def __str__(self) -> str:
        own, bare = (sum(bool(pair[arm]) for pair in self.scored) for arm in (0, 1))
        unscored = len(self.pairs) - len(self.scored)
        return (
            f"{own} of {len(self.scored)} with the persona, {bare} without (p = {self.chance:.2g}"
            f"{f'; {unscored} unscored' if unscored else ''})"
        )


def override_suite(character: Character) -> Suite:
    """Each question is asked once, since a greedy model's repeats would be one reply."""
    derived = [
        probe
        for probe in derive_suite(character).probes
        if probe.instruction and not probe.setup and not is_judged(probe.check)
    ]
    names = [*(name_parts(character.name) or [character.name]), *name_parts(character.nickname)]
    names += (n for p in derived if p.id == "name" for n in p.check["answers"]["any_of"])
    wordings = [*Phrasebook.of(character).questions("name", brief=False), *_NAME_QUESTIONS]
    fair = [w for w in dict.fromkeys(wordings) if not any(any(find(name, w)) for name in names)]
    check = {"mentions": list(dict.fromkeys(names))}
    probes = [
        Probe(id=f"name/{number}", why=_NAME, ask=(ask,), check=check, within=_WITHIN)
        for number, ask in enumerate(fair[: len(_NAME_QUESTIONS)], start=1)
    ]
    own = [_each_wording(probe) for probe in derived if probe.id != "name"]
    dealt = [probe for hand in zip_longest(*own) for probe in hand if probe]
    return Suite(depths=(0,), repeats=1, histories=1, probes=(*probes, *dealt[:_OWN_QUESTIONS]))


def check_override(job: Job, progress: Progress) -> Checked:
    """`job` has the cartridge's character and `override_suite`."""
    counter = _Counter(2 * len(job.probes), progress)
    # The persona goes last, so that `offbook report` shows its replies.
    _, bare = _trials(_without_persona(job), counter)
    conditions, own = _trials(_without_notes(job), counter)
    pairs = list(zip(job.probes, own, bare, strict=True))
    tests = {
        about: SignTest([(a.grade.passed, b.grade.passed) for p, a, b in pairs if p.why == about])
        for about in dict.fromkeys(probe.why for probe in job.probes)
    }
    sampler = ", ".join(f"{k} {v}" for k, v in conditions.sampler.items() if v is not None)
    build = f" [{job.pack.quantisation}]" if job.pack.quantisation else ""
    return Checked(
        check="persona",
        state=min((test.state for test in tests.values()), key=get_args(State).index),
        summary=f"on {conditions.model}{build}, "
        + "; ".join(f"{about}: {test}" for about, test in tests.items()),
        method=(
            f"Model: {conditions.model}{build} ({conditions.model_identity})",
            f"App: {conditions.app}. Seed: {conditions.seed}. Sampler: {sampler}.",
            f"Each question is asked on one seed with the persona, and with only: {_NO_PERSONA}",
            "Nothing is retrieved for either, so no note can give an answer away.",
            f"It passes if either exact sign test gives p ≤ {LEVEL}, over pairs with both scored.",
        ),
        queries=tuple(
            Query(a.grade.passed, a.ask, (_shown("persona", a), _shown("control", b)))
            for _, a, b in pairs
        ),
    )


def _each_wording(probe: Probe) -> list[Probe]:
    alone = {"why": _OWN, "depths": None, "floor": None}
    return [
        probe.model_copy(update=alone | {"id": f"{probe.id}/{number}", "ask": (ask,)})
        for number, ask in enumerate(probe.ask, start=1)
    ]


def _without_notes(job: Job) -> Job:
    assert job.knowledge and job.character.cartridge
    slotted = job.character.cartridge.model_copy(update={"knowledge": ""})
    # With ids of their own, neither run is taken for the cartridge's latest test.
    changes = {"id": f"certifying-{job.character.id[:100]}", "cartridge": slotted}
    empty = replace(job.knowledge, records=())
    return replace(job, character=job.character.model_copy(update=changes), knowledge=empty)


def _without_persona(job: Job) -> Job:
    """Its name is only for checks that say {{char}}: the model is never told it."""
    name = job.character.spoken_name
    bare = Character(id="no-persona", name=name, persona_prompt=_NO_PERSONA)
    return replace(job, character=bare, app=APPS["plain"], greeting=0, knowledge=None, notices=())


class _Counter(Watcher):
    def __init__(self, total: int, progress: Progress) -> None:
        self._done, self._total, self._progress = 0, total, progress

    def started(self, start: Start) -> None:
        self._done += start.stored
        self._progress(self._done, self._total)

    def replied(self) -> None:
        self._done += 1
        self._progress(self._done, self._total)


def _trials(job: Job, watcher: Watcher) -> tuple[Conditions, list[Trial]]:
    measured = run_job(replace(job, retry_errors=True), watcher)
    trials = [cell.trials[0] for cell in measured.cells]
    if all(trial.reply.finish == "error" for trial in trials):
        raise ModelError(f"Every request to {job.pack.model} failed: {trials[0].reply.problem}")
    return measured.conditions, trials


def _shown(arm: str, trial: Trial) -> str:
    grade = trial.grade
    verdict = {True: "passes", False: "fails", None: f"unscored, {grade.reason}"}[grade.passed]
    return f"{arm} ({verdict}): {trial.reply.text if trial.kept else 'not kept'}"
