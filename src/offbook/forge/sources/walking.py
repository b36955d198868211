"""Going through a tree of files, and taking those of the kinds that a cartridge can use."""

import os
import re
import stat
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from offbook import files, limits, parsing
from offbook.cartridge import folder as layout
from offbook.cartridge.manifest import BigFive, parse_manifest
from offbook.cartridge.transport.provisional import is_provisional
from offbook.errors import InputError
from offbook.forge.sources import cards, formats, ignoring, mediawiki, repository, trees
from offbook.forge.sources.addresses import Address
from offbook.forge.sources.collected import UnreadableError
from offbook.forge.sources.formats.reading import OtherKindError
from offbook.forge.sources.intake import Intake
from offbook.forge.sources.mirror import Steps
from offbook.forge.sources.trees import EntryKind, Tree

_HEAD_BYTES = 512
_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[")
_SECRET_BY_NAME = "Its name says that it holds keys or passwords."
_OF_THE_PANEL = "It belongs to `offbook panel`, and is no part of a character's knowledge."
_PROVISIONAL = "It is a provisional skill, which may not travel in a cartridge."
_MADE_BY_A_CARTRIDGE = (layout.RAW_DATA, layout.MEMORY, layout.VECTORS, layout.CERTIFICATION_LOG)


def take_files(address: Address, intake: Intake, out: Path) -> None:
    if address.kind == "git" or repository.is_bare(Path(address.location)):
        with repository.newest_commit(address) as tree:
            Walk(tree, intake, (address.label,)).take_folder((), Within(address.name))
        return
    try:
        mode = os.stat(address.location).st_mode  # noqa: PTH116
    except FileNotFoundError as cause:
        raise UnreadableError(
            "There is no such file or folder. Check the path; a URL starts with https://."
        ) from cause
    path = Path(address.location)
    if ignoring.PANEL_FOLDER in map(str.lower, path.parts):
        intake.note(address.shown, _OF_THE_PANEL, "omitted")
    elif stat.S_ISDIR(mode):
        walk = Walk(trees.Folder(path), intake, (address.label,), out.resolve())
        walk.take_folder((), Within(address.name, ignoring.rules_above(path)))
    elif not stat.S_ISREG(mode):
        raise UnreadableError("This is a pipe or a device. Save its text in a file.")
    elif ignoring.is_secret(address.name) or ignoring.is_secret(path.name):
        intake.note(address.shown, _SECRET_BY_NAME, "omitted")
    else:
        walk = Walk(trees.Folder(path), intake, (address.label,))
        walk.take_file((), address.name, PurePosixPath(address.name).stem)


@dataclass(frozen=True, slots=True)
class Within:
    """What the folders above a file say of it."""

    library: str
    rules: tuple[ignoring.Rules, ...] = ()
    in_package: bool = False


@dataclass
class Walk:
    tree: Tree
    intake: Intake
    prefix: Steps
    out: Path | None = None
    zips_around: int = 0
    unpacked: int = 0
    looked_at: int = 0

    def take_folder(self, folder: Steps, within: Within) -> None:
        if len(folder) > limits.NESTING:
            raise UnreadableError(f"It lies more than {limits.NESTING} folders deep.")
        entries = self.tree.entries(folder)
        is_out = self.out is not None and self.tree.on_disk(folder) == self.out
        if is_out or self._is_cartridge(folder, entries):
            if folder:
                self.intake.note(self._source(folder), "It is a cartridge.", "omitted")
                return
            if not is_out:
                self._note_manifest()
            own = (*_MADE_BY_A_CARTRIDGE, *((layout.DATA, layout.PERSONA) if is_out else ()))
            entries = {name: kind for name, kind in entries.items() if name not in own}
        if folder and ("pyvenv.cfg" in entries or "conda-meta" in entries):
            self.intake.count("Vendored or generated", f"{folder[-1]}/")
            return
        within = self._entering(folder, entries, within)
        for name, kind in sorted(entries.items()):
            self.looked_at += 1
            if self.looked_at > limits.SOURCE_FILES:
                if folder:
                    return
                break
            steps = (*folder, name)
            with self.intake.attempt(self._source(steps), (*self.prefix, *steps)):
                self._take_entry(steps, kind, within)
        if not folder and self.looked_at > limits.SOURCE_FILES:
            raise UnreadableError(
                f"It is over the limit of {limits.SOURCE_FILES:,} files, and the rest were not "
                "read. Give its parts as sources, or add a .offbookignore."
            )

    def take_file(self, file: Steps, name: str, library: str) -> None:
        """With no steps, the tree is this one file, which was asked for by name."""
        suffix = PurePosixPath(name).suffix.lower()
        path = self.tree.on_disk(file)
        if path and str(path) in self.intake.haul.seen:
            return
        try:
            if suffix == ".zip" and (not file or self.zips_around == 1):
                self._take_zip(file, library)
            elif name.lower().endswith(mediawiki.SUFFIXES):
                self._take_wiki(file, name, library)
            elif suffix in files.CARD_SUFFIXES:
                self._take_card(file, name, library)
            else:
                self._take_document(file, name, library)
        except OtherKindError as error:
            if not file:
                raise
            self.intake.count(error.heading, suffix or "other file")
        else:
            self.intake.haul.seen.add(str(path))

    def _take_entry(self, steps: Steps, kind: EntryKind, within: Within) -> None:
        name, is_folder = steps[-1], kind == "folder"
        if name == ".git" or name in ignoring.IGNORE_FILES:
            return
        if ignoring.is_ignored(within.rules, steps, is_folder):
            self.intake.count("Ignored", f"{name}/" if is_folder else "file")
        elif ignoring.is_secret(name, is_folder):
            self.intake.note(self._source(steps), _SECRET_BY_NAME, "omitted")
        elif why := ignoring.why_left_out(name, is_folder):
            self.intake.count(why, f"{name}/" if is_folder else "file")
        elif kind == "link":
            reason = "It is a link, and links are not followed."
            self.intake.note(self._source(steps), reason, "omitted")
        elif kind == "submodule":
            reason = "It is a submodule. To take it, give its own URL."
            self.intake.note(self._source(steps), reason, "omitted")
        elif kind == "special":
            self.intake.note(self._source(steps), "It is not an ordinary file.", "omitted")
        elif is_folder:
            self.take_folder(steps, within)
        else:
            self.take_file(steps, name, within.library)

    def _take_document(self, file: Steps, name: str, library: str) -> None:
        form = formats.format_of(name, lambda: self._head(file))
        data = trees.read(self.tree, file, form.limit)
        if is_provisional(name, data):
            self.intake.note(self._source(file), _PROVISIONAL, "omitted")
        else:
            self._add(file, data, form, library)

    def _take_card(self, file: Steps, name: str, library: str) -> None:
        source, steps = self._source(file), (*self.prefix, *file)
        self.intake.haul.progress(source)
        try:
            data = trees.read(self.tree, file, limits.CARD_FILE_BYTES)
        except UnreadableError as error:
            raise OtherKindError(str(error)) from error
        if cards.looks_like_lore(name, data):
            self._add(file, data, formats.Format("lorebook", PurePosixPath(name).stem), library)
            return
        if not file and name.lower().endswith(".json") and _ARRAY.match(data):
            self._add(file, data, formats.Format("jsonl"), library)
            return
        path = self.tree.on_disk(file) or self.intake.haul.copies.path(steps)
        card, secrets = cards.read(data, path, named=not file)
        if secrets:  # It is not copied, since a picture or an archive cannot be mended.
            self.intake.note_secrets(source, secrets)
        else:
            self.intake.haul.copies.put(steps, data)
        self.intake.add_card(card, named=not file)

    def _take_zip(self, file: Steps, library: str) -> None:
        """Notion puts a large export's parts in one more zip, so one level of that is opened."""
        with self.tree.open(file) as stream:
            tree, size = trees.zip_tree(stream, limits.UNPACKED_BYTES - self.unpacked)
            prefix = (*self.prefix, *file)
            inner = Walk(
                tree, self.intake, prefix, None, self.zips_around + 1, self.unpacked + size
            )
            inner.take_folder((), Within(library))
            self.unpacked = inner.unpacked

    def _take_wiki(self, file: Steps, name: str, library: str) -> None:
        titles = set()
        with self.tree.open(file) as stream:
            for page in mediawiki.pages(stream, name):
                if not page.is_article or page.title in titles:
                    self.intake.count("Not articles", "page")
                    continue
                titles.add(page.title)
                if len(titles) > limits.SOURCE_FILES:
                    raise UnreadableError(f"It is over the limit of {limits.SOURCE_FILES:,} pages.")
                article = (*file, f"{page.title}.wiki")
                with self.intake.attempt(self._source(article), (*self.prefix, *article)):
                    form = formats.Format("wikitext", page.title)
                    if len(data := page.text.encode()) > form.limit:
                        raise trees.too_large(form.limit)
                    self._add(article, data, form, library)

    def _add(self, file: Steps, data: bytes, form: formats.Format, library: str) -> None:
        source = self._source(file)
        read = self.intake.read(source, data, form)
        self.intake.add(source, (*self.prefix, *file), data, read, library)

    def _entering(self, folder: Steps, entries: dict[str, EntryKind], within: Within) -> Within:
        rules = tuple(
            ignoring.parse_rules(self._small((*folder, name)), len(folder))
            for name in ignoring.IGNORE_FILES
            if entries.get(name) == "file"
        )
        within = replace(within, rules=within.rules + rules)
        if within.in_package:
            return within
        if "__init__.py" in entries:
            return replace(within, library=_shown(folder[-1:]) or within.library, in_package=True)
        return replace(within, library=self._project_name(folder, entries) or within.library)

    def _project_name(self, folder: Steps, entries: dict[str, EntryKind]) -> str:
        name = None
        with suppress(InputError, OSError, LookupError, TypeError):
            if entries.get("package.json") == "file":
                name = parsing.parse_json(self._text((*folder, "package.json")), "")["name"]
            elif entries.get("pyproject.toml") == "file":
                project = parsing.parse_toml(self._text((*folder, "pyproject.toml")), "")["project"]
                name = project["name"]
        return name[: limits.LABEL_CHARS] if isinstance(name, str) else ""

    def _is_cartridge(self, folder: Steps, entries: dict[str, EntryKind]) -> bool:
        if entries.get(layout.RAW_DATA) == "folder" and layout.PERSONA in entries:
            return True
        with suppress(UnreadableError, OSError):
            if entries.get("manifest.json") == "file":
                manifest = self._small((*folder, "manifest.json"))
                return b'"agent_name"' in manifest and b'"spec_version"' in manifest
        return False

    def _note_manifest(self) -> None:
        """Some of a cartridge is in neither its persona's file nor its records."""
        try:
            manifest, _ = parse_manifest(self._small(("manifest.json",)), Path())
        except (InputError, OSError):
            return
        source, scores = self._source(()), manifest.psychometrics.big_five
        if given := [f"{t}={n:g}" for t in BigFive.model_fields if (n := getattr(scores, t)) != 5]:
            reason = f"Its Big Five scores are not taken. Give --big-five {','.join(given)}."
            self.intake.note(source, reason, "partial")
        if lenders := sorted({name for each in manifest.borrow.values() for name in each} - {"."}):
            reason = f"What it borrows is not taken. Give as sources too: {', '.join(lenders)}."
            self.intake.note(source, reason, "partial")

    def _small(self, file: Steps) -> bytes:
        return trees.read(self.tree, file, limits.TEXT_FILE_BYTES)

    def _text(self, file: Steps) -> str:
        return files.decode(self._small(file), "")

    def _head(self, file: Steps) -> bytes:
        with suppress(UnreadableError), self.tree.open(file) as stream:
            return stream.read(_HEAD_BYTES)
        return b""

    def _source(self, steps: Steps) -> str:
        return _shown((*self.prefix, *steps))


def _shown(steps: Steps) -> str:
    return "/".join(steps).encode(errors="backslashreplace").decode()
