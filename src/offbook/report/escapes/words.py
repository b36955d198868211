"""What is known of one escape, worded the same way wherever it shows."""

from typing import Any

from offbook.phrases import counted, listed
from offbook.production.escapes.records import Escape


def escape_json(escape: Escape) -> dict[str, Any]:
    return escape.model_dump(mode="json", include=Escape.model_fields.keys() - {"words"})


def hindsight(escape: Escape) -> str:
    suite = "The approved suite" if escape.caught_as_approved else "The suite"
    if escape.caught_by is None:
        return f"It is not known whether {suite.lower()} had a check for it."
    if not escape.caught_by:
        return f"{suite} had no check for it."
    had = f"{suite} had a check for it, in {listed(escape.caught_by)}"
    if None not in (escape.depth, escape.caught_to_depth) and (escape.depth or 0) > (
        escape.caught_to_depth or 0
    ):
        return f"{had}, but only to depth {escape.caught_to_depth:,}."
    return f"{had}."


def proof(escape: Escape) -> str:
    if not escape.probe:
        return "It has no probe yet."
    if not (run := escape.recurrence):
        return f"Its probe {escape.probe} has not been shown to fail on a model."
    replies = f"{counted(run.scored, 'reply', 'replies')} on {run.model}"
    if run.failed:
        return f"Its probe {escape.probe} failed {run.failed:,} of {replies}."
    return f"Its probe {escape.probe} failed none of {replies}, so it is not shown to guard."
