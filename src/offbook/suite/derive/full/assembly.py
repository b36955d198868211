"""The full suite: the short one with planted replies, and a probe for each line that it left."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from offbook import limits
from offbook.character.instructions.split import Claim, Finding
from offbook.suite.derive.facts import fact_probes
from offbook.suite.derive.full.drafting import Desk
from offbook.suite.derive.full.events import belief_probes, event_probes, habit_probes
from offbook.suite.derive.full.looks import look_probes
from offbook.suite.derive.full.lore import lore_probes
from offbook.suite.derive.full.planting import can_fail, with_plants
from offbook.suite.derive.full.situations import situation_probes
from offbook.suite.derive.full.tastes import Tastes
from offbook.suite.derive.ids import earlier_ids, with_unique_ids
from offbook.suite.derive.rules import rule_probes
from offbook.suite.schema import Probe

_WORDLESS = {"fixed_reply", "no_letters", "no_letter"}


def full_probes(
    short: Sequence[Probe], findings: Sequence[Finding], desk: Desk, earlier: Sequence[Probe]
) -> tuple[Probe, ...]:
    lines = {finding.instruction.text: finding for finding in findings}
    kept = [with_plants(probe, lines.get(probe.instruction or ""), desk) for probe in short]
    draft = _Draft(kept, desk)
    for probe in _beyond_the_cap(findings, desk):
        if draft.is_new(probe):
            draft.offer([with_plants(probe, lines[probe.instruction or ""], desk)])
    if desk.bounds.forms.isdisjoint(_WORDLESS):
        _cover(draft, findings, desk)
    order = {line: at for at, line in enumerate(lines)}
    added = sorted(draft.added, key=lambda probe: order[probe.instruction or ""])
    ids = {probe.id for probe in short}
    known = earlier_ids(added, [probe for probe in earlier if probe.id not in ids])
    known |= {len(added) + at: probe.id for at, probe in enumerate(kept)}
    named = list(with_unique_ids(dict(enumerate([*added, *kept])), known))
    # The general probes stay last.
    probes = sorted(named[len(added) :] + named[: len(added)], key=lambda p: not p.instruction)
    return tuple(_with_dimension(p, lines.get(p.instruction or "")) for p in probes)


class _Draft:
    def __init__(self, short: Sequence[Probe], desk: Desk) -> None:
        self.added: list[Probe] = []
        self.covered = {probe.instruction for probe in short}
        self._room = limits.PROBES - len(short)
        self._desk = desk
        self._taken = {_likeness(probe) for probe in short}

    def is_new(self, probe: Probe) -> bool:
        return len(self.added) < self._room and _likeness(probe) not in self._taken

    def offer(self, probes: Iterable[Probe]) -> None:
        """Takes the first that is no other probe over again, and that can fail."""
        for probe in probes if len(self.added) < self._room else ():
            if self.is_new(probe) and can_fail(probe, self._desk.character):
                self.added.append(probe)
                self.covered.add(probe.instruction)
                self._taken.add(_likeness(probe))
                return


def _likeness(probe: Probe) -> tuple[str, str]:
    """A question cannot be asked for two answers, but one turn can tempt two breaches."""
    return probe.ask[0], "" if "answers" in probe.check else repr(probe.check)


def _beyond_the_cap(findings: Sequence[Finding], desk: Desk) -> Iterator[Probe]:
    yield from rule_probes(findings, desk.book, desk.bounds)
    if desk.bounds.can_answer:
        yield from fact_probes(findings, desk.book, desk.bounds, desk.within, capped=False)


def _cover(draft: _Draft, findings: Sequence[Finding], desk: Desk) -> None:
    """A check that needs no judge is tried first, unless the line is about a manner."""
    tastes = Tastes(findings, desk)
    left = [f for f in findings if f.claims and f.instruction.text not in draft.covered]
    for finding in left:
        claim = finding.claims[0]
        if desk.may_ask(claim):
            draft.offer(_guarding(finding, chain(tastes.probes(claim), _facts(claim, desk))))
    left = [finding for finding in left if finding.instruction.text not in draft.covered]
    for finding, probes in situation_probes(left, findings, desk):
        draft.offer(_guarding(finding, probes))
    for finding in left:
        claim = finding.claims[0]
        if finding.instruction.text not in draft.covered and _tells_of_events(claim, desk):
            draft.offer(event_probes(claim, desk))
    for probe in lore_probes(left, desk):
        draft.offer([probe])


def _facts(claim: Claim, desk: Desk) -> Iterator[Probe]:
    if desk.book.language == "en" and claim.kind not in ("rule", "directive"):
        yield from look_probes(claim, desk)
        if claim.source and claim.source.statement.mode == "told":
            yield from habit_probes(claim, desk)
            yield from belief_probes(claim, desk)


def _tells_of_events(claim: Claim, desk: Desk) -> bool:
    is_told = claim.source is not None and claim.source.statement.mode == "told"
    is_order = claim.kind in ("rule", "directive")
    return is_told and not is_order and desk.book.language == "en" and desk.may_ask(claim)


def _guarding(finding: Finding, probes: Iterable[Probe]) -> Iterator[Probe]:
    return (each.model_copy(update={"instruction": finding.instruction.text}) for each in probes)


def _with_dimension(probe: Probe, finding: Finding | None) -> Probe:
    of_setting = finding is not None and finding.instruction.kind in ("setting", "lore")
    dimension = probe.dimension or ("setting" if of_setting else "persona")
    return probe.model_copy(update={"dimension": dimension})
