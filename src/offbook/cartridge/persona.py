"""A cartridge's character, and that character as records."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from offbook import limits
from offbook.cartridge.folder import PERSONA
from offbook.cartridge.manifest import Manifest
from offbook.cartridge.records import Record
from offbook.character.examples import parse_examples
from offbook.character.identity import id_from_name
from offbook.character.schema import Character
from offbook.character.traits import markers_for

_DEFINITION = (
    "systemPrompt",
    "personaPrompt",
    "personality",
    "scenario",
    "postHistoryInstructions",
    "depthNote",
)


def character_of(
    manifest: Manifest, card: Character | None, records: Sequence[Record]
) -> Character:
    """Persona records and the Big Five's markers follow the card's persona, as its own lines."""
    name = manifest.agent_name
    card = card or Character(
        id=id_from_name(manifest.collection_name), name=name, persona_prompt="You are {{char}}."
    )
    paragraphs = [card.persona_prompt, *(record.content for record in records)]
    scores = manifest.psychometrics.big_five.model_dump()
    said = "\n".join(paragraphs)
    paragraphs.append("\n".join(m.text for m in markers_for(scores) if m.text not in said))
    persona = "\n\n".join(text for text in paragraphs if text.strip())
    return card.model_copy(update={"name": name, "persona_prompt": persona})


def records_of(character: Character) -> Iterator[Record]:
    """For searching. The prompt places these texts itself, so they are never retrieved into it."""
    texts = {name: text[: limits.RECORD_CHARS] for name, text in character.texts().items()}
    said = [(name, texts[name]) for name in _DEFINITION if name in texts]
    for name, text in said or [("name", character.name)]:
        yield Record(type="persona", name=name, source=PERSONA, content=text)
    for number, entry in enumerate(character.lore.entries if character.lore else ()):
        if text := texts.get(f"lore.{number}", ""):
            title = entry.name or entry.comment or ", ".join(entry.keys)
            yield Record(
                type="concept", name=title[: limits.LABEL_CHARS], source=PERSONA, content=text
            )
    names = (character.spoken_name, character.name)
    for block in parse_examples(texts.get("exampleDialogue", ""), names, "User"):
        for asked, answer in pairwise(block):
            if (asked.role, answer.role) == ("user", "assistant"):
                pair = {"input": asked.text, "output": answer.text}
                yield Record.model_validate({"type": "example", "source": PERSONA} | pair)
