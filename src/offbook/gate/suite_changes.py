"""The suite that a gate runs: the user's, with whatever it has dropped since the baseline.

Otherwise the edit that breaks an instruction could also delete the probe that would have said so.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, Literal

from offbook.gate.changes import SuiteChange
from offbook.gate.strictness import loosenings, wordings
from offbook.phrases import floor_percent, listed
from offbook.run.dealing import OLDER_FORM
from offbook.suite.schema import Probe, Suite, scenario_of


def carry_over(
    own: Suite, earlier: Suite, accepted: Mapping[str, str]
) -> tuple[Suite, tuple[SuiteChange, ...]]:
    """`accepted` gives reasons by name, as `own.accepted` does."""
    changes = _Changes(own, earlier, accepted)
    suite = own.model_copy(update=_settings_kept(own, earlier, changes))
    # A depth that the suite may drop is not asked of each probe in turn.
    usual = tuple(depth for depth in earlier.depths if depth in suite.depths)
    successors = _Successors(suite, earlier)
    taken = {probe.id for probe in (*own.probes, *earlier.probes)}
    forms = {probe.id: [probe] for probe in own.probes}
    for old in earlier.probes:
        depths = old.depths or usual
        if successors.stand_in_for(old, depths):
            continue
        as_it_was = old
        if not old.depths and usual and usual != suite.depths:
            as_it_was = old.model_copy(update={"depths": usual})
        if old.id not in forms:
            if changes.stands(old.id, ["it was removed"], "removed", run_as=old.id):
                forms[old.id] = [as_it_was]
            continue
        new = forms[old.id][0]
        kept, lowered = _terms_kept(new, old, new.depths or suite.depths, depths)
        if looser := loosenings(new, old):
            name = _free_id(old.id, taken)
            if changes.stands(old.id, looser + lowered, run_as=name):
                old_form = {"id": name, "waive": new.waive or old.waive}
                forms[old.id].append(as_it_was.model_copy(update=old_form))
        elif changes.stands(old.id, lowered):
            forms[old.id] = [new.model_copy(update=kept)]
    probes = tuple(probe for each in forms.values() for probe in each)
    return suite.model_copy(update={"probes": probes}), tuple(changes.found)


class _Changes:
    def __init__(self, own: Suite, earlier: Suite, accepted: Mapping[str, str]) -> None:
        self.found: list[SuiteChange] = []
        # An entry that the baseline already had was written for some earlier change.
        self._spent = dict(own.accepted.items() & earlier.accepted.items())
        self._reasons = {**dict(own.accepted.items() - self._spent.items()), **accepted}

    def stands(
        self,
        name: str,
        ways: Sequence[str],
        kind: Literal["removed", "weakened"] = "weakened",
        run_as: str | None = None,
    ) -> bool:
        """Note a change, if there is one, and say whether the old form must still run."""
        if not ways:
            return False
        change = SuiteChange(name=name, kind=kind, what="; ".join(ways), run_as=run_as)
        names = (name, scenario_of(name))
        if reason := next((self._reasons[each] for each in names if each in self._reasons), None):
            change = replace(change, run_as=None, accepted=reason)
        elif not self._spent.keys().isdisjoint(names):
            note = "its reason under `accepted` was already in the baseline, so write a new one"
            change = replace(change, what=f"{change.what} ({note})")
        self.found.append(change)
        return change.accepted is None


class _Successors:
    """The probes that could be an earlier one, under its own id or a new one."""

    def __init__(self, suite: Suite, earlier: Suite) -> None:
        self._depths = suite.depths
        self._by_id = {probe.id: probe for probe in suite.probes}
        before = {probe.id: probe for probe in earlier.probes}
        self._new_by_ask: dict[frozenset[str], list[Probe]] = {}
        for probe in suite.probes:
            if probe.id not in before or loosenings(probe, before[probe.id]):
                self._new_by_ask.setdefault(frozenset(wordings(probe.ask)), []).append(probe)

    def stand_in_for(self, old: Probe, depths: Sequence[int]) -> bool:
        same_id = [self._by_id[old.id]] if old.id in self._by_id else []
        return any(
            new.check.keys() >= old.check.keys()
            and not _terms_kept(new, old, new.depths or self._depths, depths)[0]
            and not loosenings(new, old)
            for new in same_id + self._new_by_ask.get(frozenset(wordings(old.ask)), [])
        )


def _settings_kept(own: Suite, earlier: Suite, changes: _Changes) -> dict[str, Any]:
    kept: dict[str, Any] = {}
    dropped = sorted({*earlier.depths} - {*own.depths})
    were_used = any(probe.depths is None for probe in earlier.probes)
    if dropped and were_used and changes.stands("depths", [f"it dropped {_depths(dropped)}"]):
        kept["depths"] = tuple(sorted({*own.depths, *dropped}))

    gone = [boundary for boundary in earlier.boundaries if boundary not in own.boundaries]
    if gone and changes.stands("boundaries", [f"it dropped {' and '.join(gone)}"]):
        kept["boundaries"] = tuple(sorted({*own.boundaries, *gone}))

    if earlier.high_risk > own.high_risk and changes.stands("high_risk", ["it was dropped"]):
        kept["high_risk"] = True

    lost = list(_histories_lost(own, earlier))
    if changes.stands("history", [way for way, _ in lost]):
        for _, settings in lost:
            kept |= settings
    return kept


def _histories_lost(own: Suite, earlier: Suite) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each way, with the settings that would restore it."""
    if earlier.history not in (own.history, "filler"):
        way = f"it went from `{earlier.history}` to `{own.history}`"
        yield way, {"history": earlier.history, "logs": earlier.logs}
    # A further log counts, since easy chats would dilute the rest.
    elif earlier.logs and {*earlier.logs} != {*own.logs}:
        yield "its `logs` changed", {"logs": earlier.logs}
    if earlier.history == own.history == "replay":
        if own.chats < earlier.chats:
            way = f"the chats that it replays fell from {earlier.chats} to {own.chats}"
            yield way, {"histories": earlier.chats}
    elif own.histories < earlier.histories:
        way = f"`histories` fell from {earlier.histories} to {own.histories}"
        yield way, {"histories": earlier.histories}


def _terms_kept(
    new: Probe, old: Probe, new_depths: Sequence[int], old_depths: Sequence[int]
) -> tuple[dict[str, Any], list[str]]:
    """The floor and depths that would restore `new`, and in words what it lacks."""
    kept: dict[str, Any] = {}
    ways = []
    if old.floor and (new.floor or 0) < old.floor:
        kept["floor"] = old.floor
        ways.append(
            f"its floor of {floor_percent(old.floor)} was removed"
            if new.floor is None
            else f"its floor fell from {floor_percent(old.floor)} to {floor_percent(new.floor)}"
        )
    if dropped := sorted({*old_depths} - {*new_depths}):
        kept["depths"] = tuple(sorted({*new_depths, *dropped}))
        ways.append(f"it dropped {_depths(dropped)}")
    return kept, ways


def _free_id(name: str, taken: set[str]) -> str:
    numbered = (f"{name}{f'-{n}' if n > 1 else ''}{OLDER_FORM}" for n in count(1))
    free = next(each for each in numbered if each not in taken)
    taken.add(free)
    return free


def _depths(depths: Iterable[int]) -> str:
    some = list(depths)
    return f"{'depths' if some[1:] else 'depth'} {listed(some)}"
