"""Writing and deleting a skill's folder. Neither ever goes through a link."""

import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from offbook import files
from offbook.cartridge.transport.provisional import is_provisional_file
from offbook.character.document import quoted
from offbook.errors import InputError, PersonaError
from offbook.panel.skills.document import SkillFile, parse_skill, provisional_text
from offbook.panel.skills.files import Unusable, find_skill, path_for, read_skill, read_skills
from offbook.panel.skills.header import NAME_RULE, Header, is_name, now

_GITIGNORE = ".gitignore"
_IGNORE_ALL = "# This skill is provisional. Offbook removes this file when it graduates.\n*\n"
_LAST_DAYS = timedelta(days=7)


def require_free_name(name: str, home: Path) -> None:
    if not is_name(name):
        raise PersonaError(f"A skill cannot be called {quoted(name)}. {NAME_RULE}.")
    path = path_for(name, home)
    refuse_links(path)
    if os.path.lexists(path):
        raise PersonaError(
            f"{path}: this skill exists. Choose another name, or first run "
            f"`offbook panel skill discard {name}`."
        )


def write_provisional(header: Header, body: str, home: Path) -> SkillFile:
    require_free_name(header.name, home)
    path = path_for(header.name, home)
    skill = parse_skill(provisional_text(header, body), path)
    files.ensure_folder(path.parent)
    if os.path.lexists(rules := path.with_name(_GITIGNORE)) and not _is_ours(rules):
        raise PersonaError(f"{rules}: Offbook needs this file's place. Remove it.")
    # First, so that git never sees the skill.
    files.write_whole(rules, _IGNORE_ALL.encode())
    files.write_whole(path, skill.text.encode())
    return skill


def write_graduated(skill: SkillFile, text: str) -> SkillFile:
    require_unchanged(skill)
    graduated = parse_skill(text, skill.path)
    files.write_whole(skill.path, text.encode())
    _stop_ignoring(skill.path)
    return graduated


def require_unchanged(skill: SkillFile) -> None:
    """A person may take any time to answer, and the answer is about what was checked."""
    if read_skill(skill.path).text != skill.text:
        raise PersonaError(f"{skill.path}: it changed while it was being checked. Try again.")


def discard(name: str, home: Path) -> Path:
    """Also one that is too damaged to run."""
    path = find_skill(name, home)
    refuse_links(path)
    if not is_provisional_file(path):
        raise PersonaError(
            f"{path}: it is not provisional, so it belongs to the project. To be rid of it, "
            "delete its folder yourself."
        )
    _delete(path)
    return path


def sweep(home: Path) -> tuple[str, ...]:
    """Deletes the provisional skills whose probation is over, and gives notices."""
    notices = []
    for skill in read_skills(home):
        if not _link_to(skill.path):
            try:
                notices.append(_tend(skill))
            except InputError as error:  # A folder that is read-only must not stop a panel.
                notices.append(str(error))
    return tuple(filter(None, notices))


def refuse_links(path: Path) -> None:
    if link := _link_to(path):
        raise PersonaError(
            f"{link}: this is a link, and no skill is written or deleted through one. "
            "Put a copy in its place."
        )


def _tend(skill: SkillFile | Unusable) -> str | None:
    if isinstance(skill, Unusable):
        if not is_provisional_file(skill.path):
            return None
        return f"A provisional skill cannot be read, so it is left alone. {skill.problem}"
    name, expires = skill.header.name, skill.header.expires
    if expires is None:
        _stop_ignoring(skill.path)  # In case a graduation was interrupted.
        return None
    if skill.header.expired:
        _delete(skill.path)
        return f"The skill {name} did not graduate by {expires:%Y-%m-%d}, so it was deleted."
    if not os.path.lexists(rules := skill.path.with_name(_GITIGNORE)):
        files.write_whole(rules, _IGNORE_ALL.encode())
    if expires - now() > _LAST_DAYS:
        return None
    return (
        f"The skill {name} will be deleted on {expires:%Y-%m-%d} unless it graduates. "
        f"See `offbook panel skill check {name}`."
    )


def _delete(path: Path) -> None:
    """Whatever else is in the folder is the user's, and stays."""
    _unlink(path)
    _stop_ignoring(path)
    with suppress(OSError):
        path.parent.rmdir()


def _stop_ignoring(path: Path) -> None:
    if _is_ours(rules := path.with_name(_GITIGNORE)):
        _unlink(rules)


def _unlink(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as cause:
        raise InputError(f"{path}: cannot delete it ({cause.strerror}). Delete it.") from cause


def _is_ours(rules: Path) -> bool:
    with suppress(InputError):
        if rules.is_file() and not rules.is_symlink():
            held = files.read_bytes(rules, 2 * len(_IGNORE_ALL))
            return held.split() == _IGNORE_ALL.encode().split()
    return False


def _link_to(path: Path) -> Path | None:
    """The file, its folder, the skills' or the panel's."""
    return next((each for each in (path, *path.parents[:3]) if each.is_symlink()), None)
