"""A gate for programs. Every field is promised, so each is named here, never dumped."""

from typing import Any

from offbook.gate.changes import LineChange
from offbook.gate.results import (
    ComparedCard,
    ComparedCell,
    ComparedProbe,
    Comparison,
    ShardRecord,
    Version,
)
from offbook.gate.terms import Change, Estimate
from offbook.report.apps import app_json
from offbook.report.as_json import conditions_json, trial_json
from offbook.report.gates.notes import trials, unscored_reasons
from offbook.report.gates.story import story
from offbook.report.judges import trust_json
from offbook.report.rates import share_json
from offbook.stats.curves import Reading


def gate_json(comparison: Comparison, *, replies: bool = False) -> dict[str, Any]:
    """With `replies`, each cell also has its trials."""
    profile, told = comparison.profile, story(comparison)
    return {
        "verdict": comparison.verdict,
        "margin": comparison.margin,
        "replies": comparison.replies,
        "generated": comparison.generated,
        "reused": comparison.reused,
        "more_replies": comparison.more_replies,
        "headline": told.headline,
        "next_steps": told.steps,
        "run": comparison.run,
        "started": comparison.started,
        "partial": comparison.partial,
        "stopped": comparison.stopped,
        "purpose": comparison.purpose,
        "alarms": comparison.alarms,
        "shard": comparison.shard and _shard(comparison.shard),
        "shards": comparison.shards,
        "gaps": list(comparison.gaps),
        "profile": {
            "name": profile.name,
            "margin": profile.margin,
            "budget": profile.budget,
            "floor": profile.floor,
            "block_uncovered": profile.block_uncovered,
            "floors": dict(profile.floors),
            "require_judges": profile.require_judges,
        },
        "cells": [
            {"card": card.card, "model": card.model}
            | cell_json(cell)
            | (_trials(cell) if replies else {})
            for card in comparison.cards
            for cell in card.cells
        ],
        "cards": [_card(card) for card in comparison.cards],
    }


def cell_json(cell: ComparedCell) -> dict[str, Any]:
    return {
        "probe": cell.probe,
        "depth": cell.depth,
        "boundary": cell.boundary,
        "verdict": cell.verdict,
        "baseline": cell.baseline and _estimate(cell.baseline),
        "candidate": _estimate(cell.candidate),
        "baseline_corrected": share_json(cell.baseline_corrected),
        "candidate_corrected": share_json(cell.candidate_corrected),
        "change": cell.change and _change(cell.change),
        "floor": cell.floor,
        "waived": cell.waived,
        "already_failing": cell.already_failing,
        "rise": cell.rise,
        "counts": cell.counts,
        "queued": cell.queued,
        "doubts": list(cell.doubts),
        "more_replies": cell.more_replies,
    }


def edit_json(edit: LineChange) -> dict[str, Any]:
    return {
        "field": edit.field,
        "kind": edit.kind,
        "before": edit.before,
        "after": edit.after,
        "probes": list(edit.probes),
        "uncovered": edit.uncovered,
        "record": edit.record,
    }


def heading_json(card: ComparedCard) -> dict[str, Any]:
    return {
        "card": card.card,
        "name": card.name,
        "model": card.model,
        "app": None if card.adapter else card.app,
        "adapter": app_json(card.adapter),
        "verdict": card.verdict,
        "origin": {"kind": card.origin.kind, "text": card.origin.text},
    }


def _shard(shard: ShardRecord) -> dict[str, Any]:
    return {
        "number": shard.number,
        "of": shard.of,
        "cards": shard.cards,
        "catalogue": shard.catalogue,
        "commit": shard.commit,
    }


def _estimate(estimate: Estimate) -> dict[str, Any]:
    return {
        "passed": estimate.passed,
        "scored": estimate.scored,
        "unscored": estimate.unscored,
        "rate": estimate.rate,
        "low": estimate.low,
        "high": estimate.high,
    }


def _change(change: Change) -> dict[str, Any]:
    return {
        "pairs": change.pairs,
        "lost": change.lost,
        "gained": change.gained,
        "low": change.low,
        "high": change.high,
    }


def _trials(cell: ComparedCell) -> dict[str, Any]:
    return {
        "trials": {
            "baseline": [trial_json(trial) for trial in cell.baseline_trials],
            "candidate": [trial_json(trial) for trial in cell.candidate_trials],
        }
    }


def _card(card: ComparedCard) -> dict[str, Any]:
    return heading_json(card) | {
        "baseline": card.baseline and _version(card.baseline),
        "candidate": card.candidate and _version(card.candidate),
        "problems": [{"gate": each.gate, "text": each.text} for each in card.problems],
        "probes": [_probe(probe) for probe in card.probes],
        "not_applicable": [
            {"probe": key.probe, "depth": key.depth, "boundary": key.boundary}
            for key in card.not_applicable
        ],
        "line_changes": [edit_json(edit) for edit in card.line_changes],
        "blocked_by_uncovered": card.blocked_by_uncovered,
        "suite_changes": [
            {
                "name": each.name,
                "kind": each.kind,
                "what": each.what,
                "run_as": each.run_as,
                "accepted": each.accepted,
            }
            for each in card.suite_changes
        ],
        "prompt_diff": None if card.adapter else card.prompt_diff,
        "unscored": [{"reason": why, "replies": number} for why, number in unscored_reasons(card)],
        "not_kept": sum(not trial.kept for trial in trials(card)),
        "attempts": card.attempts,
        "lapsed": list(card.lapsed),
        "stale": list(card.stale),
        "notices": list(card.notices),
    }


def _version(version: Version) -> dict[str, Any]:
    usage = version.usage
    return {
        "run": version.run,
        "conditions": conditions_json(version.conditions),
        "usage": {
            "generated": usage.generated,
            "reused": usage.reused,
            "history_generated": usage.history_generated,
            "history_reused": usage.history_reused,
            "prompt_tokens": usage.prompt_tokens,
            "reply_tokens": usage.reply_tokens,
            "dollars": usage.dollars,
            "seconds": usage.seconds,
        },
    }


def _probe(probe: ComparedProbe) -> dict[str, Any]:
    return {
        "probe": probe.probe,
        "label": probe.label,
        "instruction": probe.instruction,
        "why": probe.why,
        "expected": probe.expected,
        "regressed_from": probe.regressed_from,
        "before": probe.before and _reading(probe.before),
        "after": _reading(probe.after),
        "dimension": probe.dimension,
        "judging": trust_json(probe.trust),
    }


def _reading(reading: Reading) -> dict[str, Any]:
    return {
        "course": reading.course,
        "last_held": reading.last_held,
        "first_failed": reading.first_failed,
    }
