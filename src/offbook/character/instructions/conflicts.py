"""Find statements in one card that cannot both be true."""

from collections.abc import Iterator
from itertools import combinations

from offbook.character.instructions.facts import Fact
from offbook.character.instructions.lexicon import groups_of, pattern
from offbook.character.instructions.model import Conflict
from offbook.character.instructions.split import Claim, findings_of
from offbook.character.schema import Character

_ONE_VALUE = {"age": "age", "height": "height", "colour": "{} colour", "count": "number of {}"}
# With one of these in the sentence, two values can both be right.
_VARIES = r"""\b(?:when|whenever|turns?|becomes?|glows?|shifts?|changes?|left|right|one|other|dyed
        |naturally|streaks?|tips
    |form|disguise\w*|contacts|lenses|wig|heterochromia|mentally|physically|looks|appears|actually
        |older|younger|heels
    |belly|chest|paws|patch(?:es)?|sometimes|but|except)\b | 左|右|時|とき|时|実年齢|实际"""
_OPPOSED_RULES = (
    ("emoji", "no_emoji", "emoji"),
    ("bullets", "no_bullets", "bullet points"),
    ("actions", "no_actions", "actions in asterisks"),
    ("lower_case", "upper_case", "letter case"),
    ("ends_with_question", "no_questions", "asking questions"),
)
_MOST_VALUES = 12

_Stated = tuple[Claim, Fact]


def find_conflicts(character: Character) -> tuple[Conflict, ...]:
    claims = [claim for finding in findings_of(character) for claim in finding.claims]
    stated = [
        (claim, fact)
        for claim in claims
        for fact in claim.facts
        if claim.source and not fact.secret and not pattern(_VARIES).search(claim.source.text)
    ]
    return (*_two_values(stated), *_liked_and_hated(stated), *_opposed_rules(claims))


def _conflict(about: str, *claims: Claim) -> Conflict:
    return Conflict(about, tuple(c.text for c in claims), tuple(c.place for c in claims))


def _two_values(stated: list[_Stated]) -> Iterator[Conflict]:
    slots: dict[tuple[str, str], dict[object, _Stated]] = {}
    for claim, fact in stated:
        if fact.slot in _ONE_VALUE:
            slots.setdefault((fact.slot, fact.topic), {}).setdefault(fact.meaning, (claim, fact))
    for (slot, topic), values in slots.items():
        for (one, first), (other, second) in combinations(list(values.values())[:_MOST_VALUES], 2):
            # Two colours in one sentence describe one coat.
            if one.source is not other.source and _differ(first, second):
                about = _ONE_VALUE[slot].format("eye" if topic == "eyes" else topic)
                yield _conflict(about, one, other)
                break


def _differ(first: Fact, second: Fact) -> bool:
    if first.slot == "colour":
        one, other = (
            {plain for shade in fact.answers for plain in groups_of("colours", shade)}
            for fact in (first, second)
        )
        return one.isdisjoint(other) and one | other != {"white", "grey"}
    return first.slot != "height" or set(first.answers).isdisjoint(second.answers)


def _liked_and_hated(stated: list[_Stated]) -> Iterator[Conflict]:
    """Only where the words are the same: to like hot tea and hate cold tea is no conflict."""
    liked = {_thing(claim, fact): claim for claim, fact in stated if fact.slot == "likes"}
    for claim, fact in stated:
        if fact.slot == "dislikes" and (other := liked.pop(_thing(claim, fact), None)):
            yield _conflict(f"liking {' '.join(fact.answers)}", other, claim)


def _thing(claim: Claim, fact: Fact) -> str:
    """The whole of a list item, its describing words included."""
    source = claim.source
    text, at = (source.text, fact.at - source.statement.start) if source else ("", 0)
    edge = r"""[,;.!"”、，。+/がは]|\b(?:and|or|(?:lik|lov|hat|dislik|despis|ador)es?|enjoys?
        |of)\b|喜欢|讨厌"""
    before, after = pattern(edge).split(text[:at])[-1], pattern(edge).split(text[at:])[0]
    return (before + after).strip(" “\ue000").casefold().removesuffix("s")


def _opposed_rules(claims: list[Claim]) -> Iterator[Conflict]:
    firm = [(c, rule) for c in claims for rule in c.rules if not (rule.hedged or rule.condition)]
    by_form = {rule.form: claim for claim, rule in firm}
    for one, other, about in _OPPOSED_RULES:
        if one in by_form and other in by_form:
            yield _conflict(about, by_form[one], by_form[other])
    banned = {
        phrase.casefold(): claim
        for claim, rule in firm
        if rule.form == "never_says"
        for phrase in rule.phrases
    }
    for claim, rule in firm:
        if rule.form in ("address", "mentions", "starts_with", "ends_with") and all(
            phrase.casefold() in banned for phrase in rule.phrases
        ):
            yield _conflict(
                f'saying "{rule.phrases[0]}"', claim, banned[rule.phrases[0].casefold()]
            )
