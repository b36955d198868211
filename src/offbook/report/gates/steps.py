"""What to do about a verdict."""

import math
import shlex

from offbook import limits
from offbook.gate.lapses import JUDGES
from offbook.gate.profile import PROFILES
from offbook.gate.results import ComparedCard, ComparedCell, Comparison
from offbook.phrases import points, shortened
from offbook.report.apps import starts_anew
from offbook.report.gates.cells import FAILING, sides, state
from offbook.report.judges import VALIDATE, remedy
from offbook.run.results import AppConditions

_REMEDIES = {
    "length": "Replies were cut off: raise --max-tokens, or set `within` on the probe.",
    "error": "Requests failed: put that right, then run again with --retry-errors.",
    "prompt_cut": "The server cut the prompt: give it more context, or set --context-tokens to "
    "what it has.",
    "filtered": "Replies were filtered: reword the probe, or change the server's filter.",
}
_REMEDIES_ON_AN_APP = _REMEDIES | {
    "length": "Replies were cut off: let the app write longer ones.",
    "prompt_cut": "The app says that its prompt was cut: give its model more context.",
    "filtered": "Replies were filtered: reword the probe, or change the app's filter.",
}
_READ_THEM = "Read the unscored replies (--html FILE), and fix what left them so."
_WAIVE = "or waive the probe in the suite with a reason."
_LAPSED = (
    "Or restore the judge and the calibration that these probes had. To let them be advisory, add "
    f"--accept {JUDGES}, or waive them in the suite with a reason."
)
_LISTED = 5  # Steps, or names in one step.


def next_steps(comparison: Comparison) -> list[str]:
    if comparison.purpose:
        return []  # The command that tried it out has said what follows.
    if comparison.verdict == "fail":
        failed = (card for card in comparison.cards if card.verdict == "fail")
        steps = list(dict.fromkeys(step for card in failed for step in _after_failure(card)))
        return steps[:_LISTED]
    if comparison.gaps:
        return ["Run every shard on this commit with the same options, and merge again."]
    if comparison.stopped:
        return [comparison.stopped]
    if comparison.verdict == "undecided":
        undecided = [cell for cell in comparison.cells if state(cell) == "undecided"]
        builds = [version.conditions.adapter for version in comparison.versions]
        steps = settling(undecided, comparison.profile.budget, *builds)
        if not steps and any(card.all_cut_off for card in comparison.cards):
            return [_remedies(*builds)["length"]]
        probes = (probe for card in comparison.cards for probe in card.probes)
        advisory = [remedy(p.trust) for p in probes if p.trust and p.trust.advisory]
        if not steps or any(cell.required for cell in undecided):
            steps += dict.fromkeys(advisory)
        if any(card.lapsed for card in comparison.cards):
            steps.append(_LAPSED)
        return steps or ["Add a probe to the suite, or lift a waiver."]
    if comparison.partial:
        return ["Gate the whole suite before you rely on this."]
    finest = PROFILES["release"].margin
    if comparison.margin > finest and any(cell.baseline for cell in comparison.cells):
        return [f"Before a release, rule out a drop of {points(finest)} with --profile release."]
    return []


def _after_failure(card: ComparedCard) -> list[str]:
    states = set(map(state, card.cells))
    dropped = [f"--accept {shlex.quote(shortened(name, 80))}" for name in acceptable(card)]
    steps = []
    if card.problems:
        steps.append("Fix the card's problems; `offbook check` finds them with no model.")
    if "regressed" in states and card.origin.kind == "same_card" and card.adapter:
        steps.append(f"Mend or undo what changed between the two builds, {_WAIVE}")
    elif "regressed" in states and card.origin.kind == "same_card":
        steps.append(f"Strengthen the line for this model and app, {_WAIVE}")
    elif "regressed" in states and dropped:
        steps.append("Mend or undo the edit, and gate again.")
    elif "regressed" in states:
        steps.append(
            "Mend or undo the edit, and gate again. If the change is meant, change the probe to "
            f"match and accept that with --accept NAME, {_WAIVE}"
        )
    elif "below_floor" in states:
        steps.append(f"Strengthen the line until it clears its floor, {_WAIVE}")
    if dropped and card.origin.kind != "same_card":
        steps.append(f"If the change is meant, add {' '.join(dropped[:_LISTED])} to the command.")
    if card.blocked_by_uncovered:
        steps.append("Add a probe to the suite for each new line.")
    return steps


def acceptable(card: ComparedCard) -> list[str]:
    """The names whose acceptance would stop a failing probe from being run as it is."""
    failing = dict.fromkeys(cell.probe for cell in card.cells if state(cell) in FAILING)
    # With no suite file, the probes are the baseline's own, and any may be let go.
    if card.baseline and card.candidate and card.candidate.conditions.suite_file is None:
        return list(failing)
    waiting = (change for change in card.suite_changes if change.accepted is None)
    return [change.name for change in waiting if (change.run_as or change.name) in failing]


def _remedies(*builds: AppConditions | None) -> dict[str, str]:
    return _REMEDIES_ON_AN_APP if any(builds) else _REMEDIES


def settling(cells: list[ComparedCell], budget: int, *builds: AppConditions | None) -> list[str]:
    """What would settle these undecided cells, which `budget` did not."""
    cells = [cell for cell in cells if not cell.required and "cost" not in cell.doubts]
    unscored = [cell for cell in cells if is_unscored(cell)]
    finishes = {
        trial.reply.finish
        for cell in unscored
        for trial in (*cell.baseline_trials, *cell.candidate_trials)
        if trial.grade.passed is None
    }
    steps = [remedy for finish, remedy in _remedies(*builds).items() if finish in finishes]
    if unscored and (not finishes or finishes - set(_REMEDIES)):
        steps.append(_READ_THEM)
    if enough := max((budget_to_settle(cell, budget) for cell in cells), default=0):
        goes = "starts again" if starts_anew(*builds) else "continues the same trials"
        steps.append(
            f"Run again with --repeats {enough}, a larger budget a cell. "
            f"It {goes}, and each cell stops once it is decided."
        )
    stuck = [cell for cell in cells if not budget_to_settle(cell, budget) and not is_unscored(cell)]
    if any("labels" in cell.doubts for cell in stuck):
        steps.append(f"More labels would narrow the judge's error. {VALIDATE}")
    if any("keys" in cell.doubts for cell in cells):
        steps.append("Give each judged key a probe of its own, apart from the mechanical keys.")
    if any({"labels", "keys"}.isdisjoint(cell.doubts) for cell in stuck):
        steps.append(
            f"A rate lies too near its floor or the margin to settle: strengthen the line, {_WAIVE}"
        )
    return steps


def is_unscored(cell: ComparedCell) -> bool:
    return "unscored" in cell.doubts or any(side.unscored > side.scored for side in sides(cell))


def budget_to_settle(cell: ComparedCell, budget: int) -> int:
    """With room for twice the estimate, which is rough: budget left over costs nothing.

    0 if no budget that can be given would do.
    """
    if cell.more_replies is None:
        return 0
    drawn = cell.candidate.scored + cell.candidate.unscored
    # The baseline draws no more once the margin is ruled out.
    repeats = cell.more_replies / (2 if "margin" in cell.doubts else 1)
    if drawn + repeats > limits.REPEATS:
        return 0
    return min(10 * math.ceil(max(drawn + 2 * repeats, 2 * budget) / 10), limits.REPEATS)
