"""What one forge is asked for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from offbook import limits
from offbook.cartridge.folder import RAW_DATA
from offbook.errors import ConfigError
from offbook.forge.sources import MAX_PAGES

_ONE_LINE = re.compile(rf"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{{1,{limits.LABEL_CHARS}}}")
_UNFIT_FOR_A_FOLDER = re.compile(r'[<>:"/\\|?*]')


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    sources: tuple[str, ...]
    out: Path
    name: str
    persona: Path | None = None
    embedding_model: str | None = None
    """None leaves the manifest's, as `big_five` does for the traits that it leaves out."""
    big_five: Mapping[str, float] = field(default_factory=dict)
    max_pages: int = MAX_PAGES

    def __post_init__(self) -> None:
        if not self.name.strip() or not _ONE_LINE.fullmatch(self.name):
            raise ConfigError(
                f"--name must be one line of 1 to {limits.LABEL_CHARS:,} characters, such as Orla."
            )


def raw_folder(out: Path, name: str) -> Path:
    return out / RAW_DATA / (_UNFIT_FOR_A_FOLDER.sub("-", name)[:60].strip(". ") or "sources")
