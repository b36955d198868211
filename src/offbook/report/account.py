"""What a reader needs beside the curves: what was left out, and what the run cost."""

from collections import Counter
from dataclasses import dataclass
from typing import get_args

from offbook.character.instructions.model import Instruction, Kind
from offbook.phrases import counted, dollars, duration, listed, percent
from offbook.report import apps
from offbook.report.judges import accounts
from offbook.run.results import Conditions, LogConditions, Measurement

CAVEAT = (
    "This is evidence about the cases built: these wordings and histories, on this model. "
    "Other chats may go differently."
)
CONTINUE = "Run the same offbook test command to continue; stored replies are kept."

# Short answers repeat by chance; beyond this share, the sampler is the likelier cause.
_MANY_DUPLICATES = 0.3


@dataclass(frozen=True, slots=True)
class KindCoverage:
    kind: Kind
    tested: tuple[Instruction, ...]
    not_run: tuple[Instruction, ...]
    """The suite has a probe for each, which drew no reply in this run."""
    uncovered: tuple[Instruction, ...]
    advisory: tuple[Instruction, ...]
    """Tested only by probes whose judge is not validated."""

    @property
    def total(self) -> int:
        return len(self.tested) + len(self.advisory) + len(self.not_run) + len(self.uncovered)


def coverage_by_kind(measurement: Measurement) -> list[KindCoverage]:
    ran = {cell.probe for cell in measurement.cells if cell.trials}
    counting = ran - {curve.probe for curve in measurement.curves if curve.advisory}
    kinds = []
    for kind in get_args(Kind):
        lines: dict[str, list[Instruction]] = {
            group: [] for group in ("tested", "advisory", "not_run", "uncovered")
        }
        for entry in measurement.coverage:
            if entry.instruction.kind == kind:
                lines[_group(set(entry.probes), ran, counting)].append(entry.instruction)
        kinds.append(KindCoverage(kind, **{group: tuple(each) for group, each in lines.items()}))
    return [each for each in kinds if each.total]


def _group(probes: set[str], ran: set[str], counting: set[str]) -> str:
    if probes & ran:
        return "tested" if probes & counting else "advisory"
    return "not_run" if probes else "uncovered"


def more_probes(measurement: Measurement) -> str | None:
    derived = measurement.conditions.suite_file is None
    if derived and not all(entry.probes for entry in measurement.coverage):
        return "This was the short suite. `offbook init` writes one with probes for more lines."
    return None


def unchecked_floors(measurement: Measurement) -> str | None:
    floored = [curve.probe for curve in measurement.curves if curve.advisory and curve.floor]
    if not floored:
        return None
    return f"Floors that were not enforced, with no validated judge: {listed(floored)}."


def judges(measurement: Measurement) -> list[str]:
    return accounts((curve.probe, curve.trust) for curve in measurement.curves)


def unfinished(measurement: Measurement) -> str | None:
    if measurement.finished:
        return None
    drawn = sum(len(cell.trials) for cell in measurement.cells)
    planned = sum(cell.planned for cell in measurement.cells)
    controls = ", but not all of the controls" if drawn >= planned else ""
    return (
        f"This run is unfinished: {drawn:,} of {planned:,} replies are in{controls}. "
        f"{to_continue(measurement)}"
    )


def to_continue(measurement: Measurement) -> str:
    app = measurement.conditions.adapter
    return apps.continuing(app) if apps.starts_anew(app) else CONTINUE


def caveat(*runs: Conditions) -> str:
    return CAVEAT.replace("this model", "this app") if any(run.adapter for run in runs) else CAVEAT


def app(measurement: Measurement) -> str | None:
    if not measurement.conditions.adapter:
        return None
    never_held = any(curve.course == "never_held" for curve in measurement.curves)
    return f"{apps.ITS_OWN} {apps.NO_CONTROLS}" if never_held else apps.ITS_OWN


def unscored(measurement: Measurement) -> list[str]:
    """A sentence with the total, then a line for each reason; nothing if all were scored."""
    trials = (trial for cell in measurement.cells if cell.unscored for trial in cell.trials)
    reasons = Counter(
        trial.grade.reason or trial.reply.problem or trial.reply.finish
        for trial in trials
        if trial.grade.passed is None
    )
    if not reasons:
        return []
    total = f"{reasons.total():,} of {_all_replies(measurement)}"
    return [
        f"{total}, counted as neither pass nor fail:",
        *(f"{number:,} × {reason}" for reason, number in reasons.most_common()),
    ]


def not_kept(measurement: Measurement) -> str | None:
    gone = sum(not trial.kept for cell in measurement.cells for trial in cell.trials)
    if not gone:
        return None
    total = _all_replies(measurement)
    return f"The text of {gone:,} of {total} was not kept. Every grade still counts."


def _all_replies(measurement: Measurement) -> str:
    return counted(sum(len(cell.trials) for cell in measurement.cells), "reply", "replies")


def history(measurement: Measurement) -> str | None:
    """None for filler, which is the default."""
    return history_of(measurement.conditions)


def history_of(conditions: Conditions) -> str | None:
    real_turns = conditions.adapter and conditions.adapter.real_turns
    if conditions.logs:
        chats = replayed(conditions.logs)
        return f"{chats} {apps.REPLAYED_TURNS}" if real_turns else chats
    if real_turns:
        return apps.REAL_TURNS
    own = conditions.history == "self"
    return "The character's own replies to scripted turns (self)." if own else None


def replayed(logs: LogConditions) -> str:
    used = listed(f"{number:,} at depth {depth}" for depth, number in logs.chats.items())
    return f"Real chats (replay): {used}, from {counted(logs.read, 'chat')} in the logs."


def logs_json(logs: LogConditions | None) -> dict[str, object] | None:
    if logs is None:
        return None
    depths = [{"depth": depth, "chats": number} for depth, number in logs.chats.items()]
    return {"hash": logs.hash, "read": logs.read, "depths": depths}


def warnings(measurement: Measurement) -> list[str]:
    share = measurement.duplicate_share
    if share is None or share < _MANY_DUPLICATES:
        return list(measurement.notices)
    return [
        f"{percent(share)} of replies repeat another to the same prompt. If the temperature is "
        "low or the server ignores seeds, the intervals are narrower than the evidence warrants.",
        *measurement.notices,
    ]


def cost(measurement: Measurement) -> list[str]:
    usage = measurement.usage
    replies = f"{counted(usage.generated, 'reply', 'replies')} generated, {usage.reused:,} reused"
    on_the_way = "turns on the way" if measurement.conditions.adapter else "histories and summaries"
    apart = [
        f"{name}: {generated:,} generated, {reused:,} reused"
        for name, generated, reused in (
            ("controls", usage.control_generated, usage.control_reused),
            (on_the_way, usage.history_generated, usage.history_reused),
        )
        if generated or reused
    ]
    if apart:
        replies += f" ({'; '.join(apart)})"
    tokens = "; ".join(
        f"{way}: {'unknown' if number is None else format(number, ',')}"
        for number, way in ((usage.prompt_tokens, "in"), (usage.reply_tokens, "out"))
    )
    conditions = measurement.conditions
    embedded = (
        usage.dollars is None and not conditions.adapter and conditions.model.startswith("hf:")
    )
    price = "only time" if embedded else dollars(usage.dollars)
    if usage.command_dollars is not None:
        price += f" for the replies; this command spent {dollars(usage.command_dollars)} in all"
    return [
        f"{replies}.",
        f"Tokens {tokens}.",
        f"Cost: {price}. Time: {duration(usage.seconds)}.",
    ]
