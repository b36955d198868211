"""`persona.yaml`: a card among the sources, or a starter. The user's edits are never lost."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from offbook import files, limits
from offbook.cartridge.folder import PERSONA, Disk
from offbook.character.identity import card_hash
from offbook.character.reading import Card, card_from_bytes
from offbook.character.writing import write_card
from offbook.character.yaml_text import yaml_text
from offbook.errors import CardError, InputError
from offbook.forge.ledger import PersonaStamp
from offbook.forge.order import Order
from offbook.forge.sources import cards
from offbook.hashing import digest

PersonaChange = Literal["card", "starter", "kept"]

_STARTER = """\
Your name is {{char}}. You help people with the documents and code that you were made from.
Answer from the notes that you are given, and say which file an answer comes from.
If the notes do not hold the answer, say that you do not know. Never invent a function or a fact.
Keep answers short and plain."""
_GREETING = "Hello, my name is {{char}}. What would you like to know?"
_EDIT_ME = "# A starter from `offbook forge`. Edit it: forging again keeps your edits.\n"
_NAMED = 10


@dataclass(frozen=True, slots=True)
class PersonaFile:
    folder: Path
    name: str
    stamp: PersonaStamp
    notice: Callable[[str], None]

    def from_card(self, card: Card) -> tuple[PersonaChange, PersonaStamp]:
        source, present = card_hash(card.character), self._text()
        if present is not None and source == self.stamp.card:
            return "kept", self.stamp
        if present is not None and digest(present) != self.stamp.written:
            if self._holds(present, source):
                # It may hold the user's comments, so it is still not ours to replace.
                return "kept", PersonaStamp(card=source)
            if present != _starter(self.name):
                self.notice(
                    f"{self._path} has edits of its own, so {card.path.name} was not copied over "
                    "it. To take the card instead, delete that file and forge again."
                )
                return "kept", self.stamp
        if card.character.name != self.name:
            self.notice(f"The card calls itself {card.character.name}, but --name is {self.name}.")
        for warning in (*card.warnings, *write_card(card, self._path)):
            self.notice(warning)
        return "card", PersonaStamp(card=source, written=digest(self._text()))

    def starter(self) -> tuple[PersonaChange, PersonaStamp]:
        if self._text() is not None:
            return "kept", self.stamp
        files.write_whole(self._path, _starter(self.name).encode())
        return "starter", PersonaStamp(written=digest(self._text()))

    @property
    def _path(self) -> Path:
        return self.folder / PERSONA

    def _text(self) -> str | None:
        data = Disk().read(self._path, limits.CARD_FILE_BYTES)
        # Git may have changed its line ends, which is no edit.
        return None if data is None else files.decode(data, self._path).replace("\r\n", "\n")

    def _holds(self, text: str, card: str) -> bool:
        try:
            return card_hash(card_from_bytes(text.encode(), self._path).character) == card
        except CardError:
            return False


def choose_card(
    found: Sequence[Card], order: Order, stamp: PersonaStamp, notice: Callable[[str], None]
) -> Card | None:
    """`--persona`, else one given as a source, else last time's, else the one called `--name`."""
    if path := order.persona:
        data = files.read_bytes(path, limits.CARD_FILE_BYTES, CardError)
        try:
            return cards.read(data, path, named=True)[0]
        except InputError as error:
            raise CardError(f"--persona {path}: {str(error).lstrip(':, ')}") from error
    paths = {os.path.realpath(source) for source in order.sources}
    named = [card for card in found if os.path.realpath(card.path) in paths]
    among, name = named or found, order.name.casefold()
    chosen = (
        [card for card in among if card_hash(card.character) == stamp.card]
        or [card for card in among if card.character.name.casefold() == name]
        or among
    )
    if len({card_hash(card.character) for card in chosen}) <= 1:
        return chosen[0] if chosen else None
    shown = ", ".join(str(card.path) for card in chosen[:_NAMED])
    problem = (
        f"The sources hold {len(chosen):,} cards, and a cartridge has one persona. "
        f"Choose it with --persona FILE: {shown}{', …' if len(chosen) > _NAMED else '.'}"
    )
    if named or chosen[0].character.name.casefold() == name:
        raise InputError(problem)
    notice(f"No card is taken, since none is called {order.name}. {problem}")
    return None


def _starter(name: str) -> str:
    return _EDIT_ME + yaml_text({"name": name, "personaPrompt": _STARTER, "greeting": _GREETING})
