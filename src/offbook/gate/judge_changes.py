"""An approval's judges: what is recorded of them, and what has become of them. None is opened."""

from collections.abc import Iterator
from typing import NamedTuple

from offbook.approvals.record import Approval, ApprovedJudge, Figure
from offbook.checks.calibration.shelf import Shelf
from offbook.checks.calibration.trust import Validation
from offbook.checks.judges.built_in import built_in_judges
from offbook.checks.judges.seam import JUDGED_KEYS, JudgeId, JudgeKind
from offbook.errors import LabelError, SuiteError
from offbook.gate.results import ComparedCard
from offbook.models.pack import ModelPack
from offbook.stats.judging import Share

DECIMALS = 4

_VALIDATED = ("own", "built_in")


class JudgeChange(NamedTuple):
    text: str
    discredits: bool = False
    """Whether the judge that the verdict rested on has since been found no better than chance."""


def figure(share: Share | None) -> Figure | None:
    if share is None:
        return None
    return round(share.value, DECIMALS), round(share.low, DECIMALS), round(share.high, DECIMALS)


def approved_judges(card: ComparedCard, pack: ModelPack | None) -> tuple[ApprovedJudge, ...]:
    """`pack` is the judge of rubrics."""
    probes: dict[Validation, list[str]] = {}
    for probe in card.probes:
        for validation in probe.trust.judges if probe.trust else ():
            probes.setdefault(validation, []).append(probe.probe)
    return tuple(
        ApprovedJudge(
            kind=each.kind,
            probes=tuple(ids),
            language=each.language,
            state=each.state,
            model=each.judge.model if each.judge else None,
            weights=each.judge.weights if each.judge else None,
            prompt=each.judge.prompt if each.judge else None,
            sensitivity=figure(each.error.sensitivity if each.error else None),
            specificity=figure(each.error.specificity if each.error else None),
            labels=each.labels,
            pack=(pack.label, pack.model) if pack and each.kind == "rubric" else None,
        )
        for each, ids in probes.items()
    )


def judge_changes(approval: Approval, shelf: Shelf, rubrics: str | None) -> list[JudgeChange]:
    """`rubrics` is the model that would judge them today, if that is known."""
    checks = {probe["id"]: probe["check"] for probe in approval.suite["probes"]}
    counted = {cell.probe for cell in approval.record.cells if cell.counts}
    found: dict[JudgeChange, None] = {}
    for then in approval.record.judges:
        kind = next((kind for kind in JUDGED_KEYS if kind == then.kind), None)
        for probe in then.probes:
            if kind and kind in checks.get(probe, ()):
                for text, at_chance in _changes(then, kind, checks[probe][kind], shelf, rubrics):
                    found[JudgeChange(text, at_chance and probe in counted)] = None
    return list(found)


def _changes(
    then: ApprovedJudge, kind: JudgeKind, criterion: object, shelf: Shelf, rubrics: str | None
) -> Iterator[JudgeChange]:
    whose = f"the `{kind}` judge"
    if then.model is None or then.weights is None or then.prompt is None:
        return
    judge = JudgeId(kind=kind, model=then.model, weights=then.weights, prompt=then.prompt)
    if then.pack and rubrics not in (None, then.pack[1]):
        yield JudgeChange(f"{whose} was {then.pack[1]} and is now {rubrics}")
    built_in = built_in_judges().get(kind)
    if built_in and built_in.id != judge:
        yield JudgeChange(f"{whose} has changed in this release of Offbook")
        return
    try:
        now = shelf.validation(judge, criterion, then.language)
    except (LabelError, SuiteError) as error:
        yield JudgeChange(f"the calibration of {whose} cannot be read: {error}")
        return
    if then.state not in _VALIDATED:
        if now.state in _VALIDATED:
            yield JudgeChange(f"{whose} is validated now, so its probes would count")
    elif now.state == "chance":
        yield JudgeChange(f"{whose} is no longer shown to beat chance", discredits=True)
    elif now.state not in _VALIDATED:
        yield JudgeChange(f"the calibration of {whose} is gone")
    elif now.error and (then.sensitivity, then.specificity) != (
        figure(now.error.sensitivity),
        figure(now.error.specificity),
    ):
        yield JudgeChange(f"the calibration of {whose} has changed")
