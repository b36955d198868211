"""What a panel reads: a character's texts, or any text files. Never the author's intent."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from offbook import files, limits
from offbook.cartridge.reading import is_cartridge
from offbook.character.card import Card
from offbook.errors import InputError
from offbook.forge.sources.ignoring import is_secret, why_left_out
from offbook.hashing import digest
from offbook.logs.secrets import redact

TargetKind = Literal["character", "text"]

_IN_A_FOLDER = (*files.PROSE_SUFFIXES, ".rst", ".adoc")
_INTENT = (".suite.yaml", ".suite.yml", ".suite.json", ".approvals")


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """A field of the character, or a file."""
    text: str

    def __post_init__(self) -> None:
        # A file's name or a hook's hit can hold half a character, which evidence cannot.
        for field in ("name", "text"):
            object.__setattr__(self, field, getattr(self, field).encode(errors="replace").decode())


@dataclass(frozen=True, slots=True, kw_only=True)
class Target:
    name: str
    paths: tuple[Path, ...]
    sources: tuple[Source, ...]
    card: Card | None = None
    """None for text, which cannot be talked to."""
    notices: tuple[str, ...] = ()

    @property
    def kind(self) -> TargetKind:
        return "character" if self.card else "text"

    @property
    def shown_paths(self) -> tuple[str, ...]:
        return tuple(map(_shown, self.paths))

    @property
    def id(self) -> str:
        """The same after an edit."""
        if self.card:
            return self.card.character.id
        return digest(sorted(str(path.resolve()) for path in self.paths))

    @property
    def content_hash(self) -> str:
        """The same for a copy."""
        return digest(sorted(source.text for source in self.sources if source.name != "name"))


def is_plainly_a_character(paths: Sequence[Path]) -> bool:
    """A .txt or .md file may be a system prompt or a manual, so it is not."""
    first, *others = paths
    return not others and (first.suffix.lower() in files.CARD_SUFFIXES or is_cartridge(first))


def character_target(card: Card) -> Target:
    """Only what can reach a prompt. Creator's notes and comments say what the author meant."""
    character = card.character
    others = enumerate(character.alternate_greetings, start=1)
    texts = character.texts() | {f"greeting.{n}": text for n, text in others if text.strip()}
    sources = tuple(Source(field, _without_secrets(text)) for field, text in texts.items())
    _refuse_if_too_long(sources, card.path)
    unread = (
        "A cartridge's knowledge is not read whole: it shows in replies, and in look-ups.",
    ) * bool(character.cartridge and character.cartridge.knowledge)
    return Target(
        name=character.name,
        paths=(card.path,),
        sources=sources,
        card=card,
        notices=(*card.warnings, *unread),
    )


def text_target(paths: Sequence[Path]) -> Target:
    found: dict[Path, Source] = {}
    for path in paths:
        for file in _files_in(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), read_source(file, _shown(file)))
            _refuse_if_too_long(list(found.values()), path)
    name = ", ".join(map(_shown, paths))
    if not (sources := tuple(each for each in found.values() if each.text.strip())):
        raise InputError(
            f"{name}: there is no text to review. In a folder, only {', '.join(_IN_A_FOLDER)} "
            "files are read; name any other file itself."
        )
    return Target(name=name, paths=tuple(paths), sources=sources)


def read_source(path: Path, name: str) -> Source:
    files.require_within_reach(path)
    if any(part.lower().endswith(_INTENT) for part in Path(os.path.realpath(path)).parts):
        raise InputError(f"{path}: a reviewer never sees a suite or an approval. Leave it out.")
    if is_secret(path.name):
        raise InputError(f"{path}: a file of this name holds keys, so it is not sent to a model.")
    text = files.read_text(path, limits.TEXT_FILE_BYTES)
    if "\0" in text:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.")
    return Source(name, _without_secrets("\n".join(text.splitlines())))


def _without_secrets(text: str) -> str:
    return redact(text)[0]


def _shown(path: Path) -> str:
    """An absolute path would tell reviewers and reports about the machine."""
    return Path(os.path.relpath(path) if path.is_absolute() else path).as_posix()


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.is_symlink() or why_left_out(path.name, path.is_dir()):
            continue
        if path.is_dir():
            yield from _files_in(path)
        elif path.suffix.lower() in _IN_A_FOLDER:
            yield path


def _refuse_if_too_long(sources: Sequence[Source], place: Path) -> None:
    if len(sources) > limits.TARGET_TEXTS:
        excess = f"{limits.TARGET_TEXTS:,} files or fields"
    elif sum(len(source.text) for source in sources) > limits.TARGET_CHARS:
        excess = f"{limits.TARGET_CHARS:,} characters"
    else:
        return
    raise InputError(f"{place}: the target is over the limit of {excess}. Review it in pieces.")
