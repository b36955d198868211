"""From a gate's cards and options to what it compares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from offbook.approvals.edits import record_edits
from offbook.character.reading import Card
from offbook.character.schema import Character
from offbook.config.adapters import refuse_misfits
from offbook.config.approved import Approved
from offbook.config.baseline_jobs import baseline_job
from offbook.config.baselines import Baseline, named_baseline, same_card
from offbook.config.file import Config, did_you_mean, read_config
from offbook.config.options import GateOptions
from offbook.config.quantising import require_approvable
from offbook.config.resolving import (
    job_for,
    named_logs,
    named_pack,
    names_of,
    resolve_app,
    resolve_character,
    resolve_pack,
)
from offbook.errors import BaselineError, ConfigError
from offbook.gate.changes import LineChange, SuiteChange
from offbook.gate.entry import Entry
from offbook.gate.lapses import JUDGES
from offbook.gate.line_changes import changed_lines
from offbook.gate.profile import GateProfile
from offbook.gate.results import Origin
from offbook.gate.suite_changes import carry_over
from offbook.run.job import Job
from offbook.run.logs import Logs
from offbook.run.replay import require_consent
from offbook.suite.derive import derive_suite
from offbook.suite.reading import find_suite, read_suite
from offbook.suite.scenarios.expanding import with_scenarios
from offbook.suite.schema import Suite, scenario_of

_ACCEPTED_BY_FLAG = "accepted with --accept"


def resolve_profile(options: GateOptions, default: str = "pr") -> GateProfile:
    profiles, name = read_config(options.get("config")).gates, options.get("profile") or default
    if name not in profiles:
        raise ConfigError(f"There is no gate profile '{name}'. {did_you_mean(name, profiles)}")
    stated = options.get("repeats")
    return replace(profiles[name], budget=stated, usual_budget=None) if stated else profiles[name]


def resolve_entries(
    cards: Sequence[Card],
    models: Sequence[str | None],
    against: Card | Path | str | None,
    options: GateOptions,
    *,
    approving: GateProfile | None = None,
) -> list[Entry]:
    """Each card on each model, a model at a time so that it is loaded once.

    `approving` is the profile that an approval is sought under.
    """
    for model in models:
        refuse_misfits(options | {"model": model})
    config = read_config(options.get("config"))
    named = [
        None if against is None else named_baseline(c, against, config, options) for c in cards
    ]
    if len(cards) > 1 and any(each and each.origin.kind in ("file", "approval") for each in named):
        raise BaselineError(
            f"--against {against} is one card, and {len(cards)} are being gated. "
            "Gate them one at a time, or compare them with a git ref or their approvals."
        )
    servers = _taking_base_url(config, [*models, *filter(None, [options.get("against_model")])])
    entries = [
        _entry(card, baseline, config, *_sides(options, model, servers), approving=approving)
        for model in dict.fromkeys(models)
        for card, baseline in zip(cards, named, strict=True)
    ]
    changed = [change.name for entry in entries for change in entry.suite_changes]
    for name in options.get("accept") or ():
        # Whether a judge has lapsed is not known until it is opened.
        if name not in (JUDGES, *changed, *map(scenario_of, changed)):
            hint = did_you_mean(name, changed) if changed else "Leave --accept out."
            raise ConfigError(f"--accept {name}: nothing of that name needs accepting. {hint}")
    # One judge serves the whole gate, at the address that any entry has for it.
    judges = [entry.candidate.judging.pack for entry in entries]
    for job in (job for entry in entries for job in (entry.candidate, entry.baseline) if job):
        require_consent(job, judges)
    return entries


def _taking_base_url(config: Config, models: Sequence[str | None]) -> list[str | None]:
    """Among several back ends, --base-url is for the OpenAI-compatible ones."""
    for backend in ("openai", "ollama"):
        if found := [model for model in models if named_pack(config, model).backend == backend]:
            return found
    return list(models)


def _sides(
    options: GateOptions, model: str | None, servers: list[str | None]
) -> tuple[GateOptions, GateOptions]:
    """The options for the candidate's job and for the baseline's."""

    def on(model: str | None, app: str | None) -> GateOptions:
        base_url = options.get("base_url") if model in servers else None
        # A job's repeats are the suite's, whereas the flag gave the budget.
        return options | {"model": model, "app": app, "base_url": base_url, "repeats": None}

    app, against_model = options.get("app"), options.get("against_model")
    theirs = on(against_model or model, options.get("against_app") or app)
    # Quantised too, the full model would be compared with itself, and hold.
    return on(model, app), theirs | {"quantisation": None} if against_model else theirs


def _entry(
    card: Card,
    named: Baseline | None,
    config: Config,
    ours: GateOptions,
    theirs: GateOptions,
    *,
    approving: GateProfile | None,
) -> Entry:
    # Approvals are for model packs, so an app has none.
    approved = None
    if not ours.get("adapter"):
        pack = resolve_pack(config, ours)
        if approving:
            require_approvable(pack)
        approved = Approved(card.path, pack, resolve_app(config, ours))
        if named is None or named.origin.kind == "approval":
            ours = approved.with_files(ours)
    character = resolve_character(card, ours)
    card = replace(card, character=character)
    baseline = named or (
        _default_baseline(approved, card, ours, approving) if approved else _for_an_app(card, ours)
    )

    suite_path = find_suite(card.path, ours.get("suite"))
    accepted = dict.fromkeys(ours.get("accept") or (), _ACCEPTED_BY_FLAG)
    own, suite, suite_changes = _suites(suite_path, character, baseline, accepted)
    job = job_for(card, suite, suite_path, config, ours)
    older = (c.run_as for c in suite_changes if c.run_as and c.name in job.only)
    carried = (suite.history, suite.logs) != (own.history, own.logs) and not named_logs(ours)
    candidate = replace(
        job,
        sequential=True,
        reference=baseline.character,
        only=(*job.only, *older),
        logs=job.logs and _for_both(job.logs, baseline, carried=carried),
    )

    earlier, notices = baseline_job(candidate, baseline, config, theirs)
    lines = changed_lines(earlier.character, character, suite.probes) if earlier else ()
    if borrowed := bool(baseline.suite and not baseline.suite_derived and not suite_path):
        notices.append(f"{card.path} has no suite file, so the baseline's suite is run.")
    if suite_path and baseline.origin.kind == "ref" and not baseline.suite:
        notices += _missed_by_a_new_suite(lines, baseline)
    # A suite that names no logs leaves them to the flag, and real chats ask no less than filler.
    replaced = bool(named_logs(ours)) and (suite.history == "self" or bool(suite.logs))
    if replaced:
        notices.append("--logs takes the place of the suite's own histories.")
    elif baseline.suite and (baseline.suite.history, job.suite.history) == ("filler", "replay"):
        notices.append(
            "The baseline's suite has filler histories. Both versions replay real chats."
        )
    elif baseline.logs_edited and job.logs:
        notices.append(
            f"The logs have changed since {baseline.origin.text}. Both versions replay today's."
        )
    return Entry(
        candidate=candidate,
        baseline=earlier,
        origin=baseline.origin,
        own_suite=own,
        line_changes=lines,
        record_edits=tuple(record_edits(earlier.knowledge, job.knowledge)) if earlier else (),
        suite_changes=suite_changes,
        notices=(*baseline.notices, *notices),
        passes_over_approval=bool(
            approving
            and named
            and approved
            and approved.is_passed_over(named, character, approving.margin)
        ),
        borrowed_suite=borrowed,
        partial=_leaves_cells_out(candidate, suite),
        histories_replaced=replaced,
        approved_chats=baseline.chats,
        earlier_suite=baseline.suite,
        earlier_calibrations=baseline.calibrations,
        lapses_accepted=accepted.get(JUDGES) or _written_anew(JUDGES, own, baseline.suite),
        expected_to_rise=frozenset(_expected_to_rise(card, candidate, config, ours)),
    )


def _for_both(logs: Logs, baseline: Baseline, *, carried: bool) -> Logs:
    """`carried` if they are those that the baseline's suite named, and today's does not."""
    if baseline.character:
        logs = replace(logs, names=logs.names | names_of(baseline.character))
    advice = "The baseline's suite asks for these chats. To do without, add --accept history."
    return replace(logs, advice=advice) if carried else logs


def _expected_to_rise(card: Card, job: Job, config: Config, options: GateOptions) -> Iterator[str]:
    run = {probe.id for probe in job.probes}
    for name in options.get("expect_rise") or ():
        # A name means what it would to --probe, and is refused in the same words.
        as_probe: GateOptions = options | {"probes": [name]}
        named = job_for(card, job.suite, job.suite_path, config, as_probe).only
        if run.isdisjoint(named):
            raise ConfigError(f"--expect-rise {name}: --probe leaves it out. Add --probe {name}.")
        yield from named


def _written_anew(name: str, own: Suite, earlier: Suite | None) -> str | None:
    """A reason that the baseline already had was written for some earlier change."""
    reason = own.accepted.get(name)
    return None if earlier and earlier.accepted.get(name) == reason else reason


def _default_baseline(
    approved: Approved, card: Card, options: GateOptions, approving: GateProfile | None
) -> Baseline:
    if approving and (last := approved.to_approve(card.character, approving.margin, options)):
        return last
    if options.get("against_model") or options.get("against_app"):
        return same_card(card, options)
    return approved.no_baseline() if approving else approved.to_gate(options)


def _for_an_app(card: Card, options: GateOptions) -> Baseline:
    if options.get("against_adapter"):
        return same_card(card, options)
    if options.get("allow_new"):
        return Baseline(origin=Origin(kind="none", text="none was named"))
    raise BaselineError(
        f"{card.path}: an app has no approvals, so there is nothing to compare it with. Name a "
        "baseline, as in --against main, --against OLD-CARD or --against-adapter OLD-BUILD."
    )


def _missed_by_a_new_suite(lines: Sequence[LineChange], baseline: Baseline) -> Iterator[str]:
    for line in lines:
        if line.kind in ("removed", "changed") and not line.probes:
            yield (
                f"The suite is new since {baseline.origin.text}, and has no probe for a line that "
                f"was {line.kind}: {line.before}"
            )


def _suites(
    path: Path | None, character: Character, baseline: Baseline, accepted: Mapping[str, str]
) -> tuple[Suite, Suite, tuple[SuiteChange, ...]]:
    """The candidate's own suite, the one that both versions run, and how the first asks less."""
    if path:
        own = with_scenarios(read_suite(path), path, character)
        return (
            (own, *carry_over(own, baseline.suite, accepted)) if baseline.suite else (own, own, ())
        )
    written = None if baseline.suite_derived else baseline.suite
    whole = written or derive_suite(baseline.character or character, earlier=baseline.suite)
    kept = tuple(
        probe
        for probe in whole.probes
        if accepted.keys().isdisjoint({probe.id, scenario_of(probe.id)})
    )
    if not kept:
        raise ConfigError("--accept names every probe, which leaves nothing to gate. Keep one.")
    own = whole.model_copy(update={"probes": kept})
    return (own, *carry_over(own, whole, accepted))


def _leaves_cells_out(job: Job, whole: Suite) -> bool:
    run = {(probe.id, depth) for probe in job.probes for depth in job.depths_of(probe)}
    return any(
        (probe.id, depth) not in run
        for probe in whole.probes
        for depth in probe.depths or whole.depths
    )
