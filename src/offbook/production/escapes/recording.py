"""From a report of a fault to its record and its probe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from offbook import files
from offbook.authoring.catching.grading import Grader, open_grader
from offbook.authoring.catching.probes import without_folders
from offbook.authoring.catching.terms import Steps
from offbook.checks.seam import Grade
from offbook.errors import InputError
from offbook.models.spending import Purse
from offbook.production.escapes.dating import checked_label, now, past, release_of
from offbook.production.escapes.hindsight import with_hindsight
from offbook.production.escapes.ledger import Ledger
from offbook.production.escapes.probing import Choices, Probing, make_probe, mark_of
from offbook.production.escapes.records import (
    Escape,
    Recurrence,
    escape_id,
    fingerprint,
    last_moment,
)
from offbook.production.escapes.sightings import Sighting
from offbook.production.releases import Release, find_release, in_force
from offbook.run.job import Job
from offbook.run.results import Measurement
from offbook.suite.schema import Suite

NOT_KEPT = "Its words were not kept. Give its place in the log, or --ask and --reply, again."


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """What the user says of a fault, redacted."""

    seen: Sighting | None
    """None only for a recorded escape whose words were not kept."""
    amends: Escape | None = None
    """The escape that was named by its id."""
    why: str | None = None
    date: datetime | None = None
    release: str | None = None
    choices: Choices


@dataclass(frozen=True, slots=True, kw_only=True)
class Recording:
    ledger: Ledger
    """As it was."""
    escape: Escape
    earlier: Escape | None
    probing: Probing
    job: Job
    notices: tuple[str, ...]

    def write(self) -> None:
        """The record first: it is kept even if the suite cannot be written."""
        if self.escape != self.earlier:
            self.ledger.with_record(self.escape).write()
        if self.probing.data is not None:
            assert self.job.suite_path is not None
            files.write_whole(self.job.suite_path, self.probing.data)


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    recording: Recording
    dry_run: bool
    again: str
    """The shell command that names this escape."""
    steps: Steps | None = None
    """None if the probe is not run."""
    fix: str | None = None
    """The command that looks for a remedy; None unless the probe guards a line."""


def draft_recording(
    job: Job,
    suite: Suite,
    ledger: Ledger,
    releases: Sequence[Release],
    report: Report,
    purse: Purse,
) -> Recording:
    """Nothing is written. `suite` is as the job's file has it."""
    escape, earlier = _record(job, ledger, releases, report)
    seen = report.seen
    job_as_logged = replace(job, user=(seen and seen.user) or job.user)
    # Only a rubric that the user gave may take the reply to a judge's model.
    offline = "rubric" not in (report.choices.check or ())
    with open_grader(job_as_logged, purse, offline=offline) as grader:
        probing = _its_own(suite, grader, escape, report)
        if not probing and seen:
            probing = make_probe(job_as_logged, suite, grader, escape, seen, report.choices)
            escape = _with_probe(escape, probing, seen, job)
    probing = probing or Probing(suite=suite, problem=NOT_KEPT)
    was = earlier and (earlier.probe, earlier.release)
    if seen and was != (escape.probe, escape.release):
        release = find_release(releases, escape.release or "")
        escape = with_hindsight(escape, probing, seen, job_as_logged, ledger, release)
    if probing.grade and job.keep == "none":
        probing = replace(probing, grade=Grade(False, "(not kept)"))  # A reason quotes the reply.
    if escape != earlier:
        escape = escape.model_copy(update={"recorded": now()})
    doubts = list(_doubts(job, releases, report, escape, earlier))
    if probing.probe and report.choices.floor not in (None, probing.probe.floor):
        doubts.append(f"--floor changes no probe that is there. Edit {job.suite_path} instead.")
    return Recording(
        ledger=ledger,
        escape=escape,
        earlier=earlier,
        probing=probing,
        job=job,
        notices=(*ledger.notices, *doubts, *probing.notices),
    )


def with_recurrence(escape: Escape, measurement: Measurement) -> Escape:
    """A probe that was once shown to fail stays so, as after the fix."""
    scored = sum(cell.scored for cell in measurement.cells)
    found = Recurrence(
        model=without_folders(measurement.conditions.model),
        card_version=measurement.conditions.card_version,
        failed=scored - sum(cell.passed for cell in measurement.cells),
        scored=scored,
    )
    if not scored or found == escape.recurrence or (escape.recurrence and escape.recurrence.failed):
        return escape
    return escape.model_copy(update={"recurrence": found, "recorded": now()})


def _record(
    job: Job, ledger: Ledger, releases: Sequence[Release], report: Report
) -> tuple[Escape, Escape | None]:
    """The record, before any probe is made, and the one that the file has for it."""
    seen, amends = report.seen, report.amends
    stated = past(report.date or (seen.date if seen else None))
    date = stated or (amends.date if amends else now())
    if report.release is not None:
        named = find_release(releases, report.release)
        release: str | None = named.name if named else checked_label(report.release)
    else:
        current = in_force(releases, last_moment(date))
        release = current.name if current else None
    when = {"date": date, "release": release, "release_named": report.release is not None}
    if amends:
        if report.release is None and (amends.release_named or not stated):
            when = {"date": date}
        said = {"why": report.why or amends.why, "depth": seen.depth if seen else amends.depth}
        return amends.model_copy(update=when | said), amends
    assert seen is not None
    words = fingerprint(seen.bad.ask, seen.bad.reply)
    for each in reversed(ledger.escapes):
        is_undated = not stated and report.release is None
        is_same_day = report.release is None and each.date[:10] == date[:10]
        if each.words == words and (
            is_undated or is_same_day or release_of(each, releases) == release
        ):
            return each, each
    if not report.why:
        raise InputError('Say what was wrong with the reply, as in --why "Gave a wrong price."')
    exchange = {} if job.keep == "none" else {"ask": seen.bad.ask, "reply": seen.bad.reply}
    fields = {"id": escape_id(words, release, ledger.records), "why": report.why, "words": words}
    about = {"place": seen.place, "depth": seen.depth, "recorded": now()}
    return Escape.model_validate({**fields, **when, **about, **exchange}), None


def _its_own(suite: Suite, grader: Grader, escape: Escape, report: Report) -> Probing | None:
    """The probe that it has, which its author may have edited, unless another is asked for."""
    probe = next((each for each in suite.probes if each.id == escape.probe), None)
    probe = probe or next((p for p in suite.probes if mark_of(escape) in (p.why or "")), None)
    choices, bad = report.choices, report.seen and report.seen.bad
    if probe is None:
        return None
    if bad and (
        choices.check not in (None, probe.check)
        or choices.setup not in (None, len(probe.setup))
        or not set(choices.ask) <= {*probe.ask, bad.ask}
        or bad.quote not in ("", escape.quote)
    ):
        return None
    found = Probing(suite=suite, probe=probe, is_logged=escape.probe_is_logged)
    # A judge of rubrics is not sent the reply again only to say the same.
    if not bad or "rubric" in probe.check:
        return found
    if (grade := grader.grade(bad, probe.check, probe.within)).passed:
        edited = f"As it now stands, {probe.id} passes the reply that escaped. Mend its check."
        return replace(found, notices=(edited,))
    return replace(found, grade=grade if grade.passed is False else None)


def _with_probe(escape: Escape, probing: Probing, seen: Sighting, job: Job) -> Escape:
    update: dict[str, object] = {}
    if seen.bad.quote and job.keep != "none" and (probing.probe or not escape.probe):
        update["quote"] = seen.bad.quote
    if (probe := probing.probe) and (probe.id != escape.probe or probing.data is not None):
        update |= {"probe": probe.id, "probe_is_logged": probing.is_logged, "recurrence": None}
    return escape.model_copy(update=update)


def _doubts(
    job: Job, releases: Sequence[Release], report: Report, escape: Escape, earlier: Escape | None
) -> Iterator[str]:
    seen = report.seen
    if earlier and not report.amends and report.why not in (None, earlier.why):
        yield f"The record keeps its `why`. To change it, give {escape.id} after the card."
    if seen and seen.character not in (None, job.character.name, job.character.spoken_name):
        yield f"The log's character is {seen.character}, but the card's is {job.character.name}."
    if seen and seen.place and not (earlier or seen.date or report.date):
        yield "The log has no date, so today's is used. Give another with --date."
    if report.release is not None and not find_release(releases, report.release):
        known = f" The card's releases are {', '.join(each.name for each in releases)}."
        yield (
            f"'{escape.release}' is taken as a label of your own. For it to count in the trend, "
            f"date it with `offbook escape release`.{known if releases else ''}"
        )
    elif not earlier and not escape.release:
        yield (
            "No release is known for that date. Name one with --release, or date your own with "
            "`offbook escape release`."
        )
