"""Where Offbook keeps what it can always make again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("OFFBOOK_CACHE") or user_cache_path("offbook", appauthor=False))
