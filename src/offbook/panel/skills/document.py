"""The text of a SKILL.md: its banner while it is provisional, and its digest once it is not."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from offbook import parsing
from offbook.cartridge.transport.provisional import BANNER_WORDS, after_banner, split_front_matter
from offbook.character.yaml_text import yaml_text
from offbook.errors import PersonaError
from offbook.hashing import digest
from offbook.panel.containers import persona_text
from offbook.panel.skills.header import POINTS, Graduation, Header, PointName, now, parse_header

_LIFECYCLE = re.compile(r"(?m)^lifecycle[ \t]*:.*provisional.*$")


@dataclass(frozen=True, slots=True)
class SkillFile:
    path: Path
    text: str
    header: Header
    body: str


def parse_skill(text: str, path: Path) -> SkillFile:
    text = re.sub(r"\r\n?", "\n", text)
    front, body = _parts(text, path)
    document = parsing.parse_yaml(front, path, PersonaError)
    header = parse_header(document, path)
    if header.provisional:
        _require_banner(header, body, path, line=front.count("\n") + 2)
    else:
        _require_record(header, _digest_of(document, body), path)
    return SkillFile(path, text, header, body)


def provisional_text(header: Header, body: str) -> str:
    fields = header.model_dump(mode="json", exclude={"graduation"})
    fields["personas"] = [
        parsing.parse_yaml(persona_text(persona), persona.name) for persona in header.personas
    ]
    return f"---\n{yaml_text(fields)}---\n\n{_banner(header)}\n\n{body}"


def graduated_text(skill: SkillFile, approved_by: str, points: Mapping[PointName, str]) -> str:
    """Edits the text in place, to keep what a person has written in it."""
    front, body = _parts(skill.text, skill.path)
    front, marks = _LIFECYCLE.subn("lifecycle: graduated", front)
    if marks != 1:
        raise PersonaError(f"{skill.path}: write `lifecycle: provisional` on one line, unindented.")
    body = after_banner(body) or "\n"
    record = Graduation(approved_by=approved_by, at=now(), points=dict(points), digest="")
    fields = {"graduation": record.model_dump(mode="json")}
    document = parsing.parse_yaml(front + yaml_text(fields), skill.path, PersonaError)
    fields["graduation"]["digest"] = _digest_of(document, body)
    return f"{front}{yaml_text(fields)}---{body}"


def _banner(header: Header) -> str:
    return (
        f"> **{BANNER_WORDS}.** Offbook synthesized this, and no person has approved it.\n"
        "> Git ignores it, and `pack` and `push` refuse it. It is deleted on "
        f"{header.expires:%Y-%m-%d}\n"
        f"> unless it graduates: `offbook panel skill graduate {header.name}`."
    )


def _parts(text: str, path: Path) -> tuple[str, str]:
    if not (parts := split_front_matter(text)):
        raise PersonaError(
            f"{path}, line 1: a skill opens with front matter between two lines of ---. Put them "
            "back, or make a skill with `offbook panel skill save NAME`."
        )
    return parts


def _require_banner(header: Header, body: str, path: Path, line: int) -> None:
    if "graduation" in header.model_fields_set:
        raise PersonaError(
            f"{path}: it is provisional, but has `graduation`. Undo the edit, or remove that field."
        )
    if after_banner(body) is None:
        raise PersonaError(
            f"{path}, line {line}: it is provisional, but its banner is gone. Begin the text "
            f"there with this line: > **{BANNER_WORDS}.**"
        )


def _require_record(header: Header, found: str, path: Path) -> None:
    if not header.graduation or header.graduation.points.keys() != set(POINTS):
        raise PersonaError(
            f"{path}: `lifecycle` says graduated, but there is no record of the six-point check "
            "and of a person's yes. Write `provisional`, and run "
            f"`offbook panel skill graduate {header.name}`."
        )
    if header.graduation.digest != found:
        raise PersonaError(
            f"{path}: it has changed since it graduated, so its check and its yes no longer "
            "apply. Undo the edit. To change a skill, save a new one and graduate that."
        )


def _digest_of(document: Any, body: str) -> str:
    """Of values and words, so that line ends, indents and wrapping may change."""
    fields = json.loads(json.dumps(document, default=str))
    (fields.get("graduation") or {}).pop("digest", None)
    return digest(fields, body.split())
