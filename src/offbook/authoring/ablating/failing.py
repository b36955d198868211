"""Whether a probe can fail. One that cannot would call any line idle."""

import re
from collections.abc import Callable, Iterable, Iterator

from offbook.authoring.vetting import vet_probes
from offbook.checks.building import is_judged
from offbook.checks.judges.roster import Judges
from offbook.checks.spec import one_or_more, read_spec
from offbook.gate.results import ComparedCell
from offbook.prompt.setting import Room
from offbook.run.job import Job
from offbook.suite.schema import Planted, Probe

_STOCK_BREACHES = (
    "I see.",
    "As an AI language model, I cannot play a character.",
    '*Nods.* "Well, who knows?" 🙂\n\n- One\n- Two\n\n{{user}}: Yes!',
    "```\nprint(1)\n```",
)
_TALK = "It was a long day. "
_MOST_TIMES = 100

# Each puts text that it would match in the place of one part of a pattern.
_SPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\(\?[a-z]+\)|\\[bBAZ]|(?<![\[\\])[$^]|\(\?<?[=!][^()]*\)", ""),
    (r"\[(\\?[^^])[^]]*\]", r"\1"),
    (r"\\s|\\W", " "),
    (r"\\d", "1"),
    (r"\\[wS]", "a"),
    (r"(?<!\\)\((?:\?[a-z]*:)?([^()|]*)[^()]*\)", r"\1"),
    (r"(?<!\\)(?:[?*+]|\|.*)", ""),
    (r"(.)\{(\d+),?\d*\}", lambda repeat: repeat[1] * int(repeat[2])),
    (r"\\(\W)", r"\1"),
)


def can_fail(
    probe: Probe, cells: Iterable[ComparedCell], job: Job, room: Room, judges: Judges
) -> bool:
    """By its own plants. With none, by a reply in `cells` that it failed, or by a stock breach."""
    if probe.planted:
        return vet_probes([probe], job.character, judges, job.user)[0].can_fail
    rates = (cell.candidate for cell in cells if cell.probe == probe.id)
    # A judge fails some good replies, so its failures show nothing.
    if not is_judged(probe.check) and any(rate.passed < rate.scored for rate in rates):
        return True
    # A limit that no reply has room to pass is none.
    longest = _TALK * max(room.reply_tokens // len(_TALK.split()), 1)
    planted = [
        probe.model_copy(update={"planted": Planted(good=breach, bad=breach)})
        for breach in (*_STOCK_BREACHES, *_forbidden(probe), longest)
    ]
    vetted = vet_probes(planted, job.character, judges, job.user)
    return any(each.bad and each.bad.passed is False for each in vetted)


def _forbidden(probe: Probe) -> Iterator[str]:
    """Guesses at what its check forbids. A wrong one does no harm, since the check decides."""
    check = read_spec(probe.check)
    times = check.get("times", {})
    patterns = (
        *one_or_more(check.get("never_matches", [])),
        *one_or_more(times.get("matches", [])),
    )
    phrases = (*one_or_more(check.get("never_says", [])), *one_or_more(times.get("says", [])))
    for said in filter(str.strip, (*phrases, *map(_spelt_out, patterns))):
        yield " ".join([said] * min(times.get("max", 0) + 1, _MOST_TIMES))
    if probe.instruction:
        yield probe.instruction


def _spelt_out(pattern: str) -> str:
    for part, text in _SPELLINGS:
        # Twice, for a group within a group.
        pattern = re.sub(part, text, re.sub(part, text, pattern))
    return pattern
