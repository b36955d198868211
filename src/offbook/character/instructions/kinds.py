"""Which kind of instruction a claim is."""

from collections.abc import Sequence
from typing import cast

from offbook.character.instructions.facts import Fact
from offbook.character.instructions.lexicon import groups_of, pattern
from offbook.character.instructions.model import Kind
from offbook.character.instructions.people import Marked, owner_at
from offbook.character.instructions.rules import Rule, is_absolute, is_order

_SLOTS: dict[Kind, str] = {
    "appearance": "colour garment_colour height wears mark carries",
    "like": "likes dislikes fears hobby favourite plays",
    "setting": "home place user_role user_is user_trade user_name detail price period time hours",
}
_KIND_OF_SLOT = {slot: kind for kind, slots in _SLOTS.items() for slot in slots.split()}
_LOOKS = r"(?<![a-z])<body>(?![a-z])"
_HABIT = r"""\b(?:likes|loves|enjoys|hates|dislikes|prefers|habit|refuses|spends|collects
        |every\s+(?:day|morning|night))\b"""
_HISTORY = r"\b(?:was|were|had|ago|grew\s+up|lives?|died)\b|<S>\s+\w{3,}ed\b"


def kind_of(marked: Marked, said: str, facts: Sequence[Fact], rules: Sequence[Rule]) -> Kind:
    """`said` is the claim's part of `marked.text`."""
    if rules:
        return "directive" if all(rule.hedged for rule in rules) else "rule"
    if facts:
        return _KIND_OF_SLOT.get(facts[0].slot, "identity")
    if marked.owner != "self":
        return "setting"
    sections = groups_of("sections", marked.label)
    in_scene = marked.statement.field == "scenario" or "setting" in sections
    in_notes = marked.statement.field in ("postHistoryInstructions", "depthNote")
    is_bare = not pattern("<S>|<P>").search(marked.text)
    if (
        "directive" in sections
        or in_notes
        or (is_order(marked.text) and not (sections and is_bare))
    ):
        return "rule" if is_absolute(said) else "directive"
    if is_bare and marked.statement.field == "personality":
        return "trait"
    if in_scene:
        return "setting"
    if slots := groups_of("labels", marked.label):
        return _KIND_OF_SLOT.get(slots[0], "identity")
    if sections:
        return cast(Kind, sections[0])
    return _by_wording(marked, said)


def _by_wording(marked: Marked, said: str) -> Kind:
    start = marked.text.find(said)
    if pattern(_LOOKS).search(said) and owner_at(marked.text, start + len(said)) == "self":
        return "appearance"
    if owner_at(marked.text, start + len(said) // 2) != "self" or pattern(_HISTORY).search(said):
        return "setting"
    if pattern(_HABIT).search(said):
        return "like"
    return "identity" if pattern(r"^<S><be>\s+<S>").match(said) else "trait"
