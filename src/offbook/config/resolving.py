"""Putting options, `offbook.toml` and the files beside a card together."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from offbook.approvals.finding import with_lore
from offbook.approvals.places import home_of
from offbook.cartridge.reading import knowledge_of
from offbook.character.reading import Card, read_lorebook
from offbook.character.schema import Character
from offbook.checks.calibration.shelf import DEFAULT_FOLDER as CALIBRATIONS
from offbook.config.adapters import on_an_app, refuse_misfits
from offbook.config.file import Config, did_you_mean, read_config
from offbook.config.options import Options, PromptOptions
from offbook.config.quantising import quantised
from offbook.errors import ConfigError
from offbook.evidence.store import DEFAULT_FOLDER
from offbook.models.cluster import read_address
from offbook.models.pack import ModelPack
from offbook.prompt.apps import AppProfile
from offbook.prompt.setting import DEFAULT_USER
from offbook.run.job import Job
from offbook.run.judging import Judging
from offbook.run.logs import Logs
from offbook.run.replay import within_reach
from offbook.suite.derive import derive_suite
from offbook.suite.reading import find_suite, read_suite
from offbook.suite.scenarios.expanding import with_scenarios
from offbook.suite.schema import Suite, scenario_of


def resolve_job(card: Card, options: Options) -> Job:
    refuse_misfits(options)
    config = read_config(options.get("config"))
    character = resolve_character(card, options)
    suite_path = find_suite(card.path, options.get("suite"))
    suite = read_suite(suite_path) if suite_path else derive_suite(character)
    job = job_for(replace(card, character=character), suite, suite_path, config, options)
    return job if suite_path or options.get("depths") else within_reach(job)


def job_for(
    card: Card, suite: Suite, suite_path: Path | None, config: Config, options: Options
) -> Job:
    """`card` already holds any separate lorebook."""
    adapter = options.get("adapter")
    pack = ModelPack() if adapter else resolve_pack(config, options)
    app = resolve_app(config, options)
    suite = with_scenarios(suite, suite_path, card.character)
    only = _ids_of(options.get("probes") or (), suite, suite_path or card.path)
    job = Job(
        character=card.character,
        card_path=card.path,
        suite=_overridden(suite, options),
        suite_path=suite_path,
        only=only,
        pack=pack,
        default_model=options.get("model") is None,
        app=app,
        user=options.get("user") or DEFAULT_USER,
        greeting=options.get("greeting") or 0,
        seed=options.get("seed") or 0,
        store=Path(options.get("store") or DEFAULT_FOLDER),
        fresh=options.get("fresh", False),
        retry_errors=options.get("retry_errors", False),
        notices=card.warnings,
        lore_path=Path(lore) if (lore := options.get("lore")) else None,
        keep=options.get("keep") or config.keep,
        judging=resolve_judging(config, options),
        max_cost=options.get("max_cost"),
        control=bool(options.get("control")),
        knowledge=knowledge_of(card),
        logs=_logs(card, suite, suite_path, config, options),
    )
    return on_an_app(job, str(adapter), options) if adapter else job


def named_logs(options: Options) -> tuple[Path, ...]:
    given = options.get("logs") or ()
    return tuple(map(Path, [given] if isinstance(given, str | Path) else given))


def names_of(character: Character) -> frozenset[str]:
    return frozenset((character.name, character.spoken_name))


def _logs(
    card: Card, suite: Suite, suite_path: Path | None, config: Config, options: Options
) -> Logs | None:
    """Leave to send them comes from the options alone, and never from a file."""
    if not (named := named_logs(options)) and suite.history != "replay":
        return None
    folder = suite_path.parent if suite_path else home_of(card.path)
    return Logs(
        paths=named or tuple(folder / path for path in suite.logs),
        redaction=config.redaction,
        names=names_of(card.character),
        may_send=bool(options.get("send_logs")),
    )


def _ids_of(names: Sequence[str], suite: Suite, path: Path) -> tuple[str, ...]:
    """A scenario's name stands for all its probes."""
    ids = [probe.id for probe in suite.probes]
    only = []
    for name in names:
        if not (found := [name] if name in ids else [i for i in ids if scenario_of(i) == name]):
            raise ConfigError(f"{path}: there is no probe '{name}'. {did_you_mean(name, ids)}")
        only += found
    return tuple(only)


def resolve_judging(config: Config, options: Options, *, alone: bool = False) -> Judging:
    """`alone` if the command runs no character. No flag overrides the judge of `offbook.toml`."""
    pack = None
    if named := options.get("judge"):
        pack = resolve_second_pack(config, options, named, "--judge", alone=alone)
    elif config.judge:
        pack = named_pack(config, config.judge, f"{config.path}: judge")
    return Judging(pack=pack, calibrations=config.path.parent / CALIBRATIONS)


def resolve_second_pack(
    config: Config, options: Options, model: str, flag: str, *, alone: bool = False
) -> ModelPack:
    """A judge or a writer. The flags that override a pack apply to every `openai:` model."""
    pack = named_pack(config, model, flag)
    takes_url = pack.backend == _served_at_base_url(config, options, pack)
    if pack.backend == "openai" or alone:
        return with_overrides(pack, options if takes_url else options | {"base_url": None})
    return pack.served_at(options.get("base_url")) if takes_url else pack


def _served_at_base_url(config: Config, options: Options, pack: ModelPack) -> str | None:
    named = (named_pack(config, options.get("model")), pack, _named_judge(config, options))
    return backend_at_base_url(named)


def backend_at_base_url(packs: Iterable[ModelPack]) -> str | None:
    """The back end that --base-url is for: `openai` if the command has it, or else its first."""
    servers = [each.backend for each in packs if each.backend != "hf"]
    return "openai" if "openai" in servers else next(iter(servers), None)


def _named_judge(config: Config, options: Options) -> ModelPack:
    return named_pack(config, options.get("judge") or None, "--judge")


def resolve_pack(config: Config, options: Options) -> ModelPack:
    pack = named_pack(config, options.get("model"))
    if _served_at_base_url(config, options, pack) not in (None, pack.backend):
        options = options | {"base_url": None}
    if options.get("base_url") and pack.backend == "hf":
        raise ConfigError(
            "--base-url is for a server, but the model is an embedded one. "
            "Name the server's model too, as in --model openai:NAME."
        )
    if (cluster := options.get("cluster")) is not None:
        pack = replace(pack, cluster=read_address(cluster))
    return with_overrides(quantised(pack, options), options)


def with_overrides(pack: ModelPack, options: Options) -> ModelPack:
    sampler = replace(pack.sampler, **_given(options, "max_tokens", "temperature"))
    overrides = _given(options, "context_tokens", "concurrency")
    return replace(pack, sampler=sampler, **overrides).served_at(options.get("base_url"))


def resolve_app(config: Config, options: PromptOptions) -> AppProfile:
    name = options.get("app") or "plain"
    if name not in config.apps:
        raise ConfigError(f"There is no app profile '{name}'. {did_you_mean(name, config.apps)}")
    return config.apps[name]


def resolve_character(card: Card, options: PromptOptions) -> Character:
    """With the entries of a separate lorebook after the card's own."""
    lore_path = options.get("lore")
    return with_lore(card.character, read_lorebook(Path(lore_path)) if lore_path else None)


def named_pack(config: Config, model: str | None, flag: str = "--model") -> ModelPack:
    if model is None:
        return ModelPack()
    if model in config.packs:
        return config.packs[model]
    if ":" in model:
        return ModelPack(model=model)
    as_spec = f"give its back end, as in hf:{model}, openai:{model} or ollama:{model}."
    if not config.found:
        raise ConfigError(
            f"{flag} '{model}' does not say where it runs: {as_spec} If it is the name of a pack, "
            f"this folder has no {config.path}; name one with --config."
        )
    packs = f" {did_you_mean(model, config.packs)}" if config.packs else ""
    raise ConfigError(
        f"{flag} '{model}' is not a pack in {config.path}.{packs} To name a model itself, {as_spec}"
    )


def _given(options: Options, *names: str) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in names and value is not None}


def _overridden(suite: Suite, options: Options) -> Suite:
    changes: dict[str, object] = _given(options, "repeats")
    if named_logs(options):
        # Their paths stay out of the suite, which evidence stores.
        changes |= {"history": "replay", "logs": ()}
    if depths := options.get("depths"):
        changes["depths"] = tuple(sorted(set(depths)))
        changes["probes"] = tuple(
            probe.model_copy(update={"depths": None}) for probe in suite.probes
        )
    return suite.model_copy(update=changes)
