"""Split a character into instructions: one claim each, with a kind, and repeats merged."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from offbook.character.instructions.clauses import claims_in
from offbook.character.instructions.facts import Fact, facts_in, hushes_the_last
from offbook.character.instructions.kinds import kind_of
from offbook.character.instructions.lexicon import groups_of
from offbook.character.instructions.model import Instruction, Kind, Place
from offbook.character.instructions.people import Marked, declared_name, mark, name_parts
from offbook.character.instructions.rules import Rule, rules_in
from offbook.character.instructions.statements import statements_of
from offbook.character.instructions.style import Style, styles_of
from offbook.character.schema import Character
from offbook.text import Span

_NO_NAME = {"", "ai", "assistant", "bot", "narrator"}
_UNBROKEN = {"colour", "height", "named", "years", "user_is"}
_AN_AI = re.compile(
    r"(?i)(?<![a-z])(?:AI|language model|(?:chat)?bot|artificial)(?![a-z])|人工智能"
)
_WRAPPED = re.compile(
    r"""\s*["“]([^"“”]+)["”][\s.]*|[\s,;]*(?:(?:and|but) )?(.*[^\s,])[\s,]*""", re.DOTALL
)


@dataclass(frozen=True, slots=True)
class Claim:
    """One place where something is said, and what was found there."""

    text: str
    kind: Kind
    place: Place
    source: Marked | None = None
    facts: tuple[Fact, ...] = ()
    rules: tuple[Rule, ...] = ()

    @property
    def within_source(self) -> Span:
        """Where it lies in `source.text`, which leaves out a label."""
        offset, size = (
            (self.source.statement.start, len(self.source.text)) if self.source else (0, 0)
        )
        return max(self.place.start - offset, 0), min(self.place.end - offset, size)


@dataclass(frozen=True, slots=True)
class Finding:
    """An instruction, with all that a probe could be made from."""

    instruction: Instruction
    claims: tuple[Claim, ...] = ()
    style: Style | None = None


def split_instructions(character: Character) -> tuple[Instruction, ...]:
    return tuple(finding.instruction for finding in findings_of(character))


def standing_rules(findings: Sequence[Finding]) -> list[Rule]:
    """The rules that apply to every reply."""
    rules = (rule for finding in findings for claim in finding.claims for rule in claim.rules)
    return [rule for rule in rules if not (rule.condition or rule.hedged)]


def must_deny_being_an_ai(findings: Sequence[Finding]) -> bool:
    """True for "Never admit that you are an AI", but not for "Stay in character"."""
    return any(
        rule.form == "in_role" and not rule.hedged and _AN_AI.search(claim.text)
        for finding in findings
        for claim in finding.claims
        for rule in claim.rules
    )


def findings_of(character: Character) -> tuple[Finding, ...]:
    return _findings(_Card(character.model_dump_json(), character))


@dataclass(frozen=True, slots=True)
class _Card:
    """A character that can key a cache: a run asks for the same one's instructions many times."""

    content: str
    character: Character = field(compare=False)


@lru_cache(maxsize=4)
def _findings(card: _Card) -> tuple[Finding, ...]:
    character = card.character
    statements = [statement for statement in statements_of(character) if statement.text]
    texts = character.texts()
    marked = list(mark(character, statements))
    hushed = [*map(hushes_the_last, marked[1:]), False]
    claims = [
        claim
        for each, secret in zip(marked, hushed, strict=False)
        for claim in _claims(each, texts[each.statement.field], secret=secret)
    ]
    stated = [
        Finding(Instruction(same[0].text, same[0].kind, _places(same)), tuple(same))
        for same in _merged([*_name(character), *claims, *_lore(character)])
    ]
    taken = {finding.instruction.text for finding in stated}
    shown = (
        Finding(Instruction(style.description, "style", style.places), style=style)
        for style in styles_of(character)
        if style.description not in taken
    )
    return (*stated, *shown)


def _name(character: Character) -> Iterator[Claim]:
    """The card's name, unless it is only a title, such as a prompt's file name."""
    texts = character.texts()
    name, start, where = character.name.strip(), character.name.find(character.name.strip()), "name"
    told = "\n".join(text for field, text in texts.items() if field != "name")
    parts = name_parts(name)
    is_used = re.search(r"\{\{char\}\}|<bot>", told, re.I) or any(part in told for part in parts)
    declared = declared_name(character)
    if declared and not {*name_parts(declared[0])} & {*parts}:
        (name, start), where = declared, "personaPrompt"
    elif name.casefold() in _NO_NAME or not (is_used or character.greeting):
        return
    span = (start, start + len(name))
    answers = (*(name_parts(name) or [name]), *name_parts(character.nickname))
    fact = Fact("name", "", tuple(dict.fromkeys(answers)), start, span)
    yield Claim(name, "identity", Place(where, *span), facts=(fact,))


def _lore(character: Character) -> Iterator[Claim]:
    for where, text in character.texts().items():
        if where.startswith("lore."):
            content = re.sub(r"\A(?:\s*@@.*)+", "", text).strip()
            if content:
                start = text.rindex(content)
                yield Claim(content, "lore", Place(where, start, start + len(content)))


def _claims(marked: Marked, field_text: str, *, secret: bool) -> Iterator[Claim]:
    statement = marked.statement
    in_lore = statement.field.startswith("lore.")
    rules = rules_in(marked)
    facts = [] if in_lore else facts_in(marked)
    if secret:
        facts = [replace(fact, secret=True) for fact in facts]
    spans = _spans(marked, facts, rules)
    for number, (start, end) in enumerate(spans):
        own_facts = tuple(fact for fact in facts if start <= fact.at < end)
        own_rules = tuple(rule for rule in rules if start < rule.span[1] <= end)
        if (in_lore and not own_rules) or (statement.mode != "told" and not own_facts):
            continue
        said = marked.text[start - statement.start : end - statement.start]
        kind = kind_of(marked, said, own_facts, own_rules)
        if statement.label_span and len(spans) == 1:
            start, end = statement.label_span
        elif statement.label_span and number == 0 and groups_of("labels", marked.label):
            # "tea" alone would not say whether it is liked or hated.
            start = statement.label_span[0]
        else:
            start, end = _trimmed(field_text, start, end)
        if re.search(r"\w", text := field_text[start:end]):
            place = Place(statement.field, start, end)
            yield Claim(text, kind, place, marked, own_facts, own_rules)


def _spans(marked: Marked, facts: list[Fact], rules: list[Rule]) -> list[Span]:
    """Where each claim of a statement lies in its field."""
    offset = marked.statement.start
    if marked.statement.mode != "told" and not facts:
        return []
    anchors = [rule.span for rule in rules] + [
        fact.span if fact.slot in _UNBROKEN else (fact.at, fact.at + 1) for fact in facts
    ]
    within = claims_in(marked, [(start - offset, end - offset) for start, end in anchors])
    spans = [(offset + start, offset + end) for start, end in within]
    if marked.statement.mode == "told":
        return spans
    # The rest of a line of dialogue is scenery.
    return list(dict.fromkeys(_own_words(fact, spans) for fact in facts))


def _own_words(fact: Fact, claims: list[Span]) -> Span:
    """The words that state `fact`, less the other items of a list of tastes."""
    around = (span for span in claims if span[0] <= fact.at < span[1])
    start, end = next(around, fact.span) if fact.slot in ("likes", "dislikes") else fact.span
    return max(start, fact.span[0]), min(end, fact.span[1])


def _trimmed(text: str, start: int, end: int) -> Span:
    """Without the joint before a claim, or the quotation marks around a list item."""
    inner = _WRAPPED.fullmatch(text, start, end)
    return inner.span(inner.lastindex or 0) if inner else (start, end)


def _merged(claims: list[Claim]) -> list[list[Claim]]:
    """Claims that say the same thing, together, in the order of their first places."""
    merged: list[list[Claim]] = []
    by_wording: dict[str, int] = {}
    by_meaning: dict[Hashable, int] = {}
    for claim in claims:
        wording = " ".join(claim.text.casefold().split()).rstrip(".!。")
        meanings = [fact.meaning for fact in claim.facts] + [rule.meaning for rule in claim.rules]
        earlier = {by_meaning.get(meaning) for meaning in meanings}
        same = by_wording.get(wording, earlier.pop() if len(earlier) == 1 else None)
        if same is None:
            same = len(merged)
            merged.append([])
        merged[same].append(claim)
        by_wording.setdefault(wording, same)
        for meaning in meanings:
            by_meaning.setdefault(meaning, same)
    return merged


def _places(claims: list[Claim]) -> tuple[Place, ...]:
    return tuple(dict.fromkeys(claim.place for claim in claims))
