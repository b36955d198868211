"""The paths in a persona's grounding. They start from its file, so they change when it moves."""

import os
from pathlib import Path

from offbook.errors import PersonaError
from offbook.panel.persona import OWN_KNOWLEDGE, Persona


def cartridges_of(persona: Persona) -> list[str]:
    """The folder that it looks things up in, if it names one."""
    lookups = persona.grounding.lookups
    folder = lookups.cartridge if lookups else None
    return [folder] if folder and folder != OWN_KNOWLEDGE else []


def paths_of(persona: Persona) -> list[str]:
    return [*persona.grounding.files, *cartridges_of(persona)]


def located(typed: str, file: Path) -> Path:
    return beside(file, typed).resolve()


def beside(file: Path, typed: str) -> Path:
    """A persona that was written on Windows is read anywhere."""
    return file.parent / typed.replace("\\", "/")


def regrounded(persona: Persona, file: Path, folder: Path) -> Persona:
    """As it must be written in `folder`, having been in `file`. An absolute path stays."""

    def moved(typed: str) -> str:
        if Path(typed).is_absolute():
            return typed
        return Path(os.path.relpath(located(typed, file), folder.resolve())).as_posix()

    fields = persona.model_dump()
    grounding = fields["grounding"]
    grounding["files"] = [moved(each) for each in grounding["files"]]
    for cartridge in cartridges_of(persona):
        grounding["lookups"]["cartridge"] = moved(cartridge)
    return Persona.model_validate(fields)


def file_unknown(name: str, fix: str) -> PersonaError:
    return PersonaError(
        f"{name}, slot `grounding`: its paths start from the persona's file, and the evidence "
        f"does not say where that is. {fix}"
    )
