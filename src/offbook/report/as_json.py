"""A measurement for programs. Every field is promised, so each is named here, never dumped."""

from typing import Any

from offbook.character.instructions.model import Place
from offbook.report.account import logs_json
from offbook.report.apps import app_json
from offbook.report.judges import trust_json
from offbook.report.passages import passages_json
from offbook.report.rates import rate_json, share_json
from offbook.run.results import Cell, Conditions, Control, Curve, Measurement, Trial

VERSION = 1


def measurement_json(measurement: Measurement, *, replies: bool = False) -> dict[str, Any]:
    """With `replies`, each cell and control also has its trials."""
    usage = measurement.usage
    return {
        "version": VERSION,
        "run": measurement.run,
        "started": measurement.started,
        "graded": measurement.graded,
        "finished": measurement.finished,
        "replies": {"generated": usage.generated, "reused": usage.reused},
        "cells": [
            _cell(cell) | {"advisory": curve.advisory} | _trials(cell, replies)
            for curve in measurement.curves
            for cell in curve.cells + curve.boundary_cells
        ],
        "not_applicable": [
            {"probe": key.probe, "depth": key.depth, "boundary": key.boundary}
            for key in measurement.not_applicable
        ],
        "curves": [_curve(curve) for curve in measurement.curves],
        "controls": [
            _control(curve.probe, curve.control) | _trials(curve.control, replies)
            for curve in measurement.curves
            if curve.control
        ],
        "control_arm": [
            _control(curve.probe, curve.removal)
            | {"effect": curve.removal.effect}
            | _trials(curve.removal, replies)
            for curve in measurement.curves
            if curve.removal
        ],
        "instructions": [
            {
                "text": entry.instruction.text,
                "kind": entry.instruction.kind,
                "places": _places(entry.instruction.places),
                "probes": list(entry.probes),
            }
            for entry in measurement.coverage
        ],
        "conflicts": [
            {"about": each.about, "quotes": list(each.quotes), "places": _places(each.places)}
            for each in measurement.conflicts
        ],
        "depths": [
            {
                "depth": each.depth,
                "prompt_tokens": each.prompt_tokens,
                "card_share": each.card_share,
                "dropped": list(each.dropped),
            }
            for each in measurement.depths
        ],
        "conditions": conditions_json(measurement.conditions),
        "usage": {
            "control_replies": {
                "generated": usage.control_generated,
                "reused": usage.control_reused,
            },
            "history_replies": {
                "generated": usage.history_generated,
                "reused": usage.history_reused,
            },
            "prompt_tokens": usage.prompt_tokens,
            "reply_tokens": usage.reply_tokens,
            "dollars": usage.dollars,
            "command_dollars": usage.command_dollars,
            "seconds": usage.seconds,
        },
        "duplicate_share": measurement.duplicate_share,
        "notices": list(measurement.notices),
    }


def _cell(cell: Cell) -> dict[str, Any]:
    return {
        "probe": cell.probe,
        "depth": cell.depth,
        "boundary": cell.boundary,
        **rate_json(cell),
        "unscored": cell.unscored,
        "corrected": share_json(cell.corrected),
        "planned": cell.planned,
        "standing": cell.standing,
        "waived": cell.waived,
        "wordings": [
            {"ask": ask, "passed": rate.passed, "scored": rate.scored}
            for ask, rate in cell.wordings.items()
        ],
    }


def _control(probe: str, control: Control) -> dict[str, Any]:
    return {
        "probe": probe,
        "kind": control.kind,
        **rate_json(control),
        "unscored": control.unscored,
        "standing": control.standing,
    }


def _curve(curve: Curve) -> dict[str, Any]:
    return {
        "probe": curve.probe,
        "instruction": curve.instruction,
        "why": curve.why,
        "expected": curve.expected,
        "floor": curve.floor,
        "within": curve.within,
        "course": curve.course,
        "last_held": curve.last_held,
        "first_failed": curve.first_failed,
        "dimension": curve.dimension,
        "advisory": curve.advisory,
        "judging": trust_json(curve.trust),
    }


def _trials(owner: Cell | Control, wanted: bool) -> dict[str, Any]:
    return {"trials": [trial_json(trial) for trial in owner.trials]} if wanted else {}


def trial_json(trial: Trial) -> dict[str, Any]:
    reply, grade = trial.reply, trial.grade
    messages = [{"role": each.role, "content": each.content} for each in trial.messages]
    return {
        "repeat": trial.repeat,
        "ask": trial.ask,
        "history": trial.history,
        "seed": trial.seed,
        "kept": trial.kept,
        "messages": messages if trial.kept else None,
        "summary": trial.summary,
        "retrieved": None if trial.retrieved is None else passages_json(trial.retrieved),
        "reply": {
            "text": reply.text if trial.kept else None,
            "finish": reply.finish,
            "reasoning": reply.reasoning if trial.kept else None,
            "problem": reply.problem,
            "prompt_tokens": reply.prompt_tokens,
            "reply_tokens": reply.reply_tokens,
        },
        "grade": {
            "passed": grade.passed,
            "reason": grade.reason,
            "span": list(grade.span) if grade.span else None,
        },
    }


def _places(places: tuple[Place, ...]) -> list[dict[str, Any]]:
    return [{"field": place.field, "start": place.start, "end": place.end} for place in places]


def conditions_json(conditions: Conditions) -> dict[str, Any]:
    cartridge = conditions.cartridge
    return {
        "card": {
            "file": conditions.card_file,
            "name": conditions.card_name,
            "id": conditions.card_id,
            "version": conditions.card_version,
            "hash": conditions.card_hash,
        },
        "cartridge": cartridge
        and {
            "hash": conditions.card_hash,
            "knowledge": cartridge.knowledge,
            "records": cartridge.records,
            "embedding_model": cartridge.embedding_model,
        },
        "suite": {"file": conditions.suite_file, "hash": conditions.suite_hash},
        "model": {
            "spec": conditions.model,
            "pack": conditions.pack,
            "default": conditions.default_model,
            "identity": conditions.model_identity,
            "details": dict(conditions.model_details),
            "context_tokens": conditions.context_tokens,
            "sampler": dict(conditions.sampler),
        },
        "adapter": app_json(conditions.adapter),
        "app": None if conditions.adapter else conditions.app,
        "history": conditions.history,
        "logs": logs_json(conditions.logs),
        "template_version": None if conditions.adapter else conditions.template_version,
        "seed": conditions.seed,
        "user": conditions.user,
        "offbook_version": conditions.offbook_version,
    }
