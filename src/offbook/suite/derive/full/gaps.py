"""Turning a clause into a question, by leaving out one of its phrases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from offbook.character.instructions.lexicon import pattern, words
from offbook.character.instructions.split import Claim
from offbook.character.instructions.verbs import Verb, verb_in
from offbook.suite.derive.full.clauses import Clause
from offbook.suite.derive.full.drafting import Desk, data, telling_words
from offbook.suite.schema import Probe

_PREPOSITION = r"""(?:^|\s+)(a\s+lot\s+of|lots\s+of|^of|in|at|on|to|from|with|for|by|about|into
    |through|after|under|against|around|near|behind|inside|outside|over|across|beside|during|without
    |as|above|every|towards?)\s+"""
_PARTICLES = r"(?:(?:up|out|off|down|back|away|home|over|together|\w{4,}ly)(?:\s+|$))*"
_OF_PLACE = ("in", "at", "on", "to", "into", "near", "inside", "under", "beside", "from")
_AT = ("in", "at", "inside", "outside", "near", "under", "behind")
_OPENS_A_NOUN = r"(?:an?|the|many|some|all|our|other)\s|[\ue000-\ue004]|<capital>|<spot>$"
_NOT_ASKED = ("without", "during", "every")
_PERSON = r"\b(?:<role>|<relative>|<female>|<male>|<people>|<animal>|<creature>)s?$"
_PLACE = r"\b(?:<site>|<spot>)(?:$|\s+of\b|\s+<capital>)"
_TIME = r"""\b(?:<month>|\w+day|morning|afternoon|evening|night|midnight|noon|dawn|dusk|spring
    |summer|autumn|winter|\d{4}|ago)s?$"""
_LONGEST_PHRASE = 7
_MOST_ANSWERS = 6


@dataclass(frozen=True, slots=True)
class _Gap:
    word: str
    """The question's first."""
    sort: str
    """A key of the decoys."""
    before: str
    preposition: str
    phrase: str
    after: str
    head: str = ""
    """The noun of which a kind is asked for."""

    @property
    def left(self) -> str:
        kept = self.preposition if self.word not in ("where", "when") else ""
        kept = "from" if self.preposition == "from" else kept
        return f"{self.before} {kept} {'do' if self.sort == 'deed' else self.after}"

    def filled(self, phrase: str) -> str:
        return f"{self.before} {self.preposition} {phrase} {self.after}"


def gap_probes(
    clause: Clause, claim: Claim, desk: Desk, name: str = "", *, kinds_only: bool = False
) -> Iterator[Probe]:
    for gap in _gaps(clause):
        if kinds_only and not gap.head:
            continue
        answers = [word for word in telling_words(gap.phrase) if word != gap.head]
        if gap.head and not answers:
            answers = [w for w in re.findall(r"\w{4,}", gap.phrase) if w != gap.head]
        elif not gap.head and gap.sort != "deed":
            answers = _nouns(answers, gap.phrase) or answers
        verb = verb_in(gap.before.split()[-1] if gap.before.endswith("ing") else clause.action)
        suits = gap.head or (verb.base if verb and gap.sort == "thing" else "")
        decoy = decoy_for(gap.sort, gap.phrase, suits) + (f" {gap.head}" if gap.head else "")
        good, bad = (clause.statement(desk.voice, gap.filled(p)) for p in (gap.phrase, decoy))
        question = clause.question(gap.word, gap.left)
        if clause.is_passing and not _is_anchored(clause, gap):
            continue
        about = gap.head or " ".join(telling_words(f"{clause.subject} {gap.left}")[:2])
        title = name or f"{gap.word.split()[0]} {clause.verb} {about}"
        if probe := desk.asking(title, claim, question, answers[:_MOST_ANSWERS], (good, bad)):
            yield probe


def _is_anchored(clause: Clause, gap: _Gap) -> bool:
    """ "Where do I arrive?" could be asked of any moment in a story."""
    rest = f"{gap.left} {clause.setting}"
    has_both = pattern(r"[\ue000-\ue003]").search(rest)
    return bool(clause.auxiliary or has_both or telling_words(f"{clause.subject} {rest}"))


def decoy_for(sort: str, phrase: str, suits: str = "") -> str:
    """Something else of the same sort."""
    said = set(re.findall(r"\w{4,}", phrase.casefold()))
    table: dict[str, list[str]] = data("questions")["decoys"]
    decoys = next((table[key] for key in table if suits in key.split()), table[sort])
    return next((each for each in decoys if said.isdisjoint(each.split())), decoys[0])


def _nouns(answers: list[str], phrase: str) -> list[str]:
    """A "thrilling" anything would not answer for "a thrilling adventure"."""
    ends = {part.split()[-1] for part in re.split(r",| and | or | of ", phrase) if part.split()}
    return [word for word in answers if word in ends or word[0].isupper()]


def _gaps(clause: Clause) -> Iterator[_Gap]:
    first, *parts = pattern(_PREPOSITION).split(clause.rest.strip())
    chunks = [("", first), *zip(parts[::2], parts[1::2], strict=True)]
    verb = verb_in(clause.action)
    before = ""
    for at, (preposition, whole) in enumerate(chunks[:3]):
        phrase = pattern(f"^{_PARTICLES}").sub("", whole) if not preposition else whole
        lead = f"{before} {whole.removesuffix(phrase)}"
        phrase = re.sub("^(?:her|his) ", "the ", phrase)
        opener = verb_in(phrase.partition(" ")[0])
        if preposition and opener and opener.form == "gerund" and " " in phrase:
            gerund, _, phrase = phrase.partition(" ")
            lead, preposition = f"{lead} {preposition} {gerund}", ""
        after = " ".join(chunks[at + 1]) if at + 1 < len(chunks) else ""
        # "A force threatening to rise" goes on past its last word, and "for it" points elsewhere.
        if re.search(r"ing to |\b(?:it|that)$", f"{phrase[-3:]} {after}"):
            return
        # One that ends in "-ing" has lost its own object.
        if (
            len(after.split()) >= _LONGEST_PHRASE
            or not telling_words(after)
            or after.endswith("ing")
        ):
            after = ""
        is_narrow = (
            not (verb and verb.is_light) or bool(telling_words(lead)) or "lot" in preposition
        )
        # The "to" of "wants them to prosper" is no preposition, and ends what can be read.
        if preposition == "to" and not pattern(_OPENS_A_NOUN).match(phrase):
            if is_narrow and opener and opener.form == "base" and phrase not in words("spot"):
                yield _Gap("what", "deed", lead, "to", f"{phrase} {after}".strip(), "")
            return
        if 0 < len(phrase.split()) <= _LONGEST_PHRASE and preposition not in _NOT_ASKED:
            gap = _gap(lead, preposition, phrase, after, verb)
            if gap and (is_narrow or gap.head):
                yield gap
        before = f"{before} {' '.join(chunks[at])}"
        if len(before.split()) > _LONGEST_PHRASE:
            return


def _gap(before: str, preposition: str, phrase: str, after: str, verb: Verb | None) -> _Gap | None:
    last = phrase.split()[-1]
    if last in ("off", "out", "up", "down", "away"):
        return None
    if pattern(r"[\ue000\ue002\ue004]|\b(?:him|her$|them|it|\w+sel(?:f|ves))\b").search(phrase):
        return None
    if (
        last in words("broad_thing")
        and " of " not in phrase
        and len(re.findall(r"\w{4,}", phrase)) > 1
    ):
        return _Gap(f"what kind of {last}", "quality", before, preposition, phrase, after, last)
    if pattern(_TIME).search(phrase):
        return _Gap("when", "time", before, preposition, phrase, after) if preposition else None
    # Somebody who is found "in" something is found in a place.
    finds = preposition in _AT and pattern(r"(?:<S>|<U>)\s*$").search(before)
    goes = verb and preposition in (*_AT, "to", "into") and verb.leads_to_a_place(preposition)
    is_at = (finds or goes) and not telling_words(before)
    if is_at or (preposition in _OF_PLACE and pattern(_PLACE).search(phrase)):
        return _Gap("where", "place", before, preposition, phrase, after)
    if pattern(_PERSON).search(phrase) and not pattern("<animal>s?$").search(phrase):
        return _Gap("who", "person", before, preposition, phrase, after)
    sort = "place" if pattern(_PLACE).search(phrase) else "thing"
    return _Gap("what", sort, before, preposition, phrase, after)
