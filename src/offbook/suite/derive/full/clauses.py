"""The plain clauses of a claim: who does what. A sentence that fits no pattern gives none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from offbook.character.instructions.lexicon import SELF, USER, USERS, pattern
from offbook.character.instructions.split import Claim
from offbook.character.instructions.verbs import is_predicate, verb_in
from offbook.suite.derive.full.drafting import Question
from offbook.suite.derive.full.voices import ASKING, BOTH, Voice, agreed

UNSURE = r"\b(?:not|never|no|nothing|may|might|would|could|if|unless|perhaps|maybe|or)\b|n['’]t\b"
_TOGETHER = r"<S>\s+and\s+<U>|<U>\s+and\s+<S>"
# The comma of "a small, grey stone" ends nothing.
_JOINT = r"""(?P<kept>\b(?:an?|the)\s+<word>,\s+(?!and\b))
    | [,;:—]\s*(?:(?:and|but|yet)\s+)? | \s+(?:and|but|yet)\s+ | [.!]+\W*$
    | \s+(?=(?:who|whose|which|that|where|while|when|whenever|until|because|so|since|before|except
        |as(?!\s+an?\s))\s)"""
_FACTUAL = r"^(?:when|as\s+soon\s+as|as|while|after|where)\s+(?=<S>|<U>|\ue004)"
_BEFORE_A_VERB = r"""(?P<subject>(?:<S>|<U>|\ue004++|(?:the|<P>|<V>)(?:\s+<word>){1,3}?)\s+)?
    (?P<auxiliary>(?:(?:has|have)\s+been|is|are|am|was|were|will|can|has|have|had)\s+)?
    (?:(?:<adverb>|\w{3,}ly|sometimes|already|then|later)\s+){0,2}"""
_NEW_CLAUSE = r"(?:\w+ly\s+)?(?:\w+ed|<finite>|was|were)\b|<S>|<U>"
_SETTING = r"(?:at|on|in|every|each|during|after|along)\s+[\w ]{3,24}"
_IS_A = r"<S><be>\s+<a><phrase>"
_OFFICE = r"""<S><be>\s+(?P<a>an?|the)\s+(?:<word>\s+)??(?P<role><role>|owner|leader|head
    |member|ruler)(?P<rest>\s+(?:of|to)\s.*)"""
_BEFORE_A_PARTICIPLE = ("has", "have", "had", "was", "were", "has been", "have been")
_LATEST_VERB = 8


@dataclass(frozen=True, slots=True)
class Clause:
    """All marked text."""

    subject: str
    auxiliary: str
    verb: str
    rest: str
    setting: str = ""
    """A phrase that says when or where, to narrow the question."""
    deed: str = ""
    """The "chasing" of "likes chasing mice", which is never left out."""
    is_passing: bool = False
    """Whether it tells of one moment, and not of how things are."""

    @property
    def action(self) -> str:
        return self.deed or self.verb

    def question(self, word: str, rest: str) -> Question:
        subject, number = ASKING.subject(self.subject)
        rest = ASKING.says(f"_ {self.deed} {rest} {self.setting}")[1:]
        if self.auxiliary:
            first, _, others = self.auxiliary.partition(" ")
            inverted = f"{agreed(first, number)} {subject} {others} {self.verb}"
        else:
            known = verb_in(self.verb)
            does = "did" if known and known.form == "past" else agreed("do", number)
            inverted = f"{does} {subject} {known.base if known else self.verb}"
        direct = " ".join(f"{word} {inverted}{rest}".split())
        return Question(direct, f"{word} {self._opening(ASKING)}{rest}")

    def statement(self, voice: Voice, rest: str) -> str:
        said = f"{self._opening(voice)}{voice.says(f'_ {self.deed} {rest}')[1:]}."
        return re.sub(r" (out|up) (me|you)\b", r" \2 \1", said)

    def _opening(self, voice: Voice) -> str:
        subject, number = voice.subject(self.subject)
        first, *others = f"{self.auxiliary} {self.verb}".split()
        return " ".join([subject, agreed(first, number), *others])


def clauses_of(claim: Claim) -> Iterator[Clause]:
    """Each has its own subject, or carries on that of the one before."""
    source = claim.source
    if not source:
        return
    text = pattern(_TOGETHER).sub(lambda found: BOTH * len(found[0]), source.text)
    start, end = claim.within_source
    if source.statement.label and text.startswith(('"', "“")):
        # An item of a W++ list stands alone.
        text, start, end = text[start:end].strip('"“”'), 0, end - start
    if pattern(r"\b(?:if|unless|(?:each|every)\s+<replies>)\b|[?\"“]").search(text):
        return
    is_bare = source.owner == "self" and not pattern(r"[\ue000\ue002\ue004]").search(text)
    subject, setting = SELF if is_bare else "", ""
    is_said_to_be = False
    for at, whole in _parts(text):
        part = pattern(_FACTUAL).sub("", whole)
        # In "She is a baker who collects spoons", she collects them.
        part = part.removeprefix("who ") if is_said_to_be else part
        is_said_to_be = bool(pattern(_IS_A).fullmatch(part))
        clause = _read(part) or _office(part)
        if not clause:
            setting = part.casefold() if at == 0 and pattern(_SETTING).fullmatch(part) else ""
            own = pattern(r"(?:<S>|<U>)(?=\s)").match(part)
            subject = own[0] if own else subject if setting else ""
            continue
        subject = clause.subject or subject
        inside = start <= at + len(whole) - len(clause.rest) - 1 < end
        if subject and inside and not pattern(UNSURE).search(part):
            verb = verb_in(clause.verb)
            is_passing = claim.kind == "setting" and subject[0] in (USER, BOTH)
            is_passing |= bool(verb and verb.form == "past" and claim.place.field == "scenario")
            rest = _with_theirs(clause.rest, subject)
            yield replace(
                clause, subject=subject, rest=rest, setting=setting, is_passing=is_passing
            )


def _with_theirs(rest: str, subject: str) -> str:
    if subject[0] == BOTH:
        return re.sub(r"\btheir\b", "our", rest.replace("themselves", "ourselves"))
    return re.sub(r"\btheir\b", USERS, rest) if subject[0] == USER else rest


def _office(part: str) -> Clause | None:
    """ "She is the captain of the Heron" can be asked as "What are you the captain of?"."""
    found = pattern(_OFFICE).fullmatch(part)
    return found and Clause(SELF, "is", f"{found['a']} {found['role']}".casefold(), found["rest"])


def _parts(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for joint in pattern(_JOINT).finditer(f"{text}."):
        follows = text[joint.end() :]
        # "Bread and cheese" is one phrase; "and left" begins another.
        is_new = pattern(_NEW_CLAUSE).match(follows) or _read(follows)
        if not (joint["kept"] or (joint[0].strip() == "and" and not is_new)):
            yield start, text[start : joint.start()]
            start = joint.end()


def _read(part: str) -> Clause | None:
    found = []
    for word in islice(re.finditer(r"[A-Za-z]+(?![\w'’-])", part), _LATEST_VERB):
        if before := pattern(_BEFORE_A_VERB).fullmatch(part, 0, word.start()):
            subject, auxiliary = ((before[name] or "").strip() for name in ("subject", "auxiliary"))
            clause = Clause(subject, auxiliary.casefold(), word[0].casefold(), part[word.end() :])
            if fitting := _if_grammatical(clause):
                found.append(fitting)
    # In "has found", the verb is not "has".
    return next((each for each in found if each.auxiliary), found[0]) if found else None


def _if_grammatical(clause: Clause) -> Clause | None:
    verb = verb_in(clause.verb)
    if is_predicate(clause.verb):
        fits = clause.auxiliary not in ("will", "can", "has", "have", "had")
        return replace(clause, auxiliary=clause.auxiliary or "is") if fits else None
    if verb is None:
        # After these a question leaves the verb as it is, so it need not be a known one.
        is_participle = clause.verb.endswith("ed") and clause.auxiliary in _BEFORE_A_PARTICIPLE
        return clause if is_participle else None
    if clause.auxiliary in ("will", "can"):
        fits = verb.form == "base"
    elif clause.auxiliary:
        fits = verb.form in ("past", "participle", "gerund")
    elif clause.subject:
        fits = verb.form in ("base", "third", "past")
    else:
        # With neither, "guide" would be a noun and "painted with" a description.
        describes = verb.form == "past" and re.match(r" (?:with|by|in)\b", clause.rest)
        fits = verb.form in ("third", "past") and not describes
    return clause if fits else None
