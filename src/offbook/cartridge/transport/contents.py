"""The allow-list: which of a cartridge's files may leave it, and which may arrive."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from offbook import files, limits, parsing
from offbook.cartridge.folder import (
    CERTIFICATION_LOG,
    DATA,
    MEMORY,
    PERSONA,
    RAW_DATA,
    VECTORS,
    Disk,
)
from offbook.cartridge.manifest import FILE as MANIFEST
from offbook.cartridge.transport.names import fault_in
from offbook.cartridge.transport.run_agent import CONSOLE, CONSTRAINTS, SETTINGS, WHEELS
from offbook.errors import SuiteError

SUITE = "cartridge.suite.yaml"
APPROVALS = "cartridge.approvals"
APPROVED_KNOWLEDGE = f"{APPROVALS}/knowledge"
VECTOR_LABEL = f"{VECTORS}/model.json"
STARTER = "run_agent.py"
REQUIREMENTS = "requirements.txt"
ENV_EXAMPLE = ".env.example"

_KINDS = {
    "character": rf"{re.escape(MANIFEST)}|{re.escape(PERSONA)}|{DATA}/[^/]+\.(?i:jsonl)"
    r"|persona\.avatar\.(png|jpeg|webp|gif)",
    "derived": rf"{re.escape(CERTIFICATION_LOG)}|{re.escape(VECTOR_LABEL)}"
    rf"|{VECTORS}/[0-9a-f]{{32}}\.npy",
    "tests": rf"{re.escape(SUITE)}|{re.escape(APPROVALS)}/[^/]+\.(?i:ya?ml)",
    "approved": rf"{re.escape(APPROVED_KNOWLEDGE)}/[0-9a-f]{{32}}\.jsonl",
    "memory": rf"{MEMORY}/[a-z0-9-]+\.jsonl",
    "source": rf"{RAW_DATA}/.+",
}
_SCENARIO_SUFFIXES = (".yaml", ".yml", ".json")
_NO_PLACE_FOR_SCENARIOS = (MANIFEST, PERSONA, VECTORS, MEMORY, RAW_DATA, APPROVALS)
_OF_A_PACK = (
    STARTER,
    REQUIREMENTS,
    CONSTRAINTS,
    ENV_EXAMPLE,
    SETTINGS,
    WHEELS,
    CONSOLE.partition("/")[0],
)


def kind_of(name: str) -> str | None:
    """None if it does not travel. Scenario files travel too, but only the suite knows them."""
    if is_private(name):
        return None
    return next((kind for kind, shape in _KINDS.items() if re.fullmatch(shape, name, re.S)), None)


def is_private(name: str) -> bool:
    """Hidden files hold keys, and settings that make other programs run things."""
    return any(part.startswith(".") or part.lower().endswith(".env") for part in name.split("/"))


def is_of_a_pack(name: str) -> bool:
    """What `pack` adds to a cartridge. None of it is ever pushed or pulled."""
    return (top := name.partition("/")[0].lower()) in _OF_A_PACK or top.endswith(".whl")


def files_under(folder: Path, inner: str = "") -> dict[str, Path]:
    """By their names from `folder`. Links are listed, and never followed."""
    found: dict[str, Path] = {}
    for path in Disk().files_in(folder / inner):
        name = posixpath.join(inner, path.name)
        is_folder = path.is_dir() and not path.is_symlink()
        found |= files_under(folder, name) if is_folder else {name: path}
    return found


def suite_of(character: Path) -> Path:
    """A cartridge's own, or else the one beside the card or the folder. It may not exist."""
    if not character.is_dir():
        return character.with_suffix(".suite.yaml")
    beside = character.with_name(f"{character.name}.suite.yaml") if character.name else None
    inside = character / SUITE
    return beside if beside and beside.is_file() and not os.path.lexists(inside) else inside


def scenario_files(suite: Path) -> tuple[list[str], list[str]]:
    """Of those that it names, itself or through others: which can travel, and which not."""
    folder = suite.parent
    inside: list[str] = []
    outside: list[str] = []
    waiting = [(SUITE, _document(suite))]
    while waiting:
        naming, document = waiting.pop(0)
        for typed in _file_names(document.get("scenarios")):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(naming), typed))
            if name in (SUITE, *inside, *outside) or len(inside) >= limits.SCENARIO_FILES:
                continue
            named = _document(folder / name) if _may_hold_a_scenario(folder, name) else {}
            if named.keys() & {"probes", "scenarios"}:
                inside.append(name)
                waiting.append((name, named))
            else:
                outside.append(name)
    return inside, outside


def _may_hold_a_scenario(folder: Path, name: str) -> bool:
    return not (
        fault_in(name)
        or is_private(name)
        or is_of_a_pack(name)
        or name.partition("/")[0].lower() in _NO_PLACE_FOR_SCENARIOS
        or os.path.realpath(folder / name) != str(folder.resolve() / name)
    )


def _document(path: Path) -> dict[object, object]:
    text = files.decode(Disk().read(path, limits.YAML_FILE_BYTES) or b"", path, SuiteError)
    document = parsing.parse_yaml(text, path, SuiteError)
    return document if isinstance(document, dict) else {}


def _file_names(listed: object) -> Iterator[str]:
    """In each way that a suite may write them. Its own reader is in a package above this one."""
    items = listed if isinstance(listed, list) else re.split("[,;、，]", str(listed))
    for item in items[: limits.PROBES]:
        named = item.get("name", next(iter(item), "")) if isinstance(item, dict) else item
        name = str(named).strip().replace("\\", "/")
        if name.lower().endswith(_SCENARIO_SUFFIXES):
            yield name
