"""Every text that can reach a prompt, whichever greeting is chosen and whatever lore fires."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import regex

from offbook.approvals.edits import title_of
from offbook.character.schema import Character
from offbook.gate.static.findings import Spot
from offbook.prompt.lore.decorators import VALUES, split_decorators
from offbook.prompt.macro_syntax import Condition, Macro, Nodes, parse
from offbook.run.job import Job

_COMMENTS = ("//", "comment", "hidden_key", "banned")
_COMMENT_BLOCK = regex.compile(
    r"\{\{\s*+//\s*+\}\}(?:(?!\{\{\s*+///?\s*+\}\}).)*+\{\{\s*+///\s*+\}\}", regex.DOTALL
)
_CODE = regex.compile(r"```.*?(?:```|\Z)|`[^`\n]++`", regex.DOTALL)
_WORDS = regex.compile(r"(?i)\{\{words\}\}")
_NOT_A_LINE_BREAK = regex.compile(r"[^\n]")


@dataclass(frozen=True)
class Passage:
    field: str
    written: str
    expands: bool = True
    """A name is put into the prompt as it is, macros and all."""

    @cached_property
    def text(self) -> str:
        """With comments blanked out, so that all else keeps its place."""
        if not self.expands or "{{" not in self.written:
            return self.written
        text = _COMMENT_BLOCK.sub(lambda block: _blanked(block[0]), self.written)
        for source in {each.source for each in macros_in(parse(text)) if each.name in _COMMENTS}:
            text = text.replace(source, _blanked(source))
        return text

    def spot(self, offset: int) -> Spot:
        return Spot(self.field, self.written, offset)

    def is_code(self, offset: int) -> bool:
        return offset < len(self._prose) and self._prose[offset] != self.text[offset]

    @cached_property
    def _prose(self) -> str:
        return _CODE.sub(lambda code: "\0" * len(code[0]), self.text)


def card_passages(character: Character) -> list[Passage]:
    texts = character.texts()
    names = {"name": texts.pop("name"), "nickname": character.nickname}
    for number, greeting in enumerate(character.alternate_greetings):
        texts[f"alternateGreetings.{number}"] = greeting
    return [
        *(Passage(field, name, expands=False) for field, name in names.items() if name),
        *(Passage(field, text) for field, text in texts.items() if _is_used(field, text)),
    ]


def record_passages(job: Job) -> Iterator[Passage]:
    for record in job.knowledge.records if job.knowledge else ():
        title = title_of(record)
        yield Passage(title, record.content, expands=False)
        for part in ("name", "source", "language", "input", "output"):
            if (text := getattr(record, part)) and text not in record.content:
                yield Passage(f"the {part} of {title}", text, expands=False)


def app_passages(job: Job) -> list[Passage]:
    settings = ("main_prompt", "post_history_instructions", "user_persona")
    texts = {name: getattr(job.app, name) for name in settings}
    texts["summary_request"] = _WORDS.sub(str(job.app.summary_words), job.app.summary_request)
    return [
        Passage("--user", job.user, expands=False),
        *(Passage(f"[apps.{job.app.name}] {name}", text) for name, text in texts.items()),
    ]


def macros_in(nodes: Nodes) -> Iterator[Macro]:
    """Those of every branch, and those inside others, but not inside comments."""
    for node in nodes:
        if isinstance(node, Condition):
            yield from macros_in((*node.then, *node.otherwise))
        elif isinstance(node, Macro):
            yield node
            if node.name not in _COMMENTS:
                yield from macros_in(node.inside)


def _is_used(field: str, text: str) -> bool:
    decorators = split_decorators(text, VALUES)[0] if field.startswith("lore.") else {}
    return "dont_activate" not in decorators or "activate" in decorators


def _blanked(text: str) -> str:
    return _NOT_A_LINE_BREAK.sub(" ", text)
