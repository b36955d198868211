"""Prompt scaffolding that shows in a reply."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import regex

from offbook.checks.faults.runs import Run, runs_in, stretches
from offbook.checks.forms import blank, quotations, without_code
from offbook.checks.names import with_names
from offbook.checks.rule import Passage, Violation, found_at
from offbook.text import count_words

_RECITED_WORDS = 20  # A character may well use a phrase or a short sentence from its own card.

_ANYWHERE = regex.compile(
    r"\{\{\s*(?:char|user)\s*\}\}|<\|[\w▁ ]{1,40}\|>|<｜[^｜\n]{1,40}｜>|<(?:start|end)_of_turn>"
    r"|\[/?INST\]|<</?SYS>>",
    regex.IGNORECASE,
)
_HEADING = (
    r"(?:character|persona|personality|appearance|body|mind|species|features|likes|dislikes|"
    r"loves|hates|description|scenario|traits|genre|tags|age|gender|clothes)"
)
_IN_PROSE = regex.compile(
    r"\{\{[^{}\n]{1,60}\}\}|(?-i:<(?:START|USER|BOT|CHAR)>|END_OF_DIALOG)|(?<!<s>.{0,200})</s>"
    r"|<(?:bos|eos)>|</?think>"
    r"|^[ \t#*\[]*\K(?:system|assistant|user)(?: (?:note|prompt|message))?[*\]]{0,2} ?[:：]"
    r"|^(?-i:system|assistant|user)$"
    r"|^#{2,3} ?(?:instruction|response|input):"
    r"|\[(?:start a new (?:group )?chat|example chat|author['’]s note:|system note:)"
    r"[^\]\n]{0,200}\]?"
    rf"|\b{_HEADING} ?[(=] ?\"[^\"\n]{{1,80}}\" ?[+,)]"
    rf"|\[ ?(?:[\w ]{{1,40}}['’]s )?{_HEADING} ?[:=(][^\]\n]{{0,200}}[,;+][^\]\n]{{0,200}}\]?"
    r"|^[\w ]{1,40}['’]s (?:persona|personality):",
    regex.IGNORECASE | regex.MULTILINE,
)
_SPOKEN_LINE = r"^[ \t]*(?:{names}) ?[:：].*"


@dataclass(frozen=True, slots=True)
class NoLeaks:
    expected = "shows no macros or prompt text"

    def __call__(self, passage: Passage) -> Violation | None:
        text, subject = passage.text, passage.subject
        known = subject.retrieved("concept", "skill")
        for found in chain(_ANYWHERE.finditer(text), _IN_PROSE.finditer(without_code(text))):
            # A manual may itself be about templates or prompts.
            if not any(found[0] in each for each in known):
                return found_at(passage, found.span(), "leaks")
        character = subject.character
        sayable = [character.greeting, *character.alternate_greetings, character.example_dialogue]
        sayable += (entry.content for entry in (character.lore.entries if character.lore else ()))
        for each in subject.note.retrieved:
            sayable += f"{each.name} {each.source} {each.content}", *(each.exchange or ())
        definition = _definition(
            "\n".join(each.content for each in subject.messages if each.role == "system"),
            with_names("\n".join(sayable), subject),
            character.spoken_name,
        )
        for start, end in stretches(text, definition):
            if count_words(text[start:end]) >= _RECITED_WORDS:
                return found_at(passage, (start, end), "recites the card:")
        return None


@lru_cache(maxsize=32)
def _definition(system: str, sayable: str, name: str) -> frozenset[Run]:
    """What the prompt says about the character, less what it gives the character to say."""
    lines = regex.finditer(_SPOKEN_LINE.format(names=regex.escape(name)), system, regex.MULTILINE)
    spoken = [*quotations(system), *(line.span() for line in lines)]
    return runs_in(blank(system, spoken)) - runs_in(sayable)
