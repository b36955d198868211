"""`--quantisation` makes a pack another model, so that pack goes by another label."""

import re
from dataclasses import replace

from offbook.config.options import Options
from offbook.errors import ConfigError
from offbook.models.pack import ModelPack


def quantised(pack: ModelPack, options: Options) -> ModelPack:
    if (quantisation := options.get("quantisation")) in (None, pack.quantisation):
        return pack
    return replace(pack, quantisation=quantisation, quantised_by_flag=True)


def options_behind(label: str) -> Options:
    """Those that give a pack this label."""
    found = re.fullmatch(r"(.+) \[(.+)\]", label)
    return {"model": found[1], "quantisation": found[2]} if found else {"model": label}


def require_approvable(pack: ModelPack) -> None:
    """`status` and the loader find a pack by its name, and know of no flag."""
    if pack.quantised_by_flag:
        raise ConfigError(
            "An approval cannot rest on --quantisation. Add a pack to offbook.toml with "
            f'quantisation = "{pack.quantisation}", and name that with --model.'
        )
