"""Offbook's own card, which every other format is read into."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", alias_generator=to_camel, validate_by_name=True
    )


class LoreEntry(_Part):
    keys: tuple[str, ...] = ()
    content: str
    enabled: bool = True
    constant: bool = False
    extensions: dict[str, Any] = {}


class Lorebook(_Part):
    entries: tuple[LoreEntry, ...] = ()


class DepthNote(_Part):
    text: str
    depth: int = 4
    role: Literal["system", "user", "assistant"] = "system"


class Character(_Part):
    schema_version: Literal[1] = 1
    id: str
    version: str = "1"

    name: str
    nickname: str = ""
    system_prompt: str = ""
    persona_prompt: str
    personality: str = ""
    scenario: str = ""
    greeting: str = ""
    alternate_greetings: tuple[str, ...] = ()
    example_dialogue: str = ""
    post_history_instructions: str = ""
    depth_note: DepthNote | None = None
    lore: Lorebook | None = None

    @property
    def spoken_name(self) -> str:
        """What `{{char}}` stands for."""
        return self.nickname or self.name

    def texts(self) -> dict[str, str]:
        """Every non-empty text that can reach a prompt, by field, in reading order.

        The fields are `name`, `systemPrompt`, `personaPrompt`, `personality`, `scenario`,
        `greeting`, `exampleDialogue`, `postHistoryInstructions`, `depthNote` and `lore.N`.
        """
        texts = {to_camel(field): getattr(self, field) for field in _PLAIN_TEXTS}
        if self.depth_note:
            texts["depthNote"] = self.depth_note.text
        for number, entry in enumerate(self.lore.entries if self.lore else ()):
            if entry.enabled:
                texts[f"lore.{number}"] = entry.content
        return {field: text for field, text in texts.items() if text.strip()}

    def with_texts(self, texts: dict[str, str]) -> "Character":
        """A copy with these fields, named as in `texts`, replaced."""
        changes: dict[str, object] = {
            field: texts[to_camel(field)] for field in _PLAIN_TEXTS if to_camel(field) in texts
        }
        if self.depth_note and "depthNote" in texts:
            changes["depth_note"] = self.depth_note.model_copy(update={"text": texts["depthNote"]})
        if self.lore:
            entries = tuple(
                entry.model_copy(update={"content": texts.get(f"lore.{number}", entry.content)})
                for number, entry in enumerate(self.lore.entries)
            )
            changes["lore"] = self.lore.model_copy(update={"entries": entries})
        return self.model_copy(update=changes)


_PLAIN_TEXTS = (
    "name",
    "system_prompt",
    "persona_prompt",
    "personality",
    "scenario",
    "greeting",
    "example_dialogue",
    "post_history_instructions",
)
