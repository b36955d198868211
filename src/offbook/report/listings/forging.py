"""What `forge` and `certify` are doing, and what they did."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from rich.console import Console

from offbook.cartridge.folder import CERTIFICATION_LOG, PERSONA
from offbook.cartridge.reading import Cartridge
from offbook.forge.certifying.log import TITLES
from offbook.forge.certifying.results import Certificate
from offbook.forge.forging import Forged
from offbook.forge.watcher import ForgeWatcher, Progress
from offbook.phrases import counted, listed
from offbook.report.meter import Meter
from offbook.report.sheet import Sheet

_DOCUMENTS = ("new", "changed", "unchanged", "removed", "held")
_ADVICE = {
    "not_run": "To finish, run: offbook certify {folder} --model SPEC",
    "undecided": "Too many replies were unscored. Run it again, or raise --max-tokens.",
    "failed": "Each query and its result is in {log}.",
}
_NAME_IT = 'A model knows its name only if the persona says it, as in "Your name is {{char}}."'


class ForgeDisplay(ForgeWatcher):
    def __init__(self, console: Console) -> None:
        self._meter, self._sheet = Meter(console), Sheet(console)

    @contextmanager
    def phase(self, doing: str, things: str) -> Iterator[Progress]:
        def show(done: int, total: int) -> None:
            status = f"{done:,} of {total:,} {things}" if total else f"{done:,} {things}"
            self._meter.show(doing, status, done=done if total else 0, total=total or 1)

        self._meter.say(f"{doing}…")
        self._meter.show(doing, "", done=0, total=1)
        self._meter.start()
        try:
            yield show
        finally:
            self._meter.stop()

    def notice(self, text: str) -> None:
        self._sheet.unwrapped(f"  {text}")


def forged_json(forged: Forged) -> dict[str, object]:
    changes = forged.changes
    return {
        "documents": {name: getattr(changes, name) for name in _DOCUMENTS},
        "embedded": forged.embedded,
        "reused": forged.reused,
        "persona": forged.persona,
        "skipped": [asdict(each) for each in forged.skipped],
        "held_records": dict(changes.held_records),
        "dropped_records": dict(changes.dropped_records),
    }


def certificate_json(cartridge: Cartridge, certificate: Certificate) -> dict[str, object]:
    return {
        "name": cartridge.manifest.agent_name,
        "folder": str(cartridge.path),
        "layers": cartridge.layer_sizes(),
        "certified": certificate.certified,
        "content_hash": certificate.content_hash,
        "queries": certificate.searches,
        "checks": {
            each.check: {"state": each.state, "summary": each.summary}
            for each in certificate.checks
        },
    }


def forged_text(forged: Forged) -> str:
    cartridge = forged.cartridge
    documents = [f"{n:,} {name}" for name in _DOCUMENTS if (n := getattr(forged.changes, name))]
    if failed := sum(each.kind == "failed" for each in forged.skipped):
        documents.append(f"{failed:,} unreadable")
    layers = [f"{size:,} {layer}" for layer, size in cartridge.layer_sizes().items() if size]
    persona = {
        "card": f"the card, now in {cartridge.path / PERSONA}",
        "starter": f"a starter. Edit {cartridge.path / PERSONA} to make it your own",
        "kept": "as it was",
    }
    return (
        f"\nForged {cartridge.manifest.agent_name} in {cartridge.path}\n"
        f"  Documents: {listed(documents or ['none'])}\n"
        f"  Chunks:    {listed(layers)}\n"
        f"  Vectors:   {forged.embedded:,} embedded, {forged.reused:,} reused\n"
        f"  Persona:   {persona[forged.persona]}"
    )


def certificate_text(cartridge: Cartridge, certificate: Certificate) -> str:
    verdict = "Certified" if certificate.certified else "Not certified"
    lines = ["", f"{verdict}, after {counted(certificate.searches, 'query', 'queries')}"]
    for each in certificate.checks:
        lines += (
            f"  {each.state.replace('_', ' '):<10} {TITLES[each.check]}",
            f"{'':13}{each.summary}",
        )
    states = {each.state for each in certificate.checks}
    log = cartridge.path / CERTIFICATION_LOG
    lines += (
        advice.format(folder=shlex.quote(str(cartridge.path)), log=log)
        for state, advice in _ADVICE.items()
        if state in states
    )
    if any(each.check == "persona" and each.state == "failed" for each in certificate.checks):
        lines.append(_NAME_IT)
    return "\n".join(lines)
