"""What a bench would ask, and which runs evidence holds."""

from collections import Counter
from collections.abc import Sequence

from offbook.bench.corpus.schema import Corpus, Kind
from offbook.bench.job import Plan
from offbook.bench.results import BenchRun
from offbook.models.tokens import estimate_tokens
from offbook.phrases import counted, roughly
from offbook.report.benches.as_json import Fields, corpus_json
from offbook.report.benches.heading import model_of, setting
from offbook.report.sections import Section, print_sections
from offbook.report.sheet import Sheet

_KINDS: dict[Kind, str] = {
    "diagnostic": "diagnostics",
    "single": "single free replies",
    "dialogue": "dialogues",
}


def plan_json(plan: Plan) -> Fields:
    items = Counter(item.kind for item in plan.corpus.items)
    return {
        "corpus": corpus_json(plan.corpus),
        "suite": plan.suite,
        "repeats": plan.repeats,
        "replies": plan.replies,
        "free_text_units": plan.free_text_units,
        "items": {kind: items[kind] for kind in _KINDS},
        "least_prompt_tokens": _least_prompt_tokens(plan),
    }


def print_corpus(corpus: Corpus, sheet: Sheet) -> None:
    characters = counted(len(corpus.characters), "character")
    sheet.line(
        (corpus.name, "bold"), f", revision {corpus.revision} · {corpus.language} · {characters}"
    )
    sheet.line((f"{corpus.origin} Data hash {corpus.data_hash[:12]}.", "dim"))


def print_plan(plan: Plan, sheet: Sheet) -> None:
    print_corpus(plan.corpus, sheet)
    rows = []
    for kind, name in _KINDS.items():
        items = [item for item in plan.corpus.items if item.kind == kind]
        replies = sum(len(item.turns) for item in items)
        rows.append((name, f"{len(items):,}", f"{replies * plan.repeats:,}"))
    title = (
        f"{counted(plan.replies, 'reply', 'replies')} and "
        f"{counted(plan.free_text_units, 'free-text unit')} in {counted(plan.repeats, 'repeat')}"
    )
    tokens = (
        f"The prompts hold about {roughly(_least_prompt_tokens(plan)):,} tokens, besides the "
        "model's own earlier replies. Nothing was generated."
    )
    section = Section(title=title, header=("", "items", "replies"), rows=rows, notes=[tokens])
    print_sections([section], sheet)


def print_runs(runs: Sequence[BenchRun], sheet: Sheet) -> None:
    if not runs:
        sheet.line("This evidence holds no bench run.")
    for run in runs:
        sheet.line((run.name, "bold"), f"  {model_of(run)}", "" if run.finished else " (stopped)")
        sheet.line((setting(run), "dim"), lead="  ")


def _least_prompt_tokens(plan: Plan) -> int:
    total, corpus = 0, plan.corpus
    for item in corpus.items:
        prompt = estimate_tokens(corpus.rules + corpus.role(item.character).card)
        for turn in item.turns:
            prompt += estimate_tokens(turn.ask)
            total += prompt
    return total * plan.repeats
