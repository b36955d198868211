"""A bench's plan and its player, from a command's options."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from offbook.bench.corpus.reading import choose_corpus
from offbook.bench.corpus.schema import Corpus, Selection
from offbook.bench.job import BenchJob, Plan
from offbook.bench.players import CorePlayer, Player, SystemPlayer
from offbook.bench.quality.judging import Sitting
from offbook.bench.results import Track
from offbook.checks.calibration.shelf import DEFAULT_FOLDER as CALIBRATIONS
from offbook.checks.calibration.shelf import Shelf
from offbook.config.adapters import refuse_misfits
from offbook.config.file import Config, read_config
from offbook.config.options import Options
from offbook.config.resolving import resolve_app, resolve_judging, resolve_pack
from offbook.errors import ConfigError
from offbook.evidence.store import DEFAULT_FOLDER
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.spending import Purse

REPLY_TOKENS = 512
"""Twice the usual, since a reply that is cut off ends its dialogue."""

_OF_A_MODEL = (
    "model",
    "quantisation",
    "app",
    "context_tokens",
    "max_tokens",
    "temperature",
    "cluster",
)


@dataclass(frozen=True, slots=True)
class Route:
    track: Track | None
    adapter: str | None


def resolve_plan(
    corpus: Path | None, language: str | None, suite: Selection, repeats: int | None
) -> Plan:
    chosen = choose_corpus(corpus, language).selected(suite)
    return Plan(corpus=chosen, suite=suite, repeats=repeats or 1)


def resolve_bench(plan: Plan, config: Config, options: Options, resume: str | None) -> BenchJob:
    if (keep := options.get("keep") or config.keep) != "all":
        raise ConfigError(
            f"`keep` is {keep}, but a bench is judged, reviewed and graded again from its "
            "replies. Add --keep all; `offbook prune --keep none` erases them afterwards."
        )
    return BenchJob(
        plan=plan,
        store=Path(options.get("store") or DEFAULT_FOLDER),
        seed=options.get("seed") or 0,
        fresh=options.get("fresh", False),
        retry_errors=options.get("retry_errors", False),
        resume=resume,
    )


def resolve_sitting(config: Config, options: Options, purse: Purse, *, of_a_run: bool) -> Sitting:
    """A run keeps all, and its `--base-url` is the player's too."""
    return Sitting(
        judging=resolve_judging(config, options, alone=not of_a_run),
        purse=purse,
        keep="all" if of_a_run else config.keep,
        retry_errors=options.get("retry_errors", False),
    )


def calibrations(config: str | Path | None) -> Shelf:
    return Shelf(read_config(config).path.parent / CALIBRATIONS)


def _bench_pack(config: Config, options: Options) -> ModelPack:
    pack = resolve_pack(config, options)
    if pack.name or options.get("max_tokens"):
        return pack
    return replace(pack, sampler=replace(pack.sampler, max_tokens=REPLY_TOKENS))


@contextmanager
def open_player(
    corpus: Corpus, route: Route, config: Config, options: Options, purse: Purse
) -> Iterator[Player]:
    refuse_misfits({"adapter": route.adapter})
    if route.adapter:
        from offbook.adapters import open_adapter

        _refuse_what_the_app_decides(route, options)
        with open_adapter(route.adapter, concurrency=options.get("concurrency")) as app:
            yield SystemPlayer(corpus, app)
    elif route.track == "system":
        from offbook.adapters.own import open_own_app

        pack = _bench_pack(config, options)
        with open_own_app(pack, resolve_app(config, options), purse) as own:
            yield SystemPlayer(corpus, own, (own.model_info, pack))
    elif options.get("app"):
        raise ConfigError(
            "The Core track sends the bare prompt, so it has no app profile. Add --track system, "
            "or leave out --app."
        )
    else:
        pack = _bench_pack(config, options)
        with closing(open_model(pack, purse)) as model:
            yield CorePlayer(corpus, model, pack)


def _refuse_what_the_app_decides(route: Route, options: Options) -> None:
    if route.track == "core":
        raise ConfigError("--adapter is the System track. Leave out --track core.")
    unused = [*_OF_A_MODEL, *(() if options.get("judge") else ("base_url", "max_cost"))]
    if given := next((name for name in unused if options.get(name) is not None), None):
        raise ConfigError(
            f"--{given.replace('_', '-')} has no effect with --adapter, since the app chooses its "
            "own model and prompt. Leave it out."
        )
