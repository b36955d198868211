"""Finding and reading the project's skills."""

import os
from dataclasses import dataclass
from pathlib import Path

from offbook import files, limits
from offbook.cartridge.transport.provisional import SKILL_FILE
from offbook.character.document import quoted
from offbook.character.problems import nearest
from offbook.errors import PersonaError
from offbook.panel.containers import Member, Origin, member_of, shipped_names, starter
from offbook.panel.persona import Persona
from offbook.panel.results import Procedure
from offbook.panel.skills.document import SkillFile, parse_skill
from offbook.panel.skills.header import is_name

SKILLS = "skills"


@dataclass(frozen=True, slots=True, kw_only=True)
class Skill:
    """Ready to be run."""

    name: str
    path: Path
    members: tuple[Member, ...]
    procedure: Procedure
    provisional: bool


@dataclass(frozen=True, slots=True)
class Unusable:
    path: Path
    problem: str


def load_skill(name_or_path: str, home: Path) -> Skill:
    """One of the project's by its name, or any by its file or its folder."""
    path = Path(name_or_path)
    if is_name(name_or_path) or not os.path.lexists(path):
        path = find_skill(name_or_path, home)
    skill = read_skill(path / SKILL_FILE if path.is_dir() else path)
    header = skill.header
    if header.expired:
        raise PersonaError(
            f"{skill.path}: its probation ended on {header.expires:%Y-%m-%d}. Delete it, and save "
            "it again with `offbook panel skill save NAME`."
        )
    return Skill(
        name=header.name,
        path=skill.path,
        members=members_of(skill),
        procedure=Procedure(**header.procedure.model_dump()),
        provisional=header.provisional,
    )


def path_for(name: str, home: Path) -> Path:
    return home / SKILLS / name / SKILL_FILE


def find_skill(name: str, home: Path) -> Path:
    paths = {path.parent.name: path for path in _skill_paths(home)}
    if name in paths:
        return paths[name]
    if close := nearest(name, paths):
        fix = f"Did you mean '{close}'?"
    elif paths:
        fix = f"It has: {', '.join(paths)}."
    else:
        fix = "After a panel, save one with `offbook panel skill save NAME`."
    raise PersonaError(f"{home / SKILLS} has no skill {quoted(name)}. {fix}")


def read_skill(path: Path) -> SkillFile:
    if path.exists() and not path.is_file():
        raise PersonaError(f"{path}: this is not an ordinary file. Put a copy in its place.")
    skill = parse_skill(files.read_text(path, limits.SKILL_FILE_BYTES, PersonaError), path)
    name, folder = skill.header.name, Path(os.path.abspath(path)).parent.name  # noqa: PTH100
    if name != folder:
        raise PersonaError(
            f"{path}: `name` is {name}, but its folder is {quoted(folder)}. Make them the same."
        )
    return skill


def read_skills(home: Path) -> list[SkillFile | Unusable]:
    found: list[SkillFile | Unusable] = []
    for path in _skill_paths(home):
        try:
            found.append(read_skill(path))
        except PersonaError as error:
            found.append(Unusable(path, str(error)))
    return found


def members_of(skill: SkillFile) -> tuple[Member, ...]:
    return tuple(member_of(each, _origin_of(each), skill.path) for each in skill.header.personas)


def _origin_of(persona: Persona) -> Origin:
    """One that ships may go without its search hook, in a skill as anywhere else."""
    ships = persona.name in shipped_names() and starter(persona.name).persona == persona
    return "starter" if ships else "file"


def _skill_paths(home: Path) -> list[Path]:
    return sorted((home / SKILLS).glob(f"*/{SKILL_FILE}"))
