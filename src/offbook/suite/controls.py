"""Variants of a character that explain a result: its line alone, and all but its line."""

import re
from collections.abc import Sequence

from offbook.character.instructions.lexicon import SELF, SELFS, is_unspaced, pattern
from offbook.character.instructions.model import Instruction
from offbook.character.instructions.split import Claim, findings_of
from offbook.character.schema import Character
from offbook.checks.phrases import find
from offbook.suite.derive.phrasebook import Phrasebook
from offbook.text import Span, sentence_spans

_STAND_IN_NAME = "Someone"
_VERBS = {
    "likes": "likes",
    "hobby": "enjoys",
    "dislikes": "dislikes",
    "fears": "fears",
    "wears": "wears",
    "colour": "has",
    "age": "is",
}
_SPEAKER = re.compile(r"(?:\{\{\w+\}\}|<\w+>|[\w ]{1,30})[:：] *")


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


def without(character: Character, instruction: Instruction, answers: Sequence[str]) -> Character:
    """The character less this line, and less every claim or sentence that holds an answer."""
    texts = character.texts()
    findings = findings_of(character)
    claims = [claim for finding in findings for claim in finding.claims]
    if any(c.text == instruction.text and f.slot == "name" for c in claims for f in c.facts):
        return _renamed(character, [instruction.text, character.spoken_name, *answers])
    doomed: dict[str, list[Span]] = {field: [] for field in texts}
    for claim in claims:
        told = claim.source is not None and claim.source.statement.mode == "told"
        if told and (claim.place in instruction.places or _holds(claim.text, answers)):
            doomed[claim.place.field].append((claim.place.start, claim.place.end))
    for field, text in texts.items():
        if field != "name":
            texts[field] = _less_sentences(_less(text, doomed[field]), answers)
    return character.with_texts(texts).model_copy(update={"alternate_greetings": ()})


def _renamed(character: Character, names: Sequence[str]) -> Character:
    """A name is in too many sentences to remove them all, so another stands in for it."""
    longest_first = sorted({name for name in names if name.strip()}, key=len, reverse=True)
    any_name = re.compile(
        rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, longest_first))})(?![A-Za-z])", re.IGNORECASE
    )
    texts = {f: any_name.sub(_STAND_IN_NAME, text) for f, text in character.texts().items()}
    return character.with_texts(texts).model_copy(
        update={"nickname": "", "alternate_greetings": ()}
    )


def _holds(text: str, answers: Sequence[str]) -> bool:
    return any(any(find(answer, text, inflected=True)) for answer in answers)


def _less_sentences(text: str, answers: Sequence[str]) -> str:
    doomed = []
    for start, end in sentence_spans(text):
        if _holds(text[start:end], answers):
            speaker = _SPEAKER.match(text, start, end) if text[start - 1 : start] in "\n" else None
            keeps_label = speaker and not _holds(speaker[0], answers)
            doomed.append((speaker.end() if speaker and keeps_label else start, end))
    return _less(text, doomed)


def _less(text: str, spans: list[Span]) -> str:
    kept, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            gone = text[max(start, done) : end]
            # An action or a quotation that only begins or ends here must stay closed.
            kept += [text[done:start], *(mark for mark in '*"' if gone.count(mark) % 2)]
            done = end
    return re.sub(r'""(?:, ?| \+ )?', "", "".join([*kept, text[done:]])) if spans else text
