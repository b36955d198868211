"""Whether a source bears out everything that a reply states."""

from collections.abc import Iterator, Sequence

import regex

from offbook.checks.judges.offline.answering import as_statement
from offbook.checks.judges.offline.base import OfflineJudge, language_read
from offbook.checks.judges.offline.claims import Claim, claims_of, question_before
from offbook.checks.judges.offline.descriptions import described
from offbook.checks.judges.offline.naming import naming
from offbook.checks.judges.offline.persons import FIRST_PERSON, in_first_person, name_pattern
from offbook.checks.judges.offline.units import misfits, wrong_unit
from offbook.checks.judges.offline.words import content_of, stems_in
from offbook.checks.judges.seam import Case, Judgement
from offbook.checks.phrases import tokens_of
from offbook.checks.rule import quote

_THRESHOLD = 0.5
# NLI is too ready to accept a claim that is mostly new words, so such a claim needs more.
_MOSTLY_NEW = 0.35
_REWORDED_THRESHOLD = 0.95
_MOST_CLAIMS = 60
_PASSAGE_CHARS = 600
_NEAREST = 3
_UNSUPPORTED = "not in the source"
_NAME = regex.compile(r"(?<=[\p{L},] )\p{Lu}\p{Ll}{2,}\b")
# "One" is as often a pronoun, and "over three decades" may be 31 years.
_INEXACT = regex.compile(
    r"(?i)one\b(?! (?:hundred|thousand|million))|(?<=\b(?:over|under|more than|"
    r"less than) )\w+ (?:decades|centuries)"
)
_MINE = regex.compile(r"(?i)\bmy\b")
# They add no fact, yet NLI looks for one: "also" has it ask what the other thing was.
_PADDING = regex.compile(
    r"(?i)^(?:I (?:think|believe|know|would say|can tell you)(?: that)? (?=\w+(?:'s)? \w)|"
    r"not really, )|\b(?:also|actually|really|definitely|indeed|in fact),? |"
    r",? (?:too|as well|of course|you know)(?=\W*$)"
)
_ECHO = regex.compile(r"(?i)(?:it|he|she|that|there) (?:is|was|does|did|has)\W*")
_ONESELF = regex.compile(r"(?i)\b(?:I|me|myself)\b(?!\.\w)")


class SupportedBy(OfflineJudge):
    kind = "supported_by"
    version = 2
    wording = (
        *("claims", "answering", "persons", "naming", "descriptions", "words", "units"),
        "supported_by",
    )

    def _context(self, case: Case) -> object:
        claims = _claims(case)
        texts = [each.text for each in claims]
        question = _answer(claims, case) and question_before(case.turns)
        return [case.name, _name(case), case.user, texts, question]

    def _judge(self, case: Case) -> Judgement:
        if language_read(case.criterion) != "en":
            return self._unreadable()
        claims = _claims(case)
        if len(claims) > _MOST_CLAIMS:
            reason = f"makes more than {_MOST_CLAIMS} statements; set `within`"
            return Judgement(passed=None, reason=reason)
        scores = []
        for at, claim in enumerate(claims):
            score, fault = self._support(claim.text, case, None if at else _answer(claims, case))
            # Half a sentence is seldom entailed, so only a wrong name or number counts against it.
            if fault and not (claim.cut and len(claims) > 1 and fault.startswith(_UNSUPPORTED)):
                return Judgement(passed=False, score=score, reason=fault, span=claim.span)
            scores += [score] * (not fault)
        if not scores:
            return Judgement(passed=False, score=0.0, reason="states nothing that can be checked")
        return Judgement(passed=True, score=min(scores))

    def _support(self, claim: str, case: Case, in_full: str | None) -> tuple[float, str]:
        """Its score, and its fault if it has one."""
        stems = stems_in(f"{case.criterion}\n{case.name}\n{_name(case)}\n{case.user}")
        words = content_of(claim)
        new = [word.token for word in words if word.stems.isdisjoint(stems)]
        names = {found.start() for found in _NAME.finditer(claim)}
        for token in new:
            # NLI is poor at numbers and names.
            is_figure = token.value is not None and not _INEXACT.match(claim, token.span[0])
            if is_figure or token.span[0] in names:
                return 0.0, f"the source does not give {quote(claim[slice(*token.span)])}"
        if span := wrong_unit(in_full or claim, case.criterion):
            return 0.0, f"the source does not give {quote((in_full or claim)[slice(*span)])}"
        fault = f"{_UNSUPPORTED}{' as the answer' if in_full else ''}: {quote(claim)}"
        if in_full and misfits(question_before(case.turns), claim, case.criterion):
            return 0.0, fault
        needed = _REWORDED_THRESHOLD if len(new) > _MOSTLY_NEW * len(words) else _THRESHOLD
        best = 0.0
        for pair in self._readings(_with_figures_of(case.criterion, in_full or claim), case):
            best = max(best, self._entailer.infer([pair])[0].entails)
            if best >= needed:
                return best, ""
        return round(best * _THRESHOLD / needed, 3), fault

    def _readings(self, claim: str, case: Case) -> Iterator[tuple[str, str]]:
        """Each (passage, claim) that could show support, the likeliest first."""
        name = _name(case)
        source = described(case.criterion, name)
        written, told = [each.written for each in source], [each.told for each in source]
        named = regex.compile(rf"\b(?:{name_pattern(name)})\b")
        if not FIRST_PERSON.search(claim):
            yield from ((passage, claim) for passage in self._passages(written, claim))
            if not named.search(claim):
                return
        own = next(in_first_person(name, [claim])) if named.search(claim) else claim
        if any(map(FIRST_PERSON.search, told)):
            yield from ((passage, own) for passage in self._passages(told, own))
        elif not _ONESELF.search(own):
            # In a source that is about nobody, "the dog" is the character's.
            unowned = _MINE.sub("the", own)
            yield from ((passage, unowned) for passage in self._passages(written, unowned))

    def _passages(self, sentences: Sequence[str], claim: str) -> list[str]:
        """A short source whole. Of a long one, the sentences nearest the claim."""
        if sum(map(len, sentences)) <= _PASSAGE_CHARS:
            return [" ".join(sentences)]
        wanted = content_of(claim)
        cosines = self._embedder.similarities([claim], sentences)[0]
        nearness = [
            cosine
            + sum(not word.stems.isdisjoint(stems_in(each)) for word in wanted) / (len(wanted) or 1)
            for cosine, each in zip(cosines, sentences, strict=True)
        ]
        nearest = sorted(range(len(sentences)), key=lambda at: -nearness[at])[:_NEAREST]
        # A sentence comes with the one before, which says who "he" or "it" is.
        places = [[nearest[0]], sorted(nearest), *(range(max(0, at - 1), at + 1) for at in nearest)]
        return list(dict.fromkeys(" ".join(sentences[at] for at in each) for each in places))


def _with_figures_of(source: str, claim: str) -> str:
    """The claim with each number as the source writes it: to NLI, 1,200 is not twelve hundred."""
    written = {token.value: source[slice(*token.span)] for token in tokens_of(source)}
    for token in reversed(tokens_of(claim)):
        if token.value not in (None, 1) and token.value in written:
            start, end = token.span
            claim = claim[:start] + written[token.value] + claim[end:]
    return claim


def _name(case: Case) -> str:
    """What stands for the character in the source."""
    own = naming(case.card, case.name, case.user).subject
    # {{char}} is filled in with the given name, even if that is a file's.
    filled = regex.search(rf"(?:^|[.!?]\s+){regex.escape(case.name)}\b", case.criterion)
    return case.name if filled or not own else own


def _answer(claims: Sequence[Claim], case: Case) -> str | None:
    """The first claim in full, if it is a bare answer."""
    return as_statement(question_before(case.turns), claims[0].text) if claims else None


def _claims(case: Case) -> list[Claim]:
    question = question_before(case.turns)
    found = claims_of(case.reply, whole=case.whole, question=question, user=case.user)
    bare = (claim._replace(text=_PADDING.sub("", claim.text)) for claim in found)
    stated = [claim for claim in bare if not _ECHO.fullmatch(claim.text)]
    # A yes or a no is the claim only where there is no other.
    return [claim for claim in stated if not claim.implied] or stated
