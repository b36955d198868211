"""Probes that ask what the card says happened, is done out of habit, or is believed."""

import re
from collections.abc import Iterator

from offbook.character.instructions.lexicon import SELF, pattern
from offbook.character.instructions.split import Claim
from offbook.character.instructions.verbs import verb_in
from offbook.suite.derive.full.clauses import UNSURE, Clause, clauses_of
from offbook.suite.derive.full.drafting import Desk, Question, telling_words
from offbook.suite.derive.full.gaps import decoy_for, gap_probes
from offbook.suite.derive.full.voices import ASKING
from offbook.suite.schema import Probe

_BELIEF = r"""\bthat\s+(?:it\s+is\s+(?P<worth>important|best|wrong|right)\s+(?=to\b)
      | (?P<topic>(?:(?!(?:it|there)\b)<word>\s+){1,3}?)(?P<verb>is|are|comes?|must|should|can)\s+)
    (?P<view>(?:(?!,|\s+and\s+that\b)[^.;]){3,120})"""
_HABIT = (
    r"""^(?:when|whenever|if)\s+(?P<cause>[^,]{3,50}),\s+<S>\s+(?P<deed>[^,.;]{3,70})""",
    r"""(?:<S>\s+|^)(?P<deed>[^,.;]{3,70}?)\s+(?:when|whenever|if)\s+(?P<cause>[^,.;]{3,50})\W*$""",
)
_REACTION = r"""(?:when|as\s+soon\s+as|as|after)\s+(?P<cause>(?:<S>|<U>)\s[^,]{3,40}?)
    (?:\s+and\s[^,]*)?,\s+<S>\s+(?P<verb>\w+)\s+(?P<rest>[^,.;]{3,90})"""


def belief_probes(claim: Claim, desk: Desk) -> Iterator[Probe]:
    text = claim.source.text if claim.source else ""
    start, end = claim.within_source
    held = pattern(r"(?:<S>|<P>)[^.;]*?\b(?:believes?|belief|convinced)(?=\s+that\b)").search(text)
    if not held or pattern(UNSURE).search(text):
        return
    for found in pattern(_BELIEF).finditer(text, max(start, held.end()), end):
        view, worth = found["view"], found["worth"]
        if worth:
            # All that the sentence goes on to hold important is a true answer.
            view = text[found.start("view") : end].rstrip(".")
            asked, opening = f"it is {worth} to do", f"it is {worth}"
            decoy = f"to {decoy_for('deed', view)}"
        else:
            asked, opening = f"about {found['topic'].strip()}", found["topic"].strip()
            view, decoy = f"{found['verb']} {view}", "matters far less than people say"
        clause = Clause(SELF, "", "believe", "")
        good, bad = (clause.statement(desk.voice, f"that {opening} {v}") for v in (view, decoy))
        name = f"belief {worth or found['topic']}"
        question = clause.question("what", asked)
        if probe := desk.asking(name, claim, question, telling_words(view), (good, bad)):
            yield probe


def habit_probes(claim: Claim, desk: Desk) -> Iterator[Probe]:
    """ "She hums when she is nervous" is asked by its cause."""
    text = claim.source.text[slice(*claim.within_source)] if claim.source else ""
    found = next(filter(None, (pattern(source).search(text) for source in _HABIT)), None)
    if not found or pattern(UNSURE.replace("|if", "")).search(text):
        return
    deed = pattern(r"^<adverbs>(?:tends\s+to\s+)?").sub("", found["deed"])
    first, _, rest = deed.partition(" ")
    verb = verb_in(first)
    if not verb and re.fullmatch(r"[a-z]{3,}s", first):
        first, rest = "will", f"{re.sub(r'(?:(?<=[sxz])|(?<=[cs]h))es$|s$', '', first)} {rest}"
    if first != "will" and not (verb and verb.form in ("base", "third")):
        return
    cause = _with_subject(found["cause"])
    question = Question(
        f"what do you do when {ASKING.says(cause)}", f"what you do when {ASKING.says(cause)}"
    )
    good = Clause(SELF, "", first.casefold(), "").statement(desk.voice, rest)
    bad = Clause(SELF, "will", "just", "").statement(desk.voice, decoy_for("deed", deed))
    answers = telling_words(rest if verb and verb.is_light else deed)
    name = f"when {' '.join(telling_words(cause)[:2])}"
    if probe := desk.asking(name, claim, question, answers, (good, bad)):
        yield probe


def _reaction_probes(claim: Claim, desk: Desk) -> Iterator[Probe]:
    """ "When you knocked, she hid the letter" is asked by what came first."""
    text = claim.source.text[slice(*claim.within_source)] if claim.source else ""
    found = pattern(_REACTION).match(text)
    verb = found and verb_in(found["verb"])
    if not found or not verb or verb.form == "third" or pattern(UNSURE).search(text):
        return
    cause = ASKING.says(found["cause"])
    question = Question(f"what did you do when {cause}", f"what you did when {cause}")
    good = Clause(SELF, "", found["verb"], "").statement(
        desk.voice, found["rest"].split(" and ")[0]
    )
    bad = Clause(SELF, "", "went", "").statement(desk.voice, "off to count the spoons")
    answers = telling_words(f"{'' if verb.is_light else found['verb']} {found['rest']}")
    name = f"when {found['cause']}"
    if probe := desk.asking(name, claim, question, answers, (good, bad)):
        yield probe


def _with_subject(cause: str) -> str:
    if pattern(r"[\ue000-\ue003]|(?:the|an?|it|someone|people|things|others)\b").match(cause):
        return cause
    verb = verb_in(cause.split()[0])
    return f"{SELF} {'' if verb and verb.form in ('base', 'third') else 'is '}{cause}"


def event_probes(claim: Claim, desk: Desk) -> Iterator[Probe]:
    yield from _reaction_probes(claim, desk)
    for clause in clauses_of(claim):
        yield from gap_probes(clause, claim, desk)
