"""A card's layout, undone: prose, lists, W++, PList, Markdown and dialogue become statements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from offbook.character.examples import parse_examples
from offbook.character.instructions.lexicon import groups_of, pattern
from offbook.character.instructions.model import Place
from offbook.character.schema import Character
from offbook.text import Span, count_words, sentence_spans

Mode = Literal["told", "spoken", "narrated"]
"""Told about the character; or, in the greeting and examples, said or acted out by them."""

LONGEST = 600
"""A longer sentence is read in pieces, which keeps every pattern's time linear."""

_FENCE = re.compile(r"```(?:[^`]|`(?!``)){0,4000}+```")
_LINE = re.compile(r"[^\r\n]+")
_BULLET = re.compile(r"\s*+(?:[-•·‣>+]\s+|\*\s+|・|\d{1,3}[.)]\s+|\d{1,3}[、．])*+\s*")
_HEADING = re.compile(
    r"\#{1,6}\s*+(.{1,80}?)[\s#:]*$|\*\*([^*]{1,60}?):?\*\*:?\s*$|[【<]([^】<>/]{1,40})[】>]\s*$"
    r"|\[([^\]:=(]{1,30})\]\s*$|([^\s.:：\[][^.:：,]{0,30})[:：]\s*$"
)
_FILLER = re.compile(r"<START>|END_OF_DIALOG\w*|</[\w ]{1,40}>|\{\{original\}\}|^@@.*", re.I | re.M)
_LABEL = r"(?:\{\{\w+\}\}|[^\W\d])(?:\{\{\w+\}\}|[\w'’/& -]){0,40}?"
_KEY = re.compile(
    rf"[*_\"]{{0,2}}({_LABEL})[*_\"]{{0,2}} ?(?:[:：=](?!//)|(?<=\*\*) [-–])(?:\*\*)?\s*"
)
_BRACKET_KEY = re.compile(r"[【<]([^】<>]{1,20})[】>]\s*")
_NEXT_KEY = re.compile(rf"(?:[;；|]|\]\s*\[)\s*(?={_LABEL} ?[:：=])|,\s*(?=\"{_LABEL}\":)")
_CALL = re.compile(rf"(?<!\w)({_LABEL}) ?\(((?:[^()]|\([^()]{{0,200}}\)){{1,5000}}+)\)")
_OPENS_CALL = re.compile(rf"[\s\[{{]{{0,8}}?{_LABEL}(?: ?\(\s*[\"“]|\([^()]{{1,500}}\)[\s\]}}]*$)")
_TASTE = re.compile(
    r"\b(likes|loves|enjoys|dislikes|hates|fears|hobbies)\(([^()]{1,500})\)[\s,]*", re.IGNORECASE
)
_INCHES = re.compile(r"""\d['’] ?\d{1,2}\\?\"""")
_ACTION_OR_QUOTE = re.compile(r'\*[^*]{1,2000}\*|"[^"\n]{1,2000}"|“[^”]{1,2000}”|「[^」]{1,2000}」')


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence, or the value of a label."""

    field: str
    start: int
    text: str
    mode: Mode = "told"
    label: str = ""
    """The key before it, as written: "Likes", "Orla's body"."""
    label_span: Span | None = None
    """The key, the value and their brackets; None unless this is all of the value."""
    section: str = ""
    """The heading above it."""
    template: str = ""
    """The fenced block that follows its line."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def statements_of(character: Character) -> list[Statement]:
    """What the card tells of the character, and then what its greeting and examples show."""
    texts = character.texts()
    told = []
    for field, text in texts.items():
        if _is_description(character, field):
            told.extend(_told(field, _blanked(text, _dialogue(character, text))))
    shown = (each for turn in own_turns(character) for each in _shown(turn, texts[turn.field]))
    return [*told, *shown]


def own_turns(character: Character) -> list[Place]:
    """The greeting, and every sample reply outside the lorebook."""
    turns = []
    for field, text in character.texts().items():
        if field == "greeting":
            turns.append(Place(field, 0, len(text)))
        elif field != "name" and not field.startswith("lore."):
            blocks = parse_examples(text, (character.name, character.spoken_name))
            if field == "exampleDialogue" or _dialogue(character, text):
                said = (turn for block in blocks for turn in block if turn.role == "assistant")
                turns.extend(Place(field, turn.start, turn.end) for turn in said)
    return turns


def _is_description(character: Character, field: str) -> bool:
    if character.lore and field.startswith("lore."):
        return character.lore.entries[int(field.removeprefix("lore."))].constant
    return field not in ("name", "greeting", "exampleDialogue")


def _dialogue(character: Character, text: str) -> list[Span]:
    """Where sample conversations lie. "Orla: curt, fair" alone is a label, not a conversation."""
    return [
        (text.rfind("\n", 0, max(text.rfind(":", 0, turn.start), 0)) + 1, turn.end)
        for block in parse_examples(text, (character.name, character.spoken_name))
        if len({turn.role for turn in block}) == 2 or block[0].text[0] in '*"“「'
        for turn in block
    ]


def _blanked(text: str, spans: list[Span]) -> str:
    kept, done = [], 0
    for start, end in spans:
        start = max(start, done)
        kept += [text[done:start], "\n" * (end - start)]
        done = end
    return "".join([*kept, text[done:]])


def _told(field: str, text: str) -> list[Statement]:
    fences = [fence.span() for fence in _FENCE.finditer(text)]
    plain = _FILLER.sub(lambda found: " " * len(found[0]), _blanked(text, fences))
    found: list[Statement] = []
    section, under_key, previous_end, line_begins = "", False, 0, 0
    waiting = fences[::-1]
    for line in _LINE.finditer(plain + "\n."):
        while waiting and waiting[-1][0] < line.start():
            start, end = waiting.pop()
            # The line before a block introduces it, in any of its sentences.
            for at in range(max(line_begins, len(found) - 8), len(found)):
                found[at] = replace(found[at], template=text[start:end])
        if line.start() > len(text):
            break
        # "Likes:" heads only the lines right under it; "## Likes" lasts until the next heading.
        if under_key and plain.count("\n", previous_end, line.start()) > 1:
            section, under_key = "", False
        previous_end = line.end()
        bullet = _BULLET.match(plain, line.start(), line.end())
        start = bullet.end() if bullet else line.start()
        heading = _HEADING.match(plain, start, line.end())
        if heading and not (heading[5] and _is_sentence(heading[5])):
            section, under_key = heading[heading.lastindex or 0].strip("* "), bool(heading[5])
        else:
            line_begins = len(found)
            found.extend(_line(Statement(field, start, plain[start : line.end()], section=section)))
    return found


def _is_sentence(key: str) -> bool:
    """Whether what stands before a colon is a clause, as in "Never say this word: ..."."""
    if groups_of("labels", key) or groups_of("sections", key):
        return False
    clause = r"^(?:<imperative>|you|i|if|when)\s|\s(?:is|are|am|has|must|should|says?)\b|[はをが你]"
    return count_words(key) > 4 or bool(pattern(clause).search(key))


def _line(line: Statement) -> Iterator[Statement]:
    if _OPENS_CALL.match(line.text) and not _KEY.match(line.text.lstrip("[ ")):
        done = 0
        for call in _CALL.finditer(line.text):
            yield from _sentences(_part(line, done, call.start()))
            yield from _labelled(line, call[1], call.span(), call.span(2))
            done = call.end()
        yield from _sentences(_part(line, done, len(line.text)))
        return
    edges = [0, *(edge for cut in _NEXT_KEY.finditer(line.text) for edge in cut.span())]
    for start, end in zip(edges[::2], [*edges[1::2], len(line.text)], strict=True):
        part = _part(line, start, end)
        key = _KEY.match(part.text) or _BRACKET_KEY.match(part.text)
        if key and not _is_sentence(key[1].strip()):
            size = len(part.text)
            yield from _labelled(part, key[1], (0, size), (key.end(), size))
        else:
            yield from _sentences(part)


def _labelled(line: Statement, label: str, whole: Span, value: Span) -> Iterator[Statement]:
    found = list(_with_tastes_apart(replace(_part(line, *value), label=label.strip())))
    if len(found) == 1 and not found[0].label_span and whole[1] - whole[0] <= LONGEST:
        yield replace(found[0], label_span=(line.start + whole[0], line.start + whole[1]))
    else:
        yield from found


def _with_tastes_apart(value: Statement) -> Iterator[Statement]:
    """In the PList "gruff, loves(tea, maps), smith", the tastes have a label of their own."""
    done = 0
    for call in _TASTE.finditer(value.text):
        yield from _sentences(_part(value, done, call.start()))
        span = (value.start + call.start(1), value.start + call.end(2) + 1)
        yield replace(_part(value, *call.span(2)), label=call[1], label_span=span)
        done = call.end()
    yield from _sentences(_part(value, done, len(value.text)))


def _part(whole: Statement, start: int, end: int) -> Statement:
    """A span of `whole`, less the brackets and space around it."""
    text = whole.text[start:end]
    inner = text.lstrip("[ \t\u3000")
    if inner.startswith("{") and not inner.startswith("{{"):
        inner = inner[1:].lstrip()
    start += len(text) - len(inner)
    for _ in range(4):
        inner = inner.rstrip("; \t\u3000,")
        for opener, closer in ("[]", "{}"):
            if inner.endswith(closer) and inner.count(closer) > inner.count(opener):
                inner = inner[:-1]
    return replace(whole, start=whole.start + start, text=inner)


def _sentences(whole: Statement) -> Iterator[Statement]:
    for start, end in _whole_quotations(whole.text):
        while end - start > LONGEST:
            last = (
                whole.text.rfind(gap, start + LONGEST // 2, start + LONGEST) for gap in ",、， "
            )
            cut = next((at + 1 for at in last if at > 0), start + LONGEST)
            yield _part(whole, start, cut)
            start = cut
        yield _part(whole, start, end)


def _whole_quotations(text: str) -> list[Span]:
    """Sentences, but joined where one would end inside a quotation."""
    joined: list[Span] = []
    for start, end in sentence_spans(text):
        before = text[slice(*joined[-1])] if joined and end - joined[-1][0] <= LONGEST else ""
        opened = before.count("“") + before.count("「") > before.count("”") + before.count("」")
        if opened or _INCHES.sub("", before).count('"') % 2:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _shown(turn: Place, text: str) -> Iterator[Statement]:
    said = _FENCE.sub(lambda fence: " " * len(fence[0]), text[turn.start : turn.end])
    marked = list(_ACTION_OR_QUOTE.finditer(said))
    # Where speech is in quotation marks, what is outside them is narration.
    rest: Mode = "narrated" if any(found[0][0] != "*" for found in marked) else "spoken"
    stretches: list[tuple[int, int, Mode]] = []
    done = 0
    for found in marked:
        mode: Mode = "narrated" if found[0][0] == "*" else "spoken"
        stretches += [(done, found.start(), rest), (found.start() + 1, found.end() - 1, mode)]
        done = found.end()
    for start, end, mode in [*stretches, (done, len(said), rest)]:
        yield from _sentences(Statement(turn.field, turn.start + start, said[start:end], mode))
