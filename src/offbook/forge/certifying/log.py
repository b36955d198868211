"""`certification_log.txt`. It holds no date, so the same results give the same file."""

import re

from offbook.cartridge.certification import certification_of, log_head, read_log
from offbook.cartridge.reading import Cartridge
from offbook.forge.certifying.results import Certificate, Checked, CheckName, Query

TITLES: dict[CheckName, str] = {
    "names": "Exact names come first",
    "layers": "Layer filters are clean",
    "persona": "The persona overrides the model's default",
}

_LONGEST_LINE = 400
_MARKS = {True: "pass", False: "FAIL", None: "----"}
_PERSONA_PASSED = re.compile(rf"^3\. {TITLES['persona']}: passed\n(.*)\n((?:.*\n)*)", re.MULTILINE)
_QUERY = re.compile(r"^(pass|FAIL|----)  (.*)\n((?:      .*\n)*)", re.MULTILINE)


def log_text(cartridge: Cartridge, certificate: Certificate) -> str:
    sizes = ", ".join(
        f"{layer} {size:,}" for layer, size in cartridge.layer_sizes().items() if size
    )
    lines = [
        f"Cartridge: {_plain(cartridge.manifest.agent_name)}",
        f"Records: {sizes}",
        f"Embedding model: {_plain(cartridge.manifest.embedding_model)}",
        f"Queries to the index: {certificate.searches}",
    ]
    for number, checked in enumerate(certificate.checks, start=1):
        lines += "", f"{number}. {TITLES[checked.check]}: {checked.state.replace('_', ' ')}"
        lines += map(_plain, (checked.summary, *checked.method))
        lines += [""] if checked.queries else []
        for query in checked.queries:
            lines.append(f"{_MARKS[query.passed]}  {_plain(query.asked)}")
            lines += (f"      {_plain(line)}" for line in query.found)
    head = log_head(cartridge, certified=certificate.certified)
    return head + "".join(f"{line}\n" for line in lines)


def standing_override(cartridge: Cartridge) -> Checked | None:
    """The third check as it was logged, if it passed on this very content."""
    logged = _PERSONA_PASSED.search(read_log(cartridge))
    if not logged or certification_of(cartridge) not in ("certified", "not_certified"):
        return None
    grades = {mark: grade for grade, mark in _MARKS.items()}
    return Checked(
        check="persona",
        state="passed",
        summary=logged[1],
        method=tuple(logged[2].partition("\n\n")[0].splitlines()),
        queries=tuple(
            Query(grades[mark], asked, tuple(found.splitlines()))
            for mark, asked, found in _QUERY.findall(logged[2])
        ),
    )


def _plain(text: str) -> str:
    """One line that can neither pass for the log's own nor drive a terminal."""
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 1]}…"
