"""A baseline, and finding the one that `--against` names."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from offbook import limits
from offbook.approvals.files import is_approval_file, read_approval
from offbook.approvals.finding import with_lore
from offbook.approvals.knowledge import kept_knowledge
from offbook.approvals.places import holds_a_cartridge, is_folder
from offbook.approvals.record import Approval
from offbook.cartridge.knowledge import Knowledge
from offbook.cartridge.reading import Cartridge, knowledge_of, read_character
from offbook.character.reading import Card
from offbook.character.schema import Character
from offbook.checks.calibration.saved import parse_calibration
from offbook.checks.calibration.shelf import DEFAULT_FOLDER, Shelf, is_calibration_file
from offbook.config.file import Config, parse_config
from offbook.config.options import GateOptions
from offbook.config.resolving import resolve_character
from offbook.errors import BaselineError, LabelError, SuiteError
from offbook.files import CARD_SUFFIXES, PROSE_SUFFIXES
from offbook.gate import git
from offbook.gate.committed import character_at, lorebook_at, suite_at
from offbook.gate.results import Origin
from offbook.models.pack import ModelPack
from offbook.prompt.apps import AppProfile
from offbook.suite.reading import cartridge_suites, find_suite, read_suite, suite_path_for
from offbook.suite.scenarios.expanding import from_disk, with_scenarios
from offbook.suite.schema import Suite


@dataclass(frozen=True, slots=True, kw_only=True)
class Baseline:
    origin: Origin
    character: Character | None = None
    """None if there is no baseline; `origin` says why."""
    knowledge: Knowledge | None = None
    """Its own, if it is a cartridge."""
    path: Path | None = None
    """None for the candidate's own."""
    suite: Suite | None = None
    """None if it had no suite."""
    suite_derived: bool = False
    config: Config | None = None
    """`offbook.toml` as it was, if that is known."""
    pack: ModelPack | None = None
    """As approved, where that is not the candidate's; likewise `app`."""
    app: AppProfile | None = None
    calibrations: Shelf | None = None
    """Those at a git ref."""
    chats: str | None = None
    """The hash of the real chats that it was approved on."""
    logs_edited: bool = False
    """Whether git shows a change, since the ref, to the logs that its suite named."""
    notices: tuple[str, ...] = ()


def named_baseline(
    card: Card, against: Card | Path | str, config: Config, options: GateOptions
) -> Baseline:
    """A file or a cartridge wins over a git ref of the same name."""
    if isinstance(against, Card):
        return _from_card(against, options)
    path = Path(against)
    if not str(against).strip():
        raise BaselineError(
            "--against is empty; is a variable unset? Give a card file, or a git ref such as main."
        )
    if isinstance(against, Path) or _is_file(path) or holds_a_cartridge(path):
        if is_approval_file(path):
            return from_approval(read_approval(path))
        return _from_card(read_character(path), options)
    try:
        revision = git.resolve(against, card.path)
    except BaselineError as error:
        if path.suffix.lower() in CARD_SUFFIXES + PROSE_SUFFIXES:
            raise BaselineError(f"--against {against}: there is no such file.") from error
        if is_folder(path):
            raise BaselineError(
                f"--against {against}: that folder is not a cartridge, since no manifest.json in "
                f"it has an agent_name. Nor is it a git ref: {error}"
            ) from error
        raise
    return _from_revision(card, revision, config, options)


def same_card(card: Card, options: GateOptions) -> Baseline:
    elsewhere = filter(None, (options.get("against_model"), options.get("against_app")))
    what = "cartridge" if isinstance(card, Cartridge) else "card"
    # An app is named once it has said what it is.
    where = "" if options.get("adapter") else f" on {' in '.join(elsewhere)}"
    origin = Origin(kind="same_card", text=f"the same {what}{where}")
    return Baseline(origin=origin, character=card.character, knowledge=knowledge_of(card))


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # Too long for a file's name, though perhaps not for a ref.
        return False


def _from_card(card: Card, options: GateOptions) -> Baseline:
    suite_path = None if options.get("suite") else find_suite(card.path, None)
    character = resolve_character(card, options)
    return Baseline(
        origin=Origin(kind="file", text=str(card.path)),
        character=character,
        knowledge=knowledge_of(card),
        path=card.path,
        suite=with_scenarios(read_suite(suite_path), suite_path, character) if suite_path else None,
    )


def from_approval(approval: Approval) -> Baseline:
    try:
        suite = Suite.model_validate(approval.suite)
    except ValidationError as error:
        raise BaselineError(
            f"{approval.path}: this Offbook cannot read the suite in it, as written by version "
            f"{approval.record.offbook_version}. Upgrade Offbook."
        ) from error
    return Baseline(
        origin=Origin(kind="approval", text=approval.title),
        character=approval.character,
        knowledge=kept_knowledge(approval),
        suite=suite,
        suite_derived=approval.suite_derived,
        chats=approval.record.chats,
    )


def _from_revision(
    card: Card, revision: git.Revision, config: Config, options: GateOptions
) -> Baseline:
    if not (earlier := character_at(revision, card.path)):
        if options.get("allow_new"):
            return Baseline(origin=Origin(kind="none", text=f"not in {revision.text}"))
        raise BaselineError(
            f"{card.path}: it is not in {revision.text}, so there is nothing to compare it with. "
            "If the card is new, add --allow-new to hold it to its floors alone."
        )
    lore_path, suite_path = options.get("lore"), options.get("suite")
    if lore_path and revision.holds(Path(lore_path)):
        character = with_lore(earlier.character, lorebook_at(revision, Path(lore_path)))
    else:
        character = resolve_character(earlier, options)
    settings = revision.read(config.path, limits.TEXT_FILE_BYTES)
    place = Path(f"{config.path} in {revision.text}")
    suite_file = Path(suite_path or _suite_path_at(revision, earlier))
    suite = _suite_at(revision, suite_file, character)
    logs = [suite_file.parent / path for path in suite.logs] if suite else []
    calibrations, notices = _calibrations_at(revision, config.path.parent / DEFAULT_FOLDER)
    return Baseline(
        origin=Origin(kind="ref", text=revision.text),
        character=character,
        knowledge=knowledge_of(earlier),
        suite=suite,
        config=None if settings is None else parse_config(settings, place),
        calibrations=calibrations,
        logs_edited=any(map(revision.differs_at, logs)),
        notices=notices,
    )


def _suite_path_at(revision: git.Revision, earlier: Card) -> Path:
    if not isinstance(earlier, Cartridge):
        return suite_path_for(earlier.path)
    inside, beside = cartridge_suites(earlier.path)
    return inside if revision.earlier_path(inside) else beside


def _calibrations_at(revision: git.Revision, folder: Path) -> tuple[Shelf, tuple[str, ...]]:
    """A damaged one is only noticed, or the commit that mends it could not be gated."""
    if not revision.holds(folder):
        return Shelf(folder), ()
    shelf, notices = Shelf(None), []
    for path in filter(is_calibration_file, revision.files_in(folder)):
        try:
            shelf.add(parse_calibration(revision.read(path, limits.TEXT_FILE_BYTES) or b"", path))
        except LabelError:
            notices.append(f"{path} cannot be read as it was at {revision.text}, so is left out.")
    return shelf, tuple(notices)


def _suite_at(revision: git.Revision, path: Path, character: Character) -> Suite | None:
    """With the user's scenario files as they were then, or an edit to one would go unseen."""

    def read(file: Path) -> bytes | None:
        in_git = revision.holds(file)
        return revision.read(file, limits.YAML_FILE_BYTES) if in_git else from_disk(file)

    suite = suite_at(revision, path)
    if not suite or not suite.scenarios:
        return suite
    try:
        return with_scenarios(suite, revision.earlier_path(path), character, read)
    except SuiteError as error:
        raise BaselineError(
            f"The scenarios of {path} cannot be used as they were at {revision.text}. Compare with "
            f"a ref where they are committed and sound. What is wrong there:\n{error}"
        ) from error
