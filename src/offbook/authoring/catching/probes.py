"""Making a probe from a bad reply, and adding it to the suite."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import regex

from offbook import files
from offbook.authoring.catching.grading import Grader, open_grader, outcome
from offbook.authoring.catching.terms import BadReply
from offbook.checks.spec import one_or_more, read_spec
from offbook.checks.values import BadValueError
from offbook.errors import InputError
from offbook.phrases import one_line
from offbook.run.job import Job
from offbook.suite.derive import derive_suite
from offbook.suite.derive.ids import slug
from offbook.suite.keys import PROBE_READERS
from offbook.suite.reading import read_suite, suite_path_for
from offbook.suite.schema import Probe
from offbook.suite.writing import draft_with_probe
from offbook.text import count_words, free_name

_MACRO_OPENING = regex.compile(r"(?i)\{(?=\{)|<(?=(?:user|bot|char)>)")
_MOST_SETUP = 4  # Each turn costs one more reply a trial.
_RECURRING_WORDS = 5  # A model seldom says a longer phrase twice.


def probe_for(
    job: Job,
    bad: BadReply,
    check: Mapping[str, Any],
    *,
    instruction: str | None = None,
    why: str | None = None,
) -> Probe:
    """Raises InputError unless `check` fails the reply. Gives the suite's own, if it has its twin.

    Earlier turns become `setup` only if the check needs them, as for a reply that copies another.
    """
    bad.require_sound()
    try:
        check = read_spec(check)
    except BadValueError as error:
        raise InputError(f"The check cannot be used: {error.problem}") from None
    with open_grader(job) as grader:
        grade, within = grader.grade_and_window(bad, check)
        if grade.passed is not False:
            raise InputError(
                f"A probe's check must fail the bad reply, but `{', '.join(check)}` "
                f"{outcome(grade)}. Choose another check, or quote the offending words."
            )
        probe = draft_probe(grader, bad, check, within)
    name = free_name(slug("caught", probe.id), {each.id for each in job.suite.probes})
    told = {"id": name, "instruction": instruction, "why": one_line(why or "") or None}
    return twin_of(probe, job.suite.probes) or probe.model_copy(update=told)


def add_probe(job: Job, probe: Probe) -> Path:
    """Gives the suite's file. A new one also holds the derived suite; a twin is not added."""
    path = job.suite_path or suite_path_for(job.card_path)
    if not path.exists():
        suite = derive_suite(job.character)
    elif twin_of(probe, (suite := read_suite(path)).probes):
        return path
    elif any(each.id == probe.id for each in suite.probes):
        raise InputError(f"{path}: another probe is now called {probe.id}. Make the probe again.")
    files.write_whole(path, draft_with_probe(path, probe, suite, job.character)[0])
    return path


def draft_probe(
    grader: Grader,
    bad: BadReply,
    check: Mapping[str, Any],
    within: int | None,
    setup: int | None = None,
) -> Probe:
    """Its id is only a stem. It keeps `setup` earlier turns, or as few as the check needs."""
    starts = [at for at, turn in enumerate(bad.history) if turn.role == "user"][::-1]
    if setup is None:
        shorter = (replace(bad, history=bad.history[at:]) for at in starts[: _MOST_SETUP + 1])
        grades = (grader.grade(each, check, within) for each in shorter)
        setup = next((turns for turns, grade in enumerate(grades) if grade.passed is False), 0)
    *earlier, ask = (as_written(bad.history[at].content) for at in starts[setup::-1])
    try:
        (ask,) = PROBE_READERS["ask"](ask, "ask")
    except BadValueError as error:
        raise InputError(f"The user's message cannot be a probe's: {error.problem}") from None
    return Probe(
        id=next(iter(check)), ask=(ask,), check=dict(check), setup=tuple(earlier), within=within
    )


def as_written(text: str) -> str:
    """A turn that is sent as `text`: a chat expands no macros, but a probe would."""
    return _MACRO_OPENING.sub(r"\g<0>{{noop}}", text)


def without_folders(model: str) -> str:
    """A suite is shared, so it names no folder of this machine."""
    backend, _, name = model.partition(":")
    return f"{backend}:{PurePath(name).name}" if PurePath(name).is_absolute() else model


def twin_of(probe: Probe, others: Iterable[Probe]) -> Probe | None:
    """The one that asks and checks the same."""
    test = probe.ask, probe.setup, probe.check
    return next((each for each in others if (each.ask, each.setup, each.check) == test), None)


def doubts_about(check: Mapping[str, Any]) -> Iterator[str]:
    phrases = one_or_more(check.get("never_says", []))
    if check.keys() == {"never_says"} and min(map(count_words, phrases)) > _RECURRING_WORDS:
        yield (
            "This check forbids only long phrases, which a model seldom says twice, so it may "
            "pass replies that have the fault. Prefer a word or two."
        )
