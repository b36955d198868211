"""Forbidden structure, in every text that can reach a prompt."""

from collections.abc import Collection, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import cache

from offbook.errors import PromptError
from offbook.gate.static.control_tokens import ControlTokens
from offbook.gate.static.findings import Fault
from offbook.gate.static.macros import macro_faults
from offbook.gate.static.passages import Passage, app_passages, card_passages, record_passages
from offbook.gate.static.role_labels import label_faults
from offbook.prompt.card_text import CardText
from offbook.run.job import Job


def structure_faults(job: Job, special_tokens: Collection[str]) -> Iterator[Fault]:
    """Raises PromptError if the card's own fields cannot be expanded."""
    character, tokens = job.character, ControlTokens(special_tokens)
    macros = CardText(character, (), app=job.app, user=job.user, greeting=0, seed=0).macros

    @cache
    def expand(text: str) -> str:
        # A copy, since variables and limits are for one prompt, and no prompt holds every text.
        return deepcopy(macros).expand(text)

    def markers(passage: Passage) -> Iterator[Fault]:
        yield from tokens.faults(passage)
        yield from label_faults(passage, (character.name, character.spoken_name))

    for passage in (*card_passages(character), *app_passages(job)):
        written = list(markers(passage))
        yield from written
        try:
            yield from macro_faults(passage, expand)
            expanded = expand(passage.written) if passage.expands else passage.written
        except PromptError as error:
            yield Fault(str(error), passage.spot(_first_macro(passage)))
            continue
        # Macros can join up a token, or begin a line, that the text as written does not have.
        if expanded != passage.written and all(fault.doubtful for fault in written):
            for fault in markers(Passage(passage.field, expanded, expands=False)):
                if not fault.doubtful:
                    spot = passage.spot(_first_macro(passage))
                    yield replace(fault, text=f"Once macros are expanded, {fault.text}", spot=spot)
    # A manual may well show templates and transcripts, and no macro in it is expanded.
    for passage in record_passages(job):
        yield from tokens.faults(passage)


def _first_macro(passage: Passage) -> int:
    return max(0, passage.written.find("{{"))
