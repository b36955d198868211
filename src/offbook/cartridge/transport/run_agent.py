"""Runs the character in this folder. It needs Python 3.11 or later, and nothing else.

    python run_agent.py [chat] [OPTIONS]    talk to the character
    python run_agent.py serve [OPTIONS]     an OpenAI-compatible server
    python run_agent.py search QUERY        look into what it knows
    python run_agent.py mcp [OPTIONS]       an MCP server

The options are those of `offbook chat` and the rest: `python run_agent.py chat --help`.
The model is --model, or else OFFBOOK_MODEL in .env (see .env.example), or else the pack's own.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from importlib import metadata
from pathlib import Path
from typing import Any, NoReturn

HERE = Path(__file__).resolve().parent
SETTINGS = "pack.json"
CONSTRAINTS = "constraints.txt"
WHEELS = "wheels"
EMBEDDER = "models/embedding"
CONSOLE = "models/console"

COMMANDS = ("chat", "serve", "search", "mcp")
OLDEST_PYTHON = (3, 11)
BACKEND_EXTRAS = {"hf": "local", "anthropic": "anthropic", "gemini": "gemini"}
BAD_INPUT, COULD_NOT_RUN = 2, 4


def main(arguments: list[str]) -> NoReturn:
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        sys.exit(0)
    if sys.version_info < OLDEST_PYTHON:
        stop(f"This needs Python 3.11 or later, and is running on {sys.version.split()[0]}.")
    pack = read_settings()
    environment = read_env(HERE / ".env") | {k: v for k, v in os.environ.items() if v}
    command, *rest = arguments if arguments and arguments[0] in COMMANDS else ["chat", *arguments]
    extras = {"cartridge", "mcp"} if command == "mcp" else {"cartridge"}
    if command in ("chat", "serve") and not {"-h", "--help"} & {*rest}:
        rest = [*console_options(pack, environment, rest), *rest]
        model = option(rest, "--model")
        # With no model Offbook runs its small embedded one. Its libraries take gigabytes.
        if not model and not is_installed(pack, extras | {"local"}):
            stop(
                "Choose a model: copy .env.example to .env and set OFFBOOK_MODEL in it, or add "
                "an option such as --model ollama:NAME.",
                BAD_INPUT,
            )
        extras |= extras_for(model or "")
    if command == "chat" and not os.path.ismount(HERE) and os.access(HERE.parent, os.W_OK):
        # Conversations stay on the drive, but outside the folder, which may be passed on.
        rest = ["--store", str(HERE.parent / ".offbook"), *rest]
    if (HERE / EMBEDDER).is_dir():
        environment["OFFBOOK_EMBEDDING_FOLDER"] = str(HERE / EMBEDDER)
    python = sys.executable
    if not is_installed(pack, extras):
        python = str(own_python(pack, extras, environment))
        environment.pop("PYTHONPATH", None)
    # -P keeps the working folder's files from being imported.
    call = [python, "-P", "-m", "offbook", command, str(HERE), *rest]
    if os.name == "posix":
        os.execve(python, call, environment)
    child = subprocess.Popen(call, env=environment)
    while True:
        try:
            sys.exit(child.wait())
        except KeyboardInterrupt:
            continue  # The child has had it too, and decides what it means.


def stop(message: str, code: int = COULD_NOT_RUN) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(code)


def read_settings() -> Any:
    try:
        pack = json.loads((HERE / SETTINGS).read_bytes())
        return {n: pack[n] for n in ("offbook_version", "wheel", "model", "base_url", "offline")}
    except (OSError, ValueError, KeyError, TypeError):
        stop(f"{HERE / SETTINGS} is missing or damaged. Copy the whole folder, or pack it again.")


def read_env(path: Path) -> dict[str, str]:
    try:
        text = path.read_text("utf-8-sig") if path.is_file() else ""
    except UnicodeDecodeError:
        stop(f"{path}: this is not UTF-8 text. Save it as UTF-8.", BAD_INPUT)
    values = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if not line or line.startswith("#"):
            continue
        found = re.fullmatch(
            r"""(?:(?:export|set)\s+)?(\w+)\s*=(?:\s*(["'])(.*?)\2|([^\0]*?))(?:\s+#.*)?""", line
        )
        if not found:
            # The line is not repeated, since it may hold a key.
            stop(f"{path}, line {number}: write NAME=value, or start the line with #.", BAD_INPUT)
        if value := found[3] or (found[4] or "").strip():
            values[found[1]] = value
    return values


def option(arguments: list[str], flag: str) -> str | None:
    """The last wins, as it does in Offbook."""
    value = None
    for at, argument in enumerate(arguments):
        if argument == flag and at + 1 < len(arguments):
            value = arguments[at + 1]
        elif argument.startswith(f"{flag}="):
            value = argument.partition("=")[2]
    return value


def console_options(pack: Any, environment: dict[str, str], given: list[str]) -> list[str]:
    """A server goes with the model that it was set for, so that no other's key is sent there."""
    if option(given, "--model"):
        return []
    model, base_url = environment.get("OFFBOOK_MODEL"), environment.get("OFFBOOK_BASE_URL")
    if not model or model == pack["model"]:
        model, base_url = pack["model"], base_url or pack["base_url"]
        if (HERE / CONSOLE).is_dir():
            model = f"hf:{HERE / CONSOLE}"
    if option(given, "--base-url"):
        base_url = None  # Offbook would use both.
    return [*(["--model", model] if model else []), *(["--base-url", base_url] if base_url else [])]


def extras_for(model: str) -> set[str]:
    extra = BACKEND_EXTRAS.get(model.partition(":")[0])
    return {extra} if extra else set()


def this_platform() -> str:
    """All that decides which wheels can be installed."""
    system = re.sub(r"^macosx-.*", f"macosx-{_machine()}", sysconfig.get_platform())
    python = "{}.{}{}".format(*sys.version_info[:2], getattr(sys, "abiflags", ""))
    return f"{sys.implementation.name} {python} on {system}"


def _machine() -> str:
    return os.uname().machine if hasattr(os, "uname") else ""


def is_installed(pack: Any, extras: set[str]) -> bool:
    """Whether this Python has an Offbook as new as the pack's, with these extras."""
    try:
        installed = metadata.distribution("offbook")
        for requirement in installed.requires or ():
            name = re.split(r"[^\w.-]", requirement)[0]
            if extras & {*re.findall(r"""extra == ["'](\w+)""", requirement)}:
                metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return False
    offered = {*installed.metadata.get_all("Provides-Extra", [])}
    return extras <= offered and _numbers(installed.version) >= _numbers(pack["offbook_version"])


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def own_python(pack: Any, extras: set[str], environment: dict[str, str]) -> Path:
    """In the user's cache folder, since an environment needs links and exFAT has none."""
    wheel = HERE / pack["wheel"]
    if not wheel.is_file():
        stop(f"{wheel} is missing. Copy the whole folder, or pack it again.")
    key = repr((sorted(extras), sys.version, sys.base_prefix)).encode() + wheel.read_bytes()
    key += (HERE / CONSTRAINTS).read_bytes() if (HERE / CONSTRAINTS).is_file() else b""
    home = cache_folder(environment) / "environments" / hashlib.sha256(key).hexdigest()[:16]
    python = Path("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if (home / python).exists():
        return home / python
    offline = bool(pack["offline"]) and (HERE / WHEELS).is_dir()
    if offline:
        require_fitting_wheels(pack["offline"], extras)
    print(f"Installing Offbook in {home}. This is done once.", file=sys.stderr)
    home.parent.mkdir(parents=True, exist_ok=True)
    # Renamed only when whole, so that a kill or a second start finds nothing half made.
    with tempfile.TemporaryDirectory(dir=home.parent, prefix="partial-") as scratch:
        partial = Path(scratch, "environment")
        wanted = f"./{wheel.name}[{','.join(sorted(extras))}]"
        install(partial, partial / python, wanted, environment, offline=offline)
        if not (home / python).exists():
            shutil.rmtree(home, ignore_errors=True)
            partial.rename(home)
    return home / python


def require_fitting_wheels(packed: Any, extras: set[str]) -> None:
    online = f"To install from the network instead, delete {HERE / WHEELS}."
    if packed["platform"] != this_platform():
        stop(
            f"This pack's wheels are for {packed['platform']}, but this is {this_platform()}. "
            f"Run it with that Python, or pack it again on a machine like this one. {online}"
        )
    if lacking := extras - {*packed["extras"]}:
        stop(
            f"This model needs the '{min(lacking)}' extra, which is not in the pack. "
            f"Pack it again with this --model. {online}"
        )


def install(
    home: Path, python: Path, wanted: str, environment: dict[str, str], *, offline: bool
) -> None:
    settings = {k: v for k, v in environment.items() if k != "PYTHONPATH"}
    pip, options = ["-m", "pip"], ["--quiet", "--disable-pip-version-check", "--no-compile"]
    if offline:
        # pip runs from its own wheel, since some systems' Python comes without it.
        wheels = sorted((HERE / WHEELS).glob("pip-*.whl"))
        pip = [str(wheels[-1] / "pip")] if wheels else pip
        options += ["--isolated", "--no-index", "--find-links", WHEELS]
        settings["PIP_CONFIG_FILE"] = os.devnull
    elif (HERE / CONSTRAINTS).is_file():
        options += ["--constraint", CONSTRAINTS]
    try:
        venv.create(home, with_pip=not offline, symlinks=os.name != "nt")
        # Standard input and output may belong to an MCP client.
        subprocess.run(
            [str(python), "-P", *pip, "install", *options, wanted],
            cwd=HERE,
            env=settings,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            check=True,
        )
    except subprocess.CalledProcessError:
        fix = (
            f"Check that {HERE / WHEELS} was copied whole."
            if offline
            else "It needs the network, and Python's venv and pip. `offbook pack --offline` "
            "makes a pack that needs neither."
        )
        stop(f"Offbook could not be installed. {fix}")


def cache_folder(environment: dict[str, str]) -> Path:
    if named := environment.get("OFFBOOK_CACHE"):
        return Path(named).absolute()
    if os.name == "nt":
        return Path(environment.get("LOCALAPPDATA") or Path.home(), "offbook", "Cache")
    usual = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    return Path(environment.get("XDG_CACHE_HOME") or usual, "offbook")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except OSError as error:
        stop(f"{error.filename or HERE}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit(130)
