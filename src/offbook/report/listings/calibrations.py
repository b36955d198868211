"""How each check agrees with a person's labels, and what that means for a gate."""

from collections.abc import Iterator
from dataclasses import asdict

from offbook.checks.calibration.measuring import Figures, Findings, Judged, Measured
from offbook.checks.calibration.saved import LEAST_OF_EACH
from offbook.checks.calibration.weighing import LeftOut
from offbook.checks.judges.rubric.spec import criteria_of
from offbook.checks.judges.seam import JUDGED_KEYS
from offbook.phrases import counted, listed, percent, shortened
from offbook.report.rates import spread
from offbook.report.sheet import Sheet
from offbook.stats.agreement import share_of
from offbook.stats.judging import Share

_MANY_UNSCORED = 0.1
_NAMED = 4
# Once labels rule out this much skill, more of them would not make the judge worth gating on.
_USEFUL_SKILL = 0.5

_CLASSES = {
    "refuses": ("that refuse", "that do not refuse"),
    "consistent": ("that are consistent", "that contradict"),
    "supported_by": ("that are supported", "that are not supported"),
}
_PASS_OR_FAIL = ("that pass", "that fail")

_LEFT_OUT: dict[LeftOut, str] = {
    "unlabelled": "with no label. Fill in `passed` to count them",
    "contested": "whose labels conflict: the same reply and check is labelled both ways under "
    "different ids. Decide which is right",
    "queued": "labelled for an approval, since those are no random sample",
    "lopsided": "whose sample has labels for only one of the judge's answers. Run "
    "`offbook review` on the same run again",
}


def findings_json(findings: Findings) -> dict[str, object]:
    return {
        "verdicts": [
            {"id": label.id, "passed": grade.passed, "reason": grade.reason}
            for label, grade in findings.verdicts
        ],
        "checks": [_check_json(check) for check in findings.checks],
        "left_out": {why: [each.id for each in rows] for why, rows in findings.left_out.items()},
        "duplicates": findings.duplicates,
        "notices": list(notices_of(findings)),
    }


def _warnings(findings: Findings) -> Iterator[str]:
    for why, labels in findings.left_out.items():
        places = [label.place for label in labels[:_NAMED]] if why == "contested" else []
        where = f" ({'; '.join(places)}{'; ...' * (len(labels) > _NAMED)})" if places else ""
        yield f"The figures leave out {counted(len(labels), 'row')} {_LEFT_OUT[why]}{where}."


def notices_of(findings: Findings) -> Iterator[str]:
    """What is wrong with the labels. The terminal says most of it beneath each check."""
    yield from _warnings(findings)
    for check in findings.checks:
        for judged in check.judged:
            if not judged.calibration:
                yield f"{_title(judged)}: {_shortfall(judged)}"
        if not check.judged and (lack := _lacking_class(check)):
            yield f"{check.check}: {lack}"


def print_findings(findings: Findings, sheet: Sheet) -> None:
    for check in findings.checks:
        for judged in check.judged:
            sheet.line((_title(judged), "bold"))
            _print_figures(judged, check.check, sheet)
            if judged.repeatability:
                again = f"same verdict when {judged.repeated} were judged again"
                _print_share("Repeatability", judged.repeatability, again, sheet)
            for sentence in _meaning(judged):
                sheet.line(sentence, lead="  ")
            sheet.gap()
        if not check.judged:
            sheet.line((check.check, "bold"))
            _print_figures(check, check.check, sheet)
            for sentence in filter(None, (_lacking_class(check), _why_not_saved(check))):
                sheet.line(sentence, lead="  ")
            sheet.gap()
    for warning in _warnings(findings):
        sheet.line(warning)
    sheet.line("Ranges are 95% intervals. --json gives each row's verdict.")


def _check_json(check: Measured) -> dict[str, object]:
    states = {judged.validation.state for judged in check.judged}
    repeats = [
        (judged.repeatability.value * judged.repeated, judged.repeated)
        for judged in check.judged
        if judged.repeatability
    ]
    same, repeated = round(sum(each[0] for each in repeats)), sum(each[1] for each in repeats)
    return {
        "check": check.check,
        **_figures_json(check, share_of(same, repeated) if repeated else None),
        "state": "mixed" if len(states) > 1 else next(iter(states), None),
        "calibrations": [_judged_json(judged) for judged in check.judged],
    }


def _judged_json(judged: Judged) -> dict[str, object]:
    validation = judged.validation
    return {
        "judge": validation.judge and asdict(validation.judge),
        "rubric": judged.rubric,
        "language": validation.language,
        **_figures_json(judged, judged.repeatability),
        "repeated": judged.repeated,
        "needs": {"passing": judged.good_needed, "failing": judged.bad_needed},
        "state": validation.state,
        "advisory": validation.state not in ("own", "built_in"),
        "file": judged.file and str(judged.file),
    }


def _figures_json(figures: Figures, repeatability: Share | None) -> dict[str, object]:
    found = figures.agreement
    shares = {
        "accuracy": found.accuracy,
        "sensitivity": found.sensitivity,
        "specificity": found.specificity,
        "agreement": found.kappa,
        "repeatability": repeatability,
    }
    counts = asdict(figures.counts)
    return {
        **{name: share and share.value for name, share in shares.items()},
        "intervals": {
            name: share and {"low": share.low, "high": share.high} for name, share in shares.items()
        },
        "scored": figures.counts.scored,
        "unscored": counts.pop("unscored"),
        "unscored_because": figures.unscored_because,
        "counts": counts,
    }


def _title(judged: Judged) -> str:
    validation = judged.validation
    rubric = f' "{shortened(criteria_of(judged.rubric), 60)}"' if judged.rubric else ""
    judge = f", judged by {validation.judge.model}" if validation.judge else ""
    return f"{validation.kind}{rubric} in {validation.language}{judge}"


def _print_figures(figures: Figures, kind: str, sheet: Sheet) -> None:
    counts, found = figures.counts, figures.agreement
    good, bad = _CLASSES.get(kind, _PASS_OR_FAIL)
    if counts.scored:
        for name, share, right, count, which in (
            ("Sensitivity", found.sensitivity, counts.true_pass, counts.good, f" {good}"),
            ("Specificity", found.specificity, counts.true_fail, counts.bad, f" {bad}"),
            ("Accuracy", found.accuracy, counts.true_pass + counts.true_fail, counts.scored, ""),
        ):
            weighted = ", before weighting" * bool(
                share and abs(share.value - right / count) > 1e-9
            )
            _print_share(name, share, f"right on {right:,} of {count:,}{which}{weighted}", sheet)
        kappa = found.kappa
        figure = f"{kappa.value:.2f} ({kappa.low:.2f} to {kappa.high:.2f})" if kappa else "unknown"
        sheet.line("Cohen's kappa: 0 is chance, 1 is perfect", lead=_lead("Agreement", figure))
    if counts.unscored:
        share_unscored = counts.unscored / (counts.scored + counts.unscored)
        reason = shortened(next(iter(figures.unscored_because)), 200)
        why = f"{'mostly: ' * (len(figures.unscored_because) > 1)}{reason}"
        sheet.line(why, lead=_lead("Unscored", f"{counts.unscored:,} ({percent(share_unscored)})"))
        if counts.scored and share_unscored > _MANY_UNSCORED:
            sheet.line(
                "That is many. The figures hold only for the replies that it scores, and a gate "
                "may stay undecided. --retry-errors asks again.",
                lead="  ",
            )


def _print_share(name: str, share: Share | None, note: str, sheet: Sheet) -> None:
    figure = spread(share) if share else "unknown"
    sheet.line(note if share else "", lead=_lead(name, figure))


def _lead(name: str, figure: str) -> str:
    return f"  {name:<14} {figure:<22} "


def _meaning(judged: Judged) -> Iterator[str]:
    calibration, validation = judged.calibration, judged.validation
    if not calibration:
        yield _shortfall(judged)
        if judged.counts.scored:
            yield {
                "built_in": "Until then, it gates on the figures that Offbook ships.",
                "own": "Its earlier calibration stays in force.",
            }.get(validation.state, "Until then, its probes are advisory: they decide nothing.")
        return
    most_skill = calibration.sensitivity.high + calibration.specificity.high - 1
    more = "Label more with `offbook review`"
    if validation.state == "own":
        yield "Validated: its probes count in a gate, and their rates are corrected for its error."
        if calibration.error.least_skill < _USEFUL_SKILL:
            advice = more if calibration.error.skill >= _USEFUL_SKILL else "Try a stronger judge"
            yield f"It may miss much of a change, so a gate will need many replies. {advice}."
    elif validation.state == "built_in":
        yield (
            "These labels are too few to tell whether it beats chance on your replies, so it "
            f"still gates on the figures that Offbook ships. {more}."
        )
    else:
        yield (
            "On these labels it is no better than chance, so its probes are advisory: "
            "they are shown, and decide nothing."
        )
        other = "a stronger model with --judge, or a plainer rubric"
        fix = f"Try {other if judged.rubric else 'a `rubric` or a mechanical check instead'}."
        yield fix if most_skill < _USEFUL_SKILL else f"It may yet prove itself. {more}."
    yield f"Saved {judged.file}; commit it." if judged.file else "Nothing was saved (--no-save)."
    if judged.file and judged.dropped:
        yield (
            f"It replaces one made from {listed(judged.dropped)}. To use all your labels, "
            "name the files together."
        )


def _shortfall(judged: Judged) -> str:
    if not judged.validation.judge:
        return "No calibration: name the model that judges rubrics with --judge."
    if judged.counts.unscored and not judged.counts.scored:
        return "No calibration: the judge scored nothing. Mend the cause, then add --retry-errors."
    good, bad = _CLASSES.get(judged.validation.kind, _PASS_OR_FAIL)
    needs = ((judged.good_needed, good), (judged.bad_needed, bad))
    lacking = listed(f"{count} more {which}" for count, which in needs if count)
    return (
        f"Too few labels for a calibration, which needs {LEAST_OF_EACH} different scored replies "
        f"of both classes. Label {lacking}; `offbook review` draws replies to label."
    )


def _lacking_class(check: Measured) -> str | None:
    if not check.counts.scored or (check.counts.good and check.counts.bad):
        return None
    figure, which = ("Specificity", "fail") if check.counts.good else ("Sensitivity", "pass")
    return f"The labels are of one class only. {figure} needs some replies that {which}."


def _why_not_saved(check: Measured) -> str:
    if set(check.check.split("+")).isdisjoint(JUDGED_KEYS):
        return "A mechanical check needs no calibration."
    return "To calibrate a judge, label its key alone: these labels are about several at once."
