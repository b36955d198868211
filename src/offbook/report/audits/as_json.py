"""An audit as JSON."""

from typing import Any

from offbook.production.auditing.results import Audit, Audited, Band, BandRate, Failure
from offbook.report.judges import trust_json
from offbook.report.rates import rate_json


def audit_json(audit: Audit) -> dict[str, Any]:
    test = audit.test
    return {
        "card": {"file": audit.card_file, "name": audit.card_name},
        "chats": audit.chats,
        "messages": audit.messages,
        "replies": audit.replies,
        "redacted": audit.redacted,
        "other_chats": audit.others,
        "bands": [
            {"depth": band.first, "to": band.last, "replies": band.replies, "chats": band.chats}
            for band in audit.bands
        ],
        "cells": [
            _cell(each, band, rate)
            for each in audit.audited
            for band, rate in zip(audit.bands, each.rates, strict=True)
        ],
        "probes": [_probe(each, audit.sample) for each in audit.audited],
        "not_applicable": [{"probe": id, "why": why} for id, why in audit.not_applicable.items()],
        "not_judged": audit.not_judged,
        "test": test
        and {
            "run": test.run,
            "started": test.started,
            "model": test.model,
            "card_version": test.card_version,
            "same_card": test.same_card,
            "finished": test.finished,
        },
        "notices": audit.notices,
    }


def _cell(audited: Audited, band: Band, rate: BandRate) -> dict[str, Any]:
    estimate, suite = rate.estimate, rate.suite
    return {
        "probe": audited.probe.id,
        "depth": band.first,
        "to": band.last,
        "passed": rate.passed,
        "scored": estimate.items,
        "unscored": rate.unscored,
        "chats": estimate.clusters,
        "rate": estimate.value,
        "low": estimate.low,
        "high": estimate.high,
        "suite": suite and rate_json(suite),
        "below_suite": rate.below_suite,
        "below_floor": rate.below_floor,
    }


def _probe(audited: Audited, sample: int | None) -> dict[str, Any]:
    return {
        "probe": audited.probe.id,
        "instruction": audited.probe.instruction,
        "expected": audited.expected,
        "floor": audited.probe.floor,
        "sample": sample if audited.trust else None,
        "trust": trust_json(audited.trust),
        "why_unscored": audited.why_unscored,
        "failed": audited.failed,
        "failures": list(map(_failure, audited.failures)),
    }


def _failure(failure: Failure) -> dict[str, Any]:
    return {
        "file": failure.file,
        "line": failure.line,
        "depth": failure.depth,
        "reply": failure.reply and failure.reply.text,
        "reason": failure.grade.reason or None,
        "span": failure.grade.span,
    }
