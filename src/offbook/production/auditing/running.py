"""One pass over the logs, a batch of replies at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from offbook.authoring.catching.reach import reach_of
from offbook.checks.building import build_check, is_judged
from offbook.checks.calibration.trust import Trust
from offbook.checks.faults.runs import runs_in
from offbook.checks.names import named
from offbook.checks.seam import Grade
from offbook.errors import CostLimitError, InputError
from offbook.logs import Redaction, read_logs
from offbook.logs.sending import require_private
from offbook.models.spending import Purse
from offbook.production.auditing.banding import Banded, Banding
from offbook.production.auditing.replies import Replies
from offbook.production.auditing.results import Audit, Audited, BandRate, StoredTest
from offbook.production.auditing.stored import latest_test
from offbook.production.auditing.tally import Counts, Tally
from offbook.run.grading import label_of
from offbook.run.job import Job
from offbook.run.judging import trust_in
from offbook.suite.schema import Probe

Progress = Callable[[str, int, int | None], None]
"""Hears what is being done, to how many replies so far, and of how many if that is known."""


_BATCH = 128
_JUDGED_BATCH = 16
_NOTICES = 20
_UNPAID = Grade(None, "--max-cost was reached")


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditJob:
    job: Job
    """Its model is never opened. Probes that it names are run whether or not they apply."""
    logs: Sequence[Path]
    redaction: Redaction
    characters: Sequence[str] = ()
    """What else the logs call the character."""
    user: str | None = None
    """For logs that do not name the user."""
    depths: Sequence[int] | None = None
    sample: int | None = None
    """How many replies in each band the judges read. With None, none is opened."""
    send_logs: bool = False
    flags: Sequence[str] = ()
    """Those that `escape` needs too, if it is to redact and keep as this does."""


def run_audit(asked: AuditJob, progress: Progress = lambda *_: None) -> Audit:
    job, character = asked.job, asked.job.character
    probes, not_applicable, not_judged = _chosen(asked)
    test = latest_test(job, {probe.id for probe in probes})
    tested = [depth for _, depth in test.rates] if test else []
    starts = sorted({0, *(asked.depths or [*job.suite.depths, *tested])})
    names = [character.name, character.spoken_name, *asked.characters]
    replies = Replies(character, [asked.redaction.apply(name) for name in names], asked.user)
    notices = _Notices()
    banding = Banding(starts, asked.sample or 0, job.seed)
    with closing(job.open_judges(None, Purse(job.max_cost))) as judges:
        trusts = {probe.id: trust_in(probe, character, judges) for probe in probes}
        checks = (build_check(each.check, within=each.within, judges=judges) for each in probes)
        tallies = [
            Tally(probe, check, len(starts), asked.redaction, job.keep)
            for probe, check in zip(probes, checks, strict=True)
        ]
        chats = read_logs(asked.logs, asked.redaction, notices.add)
        for batch in _batches(banding.banded(replies.of(chats)), _BATCH):
            for tally in tallies:
                if not is_judged(tally.probe.check):
                    tally.grade(batch)
            runs_in.cache_clear()  # Each holds many times its reply, which will not come again.
            progress("Checking", sum(banding.replies), None)
        if not any(banding.replies):
            raise InputError(_nothing_to_check(asked, replies))
        _judge(
            [each for each in tallies if is_judged(each.probe.check)], banding.sample(), progress
        )
    return Audit(
        card_file=str(job.card_path),
        card_name=character.name,
        flags=asked.flags,
        chats=replies.chats,
        messages=replies.messages,
        redacted=replies.redacted,
        others=replies.others,
        bands=banding.bands(),
        audited=tuple(_audited(job, each, starts, test, trusts[each.probe.id]) for each in tallies),
        not_applicable=not_applicable,
        not_judged=not_judged,
        sample=asked.sample,
        test=test,
        notices=(*job.notices, *notices.all()),
    )


def _chosen(asked: AuditJob) -> tuple[list[Probe], dict[str, str], tuple[str, ...]]:
    job = asked.job
    reaches = {} if job.only else reach_of(job.probes, job.character)
    not_applicable = {probe: why_not for probe, (why_not, _) in reaches.items() if why_not}
    apply = [probe for probe in job.probes if probe.id not in not_applicable]
    not_judged = tuple(each.id for each in apply if is_judged(each.check) and not asked.sample)
    probes = [probe for probe in apply if probe.id not in not_judged]
    if not probes:
        raise InputError(
            f"{job.suite_path or job.card_path}: "
            + (
                "each check that would run needs a judge. Add --sample N to have it read N "
                "replies in each band of depths."
                if not_judged
                else "none of its checks applies to any reply. Name one that does with --probe, "
                "or add the general ones with `offbook init`."
            )
        )
    if job.judging.pack and any("rubric" in probe.check for probe in probes):
        require_private([job.judging.pack], allowed=asked.send_logs)
    return probes, not_applicable, not_judged


class _Notices:
    def __init__(self) -> None:
        self._first: list[str] = []
        self._more = 0

    def add(self, notice: str) -> None:
        if len(self._first) < _NOTICES:
            self._first.append(notice)
        else:
            self._more += 1

    def all(self) -> list[str]:
        more = f"More was left out: {self._more:,} further notices are not shown."
        return [*self._first, more] if self._more else self._first


def _batches(replies: Iterable[Banded], size: int) -> Iterator[list[Banded]]:
    rest = iter(replies)
    return iter(lambda: list(islice(rest, size)), [])


def _judge(tallies: Sequence[Tally], sample: Sequence[Banded], progress: Progress) -> None:
    done = 0
    for batch in _batches(sample if tallies else (), _JUDGED_BATCH):
        progress("Judging", done, len(sample))
        for tally in tallies:
            try:
                tally.grade(batch)
            except CostLimitError:
                for band, logged in batch:
                    tally.add(band, logged, _UNPAID, quotes=False)
        done += len(batch)


def _nothing_to_check(asked: AuditJob, replies: Replies) -> str:
    place = ", ".join(map(str, asked.logs))
    if replies.chats or not replies.other_names:
        return f"{place}: no chat in it has a reply to the user, so there is nothing to check."
    return (
        f"{place}: no chat in it is with {asked.job.character.name}. It has "
        f"{', '.join(map(repr, replies.other_names))}. If that is the same character, add "
        "--character NAME."
    )


def _audited(
    job: Job, tally: Tally, starts: Sequence[int], test: StoredTest | None, trust: Trust | None
) -> Audited:
    probe = tally.probe

    def rate(start: int, counts: Counts) -> BandRate:
        estimate = counts.estimate()
        # A judge's rate is not the true one, which is what a floor is about.
        floor = None if trust or probe.waived(start, None) else probe.floor
        return BandRate(
            passed=counts.passed,
            unscored=counts.unscored,
            estimate=estimate,
            suite=test.rates.get((probe.id, start)) if test else None,
            below_floor=floor is not None and estimate.is_below(floor),
        )

    return Audited(
        probe=probe,
        label=label_of(probe),
        expected=named(tally.check.expected, job.character.spoken_name, "the user"),
        rates=tuple(map(rate, starts, tally.counts)),
        failures=tuple(tally.failures.values()),
        why_unscored=tally.why_unscored,
        trust=trust,
    )
