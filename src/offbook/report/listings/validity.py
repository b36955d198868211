"""Whether cards are valid, how they fit each model pack, and how their prompts have changed."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from offbook import limits
from offbook.gate.static.snapshots import Snapshot
from offbook.gate.static.validating import OnPack, Validity
from offbook.phrases import counted
from offbook.prompt.setting import TEMPLATE_VERSION
from offbook.report.passages import CERTIFICATIONS


def validity_json(results: Sequence[Validity], passed_over: Sequence[Path]) -> dict[str, object]:
    return {
        "valid": not any(result.findings.problems for result in results),
        "template_version": TEMPLATE_VERSION,
        "cards": [_card_json(result) for result in results],
        "passed_over": [str(path) for path in passed_over],
    }


def _card_json(result: Validity) -> dict[str, object]:
    problems = result.findings.problems
    return {
        "file": str(result.path),
        "valid": not problems,
        "problems": [problem.text for problem in problems],
        "warnings": result.findings.warnings,
        "certification": result.certification,
        "gates": {
            "schema": all(problem.gate != "schema" for problem in problems),
            "projection": all(problem.gate != "projection" for problem in problems)
            if result.packs
            else None,
        },
        "projections": [_pack_json(pack) for pack in result.packs],
        "snapshots": [_snapshot_json(pack.snapshot) for pack in result.packs if pack.snapshot],
    }


def _pack_json(pack: OnPack) -> dict[str, object]:
    return {
        "model": pack.model,
        "app": pack.app,
        "turns": pack.turns,
        "context_tokens": pack.context_tokens,
        "prompt_tokens": pack.projection.tokens,
        "exact_tokens": pack.projection.exact_tokens,
        "exchanges": pack.projection.exchanges,
        "unchecked": pack.unchecked,
    }


def _snapshot_json(snapshot: Snapshot) -> dict[str, object]:
    return {
        "file": str(snapshot.path),
        "status": snapshot.status,
        "updated": snapshot.updated,
        "diff": snapshot.diff,
    }


def validity_text(results: Sequence[Validity], passed_over: Sequence[Path]) -> str:
    lines = []
    for result in results:
        findings = result.findings
        lines.append(f"{result.path}: {'invalid' if findings.problems else 'valid'}")
        lines += [f"  error: {problem.text}" for problem in findings.problems]
        lines += [f"  warning: {warning}" for warning in findings.warnings]
        lines += [f"  {line}" for pack in result.packs for line in _pack_lines(pack)]
        if result.certification:
            lines.append(f"  {CERTIFICATIONS[result.certification]}")
    if passed_over:
        lines.append(f"Passed over {counted(len(passed_over), 'file')} that Offbook keeps itself.")
    return "\n".join(lines)


def _pack_lines(pack: OnPack) -> Iterator[str]:
    tokens, exchanges = pack.projection.tokens, pack.projection.exchanges
    where = f"{pack.app} on {pack.model}" if pack.model else pack.app
    if tokens is None:
        yield f"{where}: there is no prompt."
    elif exchanges is None:
        yield f"{where}: opens with about {tokens:,} tokens."
    else:
        some = "at least" if exchanges == limits.DEPTH else "about"
        yield (
            f"{where}: opens with about {tokens:,} tokens of {pack.context_tokens:,}, "
            f"with room for {some} {counted(exchanges, 'exchange')}."
        )
    yield from (f"  Not checked: {what}" for what in pack.unchecked)
    if (snapshot := pack.snapshot) and snapshot.diff:
        yield "  The prompt has changed:"
        yield from (f"    {line}".rstrip() for line in snapshot.diff.split("\n"))
    if snapshot and snapshot.updated:
        yield f"  Wrote {snapshot.path}."
