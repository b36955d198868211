"""A comparison of two runs, in words and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from offbook.bench.comparing import ALPHA, Comparison, Contrast
from offbook.bench.mechanics import mechanics_of
from offbook.bench.quality.summaries import preference_in
from offbook.phrases import counted, percent, shortened
from offbook.report.benches.as_json import Fields, heading_json, shareable
from offbook.report.benches.heading import model_of, setting
from offbook.report.benches.quality import ab_json, scores_json
from offbook.report.benches.reports import Report
from offbook.report.benches.runs import status_line
from offbook.report.benches.voting import standing_line, votes_json
from offbook.report.paths import Redactor
from offbook.report.sections import Section

_VERDICTS = {"first": "A higher", "second": "B higher", "cannot_tell": "cannot tell"}
_HEADER = ("", "A", "B", "B − A, points", "pairs", "verdict")


def comparison_report(found: Comparison) -> Report:
    runs = found.first, found.second
    rows: list[tuple[str, str]] = []
    for side, run in zip("AB", runs, strict=True):
        rows += (side, f"{model_of(run)} · {run.name}"), ("", status_line(mechanics_of(run)))
    mechanics = [each for each in found.contrasts if each.group == "mechanics"]
    quality = [each for each in found.contrasts if each.group == "quality"]
    return Report(
        title=f"{model_of(found.first)} against {model_of(found.second)}",
        lines=(setting(found.first),),
        sections=(
            Section(title="Runs", rows=rows, notes=list(_unlike_conditions(found))),
            _table("Mechanics", mechanics, []),
            _table("Quality", quality, list(_about_quality(found))),
            Section(title="How to read it", notes=list(_about_method(found))),
        ),
        runs=runs,
    )


def comparison_json(found: Comparison) -> Fields:
    runs = found.first, found.second
    first, second = (heading_json(run) | {"replies": mechanics_of(run).statuses} for run in runs)
    return {
        "first": first,
        "second": second,
        "scripted": any(run.conditions.scripted for run in runs),
        "alpha": ALPHA,
        "intervals": found.intervals,
        "measures": [asdict(each) for each in found.contrasts],
        "rubric": [
            scores and shareable(found.first, scores_json(scores)) for scores in found.scores
        ],
        "ab": found.ab and shareable(found.first, ab_json(*found.ab)),
        "votes": found.votes and votes_json(found.votes),
        "notices": list(_unlike_conditions(found)),
    }


def _table(title: str, contrasts: Sequence[Contrast], notes: list[str]) -> Section:
    rows = [
        (
            each.name.replace("diagnostics: ", "  "),
            *("n/a" if mean is None else percent(mean) for mean in (each.first, each.second)),
            _difference(each),
            f"{each.scored:,}/{each.scored + each.unscored:,}",
            _VERDICTS[each.verdict]
            + ("*" if each.hangs_on_unscored else "")
            + (" (advisory)" if each.advisory and each.verdict != "cannot_tell" else ""),
        )
        for each in contrasts
    ]
    if any(each.hangs_on_unscored for each in contrasts):
        notes = ["* The scored pairs differ, but the unscored ones could explain that.", *notes]
    return Section(
        title=title,
        header=_HEADER,
        rows=rows,
        notes=notes,
        bars=[each.difference for each in contrasts],
        signed=True,
        stressed={at for at, each in enumerate(contrasts) if each.verdict != "cannot_tell"},
    )


def _difference(contrast: Contrast) -> str:
    found = contrast.difference
    if found.value is None:
        return "n/a"
    if found.low is None or found.high is None:
        return _points(found.value)
    return f"{_points(found.value)} ({_points(found.low)} to {_points(found.high)})"


def _points(share: float) -> str:
    return f"{round(share * 100):+}".replace("+0", "0")


def _unlike_conditions(found: Comparison) -> Iterator[str]:
    ours, theirs = found.first.conditions, found.second.conditions
    if ours.sampler and theirs.sampler:
        unlike = [
            f"{name} {value} and {theirs.sampler[name]}".replace("None", "unset")
            for name, value in ours.sampler.items()
            if value != theirs.sampler[name]
        ]
        if unlike:
            yield f"The samplers differ, which is part of what is compared: {', '.join(unlike)}."
    for name in ("app profile", "app version"):
        one, other = ours.details.get(name), theirs.details.get(name)
        # Offbook's own version is a hash that differs with the model.
        if one and other and one != other and (name == "app profile" or not ours.sampler):
            yield f"The {name}s differ: {shortened(one, 40)} and {shortened(other, 40)}."
    for side, run in zip("AB", (found.first, found.second), strict=True):
        if not run.finished:
            yield f"{side} was stopped before its end."


def _about_quality(found: Comparison) -> Iterator[str]:
    first, second = found.scores
    if first and second and first.judge == second.judge:
        statuses = [[mark.status for mark in scores.marks] for scores in (first, second)]
        counts = "; ".join(
            f"{side} {each.count('evaluated'):,} evaluated, {each.count('missing'):,} missing, "
            f"{each.count('failed'):,} failed"
            for side, each in zip("AB", statuses, strict=True)
        )
        advisory = [name for name, trust in first.trust.items() if trust.advisory]
        which = "any dimension" if len(advisory) == len(first.trust) else ", ".join(advisory)
        state = f"It is not validated for {which}, so there it only advises."
        yield (
            f"Rubric, by {Redactor()(first.judge.model)}: {counts}. "
            f"{state if advisory else 'It is validated.'}"
        )
    elif first and second:
        yield "The runs' rubric scores come from different judges, so they are not compared."
    elif first or second:
        yield f"Only {'A' if first else 'B'} has rubric scores. Give the other the same judge."
    if found.ab:
        judged = preference_in(found.ab[0])
        yield (
            f"A/B, by {Redactor()(found.ab[0].judge.model)}: {judged.evaluated:,} evaluated, "
            f"{judged.counts['missing']:,} missing, {judged.counts['failed']:,} failed, "
            f"{judged.counts['order_sensitive']:,} order-sensitive. {standing_line(found.ab[1])}"
        )
    if votes := found.votes:
        yield (
            f"Votes of {counted(len(votes.reviewers), 'reviewer')}: {votes.evaluated:,} evaluated, "
            f"{votes.missing:,} missing, {votes.failed:,} failed, {votes.skipped:,} skipped, "
            f"{votes.not_voted:,} not voted on."
        )
    if not (first or second or found.ab or found.votes):
        yield "Unmeasured. `offbook bench judge` and `offbook bench review` measure it."


def _about_method(found: Comparison) -> Iterator[str]:
    if found.intervals:
        yield (
            "Rates are over the pairs that both runs have scored. The "
            f"{counted(found.intervals, 'interval')} are clustered by character, and widened to "
            f"hold together {percent(1 - ALPHA)} of the time."
        )
    else:
        yield "An interval needs scored pairs from two characters or more. Run --suite all."
    yield '"Cannot tell" does not mean equal. There is no overall ranking.'
