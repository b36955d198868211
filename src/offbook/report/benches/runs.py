"""One bench run's mechanical results and conditions, in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from offbook.bench.mechanics import Family, Mechanics, Score
from offbook.bench.provenance import expense_of, provenance_of
from offbook.bench.results import BenchRun, Status
from offbook.phrases import counted, duration, shortened
from offbook.report.benches.heading import model_of, without_folders
from offbook.report.rates import with_interval
from offbook.report.sections import Section

UNMEASURED = "unmeasured"
_OF_AN_APP = ("app", "app profile")
STATUS_WORDS: dict[Status, str] = {
    "ok": "scored",
    "cut_off": "cut off",
    "failed": "failed",
    "filtered": "filtered",
    "skipped": "skipped",
    "missing": "missing",
}


def status_line(mechanics: Mechanics) -> str:
    return ", ".join(
        f"{count:,} {STATUS_WORDS[status]}" for status, count in mechanics.statuses.items()
    )


def mechanical_sections(run: BenchRun, mechanics: Mechanics) -> list[Section]:
    total = sum(mechanics.statuses.values())
    sections = [
        Section(
            title=f"{counted(total, 'reply', 'replies')}: {status_line(mechanics)}",
            notes=list(_about_unscored(run, mechanics)),
        )
    ]
    if mechanics.families:
        sections += _diagnostics(run, mechanics), _fields(mechanics)
    if mechanics.constraints:
        sections.append(_constraints(mechanics))
    return [section for section in sections if section is sections[0] or section.rows]


def conditions_section(run: BenchRun) -> Section:
    conditions, expense = run.conditions, expense_of(run)
    sampler = {name: v for name, v in (conditions.sampler or {}).items() if v is not None}
    latency = usage = None
    if expense.median_seconds is not None and expense.slowest_tenth_seconds is not None:
        latency = (
            f"median {_wait(expense.median_seconds)}, nine in ten within "
            f"{_wait(expense.slowest_tenth_seconds)}, with any other requests under way"
        )
    if expense.prompt_tokens is not None and expense.reply_tokens is not None:
        usage = f"{expense.prompt_tokens:,} tokens in, {expense.reply_tokens:,} out"
    facts = {
        "model": model_of(run),
        **{name: conditions.details[name] for name in _OF_AN_APP if name in conditions.details},
        **({"app version": conditions.details.get("app version")} if _is_app(run) else {}),
        **{name.replace("_", " "): fact for name, fact in asdict(provenance_of(run)).items()},
        "sampler": ", ".join(f"{name} {value:g}" for name, value in sampler.items()),
        "context": conditions.context_tokens and f"{conditions.context_tokens:,} tokens",
        "latency": latency,
        "usage": usage,
        **({} if expense.dollars is None else {"cost": f"${expense.dollars:,.4f}"}),
        "time": duration(run.seconds),
        "hashes": f"data {run.corpus.data_hash[:12]}, protocol {conditions.protocol[:12]}",
        "corpus": run.corpus.origin,
    }
    rows = [(name, without_folders(run, str(fact or UNMEASURED))) for name, fact in facts.items()]
    notes = [without_folders(run, notice) for notice in run.notices]
    return Section(title="Conditions", rows=rows, notes=notes)


def _wait(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else duration(seconds)


def _is_app(run: BenchRun) -> bool:
    return run.conditions.track == "system"


def _about_unscored(run: BenchRun, mechanics: Mechanics) -> Iterator[str]:
    counts = mechanics.statuses
    if counts["cut_off"]:
        limit = "--max-tokens" if run.conditions.sampler else "the app's token limit"
        yield f"A reply that is cut off is kept, but not scored. Raise {limit} to see it end."
    if counts["failed"]:
        reply = next(each.reply for _, each in run.played() if each.status == "failed")
        if reply and reply.problem:
            yield f"The first failure: {shortened(without_folders(run, reply.problem), 160)}"
        yield "--retry-errors asks again for the replies that failed."
    if counts["skipped"]:
        yield "A dialogue ends at an unscored or empty reply, and its later turns are skipped."
    if counts["missing"]:
        yield "The run was stopped. The same command continues it."


def _figures(score: Score) -> tuple[str, str]:
    return f"{score.passed:,}/{score.scored:,}", with_interval(score.estimate)


def _tallied(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.most_common())


def _diagnostics(run: BenchRun, mechanics: Mechanics) -> Section:
    def row(family: Family) -> tuple[str, ...]:
        lenient = f"{family.lenient.passed:,}/{family.lenient.scored:,}"
        return family.name, *_figures(family.strict), lenient, f"{family.strict.unscored:,}"

    families = (*mechanics.families, mechanics.diagnostics)
    notes = ["Lenient allows text around the JSON, other keys, and slips of case, spacing or type."]
    if problems := mechanics.diagnostics.problems:
        notes.insert(0, f"Not one bare JSON object: {_tallied(problems)}.")
    strict, lenient = mechanics.diagnostics.strict, mechanics.diagnostics.lenient
    if strict.unscored:
        notes.insert(
            0,
            f"Of all {strict.asked:,} asked, {strict.unscored:,} unscored among them: "
            f"{strict.passed:,} right, {lenient.passed:,} leniently.",
        )
    if len(run.corpus.characters) == 1:
        notes.append("One character gives no interval.")
    return Section(
        title="Diagnostics, as strict JSON",
        header=("", "right", "rate (95%)", "lenient", "unscored"),
        rows=[row(family) for family in families],
        bars=[family.strict.estimate for family in families],
        notes=notes,
    )


def _fields(mechanics: Mechanics) -> Section:
    words = {"wrong_type": "wrong type", "unread": "no JSON", "extra": "given"}
    rows = [
        (
            f"{family.name}: {field}",
            "" if states["extra"] else f"{states['right']:,}/{states.total():,}",
            _tallied(Counter({words.get(s, s): n for s, n in states.items() if s != "right"})),
        )
        for family in mechanics.families
        for field, states in family.fields.items()
        if states["right"] < states.total()
    ]
    return Section(title="Fields with errors", header=("", "right", "errors"), rows=rows)


def _constraints(mechanics: Mechanics) -> Section:
    rows = [
        (
            f"dialogue turn {each.turn}" if each.turn else "single replies",
            *_figures(each.kept_all),
            f"{each.kept_all.unscored:,}",
            _tallied(each.broken),
        )
        for each in mechanics.constraints
    ]
    scores = [each.kept_all for each in mechanics.constraints]
    notes = ["These say nothing of a reply's quality. Turns differ in their constraints."]
    if unscored := sum(score.unscored for score in scores):
        notes.insert(
            0,
            f"Of all {sum(score.asked for score in scores):,} planned, {unscored:,} unscored "
            f"among them: {sum(score.passed for score in scores):,} kept every constraint.",
        )
    return Section(
        title="Literal constraints",
        header=("", "all kept", "rate (95%)", "unscored", "broken"),
        rows=rows,
        bars=[score.estimate for score in scores],
        notes=notes,
    )
