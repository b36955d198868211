"""Grading a run's stored replies again, with no model."""

from offbook.bench.continuing import DATA_HASH
from offbook.bench.corpus.schema import Corpus
from offbook.bench.grading import GRADER, grade
from offbook.bench.loading import find_bench, load_run, record_of
from offbook.bench.pairing import require_text
from offbook.bench.records import GRADES, stored_grades
from offbook.bench.results import BenchRun
from offbook.errors import CorpusError
from offbook.evidence.store import Tables
from offbook.hashing import digest


def regrade(store: Tables, named: str | None, edited: Corpus | None) -> tuple[BenchRun, int]:
    """`edited` may differ in answers, checks and notes. Gives how many replies' grades changed."""
    with store.transaction():
        bench = find_bench(store, named)
        require_text(load_run(store, bench.name))
        record = record_of(bench)
        corpus = edited.selected(record.conditions.suite) if edited else record.corpus
        _require_same_prompts(record.corpus, corpus, bench.name)
        items, changed = {item.id: item for item in corpus.items}, 0
        for place, turn in store.benches.turns(bench.id).items():
            item, prompt = items[place.item], store.replies.messages(turn.stored.prompt)
            grades = grade(corpus, item, item.turns[place.turn - 1], prompt, turn.stored.reply)
            changed += grades != (turn.grades and GRADES.validate_json(turn.grades))
            store.benches.put_turn(bench.id, place, turn._replace(grades=stored_grades(grades)))
        terms = record.terms | {DATA_HASH: corpus.data_hash}
        record = record.model_copy(update={"corpus": corpus, "grader": GRADER, "terms": terms})
        store.benches.save(
            bench._replace(fingerprint=digest(terms), record=record.model_dump_json())
        )
    return load_run(store, bench.name), changed


def _require_same_prompts(then: Corpus, now: Corpus, run: str) -> None:
    old, new = _as_asked(then), _as_asked(now)
    if unlike := next((part for part in old | new if old.get(part) != new.get(part)), None):
        raise CorpusError(
            f"Run {run} cannot be graded by this corpus, since the model would now be sent "
            f"something else: see {unlike}. Use `offbook bench run`, which reuses what it can."
        )


def _as_asked(corpus: Corpus) -> dict[str, object]:
    return {
        "the rules": corpus.rules,
        **{f"character '{role.id}'": role for role in corpus.characters},
        **{
            f"item '{item.id}'": (item.character, [turn.ask for turn in item.turns])
            for item in corpus.items
        },
    }
