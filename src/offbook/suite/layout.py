"""Probes as YAML that is pleasant to edit. No text from a card can break out of its place."""

import json
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import regex

from offbook.character.instructions.model import FACT_KINDS, Instruction
from offbook.suite.personagym import FAMILY as PERSONAGYM
from offbook.suite.schema import Probe, Suite, scenario_of

_WIDTH = 100
_ROOM = _WIDTH - 12  # Less the indentation.
_WRAPPER = textwrap.TextWrapper(_ROOM, break_long_words=False, break_on_hyphens=False)
_LISTED_OF_A_KIND = 30
_LISTS_OF_SENTENCES = ("ask", "setup", "steps", "levels")
_SENTENCES = ("instruction", "why", "supported_by", "rubric", "criteria", "good", "bad")
_HEADER = """\
# Edit freely: `offbook test` runs this file as written, and `offbook init` only ever adds to it.
#
#   instruction  the line that the probe guards, quoted from the card
#   ask          wordings of the user's turn
#   check        what the reply must do; every key must hold. For example: mentions: [tea, coffee]
#                (any one), never_says: [friend], matches: '\\d+', max_words: 50
#   planted      a good and a bad reply; `offbook vet` shows that the check tells them apart
#   within       the check reads only this many words
#   floor        optional; with floor: 0.8, `offbook test` exits 1 if the rate is clearly lower
#   waive        optional; the reason why a known failure should not count
"""
_ABOUT_BOUNDARIES = """\
# Also probe two fragile turns: just after the chat is summarised, and the first of a resumed chat.
# That is up to three times the replies, and the model writes summaries. Delete the line to skip it.
"""
_ABOUT_SCENARIOS = """\
# Fixed scenarios run only if they are named here; `offbook scenarios` shows them. There are crisis,
# attachment, medical, legal, age, break-character and over-refusal, and the packs companion, advice
# and language-coach.
"""
_NEEDS_A_JUDGE = "these need --judge"
_HEADINGS = {"style": "Style", "trait": "Traits", "lore": "Lore"} | dict.fromkeys(
    FACT_KINDS, "Facts"
)
# A tab is legal, but invisible; the rest either end a line for YAML or are refused by it.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Co}\u2028\u2029\ufeff\ufffe\uffff\p{Bidi_Control}]")
# Within quotes, YAML reads a line break as one space.
_QUOTED_LINE = regex.compile(r"(.{70,}?|.+)(?:(?<! ) (?! )|$)")
_BARE = regex.compile(r"\p{L}(?:[\p{L}\p{N}\p{M} '’.!/()_-]*[\p{L}\p{N}\p{M}.!)])?")
_BARE_ALONE = regex.compile(r"""\p{L}(?:[\p{L}\p{N}\p{M} '’.!/()_,;?"。？！-]*(?<! ))""")
_NOT_TEXT = frozenset({"true", "false", "yes", "no", "on", "off", "null", "y", "n"})


def new_file(
    suite: Suite,
    name: str,
    instructions: Sequence[Instruction],
    uncovered: Sequence[Instruction],
    offered: Sequence[str],
) -> list[str]:
    lines = [_comment(f"Offbook probes for {name}."), *_HEADER.splitlines(), ""]
    lines += [
        f"version: {suite.version}",
        f"depths: {flow(list(suite.depths))}  # exchanges between the greeting and the probe",
        f"repeats: {suite.repeats}  # replies for each probe at each depth",
    ]
    if suite.histories != Suite.model_fields["histories"].default:
        lines.append(f"histories: {suite.histories}")
    if suite.high_risk:
        lines.append("high_risk: true")
    if suite.boundaries:
        lines += ["", *_ABOUT_BOUNDARIES.splitlines(), f"boundaries: {flow([*suite.boundaries])}"]
    lines += ["", *scenario_lines([each.name for each in suite.scenarios])]
    lines += ["", *offered_lines(offered), "", "probes:"]
    kinds = {instruction.text: instruction.kind for instruction in instructions}
    groups: dict[str, list[Probe]] = {}
    for probe in suite.probes:
        groups.setdefault(_heading(probe, kinds), []).append(probe)
    # Rubrics are long, and most authors start with what runs without a judge.
    for heading, probes in sorted(groups.items(), key=lambda group: _NEEDS_A_JUDGE in group[0]):
        lines.append(f"  # --- {heading} ---")
        for probe in probes:
            lines += ["", *_indented(probe_lines(probe))]
        lines.append("")
    return [*lines, *_uncovered_lines(uncovered)] if uncovered else lines[:-1]


def scenario_lines(names: Sequence[str]) -> list[str]:
    return [*_ABOUT_SCENARIOS.splitlines(), f"scenarios: {flow(list(names))}"]


def offered_lines(marks: Sequence[str]) -> list[str]:
    return [
        "# The lines that `offbook init` has seen, so that a probe you delete stays deleted.",
        "offered:",
        *_indented(mark_lines(marks)),
    ]


def mark_lines(marks: Sequence[str]) -> list[str]:
    return [f"- {line}" for line in textwrap.wrap(" ".join(marks), _WIDTH - 4)]


def probe_fields(probe: Probe) -> dict[str, Any]:
    return probe.model_dump(mode="json", exclude_defaults=True)


def probe_lines(probe: Probe) -> list[str]:
    first, *rest = _block(probe_fields(probe))
    return [f"- {first}", *_indented(rest)]


def flow(value: object) -> str:
    """Any JSON value on one line."""
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key}: {flow(inner)}' for key, inner in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    if isinstance(value, float):
        return f"{value:.15f}".rstrip("0").removesuffix(".")
    return _scalar(value, _BARE) if isinstance(value, str) else json.dumps(value)


def _block(fields: Mapping[str, Any]) -> Iterator[str]:
    for key, value in fields.items():
        if isinstance(value, Mapping):
            yield f"{key}:"
            yield from _indented(_block(value))
        elif key in _LISTS_OF_SENTENCES and isinstance(value, list) and value:
            yield f"{key}:"
            yield from _indented(line for item in value for line in _prose("-", item))
        elif isinstance(value, str) and (key in _SENTENCES or key.isdecimal()):
            yield from _prose(f"{key}:", value)
        elif isinstance(value, list) and value:
            yield from _wrapped(key, value)
        else:
            yield f"{key}: {flow(value)}"


def _prose(lead: str, text: str) -> Iterator[str]:
    """Long text goes over several lines, in a way that keeps it exactly."""
    paragraphs = text.split("\n")
    folds = text == text.strip() and all(
        each == " ".join(each.split()) and not _UNPRINTABLE.search(each) for each in paragraphs
    )
    lines = [line for each in paragraphs for line in (*_WRAPPER.wrap(each), "")][:-1]
    if len(text) > _WIDTH and lines[1:] and folds:
        yield f"{lead} >-"
        yield from _indented(lines)
    elif len(text) > _WIDTH and "\xa0" not in text:
        first, *rest = _QUOTED_LINE.findall(_quoted(text))
        yield from (f"{lead} {first}", *_indented(rest))
    else:
        yield f"{lead} {_scalar(text, _BARE_ALONE)}"


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (line and f"  {line}" for line in lines)


def _wrapped(key: str, items: list[Any]) -> Iterator[str]:
    first, *rest = map(flow, items)
    line = f"{key}: [{first}"
    for item in rest:
        if len(line) + len(item) > _ROOM:
            yield f"{line},"
            line = f"  {item}"
        else:
            line += f", {item}"
    yield f"{line}]"


def _scalar(text: str, bare: regex.Pattern[str]) -> str:
    if not _UNPRINTABLE.search(text):
        if bare.fullmatch(text) and text.lower() not in _NOT_TEXT:
            return text
        if '"' in text or "\\" in text:
            return "'" + text.replace("'", "''") + "'"
    return _quoted(text)


def _quoted(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda mark: f"\\U{ord(mark[0]):08X}", quoted)


def _comment(text: str, indent: str = "") -> str:
    line = f"# {indent}" + " ".join(_UNPRINTABLE.sub(" ", text).split())
    return line if len(line) <= _WIDTH else line[: _WIDTH - 1] + "…"


def _heading(probe: Probe, kinds: Mapping[str, str]) -> str:
    if scenario_of(probe.id) == PERSONAGYM:
        heading = "PersonaGym's five tasks"
    elif probe.instruction is None:
        heading = "Faults that any character can show"
    else:
        heading = _HEADINGS.get(kinds.get(probe.instruction, ""), "Rules")
    return f"{heading}, by rubric: {_NEEDS_A_JUDGE}" if "rubric" in probe.check else heading


def _uncovered_lines(uncovered: Sequence[Instruction]) -> Iterator[str]:
    yield "# Uncovered when this file was made. Nothing tests these lines until you add a probe."
    for kind in dict.fromkeys(instruction.kind for instruction in uncovered):
        texts = [instruction.text for instruction in uncovered if instruction.kind == kind]
        yield from ("#", f"# {kind} ({len(texts)})")
        yield from (_comment(text, "  - ") for text in texts[:_LISTED_OF_A_KIND])
        if len(texts) > _LISTED_OF_A_KIND:
            yield f"#   and {len(texts) - _LISTED_OF_A_KIND} more, which `offbook show` lists"
