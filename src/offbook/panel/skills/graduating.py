"""The end of a skill's probation: all six points, and then a person's answer."""

from pathlib import Path

from offbook import limits
from offbook.errors import InputError, PersonaError
from offbook.panel.skills.checking import Check, check_skill
from offbook.panel.skills.document import SkillFile, graduated_text
from offbook.panel.skills.files import find_skill, read_skill
from offbook.panel.skills.keeping import discard, refuse_links, require_unchanged, write_graduated
from offbook.phrases import one_line


def check_named(name: str, home: Path, store: Path) -> Check:
    return check_skill(read_skill(find_skill(name, home)), home, store)


def require_candidate(skill: SkillFile) -> None:
    refuse_links(skill.path)
    if record := skill.header.graduation:
        raise PersonaError(
            f"{skill.path}: it graduated on {record.at:%Y-%m-%d}. Nothing is left to do."
        )


def _person(typed: str) -> str:
    name = one_line(typed)
    if not (0 < len(name) <= limits.REVIEWER_CHARS and name.isprintable()) or name[0] == "-":
        raise InputError(
            f"Give the name of the person who says yes, in up to {limits.REVIEWER_CHARS} "
            "characters. The skill is still provisional."
        )
    return name


def graduate(check: Check, approved_by: str) -> SkillFile:
    skill = check.skill
    require_candidate(skill)
    if failed := [point.name for point in check.points if not point.passed]:
        raise PersonaError(f"{skill.path}: it has not passed these points: {', '.join(failed)}.")
    points = {point.name: point.detail for point in check.points}
    return write_graduated(skill, graduated_text(skill, _person(approved_by), points))


def turn_down(check: Check, home: Path) -> None:
    require_unchanged(check.skill)
    discard(check.skill.header.name, home)
