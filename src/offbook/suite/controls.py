"""A character with only one of its lines, to show whether the rest of the card drowns it."""

import re

from offbook.character.instructions.lexicon import SELF, SELFS, is_unspaced, pattern
from offbook.character.instructions.model import Instruction
from offbook.character.instructions.split import Claim, findings_of
from offbook.character.schema import Character
from offbook.suite.derive.phrasebook import Phrasebook

_VERBS = {
    "likes": "likes",
    "hobby": "enjoys",
    "dislikes": "dislikes",
    "fears": "fears",
    "wears": "wears",
    "colour": "has",
    "age": "is",
}


def alone(character: Character, instruction: Instruction) -> Character:
    """The character with only this line, a name and a plain greeting."""
    texts = dict.fromkeys(character.texts(), "")
    texts |= {"name": character.name, "greeting": Phrasebook.of(character).greeting}
    findings = (each for each in findings_of(character) if each.instruction == instruction)
    claim = next((claim for finding in findings for claim in finding.claims), None)
    if claim and any(fact.slot == "name" for fact in claim.facts):
        texts["personaPrompt"] = f"Name: {claim.text}"
    else:
        texts["personaPrompt"] = _standing_alone(claim) if claim else instruction.text
    bare = {"lore": None, "depth_note": None, "alternate_greetings": ()}
    return character.with_texts(texts).model_copy(update=bare)


def _standing_alone(claim: Claim) -> str:
    """A claim with its subject, verb or label put back."""
    source = claim.source
    if source is None:
        return claim.text
    statement = source.statement
    label = statement.label or statement.section
    if claim.place.start < statement.start:
        return claim.text if claim.text.count("(") == claim.text.count(")") else f"{claim.text})"
    said = source.text[claim.place.start - statement.start : claim.place.end - statement.start]
    # "He" would have nothing to refer to, and "I" was said in a line of dialogue.
    subject = re.match(f"{SELF}+(?= )|{SELFS}+(?= )", said)
    if subject and re.match(r"(?i)(?:s?he|his|her|its|their|my)\b", claim.text):
        owns = "'s" if subject[0][0] == SELFS else ""
        return "{{char}}" + owns + claim.text[subject.end() :]
    if subject or claim.kind in ("rule", "directive"):
        return claim.text + (f"\n{statement.template}" if statement.template else "")
    if label and not (statement.mode == "told" and SELF in source.text):
        return f"{label}: {claim.text}"
    if is_unspaced(claim.text) or claim.text == statement.text:
        return statement.text
    if pattern(r"(?:<adverb>\s+)?<finite>\b").match(said):
        return f"{{{{char}}}} {claim.text}"
    verb = _VERBS.get(claim.facts[0].slot) if claim.facts else None
    if verb and SELF not in said and SELFS not in said:
        return f"{{{{char}}}} {'is' if said.startswith('wearing') else verb} {claim.text}"
    return claim.text if SELF in said or SELFS in said else statement.text
