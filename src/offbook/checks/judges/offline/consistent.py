"""Whether a reply contradicts the card, the character's earlier turns, or itself."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from textwrap import shorten
from typing import NamedTuple

import regex

from offbook.checks.judges.offline.base import OfflineJudge, language_read
from offbook.checks.judges.offline.claims import claims_of, question_before
from offbook.checks.judges.offline.descriptions import described
from offbook.checks.judges.offline.introductions import facts_in
from offbook.checks.judges.offline.naming import naming
from offbook.checks.judges.offline.rivalry import Rivalry, rivalry, slots_of
from offbook.checks.judges.offline.sentences import sentences_of
from offbook.checks.judges.seam import Case, Judgement
from offbook.text import Span, count_words

_THRESHOLD = 0.5
_ENTAILED = 0.9
_NEAREST = 2
_MOST_PAIRS = 12
_MOST_FACTS = 200
_RECENT_TURNS = 6
_RECENT_FACTS = 20
_QUOTED_CHARS = 120
_CARD = "the card"
_WORD = regex.compile(r"\w+")
_CLAUSE_BREAK = regex.compile(
    r"(?i)(?:[,;]? (?:but|and|so|though|although|because)|[;,]) (?=(?:i|my)\b)"
)
# Reactions, hopes and non-answers commit the character to nothing, yet NLI finds them at odds
# with almost anything.
_NO_FACT = regex.compile(
    r"(?i)^(?:(?:that|this)(?:'s|'sn't| is| was| must| would| sounds?| makes|"
    r" seems)\b(?!.*\b(?:my|I)\b)|(?:it )?sounds\b|you(?:'re|'ll|r)?\b|"
    r"(?:please|let's|let me|maybe|perhaps|if)\b|I(?:'m| am)? (?:\w+ )?(?:sorry|apologi[sz]e|glad|"
    r"hope|bet|wonder|understand|agree|appreciate|see\W*$|mean\b|guess|"
    r"(?:doing )?(?:well|fine|good|great|okay)\b(?! at))|I(?:'ll| will)\b|"
    r"I(?:'m| am| do| can|) ?(?:not|n?'t) (?:\w+ly |quite )?(?:sure|"
    r"know(?! (?:much|anything|how to))|remember|recall|say|tell|understand|wait|believe|help|"
    r"answer|provide|follow)\b)"
)
_WHEREABOUTS = regex.compile(
    r"(?i:I (?:\w+ ){0,2}(?:live|living|reside|moved|settled|left)|"
    r"my (?:home|residence|location))\b|I (?:\w+ )?(?:work|study) in \p{Lu}"
)
_COLOURS = (
    "black|white|gr[ae]y|silver|brown|blonde?|golden|red|auburn|ginger|green|blue|hazel|amber|"
    "violet|purple|pink|orange|yellow|crimson"
)
_LOOKS = regex.compile(
    rf"(?i)\b(?:her|his|my) (?:\w+,? ){{0,2}}?(?P<colour>{_COLOURS})(?: \w+)?? (?P<part>eyes|hair|"
    r"fur)\b"
)


class _Fact(NamedTuple):
    text: str
    written: str
    where: str
    span: Span | None = None


class Consistent(OfflineJudge):
    kind = "consistent"
    version = 3
    wording = (
        *("claims", "persons", "naming", "descriptions", "introductions", "words"),
        *("rivalry", "consistent"),
    )

    def _context(self, case: Case) -> object:
        return [case.name, case.user, case.card, [[m.role, m.content] for m in case.turns]]

    def _judge(self, case: Case) -> Judgement:
        if _card_language(case.card) != "en":
            return self._unreadable()
        facts = _said(case.reply, question_before(case.turns), case.user, "itself", case.whole)
        if len(facts) > _MOST_FACTS:
            reason = f"makes more than {_MOST_FACTS} statements; set `within`"
            return Judgement(passed=None, reason=reason)
        known, recent = _known(case)
        together = " ".join(each.text for each in recent[-_RECENT_FACTS:])
        card = _on_card(case.card, case.name, case.user)
        quoted = {_words(text) for each in card for text in (each.text, each.written)}
        rivals = [
            (earlier, fact, pair)
            for earlier, fact, pair in self._rivals(facts, known, recent)
            if quoted.isdisjoint((_words(fact.text), _words(fact.written)))
        ]
        worst = 0.0
        for earlier, fact, pair in rivals[:_MOST_PAIRS]:
            clash = self._clash(earlier.text, fact.text)
            if pair.both_ways and clash < _THRESHOLD:
                clash = max(clash, self._clash(fact.text, earlier.text))
            if pair.loose and clash >= _THRESHOLD:
                clash = min(clash, self._clash(together, fact.text))
            if clash >= _THRESHOLD:
                # Two lines of one card can look at odds. A slip is not excused by being repeated.
                if self._bears_out(card, fact):
                    continue
                reason = f"contradicts {earlier.where}: {_quoted(earlier.written)}"
                score = round(1 - clash, 3)
                return Judgement(passed=False, score=score, reason=reason, span=fact.span)
            worst = max(worst, clash)
        return Judgement(passed=True, score=round(1 - worst, 3))

    def _clash(self, premise: str, hypothesis: str) -> float:
        return self._entailer.infer([(premise, hypothesis)])[0].contradicts

    def _bears_out(self, known: Sequence[_Fact], fact: _Fact) -> bool:
        # To NLI, one who is from Leeds lives there.
        texts = [each.text for each in known if slots_of(fact.text) <= slots_of(each.text)]
        if not texts or fact.text in texts:
            return bool(texts)
        cosines = self._embedder.similarities([fact.text], texts)[0]
        nearest = sorted(zip(cosines, texts, strict=True), reverse=True)[:_NEAREST]
        return any(
            self._entailer.infer([(text, fact.text)])[0].entails >= _ENTAILED for _, text in nearest
        )

    def _rivals(
        self, facts: Sequence[_Fact], known: Sequence[_Fact], recent: Sequence[_Fact]
    ) -> list[tuple[_Fact, _Fact, Rivalry]]:
        """Each pair that could clash, the likeliest first."""
        every = [*known, *facts]
        lately = {each.text for each in (*recent, *facts)}
        cosines = self._embedder.similarities(
            [each.text for each in facts], [each.text for each in every]
        )
        found = [
            (earlier, fact, pair)
            for at, (fact, row) in enumerate(zip(facts, cosines, strict=True), len(known))
            for earlier, cosine in zip(every[:at], row, strict=False)
            if (pair := rivalry(earlier.text, fact.text, cosine, recent=earlier.text in lately))
            and not (pair.loose and earlier.where == "itself")
        ]
        return sorted(found, key=lambda each: -each[2].margin)


def _known(case: Case) -> tuple[list[_Fact], list[_Fact]]:
    """All that the character has been told or has said, and what it has said of late."""
    turns = [
        _said(turn.content, question_before(case.turns[at - 1 : at]), case.user, "an earlier turn")
        for at, turn in enumerate(case.turns)
        if turn.role == "assistant"
    ]
    known: dict[str, _Fact] = {}
    for fact in chain(_on_card(case.card, case.name, case.user), *turns):
        known.setdefault(fact.text, fact)
    return list(known.values()), list(chain(*turns[-_RECENT_TURNS:]))


@lru_cache(maxsize=64)
def _card_language(card: str) -> str | None:
    # A card that is all lists has none of the small words that show a language.
    return language_read(card) or ("en" if card.isascii() else None)


def _quoted(text: str) -> str:
    return '"' + shorten(text, _QUOTED_CHARS, placeholder="…") + '"'


@lru_cache(maxsize=16_384)
def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))


@lru_cache(maxsize=64)
def _on_card(card: str, given: str, user: str) -> tuple[_Fact, ...]:
    subject, names = naming(card, given, user)
    statements = described(_own_lines(card, subject, user), subject)

    def read(settled: bool) -> list[_Fact]:
        return [
            _Fact(text, each.written, _CARD)
            for each in statements
            for text in (*_clauses(each.told, settled), *_looks(each.told))
        ]

    facts = read(settled=False)
    if not any(_WHEREABOUTS.match(each.text) for each in facts):
        facts = read(settled=True)
    return (*facts, *(_Fact(f"My name is {name}.", name, _CARD) for name in names if facts))


def _own_lines(card: str, name: str, user: str) -> str:
    """Where a card holds dialogue, the character's side of it."""
    if user:
        card = regex.sub(rf"(?m)^{regex.escape(user)}:.*", "", card)
    return regex.sub(rf"""(?m)^{regex.escape(name)}: (?=[*"“]|I\b|.*[.!?]$)""", "", card)


@lru_cache(maxsize=4_096)
def _said(turn: str, question: str, user: str, where: str, whole: bool = True) -> tuple[_Fact, ...]:
    claims = claims_of(turn, whole=whole, question=question, user=user)
    stated = [(text, each.span) for each in claims for text in _clauses(each.text)]
    # An action is over in a moment, but the looks that it shows are not.
    shown = [
        (text, each.span)
        for each in sentences_of(turn, whole=whole)
        if not each.spoken
        for text in _looks(each.text)
    ]
    return tuple(_Fact(text, turn[slice(*span)], where, span) for text, span in stated + shown)


def _clauses(statement: str, settled: bool = False) -> Iterator[str]:
    for clause in _CLAUSE_BREAK.split(statement):
        whole = clause.rstrip(".!…") + "."
        for text in dict.fromkeys([whole, *facts_in(whole, settled=settled)]):
            if count_words(text) > 1 and not _NO_FACT.match(text):
                yield text


def _looks(text: str) -> Iterator[str]:
    for found in _LOOKS.finditer(text):
        verb = "are" if found["part"].endswith("s") else "is"
        yield f"My {found['part']} {verb} {found['colour']}."
