"""A persona's bounded look-ups, in a cartridge or through the user's search hook."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from offbook.adapters.loading import UnusableError, find_named
from offbook.cartridge.index.searching import Index
from offbook.cartridge.knowledge import Knowledge
from offbook.cartridge.reading import knowledge_of, read_cartridge
from offbook.errors import ConfigError, InputError, PersonaError, RunError
from offbook.logs.secrets import redact
from offbook.panel.containers import Member
from offbook.panel.forms import Several, Text, fill
from offbook.panel.persona import OWN_KNOWLEDGE
from offbook.panel.regrounding import beside
from offbook.panel.seats import Seat
from offbook.panel.target import Source
from offbook.panel.work import Work
from offbook.text import first_words

HITS = 2
HIT_WORDS = 100
HIT_TOKENS = 200

Search = Callable[[str], list[Source]]


@dataclass(frozen=True)
class LookedUp:
    queries: tuple[str, ...] = ()
    whole_hits: tuple[Source, ...] = ()
    problem: str = ""

    @cached_property
    def hits(self) -> tuple[Source, ...]:
        """Shortened and redacted, for a prompt."""
        return tuple(dict.fromkeys(map(_excerpt, self.whole_hits)))


class Library:
    """`knowledge` is the target's own."""

    def __init__(self, hook: str | None = None, knowledge: Knowledge | None = None) -> None:
        self._hook = _hook_named(hook) if hook else None
        self._knowledge = knowledge
        self._searches: dict[Knowledge, Search] = {}

    def searches_of(self, member: Member) -> list[Search]:
        """Empty if it has nowhere to look. Only a persona that ships may go without its hook."""
        if not (lookups := member.persona.grounding.lookups):
            return []
        if lookups.hook and not self._hook and member.origin != "starter":
            raise PersonaError(
                f"{member.place}, slot `grounding`: it looks things up through a hook, and none "
                "is given. Add --search-hook FILE.py:NAME."
            )
        searches = [self._hook] if lookups.hook and self._hook else []
        if lookups.cartridge and (knowledge := self._knowledge_in(lookups.cartridge, member)):
            searches.append(self._searches.setdefault(knowledge, _search_in(knowledge)))
        return searches

    def _knowledge_in(self, cartridge: str, member: Member) -> Knowledge | None:
        knowledge = self._knowledge
        if cartridge != OWN_KNOWLEDGE:
            try:
                knowledge = knowledge_of(read_cartridge(beside(member.path or Path(), cartridge)))
            except InputError as error:
                raise PersonaError(f"{member.place}, slot `grounding`: {error}") from error
        return knowledge if knowledge and knowledge.records else None


def look_up(
    member: Member, searches: list[Search], seat: Seat, *, system: str, shown: str, seed: int
) -> Work[LookedUp]:
    """One reply, unless there is nowhere to look."""
    if not (searches and (lookups := member.persona.grounding.lookups)):
        return LookedUp()
    form = {"queries": Several(Text("a few words to search for", 80), lookups.most, least=1)}
    task = f"You may look up {lookups.most} things in a reference. What would you check?"
    filled = yield from fill(seat, form, system=system, user=f"{shown}\n\n{task}", seed=seed)
    if not filled.fields:
        return LookedUp(problem=f"Its look-ups were not made: its answer {filled.problem}.")
    queries = tuple(dict.fromkeys(query[:200] for query in filled.fields["queries"]))[
        : lookups.most
    ]
    hits = (hit for query in queries for search in searches for hit in search(query))
    return LookedUp(queries, tuple(hits))


def _excerpt(hit: Source) -> Source:
    text = first_words(redact(hit.text[: 20 * HIT_WORDS])[0], HIT_WORDS)
    return Source(hit.name[:100], text if len(text) >= len(hit.text) else f"{text.rstrip()} …")


def _search_in(knowledge: Knowledge) -> Search:
    @cache
    def index() -> Index:
        return Index(knowledge.records, knowledge.embedding_model, knowledge.homes)

    def search(query: str) -> list[Source]:
        records = (hit.record for hit in index().search(query, limit=HITS))
        return [Source(each.name or each.source, each.content) for each in records]

    return search


def _hook_named(spec: str) -> Search:
    source, _, name = spec.rpartition(":")
    if not (source and name):
        raise ConfigError(f"--search-hook cannot be '{spec}'. Give FILE.py:NAME or MODULE:NAME.")
    try:
        hook = find_named(source, name)
    except UnusableError as error:
        raise ConfigError(f"--search-hook {spec}: {error}") from None
    except Exception as error:  # The user's code may raise anything.
        raise ConfigError(f"--search-hook {spec} cannot be loaded ({_said(error)}).") from error

    def search(query: str) -> list[Source]:
        try:
            found = hook(query)
            results: Iterable[object] = [found] if isinstance(found, str) else found or ()
            return [_hit_of(result) for result in islice(results, HITS)]
        except Exception as error:
            raise RunError(f"--search-hook {spec} failed ({_said(error)}).") from error

    return search


def _hit_of(result: object) -> Source:
    match result:
        case str(text):
            return Source("search", text)
        case Mapping() if isinstance(result.get("text"), str):
            return Source(str(result.get("source", "search")), result["text"])
    raise TypeError('it must give a list of strings, or of {"text": ..., "source": ...}')


def _said(error: Exception) -> str:
    return redact(f"{type(error).__name__}: {error}")[0]
