"""The models of a panel command, from its options and `offbook.toml`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from offbook.config.file import Config, read_config
from offbook.config.options import Options, checked
from offbook.config.quantising import quantised
from offbook.config.resolving import backend_at_base_url, named_pack, with_overrides
from offbook.errors import ConfigError
from offbook.evidence.store import DEFAULT_FOLDER
from offbook.models.pack import ModelPack, Sampler
from offbook.panel.containers import HOME
from offbook.panel.persona import TIERS, Tier
from offbook.panel.seats import Setup

_REVIEW_TOKENS = 2_048  # The default suits a character's reply, and would cut off a review.


def split_tiers(given: Mapping[str, object]) -> tuple[dict[Tier, str], Options]:
    """The tiers' flags, and the other options."""
    rest = dict(given)
    named = {tier: rest.pop(tier.replace("-", "_"), None) for tier in TIERS}
    return {tier: str(spec) for tier, spec in named.items() if spec is not None}, checked(rest)


def panel_home(config: Config) -> Path:
    return config.path.parent / HOME


def resolve_setup(given: Mapping[str, object]) -> Setup:
    tiers, options = split_tiers(given)
    config = read_config(options.get("config"))
    return setup_of(resolve_packs(tiers, config, options), config, options)


def setup_of(packs: Mapping[str, ModelPack], config: Config, options: Options) -> Setup:
    """With no tier mapped, `--model` or the default model is floor-local, and a notice says so."""
    notices = []
    if packs.keys() == {"character"}:
        packs = {**packs, "floor-local": packs["character"]}
        notices.append(f"No tier is mapped, so {packs['character'].label} is floor-local.")
    return Setup(
        packs={tier: _for_reviews(packs[tier], options) for tier in TIERS if tier in packs},
        home=panel_home(config),
        store=Path(options.get("store") or DEFAULT_FOLDER),
        seed=options.get("seed") or 0,
        keep=options.get("keep") or config.keep,
        retry_errors=options.get("retry_errors", False),
        max_cost=options.get("max_cost"),
        notices=tuple(notices),
    )


def resolve_packs(
    tiers: Mapping[Tier, str], config: Config, options: Options
) -> dict[str, ModelPack]:
    """Each tier's and the `character`'s. With no `--model`, the cheapest tier plays it."""
    packs: dict[str, ModelPack] = {}
    for tier in TIERS:
        if tier in tiers:
            packs[tier] = named_pack(config, tiers[tier], f"--{tier}")
        elif tier in config.panel:
            packs[tier] = named_pack(config, config.panel[tier], f"{config.path}, [panel]: {tier}")
    if options.get("model") is not None or not packs:
        packs["character"] = named_pack(config, options.get("model"))
    else:
        packs["character"] = next(iter(packs.values()))
    packs["character"] = quantised(packs["character"], options)
    at_base_url = backend_at_base_url(packs.values())
    if options.get("base_url") and not at_base_url:
        raise ConfigError(
            "--base-url is for a server, but every model is an embedded one. "
            "Name the server's model too, as in --floor-local openai:NAME."
        )
    return {
        role: with_overrides(
            pack, options if pack.backend == at_base_url else options | {"base_url": None}
        )
        for role, pack in packs.items()
    }


def _for_reviews(pack: ModelPack, options: Options) -> ModelPack:
    if options.get("max_tokens") or pack.sampler.max_tokens != Sampler().max_tokens:
        return pack
    return replace(pack, sampler=replace(pack.sampler, max_tokens=_REVIEW_TOKENS))
