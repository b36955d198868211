"""A judge's error and standing, worded the same way in every report."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from offbook.checks.calibration.trust import Trust, Validation
from offbook.phrases import counted, listed, percent, shortened
from offbook.report.rates import share_json, spread
from offbook.stats.judging import JudgeError
from offbook.suite.dimensions import title_of

_Item = TypeVar("_Item")

VALIDATE = "Label some replies with `offbook review`, then run `offbook calibrate`."
NAME_A_JUDGE = "Name a model to judge rubrics with --judge."
_NAMED_PROBES = 3


def brief(trust: Trust) -> str:
    """To stand beside a rate."""
    if trust.error:
        borrowed = any(each.state == "built_in" for each in trust.judges)
        return f"Its judge {_errs(trust.error)}{', on other text' if borrowed else ''}."
    weak = (each for each in trust.judges if each.state not in ("own", "built_in"))
    return f"Advisory: {next(map(_why_advisory, weak), 'together, its judges may be guessing')}."


def accounts(probes: Iterable[tuple[str, Trust | None]], *, advice: bool = True) -> list[str]:
    """All that is known of each judge, once, with the probes that rest on it."""
    users: dict[str, list[str]] = defaultdict(list)
    for probe, trust in probes:
        for each in trust.judges if trust else ():
            users[_account(each, VALIDATE if advice else "")].append(shortened(probe, 40))
    return [
        f"{listed(ids) if len(ids) <= _NAMED_PROBES else counted(len(ids), 'probe')}: {account}"
        for account, ids in users.items()
    ]


def remedy(trust: Trust) -> str:
    """What would make a probe count that is advisory, or whose judge could not run."""
    states = {each.state for each in trust.judges}
    if "no_judge" in states:
        return NAME_A_JUDGE
    if missing := next((each.missing for each in trust.judges if each.missing), None):
        return f"Its judge could not run: {missing}"
    if "chance" in states:
        return "Try a stronger --judge or a plainer rubric, or label more replies."
    return VALIDATE


def by_dimension(
    items: Sequence[_Item], dimension: Callable[[_Item], str]
) -> dict[str | None, list[_Item]]:
    """By title, in order of first appearance. One dimension alone needs no title."""
    groups: dict[str | None, list[_Item]] = defaultdict(list)
    for item in items:
        groups[shortened(title_of(dimension(item)), 60)].append(item)
    return dict(groups) if len(groups) > 1 else {None: list(items)}


def trust_json(trust: Trust | None) -> dict[str, Any] | None:
    if trust is None:
        return None
    return {
        "advisory": trust.advisory,
        **_error_json(trust.error),
        "judges": [
            {
                "check": each.kind,
                "model": each.judge and each.judge.model,
                "weights": each.judge and each.judge.weights,
                "prompt": each.judge and each.judge.prompt,
                "language": each.language,
                "state": each.state,
                **_error_json(each.error),
                "labels": each.labels,
                "source": each.source,
                "missing": each.missing,
            }
            for each in trust.judges
        ],
    }


def _error_json(error: JudgeError | None) -> dict[str, Any]:
    return {
        "sensitivity": error and share_json(error.sensitivity),
        "specificity": error and share_json(error.specificity),
    }


def _errs(error: JudgeError) -> str:
    return (
        f"fails {percent(1 - error.sensitivity.value)} of good replies "
        f"and passes {percent(1 - error.specificity.value)} of bad ones"
    )


def _why_advisory(judge: Validation) -> str:
    return {
        "no_judge": "no judge was named",
        "unvalidated": "its judge has not been validated",
        "stale": "its judge's calibration is stale",
        "chance": "its judge was not shown to be better than chance",
    }[judge.state]


def _account(judge: Validation, advice: str) -> str:
    if judge.judge is None:
        return f"`rubric` has no judge, so is unscored. {NAME_A_JUDGE}"
    if judge.missing:
        return f"`{judge.kind}` could not be judged, so is unscored: {judge.missing}"
    said = [f"`{judge.kind}` is judged by {shortened(judge.judge.model, 120)}."]
    if judge.error:
        said.append(
            f"On {counted(judge.labels, 'label')} from {shortened(judge.source, 120)}, its "
            f"sensitivity is {spread(judge.error.sensitivity)} and its specificity "
            f"{spread(judge.error.specificity)}."
        )
    said.append(
        {
            "own": "",
            "built_in": f"That is another kind of text, and yours may differ. {advice}",
            "chance": "That may be no better than chance, so it only advises.",
            "stale": f"Its calibration is stale ({shortened(judge.source, 160)}), so it only "
            "advises until you run `offbook calibrate` again.",
            "unvalidated": f"It is not validated for this check in '{judge.language}', so it only "
            f"advises. {advice}",
        }[judge.state]
    )
    return " ".join(said).rstrip()
