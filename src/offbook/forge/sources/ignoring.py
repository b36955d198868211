"""What stays out of a cartridge: by its name, or by an ignore file."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from offbook import limits
from offbook.forge.sources import trees
from offbook.forge.sources.collected import UnreadableError
from offbook.forge.sources.mirror import Steps

IGNORE_FILES = (".gitignore", ".offbookignore")
PANEL_FOLDER = "offbook.panel"

_SECRET_FILE = re.compile(
    r"""(?ix) \.env(rc|[._-].*)? | .*\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)
    | id_(rsa|dsa|ecdsa|ed25519)(_\w+)?(\.txt)? | [._](netrc|npmrc|pypirc|pgpass|htpasswd)
    | \.git-credentials | kubeconfig | (client_secret|service[_-]?account).*\.json
    | (.*[._-])?(secrets?|credentials?|passwords?|(api|access|private)[_-]?(keys?|tokens?))
      (\.(txt|jsonl?|ya?ml|toml|ini|cfg|csv|xml))?
    | (token|secrets?|credentials?)\.(txt|json|sh)"""
)
_VENDORED = re.compile(
    r"node_modules|bower_components|__pycache__|__MACOSX|(site|dist)-packages|_?vendor(ed)?"
    r"|third[_-]party|.*\.(egg|dist)-info"
)
_OUR_OWN = re.compile(
    r"(?i).*\.((suite|scenario)\.(ya?ml|json)|approvals|snapshot|(escapes|signals)\.jsonl)"
    r"|offbook\.toml"
)
# Each further star multiplies the time that a pattern can take to fail.
_MOST_STARS = 6


def is_secret(name: str, is_folder: bool = False) -> bool:
    if is_folder:
        return name.lower() in ("secrets", "credentials")
    return _SECRET_FILE.fullmatch(name) is not None


def why_left_out(name: str, is_folder: bool) -> str | None:
    if name.startswith((".", "~$")):
        return "Hidden"
    if _OUR_OWN.fullmatch(name) or name.lower() == PANEL_FOLDER:
        return "Offbook's own"
    return "Vendored or generated" if is_folder and _VENDORED.fullmatch(name) else None


@dataclass(frozen=True, slots=True)
class Rules:
    """One ignore file."""

    for_folders: GitIgnoreSpec
    for_files: GitIgnoreSpec
    depth: int = 0
    """Of its folder within the source."""
    way_down: Steps = ()
    """From its folder to the source, if it lies above."""


def parse_rules(data: bytes, depth: int = 0, way_down: Steps = ()) -> Rules:
    if b"\0" in data:
        raise UnreadableError(
            "A .gitignore or .offbookignore for it is not UTF-8 text, so what it keeps out is "
            "unknown. Save that as UTF-8."
        )
    lines = []
    for line in data.decode("utf-8-sig", "surrogateescape").splitlines():
        line = re.sub(r"(?<!\\)\*{3,}", "**", line)  # To git, they are the same.
        if len(re.findall(r"\*+", line)) > _MOST_STARS:
            # Widened, so that it still covers all that it did.
            line = "" if line.startswith("!") else re.sub(r"\*[^/]*\*", "*", line)
        with suppress(ValueError, re.error):  # Git too passes over a pattern that makes no sense.
            alone = GitIgnoreSpec.from_lines([line])
            # The source was asked for by name, so a rule against the whole of it gives way.
            if not (way_down and alone.match_file("/".join(way_down) + "/")):
                lines.append(line)
    for_files = (line for line in lines if not line.rstrip().endswith("/"))
    return Rules(
        GitIgnoreSpec.from_lines(lines), GitIgnoreSpec.from_lines(for_files), depth, way_down
    )


def is_ignored(rules: Iterable[Rules], steps: Steps, is_folder: bool) -> bool:
    """`rules` come in rising precedence. Nothing under an ignored folder is ever asked about."""
    ignored = False
    for each in rules:
        path = "/".join((*each.way_down, *steps[each.depth :]))
        spec = each.for_folders if is_folder else each.for_files
        verdict = spec.check_file(f"{path}/" if is_folder else path).include
        ignored = ignored if verdict is None else verdict
    return ignored


def rules_above(source: Path) -> tuple[Rules, ...]:
    """Those of the repository that `source` lies in, if any."""
    folders = [source, *source.parents]
    top = next((at for at, each in enumerate(folders) if os.path.lexists(each / ".git")), None)
    if top is None:
        return ()
    places: list[tuple[Path, Steps]] = [
        (folders[top], (".git", "info", "exclude")),
        *((folder, (name,)) for folder in folders[top:0:-1] for name in IGNORE_FILES),
    ]
    return tuple(
        parse_rules(
            trees.read(trees.Folder(folder), steps, limits.TEXT_FILE_BYTES),
            way_down=source.relative_to(folder).parts,
        )
        for folder, steps in places
        if folder.joinpath(*steps).is_file()
    )
