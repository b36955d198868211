"""The two checks on the index. The same records always get the same queries."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import regex

from offbook.cartridge.index import Index
from offbook.cartridge.manifest import LAYERS, Layer
from offbook.cartridge.records import Record
from offbook.forge.certifying.results import Checked, CheckName, Query
from offbook.hashing import digest
from offbook.text import count_words, first_words

LEAST_QUERIES = 50

_NAMES = 40
_A_NAME = regex.compile(r"[_$]*\p{L}[\w$]*(?:(?:-|::)\w+)*")  # Not an operator, or a quoted key.
_QUOTED_WORDS = 12
_TELLING_WORDS = 8  # Fewer, such as "See below.", need not lead to any one record.
_LONGEST_QUERY = 200
# A hit of the wrong layer shows best when the query was written for that layer.
_TOPICS = (
    "Who are you?",
    "How do I get started?",
    "What does this error mean?",
    "Show me a function that reads a file.",
    "Give me an example of a good answer.",
    "What did I tell you last time?",
    "Which rules do you follow?",
    "Explain the main idea.",
    "What are the limits?",
    "Hello",
    "return value",
    "Where can I learn more?",
    "How long does it take?",
)
_FILTERED: tuple[Layer, ...] = tuple(layer for layer in LAYERS if layer != "memory")


def check_names(index: Index, records: Sequence[Record]) -> Checked:
    skills = [r for r in records if r.type == "skill" and _A_NAME.fullmatch(_own(r))]
    functions = [record for record in skills if record.signature] or skills
    if not functions:
        return _check_quotations(index, records)
    queries = []
    for name in _drawn(map(_own, functions), _NAMES):
        hits = index.search(name, layer="skill", limit=1)
        first = hits[0].record if hits else None
        queries.append(Query(first is not None and _own(first) == name, name, _shown(first)))
    method = "Each name is searched for among the skills. Any that has that name may come first."
    return _checked("names", queries, "names came first", method)


def check_layers(index: Index, records: Sequence[Record]) -> Checked:
    """Enough queries by themselves, however few records there are."""
    texts = {layer: [r.content for r in records if r.type == layer] for layer in _FILTERED}
    quoted = [_quotation(text) for each in texts.values() for text in _drawn(each, 1)]
    queries = []
    for asked in (*_TOPICS, *filter(None, quoted)):
        for layer in _FILTERED:
            found = [hit.record.type for hit in index.search(asked, layer=layer)]
            clean = set(found) == ({layer} if texts[layer] else set())
            shown = ", ".join(found) or f"nothing, of {len(texts[layer]):,} records"
            queries.append(Query(clean, f"{asked} [{layer}]", (shown,)))
    assert len(queries) >= LEAST_QUERIES
    method = "Each layer must give only its own records, and must give some if it has any."
    return _checked("layers", queries, "filtered searches were clean", method)


def _check_quotations(index: Index, records: Sequence[Record]) -> Checked:
    by_quotation = {_quotation(record.content): record for record in records}
    telling = {q for q in by_quotation if count_words(q) >= _TELLING_WORDS}
    served = {by_quotation[quotation].type for quotation in telling}
    stopgaps = (q for q, record in by_quotation.items() if q and record.type not in served)
    queries = []
    for quotation in _drawn([*telling, *stopgaps], _NAMES):
        hits = index.search(quotation, layer=by_quotation[quotation].type, limit=1)
        first = hits[0].record if hits else None
        holds = first is not None and quotation in " ".join(first.content.split())
        queries.append(Query(holds, quotation, _shown(first)))
    method = (
        "It has no functions, so exact text stands in for their names: the opening words of a "
        "record are searched for in its layer. Any record that holds them may come first."
    )
    return _checked("names", queries, "quotations came first (it has no functions)", method)


def _checked(check: CheckName, queries: list[Query], did: str, method: str) -> Checked:
    passed = sum(bool(query.passed) for query in queries)
    return Checked(
        check=check,
        state="passed" if queries and passed == len(queries) else "failed",
        summary=f"{passed} of {len(queries)} {did}",
        method=(method,),
        queries=tuple(queries),
    )


def _drawn(texts: Iterable[str], count: int) -> Iterator[str]:
    """By hash, so that one more record changes at most one query."""
    return islice(sorted(set(texts), key=digest), count)


def _own(skill: Record) -> str:
    return skill.name.rpartition(".")[2]


def _quotation(text: str) -> str:
    return " ".join(first_words(text, _QUOTED_WORDS).split())[:_LONGEST_QUERY].strip()


def _shown(record: Record | None) -> tuple[str]:
    if record is None:
        return ("nothing",)
    return (", ".join(filter(None, (record.name, record.source))) or _quotation(record.content),)
