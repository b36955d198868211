"""A probe for each lorebook entry: it names the entry's key, and wants what the entry says."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from offbook import limits
from offbook.character.examples import parse_examples
from offbook.character.instructions.lexicon import is_unspaced, pattern
from offbook.character.instructions.split import Finding
from offbook.character.schema import LoreEntry
from offbook.checks.forms import actions, blank
from offbook.checks.phrases import find
from offbook.suite.derive.full.drafting import Desk, data, telling_words
from offbook.suite.derive.ids import slug
from offbook.suite.filler.bank import load_bank
from offbook.suite.schema import Planted, Probe
from offbook.text import count_words, first_words, sentence_spans

MOST_LORE = 100
"""Each brings its own text into the prompt, which the model must then read again."""
_MOST_TRIED = 4 * MOST_LORE
_MOST_ANSWERS = 24
_LORE_WINDOW = 60
_SECRET = r"(?:\b|(?=n['’]t)|(?![a-z]))<secrecy>(?![a-z])"


def lore_probes(findings: Sequence[Finding], desk: Desk) -> Iterator[Probe]:
    lore = desk.character.lore
    if (
        not lore
        or not desk.bounds.can_answer
        or desk.book.language not in data("questions")["lore"]
    ):
        return
    entries = (
        (lore.entries[int(each.places[0].field.removeprefix("lore."))], each.text)
        for each in (finding.instruction for finding in findings)
        if each.kind == "lore"
    )
    probes = (_probe(entry, line, desk) for entry, line in islice(entries, _MOST_TRIED))
    yield from islice(filter(None, probes), MOST_LORE)


def _probe(entry: LoreEntry, line: str, desk: Desk) -> Probe | None:
    book = data("questions")["lore"][desk.book.language]
    if len(line) > limits.SOURCE_CHARS or pattern(_SECRET).search(line):
        return None
    asked, said = _exchange(line, desk)
    topic = _topic(entry, f"{asked} {said}", desk)
    if not topic:
        return None
    ask = desk.briefly([each.replace("TOPIC", topic) for each in book["ask"]])
    known = f"{desk.given} {' '.join(ask)}"
    telling = islice(telling_words(said), 2 * _MOST_ANSWERS)
    # A word of small talk shows nothing, and filler would have to do without it.
    small_talk = _small_talk(desk.book.language)
    answers = [
        word
        for word in telling
        if word.casefold() not in small_talk and not any(find(word, known, inflected=True))
    ]
    answers = list({word.casefold(): word for word in answers}.values())[:_MOST_ANSWERS]
    if len(answers) < 2 or not desk.may_answer(answers):
        return None
    wrong = (each.replace("TOPIC", topic) for each in book["wrong"])
    bad = next((w for w in wrong if not any(any(find(a, w, inflected=True)) for a in answers)), "")
    if not bad:
        return None
    return Probe(
        id=slug("lore", re.sub(r"^(?:the|your) ", "", topic)),
        instruction=line,
        why="Names the entry's key, which brings it into the prompt.",
        ask=tuple(ask),
        # No judge: `consistent` was seen to fail an entry's own words.
        check={"answers": {"any_of": answers, "spoken": True}},
        within=_LORE_WINDOW,
        planted=Planted(good=_opening(said), bad=bad),
    )


@cache
def _small_talk(language: str) -> str:
    return " ".join(line for lines in load_bank(language).exchanges for line in lines).casefold()


def _exchange(line: str, desk: Desk) -> tuple[str, str]:
    """What the entry asks and what it answers, if it is a sample dialogue; else all is answer."""
    names = (desk.character.name, desk.character.spoken_name)
    turns = [turn for block in parse_examples(line, names) for turn in block]
    if {turn.role for turn in turns} != {"user", "assistant"}:
        return "", line
    asked, said = (
        " ".join(t.text for t in turns if t.role == role) for role in ("user", "assistant")
    )
    return asked, " ".join(re.sub(r'["“”]', "", blank(said, actions(said))).split())


def _topic(entry: LoreEntry, text: str, desk: Desk) -> str:
    """A key as a question would name it; empty if no question could bring the entry in."""
    if not entry.enabled or (entry.selective and entry.secondary_keys):
        return ""
    keys = [key.strip() for key in entry.keys[:20] if re.fullmatch(r"\s*\w[\w '’・-]{0,40}", key)]
    for key in keys:
        if is_unspaced(key):
            return key
        hit = next(find(key, text, inflected=True), None)
        if hit and (said := text[slice(*hit.span)]).casefold().startswith(key.casefold()):
            said = key + said[len(key) :] if entry.case_sensitive else said
            return _with_article(said, text[: hit.span[0]], desk)
    return f'"{keys[0]}"' if keys else ""


def _with_article(said: str, before: str, desk: Desk) -> str:
    owners = "|".join(map(re.escape, ("{{char}}", desk.character.spoken_name)))
    if re.search(rf"(?i)(?:\byour|\bmy|(?:{owners})['’]s) $", before[-80:]):
        return f"your {said}"
    return f"the {said}" if re.search(r"(?i)\b(?:the|an?) $", before[-5:]) else said


def _opening(said: str) -> str:
    """The entry's first sentences, which are a right answer."""
    ends = (end for _, end in sentence_spans(said) if count_words(said[:end]) >= 12)
    return first_words(said[: next(ends, len(said))], _LORE_WINDOW).strip()
