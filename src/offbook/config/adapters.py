"""`--adapter`, and the options that cannot go with it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from offbook.errors import ConfigError
from offbook.prompt.apps import AppProfile
from offbook.run.job import Adapter, Job

_ITS_MODEL = "the app chooses its own model"
_ITS_PROMPT = "the app builds its own prompts"
_ITS_SETTING = "that is the app's own setting. To set it for a judge, give --judge a pack"
_REFUSED = {
    "model": _ITS_MODEL,
    "against_model": f"{_ITS_MODEL}. Name another build with --against-adapter",
    "quantisation": _ITS_SETTING,
    "cluster": "the app runs its own model",
    "app": _ITS_PROMPT,
    "against_app": f"{_ITS_PROMPT}. Name another build with --against-adapter",
    "context_tokens": _ITS_SETTING,
    "max_tokens": _ITS_SETTING,
    "temperature": _ITS_SETTING,
    "control": "an app may say a line again in text of its own, so taking it out of the card "
    "would prove nothing",
}
_NO_PROFILE = AppProfile(name="", summarise="never")
_JUDGE_ALONE = "--max-cost limits only the judge: what the app spends is not known."


def refuse_misfits(options: Mapping[str, Any]) -> None:
    """Call it before any model is looked up, so that the real fault is the one named."""
    for name in ("adapter", "against_adapter"):
        if (spec := options.get(name)) is not None and not spec.strip():
            raise ConfigError(f"{_flag(name)} is empty; is a variable unset? Give the adapter.")
    if not options.get("adapter"):
        if options.get("against_adapter"):
            raise ConfigError("--against-adapter needs --adapter, the build to compare with it.")
        return
    for name, why in _REFUSED.items():
        if options.get(name) is not None and options[name] is not False:
            raise ConfigError(f"{_flag(name)} cannot be used with --adapter: {why}.")
    if options.get("base_url") and not options.get("judge"):
        raise ConfigError(
            "With --adapter, --base-url can only be the server of a --judge. "
            "Give the app's own address as --adapter URL."
        )


def on_an_app(job: Job, spec: str, options: Mapping[str, Any]) -> Job:
    if job.character.cartridge:
        raise ConfigError(
            f"{job.card_path}: a cartridge cannot be run with --adapter, since an app is given "
            "only a card, and the knowledge would go untested. Give a card instead."
        )
    if job.max_cost and not job.judging.pack:
        raise ConfigError(
            "--max-cost cannot limit an app, since what it spends is not known. "
            "Limit the trials with --repeats."
        )
    if options.get("base_url") and job.judging.pack and job.judging.pack.backend == "hf":
        raise ConfigError("--base-url is for a server, but the judge is an embedded model.")
    return replace(
        job,
        adapter=Adapter(spec, options.get("concurrency")),
        default_model=False,
        app=_NO_PROFILE,
        notices=(*job.notices, *([_JUDGE_ALONE] if job.max_cost else [])),
    )


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
