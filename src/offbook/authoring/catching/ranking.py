"""The checks that fail a bad reply, with the one that an author most likely means first."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from offbook import limits
from offbook.authoring.catching.fairness import claims_on
from offbook.authoring.catching.grading import Grader, open_grader
from offbook.authoring.catching.terms import BadReply, Catch, Claim
from offbook.checks.building import build_check, is_judged
from offbook.checks.phrases import tokens_of
from offbook.checks.seam import Grade
from offbook.checks.spec import GENERAL_KEYS
from offbook.phrases import one_line
from offbook.run.job import Job
from offbook.suite.derive import derive_suite
from offbook.suite.schema import Probe
from offbook.text import word_spans

_OF_THE_WHOLE = ("min_", "max_", "case", "language", "script", "json", "starts_with", "ends_with")


def checks_that_catch(job: Job, bad: BadReply) -> list[Catch]:
    """Best first: the card's and the suite's own, general faults, the quote's words, and style.

    A check that marks a place must mark the quoted words. No model is asked but the offline
    judges, which are slow to load, and so are asked only if no plainer check explains the reply.
    """
    bad.require_sound()
    with open_grader(job, offline=True) as grader:
        claims = fair_checks(job, bad)
        plain = _caught(grader, bad, [each for each in claims if not is_judged(each[0].check)])
        found = sorted(plain, key=lambda catch: _rank(catch, is_quoted=bool(bad.spans)))
        catches = [catch for catch in found if catch.claim != "style"]
        if not any(catch.span or not bad.spans for catch in catches):
            catches += _caught(grader, bad, [each for each in claims if is_judged(each[0].check)])
        catches += _forbidding_the_quote(grader, bad)
    distinct: dict[str, Catch] = {}
    for catch in (*catches, *(each for each in found if each.claim == "style")):
        distinct.setdefault(json.dumps(catch.check, sort_keys=True), catch)
    return list(distinct.values())


def fair_checks(job: Job, bad: BadReply) -> list[tuple[Probe, Claim]]:
    """The suite's, then the card's, then those of any card."""
    general = (Probe(id=key, ask=("",), check={key: True}) for key in (*GENERAL_KEYS, "consistent"))
    return [
        *claims_on(bad, job.suite.probes, job.character),
        *claims_on(bad, derive_suite(job.character).probes, job.character),
        *((probe, "general") for probe in general),
    ]


def verdict(grader: Grader, bad: BadReply, probe: Probe) -> Grade:
    """With a span only if some words offend: where a reply runs too long, any may lie."""
    grade = grader.grade(bad, probe.check, probe.within)
    is_of_the_whole = all(key.startswith(_OF_THE_WHOLE) for key in probe.check)
    return replace(grade, span=None) if is_of_the_whole else grade


def is_caught(bad: BadReply, claim: Claim, grade: Grade) -> bool:
    is_shown = bool(grade.span) or claim != "fact"
    return grade.passed is False and is_shown and bad.is_marked_by(grade.span)


def _caught(
    grader: Grader, bad: BadReply, claims: Sequence[tuple[Probe, Claim]]
) -> Iterator[Catch]:
    for probe, claim in claims:
        grade = verdict(grader, bad, probe.model_copy(update={"within": None}))
        if is_caught(bad, claim, grade):
            catch = _catch(probe.check, grade)
            yield replace(catch, instruction=probe.instruction, probe=probe.id, claim=claim)


def _rank(catch: Catch, *, is_quoted: bool) -> tuple[bool, ...]:
    """Whoever quotes words means a check that marks them, before one for something missing."""
    unmarked = not catch.span
    return (is_quoted and unmarked, catch.claim == "general", unmarked, catch.claim != "asked")


def _forbidding_the_quote(grader: Grader, bad: BadReply) -> Iterator[Catch]:
    for start, end in bad.spans[:1]:
        # A selection may stop inside a word, or take in the marks around it.
        words = [word for word in word_spans(bad.reply) if word[0] < end and start < word[1]]
        whole = bad.reply[words[0][0] : words[-1][1]] if words else ""
        for phrase in (bad.reply[start:end].strip(' \t\r\n.,;:"“”*_'), whole, bad.quote):
            check = {"never_says": [one_line(phrase)]}
            if _is_a_phrase(phrase) and (grade := grader.grade(bad, check)).passed is False:
                yield _catch(check, grade)
                return


def _is_a_phrase(text: str) -> bool:
    return len(text) <= limits.PATTERN_CHARS and bool(tokens_of(text))


def _catch(check: Mapping[str, Any], grade: Grade) -> Catch:
    return Catch(
        check=check,
        instruction=None,
        expected=build_check(check).expected,
        reason=grade.reason,
        span=grade.span,
    )
