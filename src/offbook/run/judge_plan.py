"""What a job's rubrics would ask of their judge. The judge itself is not opened."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from offbook.checks.judges.check import case_of
from offbook.checks.judges.rubric.exhibit import exhibit_of
from offbook.checks.judges.rubric.written import RUNS, lay_out
from offbook.checks.seam import Subject
from offbook.models.seam import Reply
from offbook.models.spending import dollars
from offbook.models.tokens import estimate_tokens
from offbook.run.layout import Layout
from offbook.run.results import CellKey
from offbook.run.schedule import PlannedTrial


@dataclass(frozen=True, slots=True, kw_only=True)
class JudgePlan:
    """If every reply is scored, runs to full length and has not been judged before."""

    model: str | None
    """None if no judge is named, so that these replies will be unscored."""
    replies: int
    calls: tuple[int, int]
    """With a judge that gives probabilities, and with one that does not; likewise `dollars`."""
    dollars: tuple[float, float] | None


def plan_judging(layout: Layout, controls: Sequence[PlannedTrial]) -> JudgePlan | None:
    """None if no probe has a rubric."""
    job = layout.job
    rubrics = {probe.id for probe in job.probes if "rubric" in probe.check}
    trials = Counter({cell: job.suite.repeats for cell in layout.cells if cell.probe in rubrics})
    trials.update(trial.slot.cell for trial in controls if trial.slot.probe.id in rubrics)
    if not trials:
        return None
    pack, replies = job.judging.pack, trials.total()
    if not pack:
        return JudgePlan(model=None, replies=replies, calls=(0, 0), dollars=None)
    runs = 1 if pack.backend == "hf" else RUNS
    cost = None
    if pack.prices:
        sent = sum(count * _prompt_tokens(layout, cell) for cell, count in trials.items())
        once = dollars(pack.prices, sent, replies * pack.sampler.max_tokens)
        cost = once, once * runs
    return JudgePlan(
        model=pack.model, replies=replies, calls=(replies, replies * runs), dollars=cost
    )


def _prompt_tokens(layout: Layout, cell: CellKey) -> int:
    job, slot = layout.job, layout.slot(cell, 0, 0)
    prompt = layout.trial(slot, layout.script(slot.history).up_to(cell.depth)).prompt
    longest = Reply("word " * layout.room.reply_tokens, "stop")
    subject = Subject(longest, prompt.messages, job.character, job.user)
    case = case_of(subject, slot.probe.check["rubric"], slot.probe.within)
    setup = len(slot.probe.setup) * layout.room.reply_tokens
    return setup + sum(estimate_tokens(each.content) for each in lay_out(exhibit_of(case)))
