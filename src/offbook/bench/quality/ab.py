"""Two runs' free-text units, judged against each other in both orders."""

from dataclasses import replace

from offbook.bench.pairing import free_text_units, require_text
from offbook.bench.quality.findings import current_finding, keep_finding, unquoted
from offbook.bench.quality.results import NOT_WHOLE, AbResult, Match
from offbook.bench.results import BenchRun, Played, Unit
from offbook.checks.judges.pairwise.judge import PairJudge, Progress
from offbook.checks.judges.pairwise.seam import Exchange, Pair
from offbook.errors import InputError
from offbook.evidence.keeping import Keep
from offbook.evidence.store import Tables
from offbook.models.seam import Model


def units_to_judge(first: BenchRun, second: BenchRun) -> list[tuple[Unit, Unit]]:
    """Raises InputError if these runs cannot be judged, which needs no judge to tell."""
    units = free_text_units(first, second)
    require_text(first)
    require_text(second)
    if not units:
        raise InputError(f"Run {first.name} holds only diagnostics, so there is nothing to judge.")
    return units


def judge_pair(
    store: Tables,
    first: BenchRun,
    second: BenchRun,
    model: Model,
    *,
    retry_errors: bool = False,
    progress: Progress | None = None,
    keep: Keep = "all",
) -> AbResult:
    units = units_to_judge(first, second)
    whole = [(ours, theirs) for ours, theirs in units if ours.is_whole and theirs.is_whole]
    judge = PairJudge(model, store, keep=keep, retry_errors=retry_errors)
    decisions = judge.decide(
        [_pair_of(ours, theirs, first.corpus.rules) for ours, theirs in whole],
        replies=[(ours.turns[-1].reply_id, theirs.turns[-1].reply_id) for ours, theirs in whole],
        progress=progress,
    )
    decided = {ours.key: made for (ours, _), made in zip(whole, decisions, strict=True)}
    matches = [
        Match(
            unit=unit.key,
            character=unit.role.id,
            picks=made.picks if (made := decided.get(unit.key)) else None,
            reason=made.reason if made else NOT_WHOLE,
        )
        for unit, _ in units
    ]
    result = AbResult(
        first=first.name,
        second=second.name,
        models=(first.conditions.model, second.conditions.model),
        judge=judge.id,
        language=first.corpus.language,
        matches=tuple(matches),
    )
    kept = tuple(replace(match, reason=unquoted(match.reason)) for match in matches)
    keep_finding(store, "ab", (first, second), replace(result, matches=kept))
    return result


def stored_ab(store: Tables, first: BenchRun, second: BenchRun) -> AbResult | None:
    """The latest, in the order asked. None if replies or notes have changed since."""
    found = current_finding(store, "ab", (first, second), AbResult)
    return found.swapped() if found and found.first != first.name else found


def _pair_of(ours: Unit, theirs: Unit, rules: str) -> Pair:
    exchanges = (
        Exchange(ask=one.turn.ask, notes=one.turn.notes, first=_text(one), second=_text(other))
        for one, other in zip(ours.turns, theirs.turns, strict=True)
    )
    return Pair(card=f"{rules}\n\n{ours.role.card}", exchanges=tuple(exchanges))


def _text(played: Played) -> str:
    assert played.reply
    return played.reply.text
