"""From a card and options to what `plan` counts."""

from collections.abc import Callable
from dataclasses import replace

from offbook.character.reading import Card
from offbook.config.adapters import refuse_misfits
from offbook.config.gating import resolve_profile
from offbook.config.options import GateOptions
from offbook.config.resolving import resolve_job
from offbook.errors import ConfigError
from offbook.gate.planning import GatePlan, plan_gate
from offbook.gate.profile import GateProfile
from offbook.prompt.setting import Room
from offbook.run.apps.planning import plan_on_app
from offbook.run.planning import Plan, consulting, plan_job
from offbook.run.replay import require_consent


def plan_test_and_gate(
    card: Card, options: GateOptions, notify: Callable[[str], None], *, control: bool
) -> tuple[Plan, GatePlan | None]:
    refuse_misfits({**options, "control": control})
    job = resolve_job(card, options)
    require_consent(job)
    profile = _profile(options, notify)
    if job.adapter:
        test, job = plan_on_app(job, job.adapter)
        return test, plan_gate(job, Room(), profile) if profile else None
    with consulting(job.pack) as model:
        test = plan_job(replace(job, control=control), model)
        return test, plan_gate(job, model.room, profile) if profile else None


def _profile(options: GateOptions, notify: Callable[[str], None]) -> GateProfile | None:
    """A plan for a test needs none, so only one that was named must be sound."""
    try:
        return resolve_profile(options)
    except ConfigError as error:
        if options.get("profile"):
            raise
        notify(f"The gate is left out of this plan: {error}")
        return None
