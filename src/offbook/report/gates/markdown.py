"""A gate as a pull-request comment."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from offbook.gate.changes import LineChange
from offbook.gate.results import ComparedCard, ComparedCell, Comparison
from offbook.gate.terms import Verdict
from offbook.phrases import counted, listed, shortened
from offbook.report.boundaries import BOUNDARIES, cell_name
from offbook.report.gates import cells, edits
from offbook.report.gates.findings import Finding
from offbook.report.gates.fitting import Block, fitted, size
from offbook.report.gates.notes import Note
from offbook.report.gates.pairs import OUTCOMES, WITHHELD, follows_real_chats, quotation, reason
from offbook.report.gates.story import INTERVALS, Chapter, Row, Story, story
from offbook.report.judges import brief
from offbook.report.markdown import escaped, fenced, prose
from offbook.report.passages import titles
from offbook.report.paths import Redactor
from offbook.run.results import Trial

MARKER = "<!-- offbook-gate -->"

# GitHub takes 65,536 characters. The rest is for saying what was left out, and for a line that
# a workflow adds.
_ROOM = 64_000
_SIGNS: dict[Verdict, str] = {"pass": "✅", "fail": "❌", "undecided": "❔"}
_UNFOLDED = 3  # Items of a list that are shown without a click.

_Redact = Callable[[str], str]


def gate_markdown(comparison: Comparison) -> str:
    told = story(comparison)
    redact = Redactor(*(version.conditions for version in comparison.versions))
    head = _head(comparison.verdict, told, redact)
    foot = f"<sub>Offbook {escaped(comparison.run)}. {told.cost} {INTERVALS}</sub>\n"
    many = len(told.chapters) > 1
    blocks = [_overview(told, redact)] if many else []
    for index, chapter in enumerate(told.chapters):
        model = escaped(shortened(redact(chapter.card.model), 80))
        card = escaped(shortened(redact(chapter.card.card), 80))
        heading = f"### {_SIGNS[chapter.card.verdict]} {card} on {model}\n\n" if many else ""
        unfolded = _UNFOLDED if index == 0 else int(index < _UNFOLDED)
        blocks += [
            replace(block, heading=heading)
            for block in _chapter(chapter, comparison.margin, unfolded, redact)
        ]
    body, left_out = fitted(blocks, _ROOM - size(head + foot))
    if left_out:
        what = listed(counted(number, noun) for noun, number in left_out.items())
        body += f"**Left out to fit a comment:** {what}. See `offbook report --html FILE`.\n\n"
    return head + body + foot


def _row(*columns: str) -> str:
    return f"| {' | '.join(columns)} |\n"


def _header(*columns: str) -> str:
    return _row(*columns) + "|" + "---|" * len(columns) + "\n"


def _folded(summary: str, block: Block) -> Block:
    """`summary` is HTML, so it holds only Offbook's own words."""
    opening = f"<details><summary>{summary}</summary>\n\n{block.opening}"
    return replace(block, opening=opening, closing="\n</details>\n")


def _sentence(text: str) -> str:
    return prose(shortened(text, 1_000))


def _title(chapter: Chapter, redact: _Redact) -> str:
    return f"<b>{escaped(chapter.name)}</b> {_sentence(redact(chapter.setting))}"


def _head(verdict: Verdict, told: Story, redact: _Redact) -> str:
    only = f"{_title(told.chapters[0], redact)}. " if len(told.chapters) == 1 else ""
    paragraphs = [
        f"## {_SIGNS[verdict]} {verdict.capitalize()}: {escaped(shortened(told.headline, 400))}",
        _sentence(redact(told.detail)),
        _sentence(told.tally),
        only + prose(told.terms),
        *(f"> {prose(warning)}" for warning in told.warnings),
        f"**Next:** {_sentence(' '.join(told.steps))}" if told.steps else "",
    ]
    return f"{MARKER}\n" + "".join(f"{each}\n\n" for each in paragraphs if each)


def _overview(told: Story, redact: _Redact) -> Block:
    rows = [
        _row(f"{_SIGNS[each.card.verdict]} {each.card.verdict}", _title(each, redact))
        for each in told.chapters
    ]
    return Block(rank=2, noun="card", items=rows, share=100, opening=_header("Verdict", "Card"))


def _chapter(chapter: Chapter, margin: float, unfolded: int, redact: _Redact) -> Iterator[Block]:
    card = chapter.card
    problems = [f"- {each.gate}: {_sentence(redact(each.text))}\n" for each in card.problems]
    unrun = "" if card.candidate else ", so the card was not run"
    yield Block(rank=1, noun="problem", items=problems, opening=f"**Problems{unrun}**\n\n")
    failures = [_failure(card, finding) for finding in chapter.failures]
    yield Block(rank=0, noun="failure", items=failures[:unfolded])
    rest = Block(rank=5, noun="failure", items=failures[unfolded:])
    yield _folded(counted(len(rest.items), "more failure" if unfolded else "failure"), rest)
    yield _undecided(chapter, margin)
    yield from (_note(note, str if note.quotes_card else redact) for note in chapter.notes)
    yield _changes(chapter)
    yield _table(chapter)
    diff = [fenced(card.prompt_diff, "diff")] if card.prompt_diff else []
    yield _folded("The opening prompt", Block(rank=8, noun="prompt diff", items=diff, share=0))


def _undecided(chapter: Chapter, margin: float) -> Block:
    rows = [
        _row(_full_name(cell), escaped(cells.figures(cell)), cells.outlook(cell, margin))
        for cell in chapter.undecided
    ]
    header = _header("Undecided", "Pass rate", "Why")
    block = Block(rank=3, noun="undecided cell", items=rows, opening=header)
    if chapter.card.verdict == "undecided" and len(rows) <= _UNFOLDED:
        return block
    return _folded(counted(len(rows), "undecided cell"), block)


def _note(note: Note, redact: _Redact) -> Block:
    lines = [f"- {_sentence(redact(line))}\n" for line in note.lines]
    block = Block(
        rank=4, noun="note", items=lines, opening=f"{prose(note.meaning)}\n\n".lstrip("\n")
    )
    if note.pressing and len(lines) <= _UNFOLDED:
        return replace(block, opening=f"**{note.title}.** {prose(note.meaning)}".rstrip() + "\n\n")
    return _folded(f"{note.title} ({len(lines):,})" if lines[1:] else note.title, block)


def _full_name(cell: ComparedCell) -> str:
    return escaped(f"{shortened(cell.probe, 60)} at {cell_name(cell)}")


def _failure(card: ComparedCard, finding: Finding) -> str:
    probe = finding.probe
    lines = [
        f"#### {escaped(shortened(probe.label, 200))}\n",
        f"**{escaped(finding.sentence)}** {finding.holding}\n",
        *(
            f"- {_full_name(cell)}: {escaped(f'{cells.figures(cell)}. {cells.evidence(cell)}')}"
            for cell in finding.cells
        ),
        *([f"- {escaped(brief(probe.trust))}"] if probe.trust else []),
        *(
            f"- {escaped(edits.title(edit)) if edit.record else 'Edit'}: {_edit(edit)}"
            for edit in finding.edits[:_UNFOLDED]
        ),
        "",
    ]
    if finding.example and follows_real_chats(card, finding.example[0]):
        lines.append(f"{WITHHELD}\n")
    elif finding.example:
        cell, pair = finding.example
        seed = ", with the same seed" if pair.before else ""
        lines += [
            f"Asked at {cell_name(cell)}{seed}: “{escaped(shortened(pair.trial.ask, 200))}” "
            f"Expected: {escaped(shortened(probe.expected, 200))}.\n",
            _header(*(f"{n.capitalize()}: {OUTCOMES[t.grade.passed]}" for n, t in pair.sides))
            + _row(*(_reply(trial) for _, trial in pair.sides)),
        ]
    return "\n".join(lines) + "\n"


def _reply(trial: Trial) -> str:
    said = "".join(
        f"<ins><b>{escaped(text)}</b></ins>" if kind == "violation" else escaped(text)
        for text, kind in quotation(trial, 320)
    )
    retrieved = "" if trial.retrieved is None else f"Retrieved: {titles(trial.retrieved)}"
    beneath = filter(None, (reason(trial), shortened(retrieved, 600)))
    return said + "".join(f"<br><sub>{escaped(line)}</sub>" for line in beneath)


def _edit(edit: LineChange) -> str:
    wordings = edits.wordings(edit, 300)
    said = []
    for sign, stretches in wordings:
        tag = {"-": "del", "+": "ins", "~": "span"}[sign]
        said.append(
            "".join(
                f"<{tag}>{escaped(text)}</{tag}>"
                if changed or len(wordings) == 1
                else escaped(text)
                for text, changed in stretches
            )
        )
    return " → ".join(said)


def _changes(chapter: Chapter) -> Block:
    rows = [
        _row(
            escaped(edits.title(each)),
            _edit(each),
            escaped(shortened(", ".join(each.probes), 200)) or "none",
        )
        for each in chapter.card.line_changes
    ]
    header = _header("Where", "Edit", "Probes")
    block = Block(rank=7, noun="changed line", items=rows, share=0, opening=header)
    return _folded(counted(len(rows), "changed line"), block)


def _table(chapter: Chapter) -> Block:
    depths = chapter.depths
    rows: list[str] = []
    for dimension, some in chapter.rows.items():
        title = _row(f"<b>{escaped(dimension)}</b>", *[""] * len(depths)) if dimension else ""
        first, *rest = [_table_row(row, depths) for row in some] or [""]
        rows += filter(None, [title + first, *rest])
    header = _header("Instruction", *(f"Depth {depth}" for depth in depths))
    block = Block(rank=6, noun="table row", items=rows, share=0, opening=header)
    return _folded(f"Every cell ({len(chapter.card.cells):,})", block)


def _table_row(row: Row, depths: list[int]) -> str:
    probe = row.finding.probe
    which = shortened(probe.probe, 60)
    if row.boundary:
        which += f", {BOUNDARIES[row.boundary].when}"
    if probe.trust:
        which += f". {brief(probe.trust)}"
    figures = (_figure(row.cells[depth]) if depth in row.cells else "" for depth in depths)
    return _row(f"{escaped(shortened(probe.label, 100))}<br><sub>{escaped(which)}</sub>", *figures)


def _figure(cell: ComparedCell) -> str:
    kind = cells.state(cell)
    word = cells.LOOKS[kind].word
    if kind in (*cells.FAILING, "undecided"):
        word = f"**{word}**"
    return f"{escaped(cells.rates(cell))} {word}<br><sub>{cells.counts(cell)}</sub>"
