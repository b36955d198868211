"""The options of `forge` and `certify`."""

import re
from collections.abc import Callable

from offbook.cartridge.manifest import BigFive
from offbook.cartridge.reading import Cartridge
from offbook.config.file import did_you_mean, read_config
from offbook.config.options import Options
from offbook.config.resolving import job_for, resolve_app, resolve_pack
from offbook.errors import ConfigError
from offbook.forge.certifying.override import override_suite
from offbook.run.job import Job


def parse_big_five(typed: str) -> dict[str, float]:
    scores: dict[str, float] = {}
    for item in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*[=:]\s*", "=", typed.lower()))):
        trait, _, score = item.replace("extrovers", "extravers").partition("=")
        if trait not in BigFive.model_fields:
            raise ConfigError(
                f"--big-five has no trait '{trait}'. {did_you_mean(trait, BigFive.model_fields)}"
            )
        if trait in scores or not re.fullmatch(r"10(\.0+)?|[1-9](\.[0-9]+)?", score):
            raise ConfigError(f"--big-five needs one score from 1 to 10 for {trait}: {trait}=7.")
        scores[trait] = float(score) if "." in score else int(score)
    return scores


def certifying_job(options: Options) -> Callable[[Cartridge], Job | None]:
    """The options are checked now, before a forge that may take minutes."""
    if not options.get("model"):
        if options.get("base_url"):
            raise ConfigError("--base-url needs the server's model too, as in --model openai:NAME.")
        return lambda _cartridge: None
    config = read_config(options.get("config"))
    resolve_pack(config, options)
    resolve_app(config, options)
    return lambda each: job_for(each, override_suite(each.character), None, config, options)
