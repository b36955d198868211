"""Probes that once counted and are advisory now, over which no gate may pass in silence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from offbook.approvals.record import Approval
from offbook.checks.calibration.shelf import Shelf
from offbook.checks.calibration.trust import Trust
from offbook.checks.judges.seam import JUDGED_KEYS
from offbook.checks.spec import one_or_more
from offbook.gate.changes import SuiteChange
from offbook.gate.entry import Entry
from offbook.gate.strictness import wordings
from offbook.run.job import Job
from offbook.run.judging import language_judged
from offbook.stats.judging import JudgeError, combined
from offbook.suite.schema import Probe

JUDGES = "judges"
"""The name under which lapses are accepted. A probe's own may have been given for its floor."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Lapses:
    required: tuple[str, ...] = ()
    """They counted in the last approval or at the git baseline, so keep the gate undecided."""
    accepted: tuple[SuiteChange, ...] = ()
    stale: tuple[str, ...] = ()
    """The other advisory probes for which there are labels, but not for today's judge."""
    notices: tuple[str, ...] = ()


class _Form(NamedTuple):
    """What makes a probe the same one, whatever its id, floor and mechanical keys."""

    asks: list[str]
    judged: dict[str, Any]


def find_lapses(entry: Entry, trusts: Mapping[str, Trust], last: Approval | None) -> Lapses:
    job = entry.candidate
    advisory = [
        probe
        for probe in job.probes
        if probe.id in trusts
        and trusts[probe.id].advisory
        and not probe.is_waived_at(job.depths_of(probe))
    ]
    notices = [*_recalibrations(entry, trusts), *_new_languages(job, trusts)]
    if not advisory:
        return Lapses(notices=tuple(notices))
    precedents = {f"at {entry.origin.text}": _counted_at_the_ref(entry)}
    if last:
        precedents[f"in the last approval ({last.title})"] = _counted_in(last)
    required, accepted = [], []
    for where, counted in precedents.items():
        lapsed = [probe.id for probe in advisory if _has_lapsed(probe, counted, entry)]
        what = f"{', '.join(lapsed)} counted {where}, but no validated judge is left"
        if lapsed and (reason := entry.lapses_accepted):
            accepted.append(
                SuiteChange(name=JUDGES, kind="weakened", what=what, run_as=None, accepted=reason)
            )
        elif lapsed:
            required += lapsed
            notices.append(f"The gate cannot pass: {what}.")
    shelf = Shelf(job.judging.calibrations)
    stale = (
        probe.id
        for probe in advisory
        if any(each.state == "stale" for each in trusts[probe.id].judges)
        or _could_count(probe, job, shelf)
    )
    return Lapses(
        required=tuple(required),
        accepted=tuple(accepted),
        stale=tuple(stale),
        notices=tuple(notices),
    )


def _has_lapsed(probe: Probe, counted: Mapping[str, _Form], entry: Entry) -> bool:
    now = _form(probe.ask, probe.check)
    if now in counted.values():
        return True
    # To accept a new check is to accept that it is not calibrated; to accept a floor is not.
    accepted = any(c.name == probe.id and c.accepted is not None for c in entry.suite_changes)
    return probe.id in counted and not (accepted and counted[probe.id].judged != now.judged)


def _counted_in(approval: Approval) -> dict[str, _Form]:
    counted = {cell.probe for cell in approval.record.cells if cell.counts}
    return {
        probe["id"]: _form(one_or_more(probe["ask"]), probe["check"])
        for probe in approval.suite["probes"]
        if probe["id"] in counted
    }


def _counted_at_the_ref(entry: Entry) -> dict[str, _Form]:
    suite, shelf = entry.earlier_suite, entry.earlier_calibrations
    if not (suite and shelf):
        return {}
    return {
        probe.id: _form(probe.ask, probe.check)
        for probe in suite.probes
        if not probe.is_waived_at(probe.depths or suite.depths)
        and _could_count(probe, entry.candidate, shelf)
    }


def _could_count(probe: Probe, job: Job, shelf: Shelf) -> bool:
    """With the right judge: which one was named, perhaps by a flag, is recorded nowhere."""
    if not (kinds := [kind for kind in JUDGED_KEYS if kind in probe.check]):
        return True
    language = language_judged(probe, job.reference or job.character)
    errors = [shelf.best_error(kind, probe.check[kind], language) for kind in kinds]
    found = [error for error in errors if error]
    return found == errors and combined(found, with_rules=False).least_skill > 0


def _form(ask: Sequence[str], check: Mapping[str, Any]) -> _Form:
    judged = {key: check[key] for key in (*JUDGED_KEYS, "language") if key in check}
    return _Form(sorted(wordings(ask)), judged)


def _recalibrations(entry: Entry, trusts: Mapping[str, Trust]) -> Iterator[str]:
    """Kinder figures lift every corrected rate, so a change to them is gated in plain sight."""
    if not (shelf := entry.earlier_calibrations):
        return
    checks = {probe.id: probe.check for probe in entry.candidate.probes}
    changed = defaultdict(list)
    for probe, trust in trusts.items():
        for now in trust.judges:
            if now.judge:
                then = shelf.validation(now.judge, checks[probe][now.kind], now.language)
                if then.error != now.error:
                    said = f"It was {_figures(then.error)}, and is now {_figures(now.error)}"
                    changed[now.kind, said].append(probe)
    for (kind, said), probes in changed.items():
        yield (
            f"The calibration of the `{kind}` judge differs from that at {entry.origin.text}, for "
            f"{', '.join(probes)}. {said}."
        )


def _figures(error: JudgeError | None) -> str:
    if not error:
        return "absent"
    shares = {"sensitivity": error.sensitivity, "specificity": error.specificity}
    return " with ".join(
        f"{name} {share.value:.0%} ({share.low:.0%} to {share.high:.0%})"
        for name, share in shares.items()
    )


def _new_languages(job: Job, trusts: Mapping[str, Trust]) -> Iterator[str]:
    moved = defaultdict(list)
    for probe in job.probes if job.reference else ():
        if (trust := trusts.get(probe.id)) and not trust.advisory:
            was, now = trust.judges[0].language, language_judged(probe, job.character)
            if was != now:
                moved[was, now].append(probe.id)
    for (was, now), probes in moved.items():
        yield (
            f"The edit changes the language of {', '.join(probes)} from '{was}' to '{now}'. This "
            f"gate goes by the labels in '{was}'; later ones will need labels in '{now}'."
        )
