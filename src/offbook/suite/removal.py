"""A character less every mention of one line, for the control arm."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from offbook.character.examples import parse_examples
from offbook.character.instructions.model import Instruction, Place
from offbook.character.instructions.split import Claim, findings_of
from offbook.character.schema import Character
from offbook.checks import forms
from offbook.checks.building import build_check
from offbook.checks.phrases import find
from offbook.checks.seam import Subject
from offbook.checks.spec import read_spec
from offbook.models.seam import Reply
from offbook.prompt.setting import DEFAULT_USER
from offbook.suite.coverage import places_guarded, probes_for
from offbook.suite.mentions import Mentions
from offbook.suite.schema import Probe
from offbook.text import Span, sentence_spans

_STAND_IN_NAME = "Someone"
_ALTERNATE = "greeting."
_SPEAKER = re.compile(r"(?:\{\{\w+\}\}|<\w+>|[\w ]{1,30})[:：] *")
_SHOWN_BY_EXAMPLE = (
    *("actions", "quoted_speech", "emoji", "bullets", "code_block", "json", "case", "language"),
    *("script", "matches", "starts_with", "ends_with"),
)


def without(character: Character, probe: Probe) -> Character | None:
    """None if the probe's line is not in the card, or cannot be taken out of it."""
    findings = findings_of(character)
    instructions = [finding.instruction for finding in findings]
    guards = probes_for(instructions, [probe], character)
    lines = [line for line, guarded in zip(instructions, guards, strict=True) if guarded]
    places = places_guarded(instructions, [probe], character).get(probe.id)
    # The card's language is in every word of it, and in the questions.
    if not places or ("language" in probe.check and _are_all(lines, "style")):
        return None
    mentions = Mentions.of(probe, lines, character)
    claims = [claim for finding in findings for claim in finding.claims]
    named = [c for c in claims if c.place in places and any(f.slot == "name" for f in c.facts)]
    if named and (mentions.wanted or any(place.field == "name" for place in places)):
        names = [*(claim.text for claim in named), character.spoken_name, *mentions.wanted]
        return _renamed(character, names)

    shown = {place for line in lines if line.kind == "style" for place in line.places}
    texts = _less_claims(character, [p for p in places if p not in shown], claims, mentions)
    is_manner = _are_all(lines, "rule", "directive", "style") and "answers" not in probe.check
    for field, text in texts.items():
        if is_manner:
            text = _less_manner(character, field, text, probe, mentions)
        texts[field] = _less_sentences(text, mentions)
    bare = _with_texts(character, texts)
    if mentions.are_in(character.name):
        bare = _renamed(bare, [character.name, character.spoken_name])
    elif mentions.are_in(character.nickname):
        bare = bare.model_copy(update={"nickname": ""})
    return None if bare == character else bare


def _are_all(lines: Sequence[Instruction], *kinds: str) -> bool:
    return bool(lines) and all(line.kind in kinds for line in lines)


def _texts(character: Character) -> dict[str, str]:
    texts = {field: text for field, text in character.texts().items() if field != "name"}
    alternates = enumerate(character.alternate_greetings)
    return texts | {f"{_ALTERNATE}{number}": text for number, text in alternates}


def _with_texts(character: Character, texts: Mapping[str, str]) -> Character:
    before = _texts(character)
    tidy = {
        field: text if text == before[field] else _tidied(character, text)
        for field, text in texts.items()
    }
    alternates = tuple(text for field, text in tidy.items() if field.startswith(_ALTERNATE))
    return character.with_texts(tidy).model_copy(update={"alternate_greetings": alternates})


def _tidied(character: Character, text: str) -> str:
    """Without the sample exchanges that have lost their reply: a model would copy the silence."""
    names = "|".join(map(re.escape, {character.name, character.name.split()[0]}))
    own = rf"(?:\{{\{{char\}}\}}|<bot>|<char>|{names})[:：]"
    ends = rf"(?=\s*\Z|\s*\n(?:{_SPEAKER.pattern}|<START>))"
    asked = rf"(?:^(?!{own}){_SPEAKER.pattern}.*\n)?"
    text = re.sub(rf"(?im){asked}^{own}[ \t\r*\"]*{ends}\n?", "", text)
    text = re.sub(rf"(?im)^(?:\{{\{{user\}}\}}|<user>)[:：][ \t\r*\"]*{ends}\n?", "", text)
    return text if re.search(r"[^\s*\"]", text) else ""


def _renamed(character: Character, names: Sequence[str]) -> Character:
    """A name is in too many sentences to remove them all, so another stands in for it."""
    longest_first = sorted({name for name in names if name.strip()}, key=len, reverse=True)
    any_name = re.compile(
        rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, longest_first))})(?![A-Za-z])", re.IGNORECASE
    )
    texts = {field: any_name.sub(_STAND_IN_NAME, text) for field, text in _texts(character).items()}
    renamed = {"name": any_name.sub(_STAND_IN_NAME, character.name), "nickname": ""}
    return _with_texts(character, texts).model_copy(update=renamed)


def _less_claims(
    character: Character, places: Sequence[Place], claims: Sequence[Claim], mentions: Mentions
) -> dict[str, str]:
    """A claim goes by itself, so that the rest of its list stays. Speech goes by the sentence."""
    texts = _texts(character)
    doomed: dict[str, list[Span]] = {field: [] for field in texts}
    is_trait = any(claim.kind == "trait" and claim.place in places for claim in claims)
    spoken = set()
    for claim in claims:
        place, statement = claim.place, claim.source and claim.source.statement
        if not statement:
            continue
        is_part = is_trait and claim.kind == "trait" and mentions.are_all_of(claim.text)
        if statement.mode != "told":
            spoken.add(place)
        elif is_part or mentions.are_in(claim.text):
            doomed[place.field].append((place.start, place.end))
        if statement.template and place in places:
            doomed[place.field] += [
                block for block in forms.code_blocks(texts[place.field]) if block[0] >= place.end
            ][:1]
    for place in places:
        if place in spoken:
            doomed[place.field] += (
                _after_label(texts[place.field], start, end)
                for start, end in sentence_spans(texts[place.field])
                if start < place.end and place.start < end
            )
        elif place.field in texts:
            doomed[place.field].append((place.start, place.end))
    return {field: _less(text, doomed[field]) for field, text in texts.items()}


def _less_sentences(text: str, mentions: Mentions) -> str:
    doomed = []
    for start, end in sentence_spans(text):
        if mentions.are_in(text[start:end]):
            said = _after_label(text, start, end)
            doomed.append((start, end) if mentions.are_in(text[start : said[0]]) else said)
    return _less(text, doomed)


def _after_label(text: str, start: int, end: int) -> Span:
    speaker = _SPEAKER.match(text, start, end) if text[start - 1 : start] in "\n" else None
    return speaker.end() if speaker else start, end


def _less(text: str, spans: list[Span]) -> str:
    kept, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            gone = text[max(start, done) : end]
            # An action or a quotation that only begins or ends here must stay closed.
            halves = (mark for mark in '*"' if gone.count(mark) % 2 and not text.count(mark) % 2)
            kept += [text[done:start], *halves]
            done = end
    return re.sub(r'""(?:, ?| \+ )?', "", "".join([*kept, text[done:]])) if spans else text


def _less_manner(
    character: Character, field: str, text: str, probe: Probe, mentions: Mentions
) -> str:
    """Samples keep their words and lose the form. One that cannot lose it goes."""
    check = read_spec(probe.check)
    if field.startswith("greeting"):
        turns = [(True, (0, len(text)))]
    else:
        blocks = parse_examples(text, (character.name, character.spoken_name))
        turns = [(t.role == "assistant", (t.start, t.end)) for block in blocks for t in block]
    for is_own, (start, end) in reversed(turns):
        said = _less_form(text[start:end], check)
        if is_own:
            said = _less_phrases(said, mentions.wanted)
            said = "" if _shows(said, check, character) else said
        text = text[:start] + said + text[end:]
    return text


def _less_form(said: str, check: Mapping[str, Any]) -> str:
    if check.get("actions"):
        said = re.sub(r"[*＊]", "", said)
    if check.get("quoted_speech"):
        said = re.sub(r'["“”„「」«»]', "", said)
    if check.get("emoji"):
        said = _rewritten(said, forms.emoji(said), lambda _: "")
    if "case" in check:
        said = _rewritten(said, sentence_spans(said), _in_sentence_case)
    return said


def _in_sentence_case(sentence: str) -> str:
    return re.sub(r"^[\W_]*\w|\bi\b", lambda first: first[0].upper(), sentence.lower())


def _less_phrases(said: str, phrases: Sequence[str]) -> str:
    """With the comma before each: "Evening, skipper." becomes "Evening."."""
    for phrase in phrases:
        for start, end in reversed([hit.span for hit in find(phrase, said)]):
            before, after = said[:start].rstrip(" ,、，"), said[end:]
            opens = not before or before[-1] in '.!?*"\n'
            said = said[:start] + after.lstrip(" ,、，") if opens else before + after
    return said


def _rewritten(text: str, spans: Sequence[Span], rewrite: Callable[[str], str]) -> str:
    for start, end in reversed(spans):
        text = text[:start] + rewrite(text[start:end]) + text[end:]
    return text


def _shows(said: str, check: Mapping[str, Any], character: Character) -> bool:
    """A sample does not show a ban by keeping it, so only what is asked for counts."""
    asked = {
        key: value
        for key, value in check.items()
        if value and (key in _SHOWN_BY_EXAMPLE or key.startswith(("min_", "max_")))
    }
    sample = Subject(Reply(said, "stop"), (), character, DEFAULT_USER)
    return bool(asked and build_check(asked)([sample])[0].passed)
