"""One probe's grades, counted as they come, in memory that does not grow with the logs."""

import json
from collections import Counter
from collections.abc import Sequence

from offbook.checks.building import telltales
from offbook.checks.names import NAME_MACRO
from offbook.checks.rule import window_of
from offbook.checks.seam import Check, Grade
from offbook.checks.spec import one_or_more
from offbook.evidence.keeping import Keep, keeps
from offbook.logs import Redaction
from offbook.logs.secrets import REDACTED
from offbook.production.auditing.banding import Banded
from offbook.production.auditing.replies import Logged
from offbook.production.auditing.results import Failure
from offbook.stats.clusters import Estimate, clustered_mean
from offbook.suite.schema import Probe

FAILURES_SHOWN = 3

_REASONS = 20
_READ_EVERY_LETTER = {"matches", "never_matches", "times", "case", "script", "json"}
_HIDDEN = Grade(None, "redaction took out text that the check reads")
_NAMELESS = Grade(None, "the log does not name the user; add --user NAME")


class Counts:
    """Of one band. A chat's replies come together, so only how each chat did is held."""

    def __init__(self) -> None:
        self.passed = self.unscored = 0
        self._ended: Counter[tuple[int, int]] = Counter()
        self._chat: int | None = None
        self._so_far = (0, 0)

    def add(self, chat: int, passed: bool | None) -> None:
        if passed is None:
            self.unscored += 1
            return
        if chat != self._chat:
            self._ended[self._so_far] += 1
            self._chat, self._so_far = chat, (0, 0)
        self.passed += passed
        self._so_far = (self._so_far[0] + passed, self._so_far[1] + (not passed))

    def estimate(self) -> Estimate:
        chats: list[bytes] = []
        for (passed, failed), times in (self._ended + Counter([self._so_far])).items():
            chats += [b"\1" * passed + b"\0" * failed] * times
        return clustered_mean(chats)


class Tally:
    def __init__(
        self, probe: Probe, check: Check, bands: int, redaction: Redaction, keep: Keep
    ) -> None:
        self.probe = probe
        self.check = check
        self.counts = [Counts() for _ in range(bands)]
        self.failures: dict[int, Failure] = {}
        self._keep = keep
        self._reasons: Counter[str] = Counter()
        edges = (one_or_more(probe.check.get(key, [])) for key in ("starts_with", "ends_with"))
        words = [*telltales(probe.check)[0], *(word for edge in edges for word in edge)]
        self._reads_hidden = not _READ_EVERY_LETTER.isdisjoint(probe.check) or any(
            redaction.apply(word) != word for word in words
        )
        macros = NAME_MACRO.findall(json.dumps(probe.check | {"rubric": None}))
        self._needs_name = "user" in map(str.lower, macros)

    @property
    def why_unscored(self) -> str | None:
        return self._reasons.most_common(1)[0][0] if self._reasons else None

    def grade(self, replies: Sequence[Banded]) -> None:
        doubts = [self._doubt(logged) for _, logged in replies]
        clear = [
            each.subject for (_, each), doubt in zip(replies, doubts, strict=True) if not doubt
        ]
        grades = iter(self.check(clear))
        for (band, logged), doubt in zip(replies, doubts, strict=True):
            self.add(band, logged, doubt or next(grades), quotes=not doubt)

    def add(self, band: int, logged: Logged, grade: Grade, *, quotes: bool) -> None:
        """`quotes` if the grade's reason may hold words of the reply."""
        self.counts[band].add(logged.chat, grade.passed)
        is_kept = keeps(self._keep, grade.passed)
        if grade.passed is None and (is_kept or not quotes):
            if grade.reason in self._reasons or len(self._reasons) < _REASONS:
                self._reasons[grade.reason] += 1
        elif grade.passed is False and len(self.failures) < FAILURES_SHOWN:
            failure = Failure(
                file=logged.file,
                line=logged.line,
                depth=logged.depth,
                reply=logged.subject.reply if is_kept else None,
                grade=grade if is_kept else Grade(False),
            )
            self.failures.setdefault(logged.chat, failure)

    def _doubt(self, logged: Logged) -> Grade | None:
        """Decided before the grade is known, so that it favours neither passes nor failures."""
        reply = logged.subject.reply
        if self._needs_name and not logged.knows_user:
            return _NAMELESS
        if self._reads_hidden and REDACTED in reply.text:
            return _HIDDEN if REDACTED[1:-1] in window_of(reply, self.probe.within)[0] else None
        return None
