"""The model pack and the app that a baseline runs on."""

from dataclasses import replace

from offbook.approvals.record import PackScope
from offbook.config.adapters import on_an_app
from offbook.config.baselines import Baseline
from offbook.config.file import Config
from offbook.config.options import GateOptions
from offbook.config.resolving import (
    resolve_app,
    resolve_pack,
)
from offbook.errors import BaselineError
from offbook.models.pack import ModelPack
from offbook.run.job import Job


def baseline_job(
    candidate: Job, baseline: Baseline, config: Config, options: GateOptions
) -> tuple[Job | None, list[str]]:
    """With notices of any setting that it takes from a git ref."""
    if baseline.character is None:
        return None, []
    if candidate.adapter:
        spec = options.get("against_adapter") or candidate.adapter.spec
        earlier_job = _of_the_baseline(candidate, baseline)
        return replace(on_an_app(earlier_job, spec, options), notices=()), []
    pack = baseline.pack or resolve_pack(config, options)
    app, notices = baseline.app or resolve_app(config, options), []
    # A pull request can change a character by editing its pack or its app, too.
    if then := baseline.config:
        if pack.name in then.packs:
            earlier = _reached_as(resolve_pack(then, options), pack, then)
            if earlier != pack:
                notices.append(f"The baseline runs on [models.{pack.name}] from {then.path}.")
            pack = earlier
        if then.apps.get(app.name, app) != app:
            notices.append(f"The baseline runs in the app profile '{app.name}' from {then.path}.")
            app = then.apps[app.name]
    job = _of_the_baseline(candidate, baseline)
    return replace(job, pack=pack, default_model=options.get("model") is None, app=app), notices


def _of_the_baseline(candidate: Job, baseline: Baseline) -> Job:
    assert baseline.character is not None
    if (knowledge := baseline.knowledge) and candidate.knowledge:
        # Most records are the same in both, so today's vectors spare embedding them.
        homes = dict.fromkeys((*knowledge.homes, *candidate.knowledge.homes))
        knowledge = replace(knowledge, homes=tuple(homes))
    return replace(
        candidate,
        character=baseline.character,
        knowledge=knowledge,
        card_path=baseline.path or candidate.card_path,
        reference=None,
        notices=(),
    )


def behaving_as(earlier: ModelPack | PackScope, today: ModelPack) -> ModelPack:
    """`today` keeps its name, server and key."""
    return replace(
        today,
        model=earlier.model,
        context_tokens=earlier.context_tokens,
        sampler=earlier.sampler,
        turns=earlier.turns,
        quantisation=earlier.quantisation,
        provider=earlier.provider,
    )


def _reached_as(earlier: ModelPack, today: ModelPack, then: Config) -> ModelPack:
    """The earlier pack's behaviour, by today's connection: no key goes where a ref says."""
    if earlier.backend == "hf" != today.backend:
        return earlier
    moved = earlier.backend != today.backend or (
        earlier.base_url not in (today.base_url, *today.other_urls)
    )
    if moved and earlier.model != today.model:
        raise BaselineError(
            f"{then.path}: [models.{today.name}] was {earlier.model}, on another server. Give that "
            "a pack of its own in today's offbook.toml, and name it with --against-model."
        )
    return behaving_as(earlier, today)
