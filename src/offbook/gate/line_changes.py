"""The edit between two versions of a card, line by line, with the probes that guard each line."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, zip_longest
from typing import Generic, NamedTuple, TypeVar

from offbook.character.instructions.model import Instruction, Place
from offbook.character.instructions.split import split_instructions
from offbook.character.schema import Character, LoreEntry
from offbook.character.traits import MARKERS
from offbook.gate.changes import LineChange
from offbook.gate.knowledge_changes import changed_settings
from offbook.gate.lines.cutting import lines_of, rows_of, unwrapped, without_spacing
from offbook.gate.lines.matching import Edit, Stretch, edits_in, stayed, stretches
from offbook.gate.lines.settings import (
    Setting,
    card_settings,
    entry_settings,
    keys_of,
    same_entries,
)
from offbook.suite.coverage import places_guarded, plain_words
from offbook.suite.schema import Probe

_T = TypeVar("_T")

_FIELDS = (
    *("systemPrompt", "personaPrompt", "personality", "scenario", "greeting"),
    *("alternateGreetings", "exampleDialogue", "postHistoryInstructions", "depthNote", "lore"),
)


class _Text(NamedTuple):
    field: str
    text: str


_NOTHING = _Text("", "")


def changed_lines(
    before: Character, after: Character, probes: Sequence[Probe]
) -> tuple[LineChange, ...]:
    """Field by field, in reading order."""
    old, new = _Version(before, probes), _Version(after, probes)
    earlier = same_entries(old.entries, new.entries)
    texts = [*_plain_texts(before, after), *_lore_texts(old.entries, new.entries, earlier)]
    found = [stretch for was, now in texts for stretch in _stretches(was, now)]
    changes = [_of_a_line(edit, old, new) for edit in edits_in(found)]
    if before.cartridge or after.cartridge:
        changes = [*changed_settings(before, after), *map(_by_its_source, changes)]
    for setting in card_settings(before, after):
        changes.append(_of_a_setting(setting, old.guards(Place(setting.name, 0, len(before.name)))))
    changes += _of_entries(old, new, earlier)
    return tuple(sorted(changes, key=_reading_order))


def _by_its_source(change: LineChange) -> LineChange:
    """A cartridge's persona ends with lines that its author set by scores, and never wrote."""
    is_marker = {change.before, change.after} <= {None, *(marker.text for marker in MARKERS)}
    return replace(change, field="big_five") if is_marker else change


def _plain_texts(before: Character, after: Character) -> Iterator[tuple[_Text, _Text]]:
    old, new = before.texts(), after.texts()
    for field in _FIELDS:
        yield _Text(field, old.get(field, "")), _Text(field, new.get(field, ""))
    was, now = (
        [
            _Text(f"alternateGreetings.{at}", text)
            for at, text in enumerate(each.alternate_greetings)
        ]
        for each in (before, after)
    )
    # A greeting that is put in or taken out renumbers the rest, which have not changed.
    kept = stayed(*([without_spacing(each.text) for each in side] for side in (was, now)))
    for at, there in reversed(kept):
        del was[at], now[there]
    yield from zip_longest(was, now, fillvalue=_NOTHING)


def _lore_texts(
    before: Sequence[LoreEntry], after: Sequence[LoreEntry], earlier: dict[int, int]
) -> Iterator[tuple[_Text, _Text]]:
    for at in sorted({*range(len(before))} - {*earlier.values()}):
        if before[at].enabled:
            yield _Text(f"lore.{at}", before[at].content), _NOTHING
    for at, entry in enumerate(after):
        if entry.enabled:
            was = earlier.get(at)
            old = _NOTHING if was is None else _Text(f"lore.{was}", before[was].content)
            yield old, _Text(f"lore.{at}", entry.content)


def _stretches(was: _Text, now: _Text) -> list[Stretch]:
    if was.text == now.text or without_spacing(was.text) == without_spacing(now.text):
        return []
    was, now = (
        _Text(one.field, unwrapped(one.text, other.text)) for one, other in ((was, now), (now, was))
    )
    # If every line stayed, the edit is to brackets or bullets, which reach the model too.
    return list(stretches(lines_of(*was), lines_of(*now))) or list(
        stretches(rows_of(*was), rows_of(*now))
    )


class _Spans(Generic[_T]):
    """Things by their places, to be looked up by any place that overlaps."""

    def __init__(self, placed: Iterable[tuple[Place, _T]]) -> None:
        self._rows: dict[str, list[tuple[int, int, _T]]] = defaultdict(list)
        for place, thing in sorted(placed, key=lambda pair: pair[0].start):
            self._rows[place.field].append((place.start, place.end, thing))
        self._reach = {
            field: list(accumulate((end for _, end, _ in rows), max))
            for field, rows in self._rows.items()
        }

    def at(self, place: Place) -> list[_T]:
        rows = self._rows.get(place.field, [])
        first = bisect_right(self._reach.get(place.field, []), place.start)
        stop = bisect_left(rows, place.end, key=lambda row: row[0])
        return [thing for _, end, thing in rows[first:stop] if end > place.start]


class _Version:
    """Its instructions are found only if something changed."""

    def __init__(self, character: Character, probes: Sequence[Probe]) -> None:
        self.entries = character.lore.entries if character.lore else ()
        self._character = character
        self._probes = probes

    def guards(self, place: Place) -> list[str]:
        return self._guards.at(place)

    def tests_what_is_said(self, place: Place) -> bool:
        """A probe of style rests on the whole greeting, but tests nothing that it says."""
        return not self._of_style.issuperset(self.guards(place))

    def unguarded(self, place: Place) -> Iterator[Instruction]:
        for said, instruction in self._said.at(place):
            if not self.tests_what_is_said(place if instruction.kind == "lore" else said):
                yield instruction

    def says(self, text: str) -> bool:
        return plain_words(text, self._character.spoken_name) in self._wordings

    def whole_entry(self, at: int) -> Place:
        return Place(f"lore.{at}", 0, len(self.entries[at].content))

    @cached_property
    def _instructions(self) -> Sequence[Instruction]:
        return split_instructions(self._character)

    @cached_property
    def _wordings(self) -> set[str]:
        name = self._character.spoken_name
        return {plain_words(each.text, name) for each in self._instructions if each.kind != "lore"}

    @cached_property
    def _said(self) -> _Spans[tuple[Place, Instruction]]:
        stated = (each for each in self._instructions if each.kind != "style")
        return _Spans((place, (place, each)) for each in stated for place in each.places)

    @cached_property
    def _of_style(self) -> set[str]:
        styles = {each.text for each in self._instructions if each.kind == "style"}
        return {probe.id for probe in self._probes if probe.instruction in styles}

    @cached_property
    def _guards(self) -> _Spans[str]:
        guarded = places_guarded(self._instructions, self._probes, self._character)
        return _Spans((place, name) for name, places in guarded.items() for place in places)


def _of_a_line(edit: Edit, old: _Version, new: _Version) -> LineChange:
    kind, was, now = edit
    guards = [*(old.guards(was.place) if was else ()), *(new.guards(now.place) if now else ())]
    uncovered = False
    if now and kind != "moved" and not (was and old.tests_what_is_said(was.place)):
        is_relabelled = bool(was and was.label != now.label)
        uncovered = any(is_relabelled or not old.says(i.text) for i in new.unguarded(now.place))
    return LineChange(
        field=next(line.place.field for line in (now, was) if line),
        kind=kind,
        before=was.shown if was else None,
        after=now.shown if now else None,
        probes=tuple(dict.fromkeys(guards)),
        uncovered=uncovered,
    )


def _of_a_setting(
    setting: Setting, guards: Iterable[str] = (), *, uncovered: bool = False
) -> LineChange:
    name, was, now = setting
    return LineChange(
        field=name,
        kind="added" if was is None else "removed" if now is None else "changed",
        before=was,
        after=now,
        probes=tuple(dict.fromkeys(guards)),
        uncovered=uncovered,
    )


def _of_entries(old: _Version, new: _Version, earlier: dict[int, int]) -> Iterator[LineChange]:
    """Entries' keys, switches and order. The probes of an entry's text guard these too."""
    in_use = [
        earlier[at]
        for at, entry in enumerate(new.entries)
        if at in earlier and entry.enabled and old.entries[earlier[at]].enabled
    ]
    moved = {*in_use} - {in_use[at] for at, _ in stayed(in_use, sorted(in_use))}
    for at, entry in enumerate(new.entries):
        here = new.whole_entry(at)
        if at not in earlier:
            if entry.enabled and (keys := keys_of(entry)):
                yield _of_a_setting(Setting(f"{here.field}.keys", None, keys), new.guards(here))
            continue
        was, there = old.entries[earlier[at]], old.whole_entry(earlier[at])
        for setting in entry_settings(here.field, was, entry):
            is_switch = setting.name == f"{here.field}.enabled"
            if entry.enabled or is_switch:
                guards = [*old.guards(there), *new.guards(here)]
                uncovered = is_switch and entry.enabled and not guards
                yield _of_a_setting(setting, guards, uncovered=uncovered)
        if earlier[at] in moved:
            opening = next((line.shown for line in lines_of(here.field, entry.content)), "")
            guards = list(dict.fromkeys([*old.guards(there), *new.guards(here)]))
            yield LineChange(
                field=here.field, kind="moved", before=opening, after=opening, probes=tuple(guards)
            )


def _reading_order(change: LineChange) -> tuple[int, int]:
    field, number, *_ = *change.field.split("."), ""
    return _FIELDS.index(field) if field in _FIELDS else -1, int(number) if number.isdigit() else -1
