"""From `escape`'s options to its record, its probe, and the job that measures the probe."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from offbook import limits
from offbook.authoring.catching.probes import as_written
from offbook.cartridge.reading import read_character
from offbook.config.file import Config, read_config
from offbook.config.new_probes import adding, probe_flags, same_flags, steps_to_a_fix
from offbook.config.options import Options
from offbook.config.resolving import job_for, resolve_character
from offbook.errors import ConfigError, InputError, OffbookError
from offbook.logs.dates import DateError, read_date
from offbook.logs.sending import require_private
from offbook.models.spending import Purse
from offbook.production.escapes.dating import label_for
from offbook.production.escapes.ledger import Ledger, read_ledger
from offbook.production.escapes.probing import Choices, depth_of
from offbook.production.escapes.recording import (
    NOT_KEPT,
    Outcome,
    Recording,
    Report,
    draft_recording,
    with_recurrence,
)
from offbook.production.escapes.records import Escape, Label
from offbook.production.escapes.sightings import Sighting, exchange, in_a_log
from offbook.production.escapes.tally import Tally, tally_of
from offbook.run.job import Job
from offbook.run.results import Measurement
from offbook.run.running import require_answers, run_job
from offbook.run.watcher import Watcher
from offbook.suite.derive import derive_suite
from offbook.suite.reading import read_suite, suite_path_for


@dataclass(frozen=True, slots=True, kw_only=True)
class Wanted:
    """The command's own arguments, as they were typed."""

    card: Path
    place: str | None = None
    why: str | None = None
    ask: Sequence[str] = ()
    reply: str | None = None
    quote: str | None = None
    at_depth: int | None = None
    date: str | None = None
    release: str | None = None
    check: str | None = None
    setup: int | None = None
    floor: str | None = None
    no_run: bool = False
    dry_run: bool = False


def record_escape(
    wanted: Wanted, options: Options, purse: Purse, notify: Callable[[str], None]
) -> tuple[Outcome, Job | None]:
    """Writes the record and the suite, once all is known to be sound. The job is the probe's."""
    config, card = read_config(options.get("config")), read_character(wanted.card)
    ledger = read_ledger(card.path)
    releases = ledger.releases(card)
    card = replace(card, character=resolve_character(card, options))
    path = Path(options.get("suite") or suite_path_for(card.path))
    suite = read_suite(path) if path.exists() else derive_suite(card.character)
    whole = job_for(card, suite, path, config, options | {"depths": None})
    report = _report(wanted, ledger, config, notify)

    def require_leave(job: Job, *, model: bool, judge: bool) -> None:
        way_out = " --no-run records it without a model." if model else ""
        packs = [job.pack if model else None, job.judging.pack if judge else None]
        with adding(f"Nothing was written.{way_out}", ConfigError):
            require_private(filter(None, packs), allowed=bool(options.get("send_logs")))

    if report.seen and report.seen.place and "rubric" in (report.choices.check or ()):
        require_leave(whole, model=False, judge=True)
    recording = draft_recording(whole, suite, ledger, releases, report, purse)
    probing, job = recording.probing, None
    again = ["offbook", "escape", str(card.path), recording.escape.id, *same_flags(options)]
    outcome = Outcome(recording=recording, dry_run=wanted.dry_run, again=shlex.join(again))
    if (probe := probing.probe) and not (wanted.dry_run or wanted.no_run):
        one: Options = {"probes": [probe.id], "depths": _depths(recording, options)}
        job = job_for(card, probing.suite, path, config, options | one)
        if probing.is_logged:
            require_leave(job, model=True, judge="rubric" in probe.check)
        fix = ["offbook", "fix", str(card.path), *same_flags(options), "--probe", probe.id]
        steps = steps_to_a_fix(job, probe.id, options)
        outcome = replace(outcome, steps=steps, fix=shlex.join(fix) if probe.instruction else None)
    if not wanted.dry_run:
        recording.write()
    return outcome, job


def measure_escape(
    outcome: Outcome, job: Job, watcher: Watcher, purse: Purse
) -> tuple[Outcome, Measurement]:
    """Adds what the run showed to the record."""
    with adding(f"The escape and its probe are written. To run it: {outcome.again}", OffbookError):
        measurement = run_job(job, watcher, purse)
        require_answers(measurement)
    escape = with_recurrence(outcome.recording.escape, measurement)
    if escape != outcome.recording.escape:
        # Read again, since another escape may have been recorded during the run.
        read_ledger(job.card_path).with_record(escape).write()
    return replace(outcome, recording=replace(outcome.recording, escape=escape)), measurement


def tally_escapes(path: Path) -> Tally:
    card = read_character(path)
    ledger = read_ledger(card.path)
    return tally_of(ledger, ledger.releases(card), datetime.now(UTC))


def name_release(path: Path, name: str, date: str | None) -> tuple[Label, Ledger]:
    """The label, and the file as it was."""
    card = read_character(path)
    ledger = read_ledger(card.path)
    label = label_for(ledger, ledger.releases(card), name, _date(date))
    if label != ledger.records.get(label.id):
        ledger.with_record(label).write()
    return label, ledger


def _depths(recording: Recording, options: Options) -> Sequence[int] | None:
    """The fault's own too, even if the probe was in the suite already."""
    probe, suite = recording.probing.probe, recording.probing.suite
    assert probe is not None
    depth = depth_of(probe, recording.escape)
    if options.get("depths") or depth is None or suite.history == "replay":
        return options.get("depths")
    return [*(probe.depths or suite.depths), depth]


def _date(typed: str | None) -> datetime | None:
    try:
        return None if typed is None else read_date(typed)
    except DateError as error:
        raise InputError(f"--date: {error}") from None


def _report(
    wanted: Wanted, ledger: Ledger, config: Config, notify: Callable[[str], None]
) -> Report:
    def redacted(flag: str, text: str | None) -> str:
        if len(text := text or "") > limits.FIELD_CHARS:
            raise InputError(f"{flag} is over the limit of {limits.FIELD_CHARS:,} characters.")
        text = text.encode("utf-8", "replace").decode().replace("\r\n", "\n")
        return config.redaction.apply(text.strip())

    ask = list(dict.fromkeys(redacted("--ask", each) for each in wanted.ask))
    reply, quote = redacted("--reply", wanted.reply), redacted("--quote", wanted.quote)
    typed = {"check": wanted.check, "floor": wanted.floor, "ask": [*map(as_written, ask)] or None}
    choices = Choices(**probe_flags(dict(typed)), setup=wanted.setup)
    amends = ledger.records.get((wanted.place or "").removeprefix("escape-"))
    amends = amends if isinstance(amends, Escape) else None
    seen = None
    if wanted.place and wanted.reply is not None:
        raise ConfigError("Give a place in a log, or an escape, or --reply: only one of them.")
    if wanted.setup and (amends or not wanted.place):
        raise ConfigError("--setup takes earlier turns from a log, so give the place in the log.")
    if amends:
        if amends.ask and amends.reply:
            bad = exchange(amends.ask, amends.reply, quote or amends.quote or "")
            depth = amends.depth if wanted.at_depth is None else wanted.at_depth
            seen = Sighting(bad=bad, depth=depth, place=amends.place)
        elif wanted.check or quote or ask:
            raise InputError(f"{amends.id}: {NOT_KEPT}")
    elif wanted.place:
        seen = in_a_log(wanted.place, wanted.at_depth, quote, config.redaction, notify)
    elif ask and wanted.reply is not None:
        seen = Sighting(bad=exchange(ask[0], reply, quote), depth=wanted.at_depth)
    else:
        raise ConfigError(
            "Give the reply's place in a log, as in chats.jsonl:12, or both --ask and --reply. "
            f"To see what is recorded: offbook escape list {shlex.quote(str(wanted.card))}"
        )
    if seen:
        seen.bad.require_sound()
    return Report(
        seen=seen,
        amends=amends,
        why=" ".join(redacted("--why", wanted.why).split()) or None,
        date=_date(wanted.date),
        release=wanted.release,
        choices=choices,
    )
