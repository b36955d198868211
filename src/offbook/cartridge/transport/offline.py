"""What a pack needs to run with no network: every wheel, and the models' files."""

import re
import subprocess
import sys
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

from offbook.cartridge.transport.run_agent import CONSOLE, CONSTRAINTS, EMBEDDER, WHEELS
from offbook.errors import MissingExtraError, RunError
from offbook.models.embedders import model_files

# Never pickles or code, which a model's folder may hold too.
_CONSOLE_FILES = ("*.json", "*.jinja", "model*.safetensors", "LICENSE*")
_LINES_OF_PIP = 5


def embedder_files(name: str) -> dict[str, Path]:
    return {f"{EMBEDDER}/{path.name}": path for path in model_files(name)}


def console_files(name: str) -> dict[str, Path]:
    if not find_spec("huggingface_hub"):
        raise MissingExtraError("Packing an hf: model", "local")
    from offbook.models.engine.source import find_source

    source = find_source(name)
    source.fetch_weights()
    found = (path for pattern in _CONSOLE_FILES for path in source.folder.glob(pattern))
    return {f"{CONSOLE}/{path.name}": path for path in found if not path.name.startswith(".")}


def wheel_files(wheel: Path, extras: Collection[str], scratch: Path) -> dict[str, Path]:
    """From wherever the user's pip gets its packages. What comes only as source is built now."""
    if not find_spec("pip"):
        raise RunError("--offline needs pip, to fetch the wheels. Run: python -m ensurepip")
    wanted = f"{wheel}[{','.join(sorted(extras))}]"
    command = ["wheel", "--quiet", "--no-input", "--wheel-dir", str(scratch), wanted, "pip"]
    command += ["--constraint", str(wheel.with_name(CONSTRAINTS))]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "pip", *command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        said = "\n".join(done.stderr.strip().splitlines()[-_LINES_OF_PIP:])
        raise RunError(
            "The wheels could not be fetched. Packing with --offline needs the network, or a "
            f"folder of wheels in PIP_FIND_LINKS. pip said:\n{re.sub(r'//[^/ ]*@', '//', said)}"
        )
    return {f"{WHEELS}/{p.name}": p for p in scratch.glob("*.whl") if p.name != wheel.name}
