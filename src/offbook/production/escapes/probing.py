"""An escape's probe, in a suite that is not yet written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from offbook import limits
from offbook.authoring.catching.grading import Grader, outcome
from offbook.authoring.catching.probes import doubts_about, draft_probe, twin_of
from offbook.authoring.catching.ranking import checks_that_catch, fair_checks
from offbook.authoring.catching.terms import Catch
from offbook.authoring.catching.windows import NO_WINDOW
from offbook.checks.building import is_judged
from offbook.checks.seam import Grade
from offbook.errors import InputError, RunError
from offbook.logs.secrets import REDACTED
from offbook.production.escapes.choosing import meant
from offbook.production.escapes.records import Escape
from offbook.production.escapes.sightings import Sighting
from offbook.run.job import Job
from offbook.suite.schema import Probe, Suite
from offbook.suite.writing import draft_with_probe
from offbook.text import free_name


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    """The parts of the probe that the user gave."""

    ask: tuple[str, ...] = ()
    check: Mapping[str, Any] | None = None
    floor: float | None = None
    setup: int | None = None
    """How many of the user's earlier turns it keeps."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Probing:
    suite: Suite
    """As its file is, or will be."""
    probe: Probe | None = None
    data: bytes | None = None
    """The file to be; None if it stays as it is."""
    is_new_file: bool = False
    grade: Grade | None = None
    """The escaped reply's; None if there is no probe, or the reply was not kept."""
    check: Mapping[str, Any] | None = None
    """For this fault. It may be known though no probe could be made."""
    is_logged: bool = False
    problem: str | None = None
    """Why there is no probe."""
    others: tuple[Catch, ...] = ()
    """The other checks that fail the reply."""
    notices: tuple[str, ...] = ()


def mark_of(escape: Escape) -> str:
    """In the `why` of a probe that it added."""
    return f"Escape {escape.id}"


def make_probe(
    job: Job, suite: Suite, grader: Grader, escape: Escape, seen: Sighting, choices: Choices
) -> Probing:
    """Whatever stops the probe is its `problem`, so that the escape is still recorded."""
    check, catches, failing = choices.check, [], None
    try:
        if check:
            known = [probe for probe, _ in fair_checks(job, seen.bad)]
            known += [probe for probe in job.suite.probes if not is_judged(probe.check)]
            instruction = next((probe.instruction for probe in known if probe.check == check), None)
        else:
            catches = checks_that_catch(job, seen.bad)
            if not (catch := meant(catches, seen.bad, escape.why, job.character.spoken_name)):
                which = "is known to be for this fault" if catches else "fails the reply"
                raise InputError(f"No ready check {which}.")
            check, instruction = catch.check, catch.instruction
            catches.remove(catch)
        grade, within = grader.grade_and_window(seen.bad, check)
        if grade.passed is not False:
            catches = checks_that_catch(job, seen.bad)
            raise InputError(f"A probe's check must fail the reply, but yours {outcome(grade)}.")
        failing = check
        probe = _worded(
            draft_probe(grader, seen.bad, check, within, choices.setup), job, seen, choices
        )
        made = _placed(job, suite, escape, probe.model_copy(update={"instruction": instruction}))
    except (InputError, RunError) as error:
        return Probing(suite=suite, check=failing, problem=str(error), others=tuple(catches))
    is_logged = bool(seen.place) and (not choices.ask or bool(probe.setup))
    return replace(made, check=check, grade=grade, is_logged=is_logged, others=tuple(catches))


def _worded(probe: Probe, job: Job, seen: Sighting, choices: Choices) -> Probe:
    if REDACTED.strip("[]") in str(probe.check.get("never_says", "")):
        raise InputError(
            "The quoted words are redacted, and no model will say them so. Describe their shape "
            "with a `never_matches` check."
        )
    if seen.place and job.keep == "none" and (choices.setup or not choices.ask):
        raise InputError(
            "`keep` is `none`, so no message of the log's is copied into the suite. Give a "
            "wording of your own with --ask, and no --setup."
        )
    own = {"ask": choices.ask, "setup": probe.setup if choices.setup else ()} if choices.ask else {}
    return probe.model_copy(update={**own, "floor": choices.floor})


def _placed(job: Job, suite: Suite, escape: Escape, probe: Probe) -> Probing:
    assert job.suite_path is not None
    if job.suite_path.exists() and (twin := twin_of(probe, suite.probes)):
        return Probing(suite=suite, probe=twin)
    depths = None
    if (depth := depth_of(probe, escape)) is not None and depth not in suite.depths:
        # A replayed suite could not run at a depth that its logs do not reach.
        depths = None if suite.history == "replay" else tuple(sorted((*suite.depths, depth)))
    ending = "" if escape.why.endswith(tuple(".!?。！？")) else "."
    update = {
        "id": free_name(f"escape-{escape.id}", {each.id for each in suite.probes}),
        "why": f"{escape.why}{ending} {mark_of(escape)}, {escape.date[:10]}.",
        "depths": depths,
    }
    probe = probe.model_copy(update=update)
    data, longer = draft_with_probe(job.suite_path, probe, suite, job.character)
    probe = next(each for each in longer.probes if each.id == probe.id)
    is_new, doubts = not job.suite_path.exists(), tuple(_doubts(probe, escape))
    return Probing(suite=longer, probe=probe, data=data, is_new_file=is_new, notices=doubts)


def depth_of(probe: Probe, escape: Escape) -> int | None:
    """At which its `ask` comes where the fault did."""
    if escape.depth is None:
        return None
    return min(max(escape.depth - len(probe.setup), 0), limits.DEPTH)


def _doubts(probe: Probe, escape: Escape) -> Iterator[str]:
    yield from doubts_about(probe.check)
    if probe.within is None:
        yield NO_WINDOW
    if escape.probe and escape.probe != probe.id:
        yield f"This replaces {escape.probe} in the record. Delete that one if it is not wanted."
