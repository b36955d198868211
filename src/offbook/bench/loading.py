"""Finding a bench run in evidence, and rebuilding it from there alone."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from offbook.bench.corpus.schema import Item
from offbook.bench.records import GRADES, BenchRecord
from offbook.bench.results import BenchRun, Played, Status, Unit
from offbook.errors import InputError
from offbook.evidence.benches import BenchTurn, Place, StoredBench
from offbook.evidence.store import DEFAULT_FOLDER, Store, Tables
from offbook.models.seam import Finish

STATUSES: dict[Finish, Status] = {
    "stop": "ok",
    "length": "cut_off",
    "within": "cut_off",
    "filtered": "filtered",
    "error": "failed",
    "prompt_cut": "failed",
}


def open_evidence(folder: str | Path | None) -> Store:
    """For reading: a mistyped folder is not made."""
    folder = Path(folder or DEFAULT_FOLDER)
    if not Store.exists(folder):
        raise InputError(
            f"{folder}: there is no evidence here. Run `offbook bench run` first, or name the "
            "folder with --store."
        )
    return Store(folder)


def find_bench(store: Tables, named: str | None) -> StoredBench:
    """By its name or the end of it; or a model's latest, by part of its name; or the latest."""
    benches = store.benches.all()
    if not benches:
        raise InputError("This evidence holds no bench run. Run `offbook bench run` first.")
    if named is None:
        return benches[-1]
    if found := [each for each in benches if f"-{each.name}".endswith(f"-{named}")]:
        return found[-1]
    latest = {record_of(each).conditions.model: each for each in benches}
    if named in latest:
        return latest[named]
    models = [model for model in latest if named and named.casefold() in model.casefold()]
    if len(models) == 1:
        return latest[models[0]]
    if models:
        raise InputError(f"'{named}' could be {' or '.join(models)}. Give more of the name.")
    raise InputError(f"No bench run or model is called '{named}'. `offbook bench list` shows them.")


def record_of(bench: StoredBench) -> BenchRecord:
    return BenchRecord.model_validate_json(bench.record)


def load_run(store: Tables, named: str | None) -> BenchRun:
    bench = find_bench(store, named)
    record, turns = record_of(bench), store.benches.turns(bench.id)
    units = (
        Unit(
            item=item,
            role=record.corpus.role(item.character),
            repeat=repeat,
            turns=tuple(_played(store, item, repeat, turns)),
        )
        for repeat in range(record.conditions.repeats)
        for item in record.corpus.items
    )
    return BenchRun(
        name=bench.name,
        conditions=record.conditions,
        corpus=record.corpus,
        units=tuple(units),
        finished=bool(bench.finished),
        has_text=all(turn.stored.kept for turn in turns.values()),
        seconds=bench.seconds,
        generated=sum(turn.drawn_in == bench.worked for turn in turns.values()),
        notices=record.notices,
        grader=record.grader,
    )


def ends_dialogue(turn: BenchTurn) -> bool:
    """Later turns would rest on a reply that is not there, or not whole."""
    if turn.grades is None:
        return True
    outcomes = GRADES.validate_json(turn.grades).constraints
    return any(each.constraint == "nonempty" and not each.passed for each in outcomes)


def _played(
    store: Tables, item: Item, repeat: int, turns: Mapping[Place, BenchTurn]
) -> Iterator[Played]:
    absent: Status = "missing"
    for number, turn in enumerate(item.turns, 1):
        if not (found := turns.get(Place(item.id, repeat, number))):
            yield Played(turn=turn, number=number, status=absent)
            continue
        stored = found.stored
        yield Played(
            turn=turn,
            number=number,
            status=STATUSES[stored.reply.finish],
            reply=stored.reply,
            reply_id=stored.id,
            seed=stored.seed,
            prompt=store.replies.messages(stored.prompt) if stored.kept else (),
            grades=GRADES.validate_json(found.grades) if found.grades else None,
            seconds=found.seconds,
        )
        if ends_dialogue(found):
            absent = "skipped"
