"""Which lines would be tried, and what that would take, before anything is spent."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from offbook.authoring.ablating.costs import Cost, cost_of
from offbook.authoring.ablating.lines import Line, lines_of, token_counter
from offbook.authoring.ablating.provenance import additions
from offbook.authoring.ablating.results import Doubt
from offbook.character.document import quoted
from offbook.character.instructions.split import split_instructions
from offbook.character.reading import Card
from offbook.errors import ConfigError
from offbook.gate.planning import trusts_unasked
from offbook.gate.profile import GateProfile
from offbook.gate.static.gates import require_no_problems
from offbook.run.job import Job
from offbook.run.planning import Consulted
from offbook.suite.coverage import line_is_gone, plain_words


@dataclass(frozen=True, slots=True, kw_only=True)
class AblationPlan:
    job: Job
    profile: GateProfile
    lines: tuple[Line, ...]
    """Those asked about, in the card's order."""
    advisory: frozenset[str]
    """Probes with no validated judge. A rubric's is not known until its judge is asked."""
    card_tokens: int
    exact_tokens: bool
    cost: Cost
    partial: bool
    """Whether depths of the suite are left out."""
    notices: tuple[str, ...]

    @property
    def to_try(self) -> list[Line]:
        return [line for line in self.lines if line.probes and not self.why_untried(line)]

    def why_untried(self, line: Line) -> Doubt | None:
        """None if it is to be tried, or has no probe."""
        if not line.probes:
            return None
        if line.fixed:
            return line.fixed
        if not set(line.probes).isdisjoint(counting(self.job, self.advisory)):
            return None
        run = [probe.id for probe in self.job.probes if probe.id in line.probes]
        if not run:
            return "probes_left_out"
        return "advisory" if any(probe in self.advisory for probe in run) else "waived"


def plan_ablation(
    card: Card,
    job: Job,
    profile: GateProfile,
    model: Consulted,
    *,
    named: Sequence[str],
    wanted: Callable[[Line], bool] | None,
    partial: bool,
    retrieving: bool,
) -> AblationPlan:
    room, info, notices = model
    require_no_problems(job, room)
    trusts, unknown = trusts_unasked(job)
    plan = AblationPlan(
        job=job,
        profile=replace(profile, block_uncovered=False),
        lines=_with_provenance(_named(lines_of(card, job, room), named, job), job),
        advisory=frozenset(p for p, trust in trusts.items() if trust.advisory) - {*unknown},
        card_tokens=token_counter(job, room)(job.character),
        exact_tokens=bool(info and info.exact_tokens),
        cost=Cost(),
        partial=partial,
        notices=(*job.notices, *notices, *_misquotations(job)),
    )
    spared = {line for line in plan.to_try if wanted and not wanted(line)}
    plan = replace(plan, lines=tuple(line for line in plan.lines if line not in spared))
    run = replace(job, only=counting(job, plan.advisory))
    return replace(plan, cost=cost_of(plan.to_try, run, profile, model, retrieving=retrieving))


def counting(job: Job, advisory: Collection[str]) -> tuple[str, ...]:
    """The ids of the probes that can decide anything."""
    return tuple(
        p.id for p in job.probes if p.id not in advisory and not p.is_waived_at(job.depths_of(p))
    )


def _misquotations(job: Job) -> Iterator[str]:
    """Else the line that was meant is uncovered, and nothing says why."""
    instructions = split_instructions(job.character)
    for probe in job.probes:
        if probe.instruction and line_is_gone(probe, instructions, job.character):
            yield (
                f"The probe {quoted(probe.id)} guards no line, since the card does not say "
                f"{quoted(probe.instruction)}. Give its `instruction` in the card's own words."
            )


def _named(lines: list[Line], named: Sequence[str], job: Job) -> list[Line]:
    name, chosen = job.character.spoken_name, set()
    for words in named:
        wanted = plain_words(words, name)
        found = {line for line in lines if wanted in plain_words(line.text, name)}
        # A whole sentence names each of the lines in it.
        found = found or {line for line in lines if plain_words(line.text, name) in wanted}
        if not found or not wanted.strip():
            raise ConfigError(
                f"--line {words!r}: no line of {job.card_path} has those words. "
                "Leave --line out and add --plan to see its lines."
            )
        chosen |= found
    return [line for line in lines if line in chosen or not named]


def _with_provenance(lines: Sequence[Line], job: Job) -> tuple[Line, ...]:
    stated = (line for line in lines if line.kind != "style" and line.fixed != "elsewhere")
    said = {line: (line.place.field, line.text) for line in stated}
    added = additions(job.card_path, set(said.values()), job.character.spoken_name)
    return tuple(
        replace(line, added=added.get(said[line])) if line in said else line for line in lines
    )
