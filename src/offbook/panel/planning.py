"""The most that a panel can take. How far it goes depends on what its reviewers find."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from offbook.models.pack import ModelPack
from offbook.models.spending import dollars
from offbook.panel import prompts, recruiting, stances
from offbook.panel.convening import Convening
from offbook.panel.job import PanelJob
from offbook.panel.reporting import most_concerns
from offbook.panel.results import Uncovered
from offbook.panel.reviewing import Sitting
from offbook.panel.roster import Roster
from offbook.panel.seats import Seats
from offbook.panel.splitting import Part


class _Requests(NamedTuple):
    pack: ModelPack
    replies: int
    prompt_tokens: int
    """For each, at most; likewise the next."""
    reply_tokens: int


@dataclass(frozen=True, slots=True, kw_only=True)
class PanelPlan:
    cast: tuple[Sitting, ...]
    """With the frontier's own reader."""
    further: int
    """The most reviewers who may join them."""
    uncovered: tuple[Uncovered, ...]
    replies: int
    by_model: dict[str, int]
    """Were there no budget, as are the tokens and the cost."""
    prompt_tokens: int
    reply_tokens: int
    dollars: float | None
    """None unless every model is embedded or has prices."""
    notices: tuple[str, ...]


def plan_panel(job: PanelJob) -> PanelPlan:
    with ExitStack() as opened:
        seats = Seats(job.setup, None, opened)
        roster = Convening(job, seats).roster
        cast = (*roster.cast, *filter(None, [roster.last_reader]))
        longest = recruiting.longest_member(job.target, roster.cheapest), roster.cheapest
        further = [roster.sitting("", *each, at_worst=True) for each in roster.on_other_families()]
        further += [roster.sitting("", *longest, at_worst=True)] * job.procedure.synthesize
        requests = [each for sitting in (*cast, *further) for each in _requests(sitting, roster)]
        requests += _other_requests(job, roster)
        by_model = Counter[str]()
        for each in requests:
            by_model[each.pack.label] += each.replies
        return PanelPlan(
            cast=cast,
            further=len(further),
            uncovered=tuple(roster.below_floor),
            replies=min(by_model.total(), job.procedure.budget or by_model.total()),
            by_model=dict(by_model),
            prompt_tokens=sum(each.replies * each.prompt_tokens for each in requests),
            reply_tokens=sum(each.replies * each.reply_tokens for each in requests),
            dollars=_cost(requests),
            notices=(*job.target.notices, *seats.notices),
        )


def _requests(sitting: Sitting, roster: Roster) -> Iterator[_Requests]:
    seat, stage = sitting.seat, sitting.stage
    for part in sitting.parts:
        yield _reading(sitting, part, sitting.own_replies)
        if stage:
            character = stage.scene.character.texts().values()
            tokens = sum(map(stage.scene.room.count_tokens, character)) + stage.tokens
            yield _Requests(stage.pack, stage.turns, tokens, stage.pack.sampler.max_tokens)
    if last := roster.last_reader:
        yield _reading(last, _longest(last), len(sitting.parts) * most_concerns(seat))


def _other_requests(job: PanelJob, roster: Roster) -> Iterator[_Requests]:
    if most := job.procedure.synthesize:
        seat = roster.recruiter
        asked = _Requests(seat.pack, most, 2 * recruiting.TASK_TOKENS, seat.reply_tokens)
        yield asked
        for part in recruiting.parts_to_profile(job.target, seat):
            tokens = seat.model.count_tokens(prompts.reading(part)) + recruiting.TASK_TOKENS
            yield asked._replace(replies=1, prompt_tokens=tokens)
    if job.procedure.stance_check and roster.cast:
        chosen = min(roster.cast, key=stances.precedence(job.stance_of))
        yield _reading(chosen, _longest(chosen), stances.REPLIES)


def _reading(sitting: Sitting, part: Part, replies: int) -> _Requests:
    seat = sitting.seat
    tokens = sitting.overhead + seat.model.count_tokens(prompts.reading(part))
    return _Requests(seat.pack, replies, tokens, seat.reply_tokens)


def _longest(sitting: Sitting) -> Part:
    return max(sitting.parts, key=lambda part: sum(len(each.text) for each in part))


def _cost(requests: list[_Requests]) -> float | None:
    paid = [each for each in requests if each.pack.backend != "hf"]
    costs = [
        each.replies * dollars(each.pack.prices, each.prompt_tokens, each.reply_tokens)
        for each in paid
        if each.pack.prices
    ]
    return sum(costs) if paid and len(costs) == len(paid) else None
