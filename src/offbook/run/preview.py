"""The prompt that a run would send, for reading before it does."""

from contextlib import nullcontext

from offbook.conversation.scene import room_stated_by
from offbook.models.seam import Message
from offbook.prompt.setting import Prompt
from offbook.run.job import Job
from offbook.run.planning import consulting
from offbook.run.schedule import filler_for, naming_the_card, scene_for


def preview_prompt(job: Job, depth: int, ask: str | None) -> tuple[Prompt, tuple[str, ...]]:
    """The prompt on the first history, and notices. It ends with `ask`, or a probe if named."""
    if ask is None and job.only:
        ask = (*job.probes[0].setup, *job.probes[0].ask)[0]
    unasked = nullcontext((room_stated_by(job.pack), None, ()))
    with unasked if job.default_model else consulting(job.pack) as (room, _, notices):
        scene = scene_for(job, room, 0)
        last_turn = [] if ask is None else [Message("user", scene.expand(ask))]
        with naming_the_card(job):
            filler = filler_for(job, 0, depth)
            prompt = scene.prompt([*filler.messages, *last_turn])
    return prompt, (*job.notices, *notices, *(filler.notices if depth else ()))
