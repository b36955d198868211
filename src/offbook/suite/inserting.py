"""Adding to a suite's text, in the style that it is written in. Nothing there is changed."""

from collections.abc import Sequence

import regex

from offbook.suite import layout
from offbook.suite.document import Document, parse_document, split_lines
from offbook.suite.schema import Probe

_NAMES_ON_ONE_LINE = regex.compile(
    r"""[^#]*?\bscenarios["']?\s*:[ \t]*+"""
    r"(?:\[[^\[\]#]*?(?= *\])|[\w.][^#\r\n]*?(?=\s+#|\s*$))"
)


def with_additions(
    text: str,
    document: Document,
    added: Sequence[Probe],
    marks: Sequence[str],
    scenarios: Sequence[str],
) -> str:
    found = regex.search(r"\r\n|[\r\n]", text)
    end = found[0] if found else "\n"
    if added and "probes" not in document.value:
        text += f"{end}probes:{end}"
        document = parse_document(text, "the suite")
    # Each edit lengthens one entry of `lines`, so the document's line numbers hold throughout.
    lines = split_lines(text)
    if added:
        flow = [layout.flow(layout.probe_fields(probe)) for probe in added]
        block = [line for probe in added for line in ("", *layout.probe_lines(probe))]
        _extend(lines, document, "probes", end, flow=flow, block=block)
    if added and marks and "offered" in document.value:
        _extend(lines, document, "offered", end, flow=marks, block=layout.mark_lines(marks))
    elif added and marks:
        _put_before_probes(lines, document, end, "offered", marks, layout.offered_lines(marks))
    if scenarios:
        _add_scenarios(lines, document, end, scenarios)
    return "".join(lines)


def _add_scenarios(lines: list[str], document: Document, end: str, names: Sequence[str]) -> None:
    items = [layout.flow(name) for name in names]
    at = document.line_of(("scenarios",)) - 1
    if "scenarios" not in document.value:
        _put_before_probes(lines, document, end, "scenarios", items, layout.scenario_lines(names))
    elif named := _NAMES_ON_ONE_LINE.match(lines[at]):
        comma = "" if named[0].endswith("[") else " " if named[0].endswith(",") else ", "
        typed = items if "[" in named[0] else names
        lines[at] = named[0] + comma + ", ".join(typed) + lines[at][named.end() :]
    else:
        _extend(lines, document, "scenarios", end, flow=items, block=[f"- {i}" for i in items])


def _extend(
    lines: list[str],
    document: Document,
    key: str,
    end: str,
    *,
    flow: Sequence[str],
    block: Sequence[str],
) -> None:
    """Add to the top-level list `key`, in the style that it is written in."""
    start = document.line_of((key,)) - 1
    first = document.line_of((key, 0)) - 1
    for at in range(start, first + 1):
        if opening := regex.match(rf"""(?:[^#]*?\b{key}["']?\s*:)?\s*\[""", lines[at]):
            items = "".join(f"{item},{end}  " for item in flow)
            lines[at] = opening[0] + items + lines[at][opening.end() :]
            return
    tops = [line - 1 for keys, line in document.lines.items() if len(keys) == 1]
    stop = min((line for line in tops if line > start), default=len(lines))
    margin = _indent(lines[start])
    # Comments at the margin introduce what follows; indented ones belong to the last item.
    last = max(
        at
        for at in range(start, stop)
        if lines[at].strip() and not lines[at].startswith((f"{margin}#", "..."))
    )
    dash = next((line for line in lines[start + 1 : stop] if line.lstrip().startswith("-")), None)
    indent = _indent(dash) if dash else f"{margin}  "
    if not lines[last].endswith(("\n", "\r")):
        lines[last] += end
    lines[last] += "".join(f"{indent}{line}{end}" if line else end for line in block)


def _put_before_probes(
    lines: list[str], document: Document, end: str, key: str, items: Sequence[str], block: list[str]
) -> None:
    at = document.line_of(("probes",)) - 1
    if opening := regex.match(r"(?:---\s+)?\s*\{", lines[document.line_of(()) - 1]):
        at = document.line_of(()) - 1
        lines[at] = f"{opening[0]}{key}: [{', '.join(items)}], {lines[at][opening.end() :]}"
        return
    margin = _indent(lines[at])
    while at and lines[at - 1].startswith(f"{margin}#"):
        at -= 1
    note = "".join(f"{margin}{line}{end}" for line in block)
    lines[at] = note + end + lines[at]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
