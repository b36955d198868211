"""A judge's rubric scores and A/B verdicts, as sections and as JSON. Fields are only ever added."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from offbook.bench.quality.results import AbResult, RubricScores
from offbook.bench.quality.summaries import Preference, by_dimension, preference_in
from offbook.bench.voting.agreement import Standing
from offbook.checks.calibration.trust import State, Trust
from offbook.phrases import counted, shortened
from offbook.report.benches.voting import standing_json, standing_line
from offbook.report.judges import brief, trust_json
from offbook.report.paths import Redactor
from offbook.report.rates import with_interval
from offbook.report.sections import Section
from offbook.stats.clusters import Estimate

_STATES: dict[State, str] = {
    "own": "validated",
    "built_in": "validated on other text",
    "unvalidated": "none: advisory",
    "stale": "stale: advisory",
    "chance": "chance: advisory",
    "no_judge": "none: advisory",
}
_REASONS_SHOWN = 3
_ADVISORY = "The judge only advises until people's votes validate it: see `offbook bench review`."


def scores_section(scores: RubricScores) -> Section:
    """Plain strings, for a terminal or a page."""
    dimensions = by_dimension(scores)
    rows = [
        (
            each.dimension,
            _score(each.score),
            *(f"{count:,}" for count in each.counts.values()),
            _STATES[each.trust.judges[0].state],
        )
        for each in dimensions
    ]
    notes = [
        "A score is the mean of the evaluated units, from 0 to 1. There is no overall score.",
        *_failures(mark.reason for mark in scores.marks if mark.status == "failed"),
        *(f"{each.dimension}: {said}" for each in dimensions if (said := _calibration(each.trust))),
    ]
    if len({mark.character for mark in scores.marks}) == 1:
        notes.insert(1, "One character gives no interval.")
    if any(each.trust.advisory for each in dimensions):
        notes.append(
            "To validate the judge, label the rows that `offbook bench judge --labels FILE` "
            "writes, then run `offbook calibrate FILE`."
        )
    return Section(
        title=f"Quality by rubric, judged by {_name(scores.judge.model)}",
        header=("", "score (95%)", "evaluated", "missing", "failed", "calibration"),
        rows=rows,
        notes=notes,
    )


def scores_json(scores: RubricScores) -> dict[str, object]:
    return {
        "run": scores.run,
        "judge": asdict(scores.judge),
        "language": scores.language,
        "dimensions": [
            {
                "dimension": each.dimension,
                "score": asdict(each.score),
                **each.counts,
                "advisory": each.trust.advisory,
                "trust": trust_json(each.trust),
            }
            for each in by_dimension(scores)
        ],
        "units": [asdict(mark) for mark in scores.marks],
    }


def labels_section(path: Path, rows: int) -> Section:
    return Section(
        title=f"Wrote {counted(rows, 'row')} to {path}",
        notes=["Set each row's `passed` to true or false, then give it to `offbook calibrate`."],
    )


def ab_section(ab: AbResult, standing: Standing | None = None) -> Section:
    """Plain strings, for a terminal or a page. With no `standing`, the judge only advises."""
    found, (first, second) = preference_in(ab), _names(ab)
    counts, stable = found.counts, found.stable
    advisory = " (advisory)" if standing is None or standing.advisory else ""
    rows = [
        ("verdict", _verdict(found, first, second) + advisory),
        (
            "units",
            f"{found.evaluated:,} evaluated ({stable:,} stable, {counts['order_sensitive']:,} "
            f"order-sensitive), {counts['missing']:,} missing, {counts['failed']:,} failed",
        ),
        (
            "stable",
            f"{counts['first']:,} for {first}, {counts['second']:,} for {second}, "
            f"{counted(counts['tie'], 'tie')}, {counts['both_bad']:,} both bad",
        ),
        (
            "preference",
            f"{with_interval(found.share)} of the stable units for {first}"
            if stable
            else "unknown: no unit is stable",
        ),
    ]
    notes = [
        *_about_preference(found),
        *_failures(match.reason for match in ab.matches if match.outcome == "failed"),
        standing_line(standing) if standing else _ADVISORY,
    ]
    title = f"A/B in both orders, judged by {_name(ab.judge.model)}"
    return Section(title=title, rows=rows, notes=notes)


def ab_json(ab: AbResult, standing: Standing | None = None) -> dict[str, object]:
    found = preference_in(ab)
    return {
        "first": ab.first,
        "second": ab.second,
        "models": list(ab.models),
        "judge": asdict(ab.judge),
        "language": ab.language,
        "preferred": found.preferred,
        "advisory": standing is None or standing.advisory,
        "standing": standing and standing_json(standing),
        "evaluated": found.evaluated,
        "stable": found.stable,
        **{each: found.counts[each] for each in ("order_sensitive", "missing", "failed")},
        "outcomes": found.counts,
        "share_for_first": asdict(found.share),
        "share_at_least": asdict(found.least),
        "share_at_most": asdict(found.most),
        "units": [asdict(match) | {"outcome": match.outcome} for match in ab.matches],
    }


def _score(score: Estimate) -> str:
    if score.value is None:
        return "n/a"
    if score.low is None or score.high is None:
        return f"{score.value:.2f}"
    return f"{score.value:.2f} ({score.low:.2f}–{score.high:.2f})"


def _calibration(trust: Trust) -> str:
    """What the table has no room for."""
    judge = trust.judges[0]
    if judge.state == "stale":
        return f"The calibration is stale ({shortened(judge.source, 160)})."
    return "" if judge.state == "unvalidated" else brief(trust)


def _verdict(found: Preference, first: str, second: str) -> str:
    overturn = "but the order-sensitive, missing and failed units could overturn that"
    return {
        "first": f"{first} is preferred",
        "second": f"{second} is preferred",
        "leans_first": f"the stable units prefer {first}, {overturn}",
        "leans_second": f"the stable units prefer {second}, {overturn}",
        "cannot_tell": "cannot tell",
    }[found.preferred]


def _about_preference(found: Preference) -> Iterator[str]:
    if found.counts["tie"] or found.counts["both_bad"]:
        yield "A tie, or both bad, counts as half."
    if found.counts["order_sensitive"]:
        yield "Order-sensitive: the verdict changed when the sides did. That is not a tie."
    if found.share.clusters == 1:
        yield "One character gives no interval."
    if 0 < found.stable < sum(found.counts.values()):
        yield (
            "Had the other units all gone one way, the preference would be "
            f"{with_interval(found.least)} or {with_interval(found.most)}."
        )


def _failures(reasons: Iterable[str]) -> Iterator[str]:
    counts = Counter(reasons)
    for reason, count in counts.most_common(_REASONS_SHOWN):
        yield f"{count:,} failed: {shortened(Redactor()(reason), 200)}"
    if len(counts) > _REASONS_SHOWN:
        yield "--json has the other reasons."
    if counts:
        yield "--retry-errors asks the judge again."


def _names(ab: AbResult) -> tuple[str, str]:
    """The models', unless only the runs' tell them apart."""
    first, second = map(_name, ab.models)
    return (ab.first, ab.second) if first == second else (first, second)


def _name(model: str) -> str:
    return shortened(Redactor()(model), 80)
