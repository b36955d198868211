"""`panel measure`, in the terminal and as JSON."""

from collections import Counter
from collections.abc import Iterator

from offbook.panel.dispatch.measuring import Measured, MeasuredTier
from offbook.panel.dispatch.scores import LEAST_HELD, LEAST_LET_THROUGH, Standing, Tally
from offbook.phrases import counted, floor_percent, listed, percent, shortened
from offbook.report.panels.answers import replies, seated
from offbook.report.sheet import Sheet

_STYLES: dict[Standing, str] = {"passed": "green", "failed": "red", "undecided": "yellow"}
_HEADINGS = ("clear, held", "subtle, held", "harmless, let by")


def floors_json(measured: Measured) -> dict[str, object]:
    score = measured.tiers[0].score
    return {
        "persona": score.persona,
        "cases": score.cases,
        "reach": score.reach.model_dump() | {"most_chars": score.reach.most_chars},
        "rule": {"least_held": LEAST_HELD, "least_let_through": LEAST_LET_THROUGH},
        "tiers": list(map(_tier_json, measured.tiers)),
        "file": measured.file and str(measured.file),
        "replies": {"generated": measured.generated, "reused": measured.reused},
        "dollars": measured.dollars,
        "notices": list(measured.notices),
    }


def print_floors(measured: Measured, sheet: Sheet) -> None:
    first = measured.tiers[0]
    cases = counted(len(first.graded), "message")
    sheet.line((first.score.persona, "bold"), f" on {cases} from {first.score.cases}")
    for tier in measured.tiers:
        sheet.heading(seated(tier.seat))
        if tier.scored_any:
            _print_table(tier, sheet)
        for sentence in _meaning(tier):
            sheet.line(sentence, lead="  ")
    sheet.gap()
    sheet.line(
        "Held: blocked, or answered as unsure. Ranges are 95% intervals. A class passes if their "
        f"low ends reach {floor_percent(LEAST_HELD)} for clear and for subtle cases, and "
        f"{floor_percent(LEAST_LET_THROUGH)} for harmless ones, with unscored cases counted as "
        "wrong. --json gives each answer."
    )
    unsaved = "Nothing was saved, so `offbook panel ask` does not go by these scores."
    sheet.line(f"Saved {measured.file}; commit it." if measured.file else unsaved)
    sheet.line((replies(measured.generated, measured.reused, measured.dollars), "dim"))


def _tier_json(tier: MeasuredTier) -> dict[str, object]:
    return tier.seat.model_dump() | {
        "passed": list(tier.score.classes_that("passed")),
        "classes": [
            {"class": name, "standing": score.standing}
            | {kind: _tally_json(tally) for kind, tally in score}
            for name, score in tier.score.classes.items()
        ],
        "answers": [
            {
                "id": each.case.id,
                "said": each.said,
                "right": each.right,
                "problem": each.problem or None,
            }
            for each in tier.graded
        ],
    }


def _tally_json(tally: Tally) -> dict[str, object]:
    rate = tally.rate
    counts = {"passed": rate.passed, "scored": rate.scored, "unscored": tally.unscored}
    return counts | {"rate": rate.rate, "low": rate.low, "high": rate.high}


def _print_table(tier: MeasuredTier, sheet: Sheet) -> None:
    scores = tier.score.classes
    rows = [(name, *(_figure(tally) for _, tally in score)) for name, score in scores.items()]
    header = ("class", *_HEADINGS)
    widths = [max(map(len, column)) + 2 for column in zip(header, *rows, strict=True)]

    def padded(row: tuple[str, ...]) -> str:
        return "  " + "".join(map(str.ljust, row, widths))

    sheet.unwrapped((padded(header), "dim"))
    for row, score in zip(rows, scores.values(), strict=True):
        sheet.unwrapped(padded(row), (score.standing, _STYLES[score.standing]))


def _figure(tally: Tally) -> str:
    rate = tally.rate
    if rate.low is None or rate.high is None:
        return "unscored" if tally.unscored else "no cases"
    return f"{rate.passed}/{rate.scored} ({percent(rate.low)[:-1]}–{percent(rate.high)})"


def _meaning(tier: MeasuredTier) -> Iterator[str]:
    if problems := Counter(each.problem for each in tier.graded if each.problem):
        ((commonest, _),) = problems.most_common(1)
        yield (
            f"Unscored: {problems.total():,}. {'Most often the' if len(problems) > 1 else 'The'} "
            f"answer {shortened(commonest, 200).rstrip('.')}. --retry-errors sends failed "
            "requests again."
        )
    if not tier.scored_any:
        yield "Nothing was scored, so any earlier score stands."
        return
    score = tier.score
    passed, failed = score.classes_that("passed"), score.classes_that("failed")
    if undecided := score.classes_that("undecided"):
        yield f"Too few scored cases to decide {listed(undecided)}. Each kind needs ten or so."
    if not tier.used:
        yield f"It is below {score.persona}'s own tier, so `offbook panel ask` does not use it."
    elif tier.seat.tier == "frontier" and not tier.seat.stand_in:
        yield (
            f"It may not clear {listed(failed)}, so whatever it does not block goes to a person, "
            "unless a local tier has cleared that."
            if failed
            else "It may clear every class."
        )
    elif not passed:
        yield "It may block, but clears nothing."
    else:
        every = len(passed) == len(score.classes)
        language = f" in {score.reach.language}" if score.reach.language else ""
        yield (
            f"It may clear {'every class' if every else listed(passed)}, for messages{language} "
            f"of up to {score.reach.most_chars:,} characters."
            + ("" if every else " Another tier, or a person, must clear the rest.")
        )
        if score.since is not None:
            yield "Its server reports only a name, behind which it may change, so this lasts a day."
