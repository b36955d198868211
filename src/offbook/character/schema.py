"""Offbook's own card, which every other format is read into."""

import re
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
)
from pydantic.alias_generators import to_camel
from pydantic.json_schema import SkipJsonSchema

from offbook import limits

SCHEMA_VERSION = 1
ID_CHARS = 200

_URI = r"^[A-Za-z][A-Za-z0-9+.-]+:[^\s<>\x22]+$"
_PICTURE_FILE = r"^[^:\n]+\.([pP][nN][gG]|[jJ][pP][eE]?[gG]|[wW][eE][bB][pP]|[gG][iI][fF])$"


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty. Fill it in")
    return text


def _uri(text: str) -> str:
    if not re.fullmatch(_URI, text):
        raise ValueError("is not a URI. Write it in full, such as https://example.org/7.json")
    return text


def _uri_or_picture_file(text: str) -> str:
    if not re.fullmatch(_URI, text) and not re.fullmatch(_PICTURE_FILE, text):
        raise ValueError(
            "is neither a URI nor a picture's file name. "
            "Write something like https://example.org/orla.png or orla.png"
        )
    return text


def _number_as_text(value: object) -> object:
    return str(value) if type(value) in (int, float) else value


def _depth_or_never(value: object) -> object:
    # Otherwise `false` would be read as 0, and a slip would get one complaint for each form.
    if value != "never" and not re.fullmatch(r"[0-9]{1,9}(\.0)?", str(value)):
        raise ValueError(f'is {value!r:.60}. Give a depth, or "never"')
    return value


Text = Annotated[str, Field(max_length=limits.FIELD_CHARS)]
Label = Annotated[str, Field(max_length=limits.LABEL_CHARS)]
Name = Annotated[Label, AfterValidator(_not_blank), Field(json_schema_extra={"pattern": r"\S"})]
Numbering = Annotated[
    str,
    Field(min_length=1, max_length=limits.LABEL_CHARS),
    BeforeValidator(_number_as_text),
    WithJsonSchema({"type": ["string", "number"], "minLength": 1, "maxLength": limits.LABEL_CHARS}),
]
Uri = Annotated[
    Text, AfterValidator(_uri), Field(json_schema_extra={"format": "uri", "pattern": _URI})
]
Avatar = Annotated[
    Text,
    AfterValidator(_uri_or_picture_file),
    WithJsonSchema(
        {
            "type": "string",
            "maxLength": limits.FIELD_CHARS,
            "anyOf": [{"format": "uri", "pattern": _URI}, {"pattern": _PICTURE_FILE}],
        }
    ),
]
Count = Annotated[int, Field(ge=0, le=2**53)]
_DepthOrNever = Annotated[Count | Literal["never"], BeforeValidator(_depth_or_never)]
_Few = Annotated[int, Field(ge=0, le=100)]
Rank = Annotated[int, Field(ge=-(2**53), le=2**53)]


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=to_camel,
        validate_by_name=True,
        use_attribute_docstrings=True,
        field_title_generator=lambda name, _: to_camel(name),
        defer_build=True,
    )


class LoreEntry(_Part):
    """Text that joins the prompt when the chat mentions one of its keys."""

    id: int | Label | None = None
    """The entry's number in the app that made it."""
    name: Text = ""
    """A title for people. It never reaches a prompt."""
    comment: Text = ""
    """A note for people. It never reaches a prompt."""
    keys: tuple[Text, ...] = ()
    """Words, or /patterns/, that bring the entry in."""
    secondary_keys: tuple[Text, ...] = ()
    """With `selective`, one of these must appear as well."""
    content: Text
    """What the model is told."""
    enabled: bool = True
    """A disabled entry is never used."""
    constant: bool = False
    """Always in the prompt, budget allowing."""
    selective: bool = False
    """Whether `secondaryKeys` count."""
    case_sensitive: bool | None = None
    """Whether keys must match in case. Unset leaves it to the app profile."""
    use_regex: bool = False
    """V3's flag for keys that are patterns. SillyTavern sets it on every entry."""
    insertion_order: Rank = 100
    """Lower comes earlier in the prompt."""
    priority: Rank | None = None
    """The lowest is dropped first when lore is over its budget."""
    position: Literal["before_char", "after_char"] | None = None
    """Which side of the persona the entry goes."""
    extensions: dict[str, Any] = {}
    """Apps' own settings, such as SillyTavern's position, depth, role and probability."""
    other_fields: dict[str, Any] = {}
    """Imported fields that Offbook does not use, kept for export."""


class Lorebook(_Part):
    """Lore entries, and how the chat is searched for their keys."""

    name: Text = ""
    """A title for people. It never reaches a prompt."""
    description: Text = ""
    """A note for people. It never reaches a prompt."""
    scan_depth: Count | None = None
    """How many of the latest messages are searched."""
    token_budget: Count | None = None
    """The most tokens that lore may take."""
    recursive_scanning: bool | None = None
    """Whether one entry's content can bring in another."""
    entries: tuple[LoreEntry, ...] = Field(default=(), max_length=limits.LORE_ENTRIES)
    """The entries, disabled ones included."""
    extensions: dict[str, Any] = {}
    """Apps' own settings."""
    other_fields: dict[str, Any] = {}
    """Imported fields that Offbook does not use, kept for export."""


class DepthNote(_Part):
    """A reminder placed near the end of the chat."""

    text: Text = Field(min_length=1)
    """What the model is told."""
    depth: Count = 4
    """How many messages from the end it goes. 0 is after the last."""
    role: Literal["system", "user", "assistant"] = "system"
    """Who says it."""


class TokenOwnership(_Part):
    """The on-chain token that stands for the character. Offbook stores it and checks no chain."""

    chain_id: Numbering | None = None
    """The chain, such as 1 or eip155:1."""
    contract_address: Name
    """The token's contract."""
    token_id: Numbering
    """The token's number in that contract."""
    standard: Label = ""
    """Such as ERC-721."""
    owner_address: Label = ""
    """Who holds the token."""
    metadata_uri: Uri | None = None
    """Where the token's metadata is. It is never fetched."""


class Envelope(_Part):
    """What an imported V2 or V3 card held outside its `data`, kept for export."""

    repeats: tuple[Label, ...] = ()
    """Fields of `data` that it repeated for older apps. Export repeats their current values."""
    other_fields: dict[str, Any] = {}
    """Everything else."""


class Retrieval(BaseModel):
    """How much a cartridge adds before the user's last turn."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True
    )

    concept: _Few = 3
    """The most passages from this layer; likewise the next three."""
    skill: _Few = 2
    example: _Few = 1
    memory: _Few = 3
    tokens: Count = 600
    """For all passages together. They never take over 30% of the model's context."""
    remind_after: _DepthOrNever = 4
    """From this depth on, the persona is said again."""


class Slotted(_Part):
    """All else in a cartridge that shapes its prompts, so that one hash covers the whole."""

    knowledge: str
    """The hash of its concepts, skills and examples; empty if it has none."""
    embedding_model: str
    remembers: bool
    retrieval: Retrieval


def _entries_as_book(value: object) -> object:
    return {"entries": value} if isinstance(value, list) else value


def _text_as_note(value: object) -> object:
    return {"text": value} if isinstance(value, str) else value


_Entries = Annotated[list[LoreEntry], Field(max_length=limits.LORE_ENTRIES)]
_BookOrEntries = Annotated[
    Lorebook | None,
    BeforeValidator(_entries_as_book, json_schema_input_type=Lorebook | _Entries | None),
]
_NoteOrText = Annotated[
    DepthNote | None,
    BeforeValidator(_text_as_note, json_schema_input_type=DepthNote | Text | None),
]


class Character(_Part):
    """Who the model plays. Only the fields from `name` to `lore` can reach a prompt."""

    schema_version: Literal[1] = 1
    """The version of this schema."""
    id: str = Field(max_length=ID_CHARS, pattern=r"^\S+$")
    """Names the character across edits. No spaces. If left out, it is made from the name."""
    version: Numbering = "1"
    """The card's own version, in any form. Evidence records it."""

    name: Name
    """The character's name, and what {{char}} stands for."""
    nickname: Label = ""
    """If given, {{char}} stands for this instead."""
    system_prompt: Text = ""
    """Replaces the app's own opening text, which {{original}} brings back."""
    persona_prompt: Text
    """Who the character is and how they behave."""
    personality: Text = ""
    """A short list of traits."""
    scenario: Text = ""
    """Where and when the chat takes place."""
    greeting: Text = ""
    """The character's first message."""
    alternate_greetings: tuple[Text, ...] = ()
    """Other first messages."""
    example_dialogue: Text = ""
    """Lines that begin {{user}}: or {{char}}:. <START> opens each conversation."""
    post_history_instructions: Text = ""
    """Sent after the chat, just before the reply."""
    depth_note: _NoteOrText = None
    """A reminder near the end of the chat: its text alone, or with a depth and role."""
    lore: _BookOrEntries = None
    """A lorebook, or just the list of its entries."""

    avatar: Avatar | None = None
    """A picture: a URI, which is never fetched, or a file in the card's folder."""
    tags: tuple[Label, ...] = ()
    """For sorting and searching."""
    voice_id: Label = ""
    """The voice that a speech service should use."""
    content_rating: Label = ""
    """Who it suits, in the provider's own scheme, such as teen or 18+. Unset means unknown."""
    creator: Label = ""
    """Who made the card."""
    creator_address: Label = ""
    """The creator's account or wallet address."""
    creator_notes: Text = ""
    """For the card's readers."""
    token_ownership: TokenOwnership | None = None
    """The on-chain token that stands for the character."""
    extensions: dict[str, Any] = {}
    """Apps' own settings, and any of yours."""
    other_fields: dict[str, Any] = {}
    """Imported fields that Offbook does not use, kept for export."""
    envelope: Envelope | None = None
    """What an imported card held outside its `data`, kept for export."""
    cartridge: SkipJsonSchema[Slotted | None] = None
    """Set on reading a cartridge. No card file has it."""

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


def card_schema() -> dict[str, Any]:
    """The JSON Schema of a card file."""
    schema = Character.model_json_schema()
    schema["required"].remove("id")
    schema["properties"]["$schema"] = {"type": "string", "description": "For editors. Ignored."}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": f"urn:offbook:card:{SCHEMA_VERSION}",
        **schema,
        "title": "Offbook card",
    }
