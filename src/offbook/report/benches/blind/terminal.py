"""What `bench review` and `bench votes` say of their files."""

import shlex
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from offbook.bench.quality.results import AbResult
from offbook.bench.voting.agreement import Standing
from offbook.bench.voting.blinding import Review
from offbook.bench.voting.importing import Comment, Imported
from offbook.bench.voting.tally import Tally
from offbook.phrases import counted, listed, shortened
from offbook.report.benches.heading import SCRIPTED, about
from offbook.report.benches.voting import (
    names_by_run,
    print_votes,
    standing_json,
    standing_line,
    votes_json,
)
from offbook.report.paths import Redactor
from offbook.report.sheet import Sheet

Judged = tuple[AbResult, Standing]


def giveaway_warnings(review: Review) -> list[str]:
    """No item is named, since whoever reads this may also vote."""
    return [
        f"Warning: replies of {each.model} name their own model in {counted(each.units, 'item')} "
        f"({listed(each.words)}). Reviewers can tell the sides apart there."
        for each in review.giveaways
    ]


def print_review(review: Review, page: Path, key: Path, sheet: Sheet) -> None:
    pairs, shown = review.pairs, len(review.key.items)
    if review.blind.scripted:
        sheet.line((SCRIPTED, "bold yellow"))
    drawn = f", drawn at random from {len(pairs.whole):,}" if shown < len(pairs.whole) else ""
    missing = f"{pairs.missing:,} missing: not whole in both runs." if pairs.missing else ""
    sheet.line(f"{counted(shown, 'item')} to review{drawn}. {missing}".strip())
    sheet.line(f"The page is {page}. Open it in a browser, or send it to each reviewer.")
    sheet.line(f"The key is {key}. It names the sides, so keep it from them.")
    _suggest("With their votes, run:", f"votes VOTES.json --key {shlex.quote(str(key))}", sheet)


def review_json(review: Review, page: Path, key: Path) -> dict[str, object]:
    return {
        "review": review.key.review,
        "runs": list(review.key.runs),
        "scripted": review.blind.scripted,
        "page": str(page),
        "key": str(key),
        "items": len(review.key.items),
        "whole": len(review.pairs.whole),
        "missing": review.pairs.missing,
        "self_named": [asdict(each) for each in review.giveaways],
    }


def print_import(done: Imported, tally: Tally | None, judged: Judged | None, sheet: Sheet) -> None:
    if _is_scripted(done):
        sheet.line((SCRIPTED, "bold yellow"))
    for run in (done.first, done.second):
        sheet.line((about(run), "dim"))
    others = {"stored already": done.unchanged, "replaced": done.replaced}
    others["withdrawn"] = done.withdrawn
    rest = "".join(f", {count:,} {word}" for word, count in others.items() if count)
    sheet.line(f"{counted(done.added, 'vote')} added{rest}.")
    if not (done.first.has_text and done.second.has_text):
        sheet.line("`offbook prune` has erased replies, so they were not checked against the key.")
    if not tally:
        return
    sheet.gap()
    print_votes(tally, sheet)
    if done.comments:
        sheet.heading("Comments in these files")
    names = names_by_run(tally)
    for each in done.comments:
        about_it = f"{each.item.unit}, where A is {names[each.item.a.run]}"
        vote = (each.cast.vote or "no vote").replace("_", " ")
        sheet.line(
            (f"{each.reviewer} on {about_it} ({vote}): ", "dim"), each.cast.comment, lead="  "
        )
    sheet.gap()
    if judged:
        counts = ", ".join(f"{n:,} {word}" for word, n in _judge_counts(judged[0]).items())
        name = shortened(Redactor()(judged[0].judge.model), 80)
        sheet.line((f"A/B judge {name}: ", "bold"), f"{counts.replace('_', '-')}.")
        sheet.line(standing_line(judged[1]), lead="  ")
    else:
        runs = f"{done.first.name} {done.second.name}"
        _suggest("To measure a judge by these votes:", f"judge {runs} --judge SPEC", sheet)


def import_json(done: Imported, tally: Tally | None, judged: Judged | None) -> dict[str, object]:
    return {
        "scripted": _is_scripted(done),
        "added": done.added,
        "unchanged": done.unchanged,
        "replaced": done.replaced,
        "withdrawn": done.withdrawn,
        "replies_checked": done.first.has_text and done.second.has_text,
        "people": tally and votes_json(tally),
        "comments": [_comment_json(each) for each in done.comments],
        "judge": judged and {**_judge_counts(judged[0]), "standing": standing_json(judged[1])},
    }


def _suggest(words: str, command: str, sheet: Sheet) -> None:
    sheet.line(words)
    sheet.unwrapped(f"  offbook bench {command}")


def _is_scripted(done: Imported) -> bool:
    return done.first.conditions.scripted or done.second.conditions.scripted


def _judge_counts(ab: AbResult) -> dict[str, int]:
    outcomes = Counter[str](ab.outcomes.values())
    others = {word: outcomes[word] for word in ("missing", "failed", "order_sensitive")}
    return {"evaluated": len(ab.matches) - sum(others.values())} | others


def _comment_json(comment: Comment) -> dict[str, object]:
    item = comment.item
    where = {"reviewer": comment.reviewer, "unit": item.unit, "a": item.a.run, "b": item.b.run}
    return where | comment.cast.model_dump()
