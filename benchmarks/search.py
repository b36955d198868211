"""How well does search find things, and how fast?

    python -m benchmarks.search WORK_FOLDER [--only names described recall speed]

It forges a cartridge from part of Python's standard library. The folder keeps that cartridge and
the speed test's two stores, so a second run is much quicker than the first.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.search_speed import compare_speed
from offbook.cartridge.index import MODES, Index, open_index
from offbook.cartridge.knowledge import Knowledge
from offbook.cartridge.reading import Cartridge, read_cartridge
from offbook.cartridge.recall import KnowledgeRecall
from offbook.cartridge.records import Record
from offbook.character.schema import Retrieval
from offbook.hashing import seed_from
from offbook.models.embedders import open_embedder
from offbook.models.embedders.names import MINILM
from offbook.models.seam import Message
from offbook.suite.filler.bank import in_form, load_bank

MODULES = """
base64 bisect calendar configparser contextlib copy csv difflib filecmp fnmatch functools getpass
glob gzip heapq ipaddress json/__init__ mimetypes pathlib posixpath pprint queue random sched
secrets shlex shutil smtplib statistics string subprocess tempfile textwrap threading timeit
urllib/parse uuid
"""
QUESTIONS: dict[str, Any] = tomllib.loads(
    Path(__file__).with_name("search_questions.toml").read_text("utf-8")
)
HALVES = {"tuning": slice(0, None, 2), "held out": slice(1, None, 2)}
PARTS = ("names", "described", "recall", "speed")


def forged(work: Path) -> Cartridge:
    library, sources = Path(sysconfig.get_path("stdlib")), work / "src"
    for module in MODULES.split():
        (sources / module).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(library / f"{module}.py", sources / f"{module}.py")
    # So that skills have rivals when no layer is named.
    pages = (f"# {heading}\n\n{text}\n" for heading, text, *_ in QUESTIONS["handbook"])
    (sources / "handbook.md").write_text("\n".join(pages))
    forge = ["forge", str(sources), "--out", str(work / "librarian"), "--name", "Librarian"]
    subprocess.run([sys.executable, "-m", "offbook", *forge], stdout=sys.stderr, check=True)
    return read_cartridge(work / "librarian")


def share(outcomes: Iterable[bool]) -> str:
    every = list(outcomes)
    return f"{sum(every):,} of {len(every):,} ({sum(every) / len(every):.1%})"


def by_halves(outcomes: list[bool]) -> str:
    halves = "; ".join(f"{label} {share(outcomes[half])}" for label, half in HALVES.items())
    return f"{halves}; all {share(outcomes)}"


def own_name(record: Record) -> str:
    return record.name.rpartition(".")[2]


def measure_names(index: Index, records: Iterable[Record]) -> None:
    functions = [record for record in records if "def " in record.signature]
    names = sorted({own_name(record) for record in functions})
    plain = [n for n in names if n.isalpha() and not open_embedder(MINILM).finds_odd(n)]
    print(f"\n{len({r.name for r in functions}):,} functions, with {len(names):,} names.")

    def ask(label: str, asked: list[tuple[str, str]]) -> None:
        skill, unfiltered = [], []
        for name, sentence in asked:
            for layer, outcomes in (("skill", skill), (None, unfiltered)):
                (hit,) = index.search(sentence.format(name), layer=layer, limit=1)
                outcomes.append(hit.record.type == "skill" and own_name(hit.record) == name)
        print(f"  {label:44} skills only {share(skill)}; every layer {share(unfiltered)}")

    def dealt(sentences: list[str]) -> list[tuple[str, str]]:
        return [(name, sentences[seed_from(name) % len(sentences)]) for name in names]

    ask("every name, marked as code", dealt(QUESTIONS["marked"]))
    for label, sentences in (
        ("tuning", QUESTIONS["bare"]),
        ("held out", QUESTIONS["bare_held_out"]),
    ):
        ask(f"every name, bare, {label}", dealt(sentences))
        ask(
            f"{len(plain)} everyday words, bare, {label}",
            [(n, s) for n in plain for s in sentences],
        )


def measure_described(index: Index, records: Iterable[Record]) -> None:
    known = {record.name for record in records}
    if absent := {name for _, *names in QUESTIONS["described"] for name in names} - known:
        sys.exit(f"These answers are not in the cartridge: {', '.join(sorted(absent))}")
    print("\nRecall at 5, for descriptions in other words")
    for mode in MODES:
        found = [
            any(hit.record.name in answers for hit in index.search(asked, layer="skill", mode=mode))
            for asked, *answers in QUESTIONS["described"]
        ]
        print(f"  {mode:7} {by_halves(found)}")


def measure_rare_words(index: Index, records: Iterable[Record]) -> None:
    holders = defaultdict(set)
    for record in records:
        for word in re.findall(r"\w{6,}", record.content):
            holders[word.lower()].add(record.id)
    rare = sorted((word for word, ids in holders.items() if len(ids) == 1), key=seed_from)[:200]
    print("\nRecall at 5, for a word that only one chunk has")
    for mode in MODES:
        hits = {word: index.search(f"Where does it mention {word}?", mode=mode) for word in rare}
        found = [any(hit.record.id in holders[word] for hit in hits[word]) for word in rare]
        print(f"  {mode:7} {by_halves(found)}")


def measure_recall(library: Knowledge) -> None:
    pages = QUESTIONS["handbook"]
    records = tuple(Record(type="concept", name=page[0], content=page[1]) for page in pages)
    handbook = Knowledge(records=records, embedding_model=MINILM, homes=())
    filler = [in_form(turn, 1) for turn, _ in load_bank("en").exchanges]

    def recalled(knowledge: Knowledge, *turns: str) -> list[str]:
        history = [Message("user", turn) for turn in turns]
        return [each.name for each in KnowledgeRecall(knowledge, Retrieval()).passages(history)]

    for label, half in HALVES.items():
        chat = QUESTIONS["small_talk"][half] + filler[half]
        outcomes = {
            "a question gets its page": [
                page[0] in recalled(handbook, asked) for page in pages[half] for asked in page[2:4]
            ],
            "a follow-up gets it": [
                page[0] in recalled(handbook, page[2], page[4]) for page in pages[half]
            ],
            "a description gets some passage": [
                bool(recalled(library, asked)) for asked, *_ in QUESTIONS["described"][half]
            ],
            "small talk gets nothing, handbook": [not recalled(handbook, t) for t in chat],
            "the same, just after a question": [
                not recalled(handbook, pages[0][2], turn) for turn in chat
            ],
            "small talk gets nothing, library": [not recalled(library, t) for t in chat],
        }
        print(f"\nIn a conversation, {label}")
        for promise, kept in outcomes.items():
            print(f"  {promise:36} {share(kept)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    chosen = parser.parse_args()
    work = chosen.work.resolve()
    os.environ["OFFBOOK_CACHE"] = str(work / "cache")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    cartridge = forged(work)
    with open_index(cartridge) as index:
        if "names" in chosen.only:
            measure_names(index, cartridge.knowledge.records)
        if "described" in chosen.only:
            measure_described(index, cartridge.knowledge.records)
            measure_rare_words(index, cartridge.knowledge.records)
    if "recall" in chosen.only:
        measure_recall(cartridge.knowledge)
    if "speed" in chosen.only:
        compare_speed(work, [asked for asked, *_ in QUESTIONS["described"]])


if __name__ == "__main__":
    main()
