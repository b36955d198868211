"""What `gate` and `approve` share: running a gate with its progress shown, and reporting it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from offbook.cli.output import FAILED, INTERRUPTED, UNDECIDED, console, print_json, warn, write_page
from offbook.errors import InputError
from offbook.files import write_whole

if TYPE_CHECKING:
    from offbook.gate.entry import Entry
    from offbook.gate.profile import GateProfile
    from offbook.gate.results import Comparison
    from offbook.gate.sharding import Shard


def resolve(
    paths: Sequence[Path],
    models: Sequence[str | None],
    against: str | None,
    given: Mapping[str, object],
    *,
    approving: bool = False,
) -> tuple[list["Entry"], "GateProfile"]:
    from offbook.cartridge.reading import read_character
    from offbook.config.gating import resolve_entries, resolve_profile
    from offbook.config.options import checked_for_gate
    from offbook.gate.static.paths import cards_among

    options = checked_for_gate(given)
    profile = resolve_profile(options, "release" if approving else "pr")
    suite = options.get("suite")
    found, _ = cards_among(paths, Path(suite) if suite else None)
    cards = [read_character(path) for path in found]
    if not cards:
        raise InputError(f"{paths[0]}: this is one of Offbook's own files. Give the card itself.")
    return resolve_entries(
        cards, models or [None], against, options, approving=profile if approving else None
    ), profile


def compare(
    entries: Sequence["Entry"], profile: "GateProfile", shard: "Shard | None" = None
) -> "Comparison":
    from offbook.gate.comparing import run_gate
    from offbook.report.apps import continuing
    from offbook.report.gates.progress import GateProgress

    display = GateProgress(profile, console(stderr=True))
    try:
        with display:
            return run_gate(entries, profile, display, shard, packed=True)
    except KeyboardInterrupt:
        warn(f"Stopped, with no verdict. {continuing(*display.apps)}")
        raise SystemExit(INTERRUPTED) from None


def show_gate(comparison: "Comparison", *, as_json: bool, replies: bool = False) -> None:
    from offbook.report.gates.as_json import gate_json
    from offbook.report.gates.terminal import print_gate

    if as_json:
        print_json(gate_json(comparison, replies=replies))
    else:
        print_gate(comparison, console())


def write_reports(
    comparison: "Comparison", *, html: Path | None, junit: Path | None, markdown: Path | None
) -> None:
    from offbook.report.gates.junit import gate_junit
    from offbook.report.gates.markdown import gate_markdown

    if junit:
        write_whole(junit, gate_junit(comparison))
    if markdown:
        write_whole(markdown, gate_markdown(comparison).encode())
    if html:
        from offbook.report.gates.html import gate_html

        write_page(html, gate_html(comparison))


def exit_by_verdict(verdict: str) -> None:
    if verdict != "pass":
        raise SystemExit(FAILED if verdict == "fail" else UNDECIDED)
