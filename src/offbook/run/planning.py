"""What a job would take, before anything is spent."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from offbook.character.instructions.split import split_instructions
from offbook.conversation.scene import room_of, room_stated_by
from offbook.errors import RunError
from offbook.evidence.store import Store
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.seam import ModelInfo
from offbook.prompt.setting import Room
from offbook.run.controls import facts_by_probe
from offbook.run.job import Job
from offbook.run.records import record_run
from offbook.run.results import Depth
from offbook.run.reuse import Reuse
from offbook.run.schedule import PlannedTrial, Schedule, count_replies, make_schedule
from offbook.run.usage import dollars


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """Tokens and cost are for the replies not yet stored, each at its full length."""

    model: str
    probes: int
    cells: int
    repeats: int
    replies: int
    stored: int | None
    """None if the model could not be identified."""
    control_replies: int
    """The most that controls could add."""
    prompt_tokens: int
    reply_tokens: int
    exact_tokens: bool
    dollars: float | None
    depths: tuple[Depth, ...]
    notices: tuple[str, ...]


@contextmanager
def consulting(pack: ModelPack) -> Iterator[tuple[Room, ModelInfo | None, tuple[str, ...]]]:
    """The model's room, or with a notice the pack's own: laying out prompts needs no model."""
    try:
        model = open_model(pack)
    except RunError as error:
        yield room_stated_by(pack), None, (f"Tokens are estimated without the model: {error}",)
        return
    with closing(model):
        yield room_of(model), model.info, model.info.notices


def plan_job(job: Job) -> Plan:
    with consulting(job.pack) as (room, info, notices):
        schedule = make_schedule(job, room)
        waiting = _not_stored(job, info, schedule) if info else schedule.all_trials
    cap = room.reply_tokens
    replies, to_draw = count_replies(schedule.all_trials), count_replies(waiting)
    # Each later turn of a trial sends the earlier ones again, with their replies.
    prompt_tokens = sum(
        trial.prompt.tokens + turn * cap for trial in waiting for turn in range(trial.turns_left)
    )
    facts = facts_by_probe(job, split_instructions(job.character))
    prices = job.pack.prices
    return Plan(
        model=job.pack.model,
        probes=len(job.probes),
        cells=sum(len(job.depths_of(probe)) for probe in job.probes),
        repeats=job.suite.repeats,
        replies=replies,
        stored=replies - to_draw if info else None,
        control_replies=job.suite.repeats
        * sum(len(probe.setup) + 1 for probe in job.probes if probe.id in facts),
        prompt_tokens=prompt_tokens,
        reply_tokens=to_draw * cap,
        exact_tokens=bool(info and info.exact_tokens),
        dollars=dollars(prices, prompt_tokens, to_draw * cap) if prices else None,
        depths=schedule.depths,
        notices=(*job.notices, *notices, *schedule.notices),
    )


def _not_stored(job: Job, info: ModelInfo, schedule: Schedule) -> list[PlannedTrial]:
    if not Store.exists(job.store):
        return schedule.all_trials
    with Store(job.store) as store:
        reuse = Reuse(job, info, record_run(job, info, schedule), store)
        return [left for trial in schedule.all_trials if (left := reuse.follow(trial))]
