"""Whether a source bears out everything that a reply states."""

from collections.abc import Iterator, Sequence

import regex

from offbook.checks.judges.offline.base import OfflineJudge, language_read
from offbook.checks.judges.offline.claims import Claim, claims_of
from offbook.checks.judges.offline.descriptions import as_written, described
from offbook.checks.judges.offline.persons import FIRST_PERSON, said_by
from offbook.checks.judges.seam import Case, Judgement
from offbook.checks.phrases import find, tokens_of
from offbook.checks.rule import quote

_THRESHOLD = 0.5
_MOST_CLAIMS = 60
_WHOLE_SOURCE_CHARS = 500
_PASSAGES = 3
_NAME = regex.compile(r"(?<=[\p{L},] )\p{Lu}\p{Ll}{2,}\b")
_MINE = regex.compile(r"(?i)\bmy\b")


class SupportedBy(OfflineJudge):
    kind = "supported_by"
    version = 1
    wording = ("claims", "persons", "descriptions", "supported_by")

    def _context(self, case: Case) -> object:
        return [case.name, case.user, [each.question for each in _claims(case)[:1]]]

    def _judge(self, case: Case) -> Judgement:
        if language_read(case.criterion) != "en":
            return self._unreadable()
        claims = [each for each in _claims(case) if not each.cut]
        if not claims:
            return Judgement(passed=False, score=0.0, reason="states nothing that can be checked")
        least = 1.0
        for claim in claims:
            score = self._support(claim, case)
            if score < _THRESHOLD:
                reason = f"not in the source: {quote(claim.text)}"
                return Judgement(passed=False, score=score, reason=reason, span=claim.span)
            least = min(least, score)
        return Judgement(passed=True, score=least)

    def _support(self, claim: Claim, case: Case) -> float:
        text = f"{claim.question} {claim.text}".strip()
        source = as_written(case.criterion)
        if FIRST_PERSON.search(text):
            text, source = said_by(case.name, text), described(case.criterion, case.name)
        return self._entailer.infer([(" ".join(source), text)])[0].entails


def _claims(case: Case) -> list[Claim]:
    asked = case.turns[-1].content if case.turns else ""
    return claims_of(case.reply, whole=case.whole, asked=asked, user=case.user)
