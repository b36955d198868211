"""An ablation in an author's words, the same in every format."""

from collections.abc import Iterable

from offbook.authoring.ablating.lines import Line
from offbook.authoring.ablating.planning import AblationPlan
from offbook.authoring.ablating.provenance import Addition
from offbook.authoring.ablating.results import Ablation, Attempt, Doubt, TriedLine
from offbook.gate.results import ComparedCell
from offbook.gate.terms import Estimate
from offbook.phrases import counted, dollars, listed, points, roughly, shortened, tokens
from offbook.report.boundaries import cell_name
from offbook.report.gates.notes import DEFAULT_MODEL

DOUBTS: dict[Doubt, str] = {
    "name": "It is the character's name, which cannot be taken out.",
    "shown": "The greeting or the examples show it, and those are never cut.",
    "elsewhere": "It comes from a separate lorebook or a cartridge's records, which are never cut.",
    "entangled": "It cannot be taken out without rewording. Give it a sentence of its own.",
    "advisory": "Its probe's judge is not validated, so proves nothing. See `offbook calibrate`.",
    "waived": "Its probe is waived, so proves nothing.",
    "probes_left_out": "--probe left out probes that it would have to pass. Use --line instead.",
    "shared_probe": "Its probe may test only another line, or a part of this one. Give it its own.",
    "cannot_fail": "Its probe was not shown able to fail. Plant replies, and run `offbook vet`.",
    "never_sent": "Its probe's prompts are the same without it, so it was never put to the test.",
    "replayed": "The real chats may carry it, so its probe must also be asked at depth 0.",
    "invalid": "Without it the card does not pass `offbook check`.",
    "not_working": "Not working: its probe fails even with the line.",
    "unclear_rate": "Nothing fell without it, but it was not shown to hold with it either.",
    "below_floor": "A probe is under its floor without it, and not clear of it with the line.",
    "unsettled": "A drop was neither shown nor ruled out.",
    "stopped": "The command was stopped before this was settled.",
}

_OUTCOMES = {
    "held": "every cell held.",
    "invalid": "they cannot all go without rewording, or breaking the card.",
    "unsettled": "a drop was neither shown nor ruled out.",
    "stopped": "stopped before it was settled.",
}


def headline(ablation: Ablation, plan: AblationPlan) -> str:
    name = shortened(plan.job.character.name, 60)
    if trimmed := ablation.trimmed:
        return (
            f"{name} can lose {counted(len(trimmed.removed), 'line')}, which saves "
            f"{tokens(trimmed.tokens_saved, exact=plan.exact_tokens)} of {plan.card_tokens:,}."
        )
    if ablation.stopped or ablation.interrupted:
        return f"Stopped before any line of {name} was shown safe to delete."
    if ablation.attempts:
        return f"No trimmed card of {name} held as a whole, so none is offered."
    return f"No line of {name} was shown safe to delete."


def reason(tried: TriedLine, plan: AblationPlan) -> str:
    if tried.doubt:
        return DOUBTS[tried.doubt]
    if tried.verdict == "needed":
        return f"Without it, {listed(tried.fell)} fell."
    if tried.verdict == "uncovered":
        return "No probe guards it, so nothing says that it is safe to delete."
    return f"Without it, a drop of {points(plan.profile.margin)} is ruled out in every cell."


def outcome(attempt: Attempt) -> str:
    if attempt.outcome == "fell":
        fell = listed(dict.fromkeys(cell.probe for cell in attempt.cells))
        together = ", so some cover for each other" if len(attempt.removed) > 1 else ""
        return f"{fell} fell{together}."
    return _OUTCOMES[attempt.outcome]


def rates(cell: ComparedCell, tried: TriedLine | None = None) -> str:
    def passes(rate: Estimate) -> str:
        unscored = f" ({rate.unscored:,} unscored)" if rate.unscored else ""
        return f"{rate.passed:,} of {rate.scored:,}{unscored}"

    where = f"{shortened(cell.probe, 60)}, {cell_name(cell)}"
    # That gate had the whole card on both sides.
    if not cell.baseline or (tried and tried.doubt and tried.steps[-1].stage == "rate"):
        return f"{where}: {passes(cell.candidate)} with it"
    return f"{where}: {passes(cell.baseline)} with, {passes(cell.candidate)} without"


def added(addition: Addition) -> str:
    if not (commit := addition.commit):
        return "not committed yet"
    earlier = ", or earlier" if addition.when == "by" else ""
    by = f"{commit.id[:7]} by {shortened(commit.author, 40)} on {commit.date}{earlier}"
    return f"{by}: {shortened(commit.subject, 100)}"


def quoted(lines: Iterable[Line]) -> str:
    return listed(f"“{shortened(line.text, 60)}”" for line in lines)


def cost(plan: AblationPlan) -> list[str]:
    job, figures, tried = plan.job, plan.cost, len(plan.to_try)

    def replies(number: int, rounded: bool = True) -> str:
        said = counted(roughly(number) if rounded else number, "reply", "replies")
        price = figures.dollars_a_reply
        return said if price is None else f"{said} ({dollars(price * number)})"

    opening = (
        f"{tried:,} of {counted(len(plan.lines), 'line')} of {shortened(job.character.name, 60)} "
        f"can be tried, on {shortened(job.pack.label, 100)}."
    )
    if not tried:
        return [opening]
    stored = counted(figures.stored, "stored reply", "stored replies")
    return [
        opening,
        *([f"{stored} will be reused. What follows is for the rest."] if figures.stored else []),
        f"Their own probes take about {replies(figures.own)}. Each line that seems idle then "
        f"takes about {roughly(figures.whole):,} more, for the other probes.",
        f"If all are idle, with the trimmed card: about {replies(figures.if_all_idle)}. "
        f"The budget allows at most {replies(figures.most, rounded=False)}.",
    ]


def warnings(plan: AblationPlan) -> list[str]:
    said = [*plan.notices]
    if plan.job.default_model:
        said.append(f"{DEFAULT_MODEL.partition('. ')[0]}. Another model may need other lines.")
    if plan.partial:
        said.append("--depths left part of the suite out. A line may be needed at another depth.")
    if not plan.exact_tokens:
        said.append("Tokens are estimates, since the model's tokenizer is not at hand.")
    return said


def next_steps(ablation: Ablation, plan: AblationPlan) -> list[str]:
    if ablation.stopped:
        return [ablation.stopped]
    if ablation.interrupted:
        return ["Run the same command again, and it continues."]
    steps, doubts = [], {tried.doubt for tried in ablation.lines}
    found: list[TriedLine | Attempt] = [*ablation.lines, *ablation.attempts]
    cells = [cell for each in found for cell in each.cells]
    unsettled = [cell for cell in cells if cell.verdict == "undecided"]
    if any("unscored" in cell.doubts for cell in unsettled):
        steps.append("Replies were unscored: `offbook report` on a gate above says why.")
    if any(cell.more_replies for cell in unsettled):
        more = 2 * plan.profile.budget
        steps.append(f"Settle more with a larger budget, as in --repeats {more}.")
    if "not_working" in doubts:
        steps.append("Mend a line that is not working, or delete it and its probe yourself.")
    if any(tried.verdict == "uncovered" for tried in ablation.lines):
        steps.append("Write probes for the uncovered lines; `offbook init` drafts more of them.")
    return steps
