"""A folder that runs from a drive. It is a cartridge, with what it takes to start Offbook."""

import json
import os
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from offbook.cartridge.converting import write_as_cartridge
from offbook.cartridge.reading import Cartridge, read_cartridge
from offbook.cartridge.transport import contents, offline, run_agent
from offbook.cartridge.transport.console import Console, check_console, env_example
from offbook.cartridge.transport.constraints import constraints_text
from offbook.cartridge.transport.copying import Cargo, Copy, Progress, add_vectors, copy_cartridge
from offbook.cartridge.transport.installing import Installed, install, require_room
from offbook.cartridge.transport.wheel import write_wheel
from offbook.character.card import Card
from offbook.errors import InputError
from offbook.version import __version__

_FORMAT = 1  # Of pack.json, which only the run_agent.py beside it reads.
_REQUIREMENTS = """\
# Install from this folder: pip install {options}-r requirements.txt
# Keep the file's name here: a package of that name in an index is not Offbook.
-c {constraints}
./{wheel}[{extras}]
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Packing:
    cargo: Cargo
    console: Console
    offline: bool = False
    force: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Packed:
    copy: Copy
    installed: Installed
    console: Console
    wheel: str
    extras: tuple[str, ...]
    platform: str | None
    """The one that an offline pack's wheels are for."""
    size: int


def pack_character(card: Card, out: Path, packing: Packing, progress: Progress) -> Packed:
    check_console(packing.console, offline=packing.offline)
    require_room(out)
    with tempfile.TemporaryDirectory(prefix="offbook-") as temporary:
        scratch = Path(temporary)
        cartridge = card if isinstance(card, Cartridge) else _as_cartridge(card, scratch / "card")
        if Path(os.path.realpath(out)) in cartridge.knowledge.homes:
            raise InputError(
                f"{out}: this is the cartridge itself, or one that it borrows from. "
                "Give --out another folder."
            )
        copy = copy_cartridge(
            cartridge, contents.suite_of(card.path), packing.cargo, scratch / "copy"
        )
        add_vectors(copy, progress)
        wheel = write_wheel(copy.folder)
        (copy.folder / run_agent.CONSTRAINTS).write_bytes(constraints_text().encode())
        console = packing.console
        extras = {"cartridge", *run_agent.extras_for(console.model or "")}
        heavy: dict[str, Path] = {}
        if packing.offline:
            extras.add("mcp")
            heavy |= offline.embedder_files(cartridge.manifest.embedding_model)
            heavy |= offline.console_files(console.embedded) if console.embedded else {}
            heavy |= offline.wheel_files(wheel, extras, scratch / "wheels")
        if console.in_a_folder:
            console = Console(f"hf:{run_agent.CONSOLE}")
        platform = run_agent.this_platform() if packing.offline else None
        _write_starter(copy, wheel.name, console, sorted(extras), platform)
        members = contents.files_under(copy.folder) | heavy
        return Packed(
            copy=copy,
            installed=install(members, copy.memories, out, force=packing.force),
            console=console,
            wheel=wheel.name,
            extras=tuple(sorted(extras)),
            platform=platform,
            size=sum(path.stat().st_size for path in members.values()),
        )


def _as_cartridge(card: Card, folder: Path) -> Cartridge:
    warnings = [each for each in write_as_cartridge(card, folder) if ".avatar." not in each]
    return replace(read_cartridge(folder), warnings=(*card.warnings, *warnings))


def _write_starter(
    copy: Copy, wheel: str, console: Console, extras: list[str], platform: str | None
) -> None:
    settings = {
        "version": _FORMAT,
        "offbook_version": __version__,
        "wheel": wheel,
        "model": console.model,
        "base_url": console.base_url,
        "offline": {"platform": platform, "extras": extras} if platform else None,
    }
    options = f"--no-index --find-links {run_agent.WHEELS} " if platform else ""
    texts = {
        contents.STARTER: Path(run_agent.__file__).read_text("utf-8"),
        run_agent.SETTINGS: f"{json.dumps(settings, indent=2)}\n",
        contents.REQUIREMENTS: _REQUIREMENTS.format(
            options=options, constraints=run_agent.CONSTRAINTS, wheel=wheel, extras=",".join(extras)
        ),
        contents.ENV_EXAMPLE: env_example(copy.original),
    }
    for name, text in texts.items():
        (copy.folder / name).write_bytes(text.encode())
