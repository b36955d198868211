"""A cartridge's late note, on its way into evidence and out again."""

from dataclasses import asdict, replace
from typing import Any

from offbook.checks.seam import Note
from offbook.evidence.notes import StoredNote
from offbook.evidence.store import Tables
from offbook.prompt.passages import Passage
from offbook.prompt.setting import Prompt
from offbook.run.results import Conditions


class RunNotes:
    """Those of one run. A card's has none."""

    def __init__(self, store: Tables, conditions: Conditions) -> None:
        self._store = store
        self._cartridge = conditions.cartridge
        self._found: dict[int, Note] = {}

    def keep(self, prompt: Prompt) -> None:
        """Only for a prompt that is itself kept. Call it in a transaction."""
        if self._cartridge and prompt.late_note:
            note = StoredNote(prompt.late_note, [asdict(each) for each in prompt.retrieved])
            stored = self._store.replies.add_prompt(prompt.messages)
            self._store.notes.add(stored, self._cartridge.knowledge, note)

    def of(self, prompt: int) -> Note:
        if not self._cartridge:
            return Note()
        if prompt not in self._found:
            text, passages = self._store.notes.find(prompt, self._cartridge.knowledge) or ("", [])
            self._found[prompt] = Note(text, tuple(map(_passage, passages)))
        return self._found[prompt]


def _passage(fields: dict[str, Any]) -> Passage:
    passage = Passage(**fields)
    return replace(passage, exchange=passage.exchange and (*passage.exchange,))
