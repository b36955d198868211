"""How many of a card's instructions have a derived probe that can fail?

    python benchmarks/coverage.py [--judge SPEC] [--store DIR] [--cards CARD...]

It derives each card's full suite, and puts every probe's planted replies through its check. An
instruction is counted once, under the surest check of its own that tells them apart. The general
probes guard no line, so they count for nothing. Rubrics are advisory, and are shown apart.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from offbook.authoring.vetting import Vetted, vet_probes
from offbook.character.instructions.split import split_instructions
from offbook.character.reading import read_card
from offbook.checks.building import is_judged
from offbook.checks.judges.roster import Judges
from offbook.evidence.store import Store
from offbook.models.pack import ModelPack
from offbook.run.judging import Judging
from offbook.suite.coverage import probes_for
from offbook.suite.derive import derive_suite
from offbook.suite.schema import Probe

PUBLIC = Path(__file__).parents[2] / "shared" / "data" / "cards"
CARDS = (
    "seraphina-v2.png",
    "flux-the-cat.png",
    "coding-sensei.png",
    "chiharu.yaml",
    "grumpy-purrsnatch-v1.png",
    "arthondt-v1.json",
)
SUREST_FIRST = ("mechanical", "built-in", "rubric")


class Line(NamedTuple):
    card: str
    kind: str
    written: str | None
    """The surest sort of check that guards it."""
    can_fail: str | None


def sort_of(probe: Probe) -> str:
    return SUREST_FIRST[2 if "rubric" in probe.check else is_judged(probe.check)]


def lines_of(path: Path, judges: Judges, faults: list[tuple[str, Vetted]]) -> Iterator[Line]:
    character = read_card(path).character
    instructions = split_instructions(character)
    probes = derive_suite(character, full=True).probes
    sorts = {probe.id: sort_of(probe) for probe in probes}
    vetted = {each.probe: each for each in vet_probes(probes, character, judges)}
    tried = SUREST_FIRST if judges.judge("rubric") else SUREST_FIRST[:2]
    faults += [
        (path.name, v) for v in vetted.values() if not v.can_fail and sorts[v.probe] in tried
    ]
    for instruction, ids in zip(
        instructions, probes_for(instructions, probes, character), strict=True
    ):
        written = {sorts[each] for each in ids}
        sound = {sorts[each] for each in ids if vetted[each].can_fail}
        surest = (next((s for s in SUREST_FIRST if s in found), None) for found in (written, sound))
        yield Line(path.name, instruction.kind, *surest)


def row(name: str, lines: Sequence[Line], *, judged: bool) -> str:
    def share(count: int) -> str:
        return f"{count} ({count / len(lines):.0%})"

    sound = Counter(line.can_fail for line in lines)
    rubrics = sum(line.written == "rubric" for line in lines)
    cells = (
        name,
        str(len(lines)),
        share(sum(line.written is not None for line in lines)),
        share(sound["mechanical"]),
        str(sound["built-in"]),
        f"{sound['rubric']} of {rubrics}" if judged else f"{rubrics} not tried",
        share(len(lines) - sound[None]),
    )
    return f"| {' | '.join(cells)} |"


def print_table(by: str, lines: Sequence[Line], *, judged: bool) -> None:
    total = "Can fail in all" if judged else "Can fail, without rubrics"
    print(
        f"\n| {by.title()} | Instructions | With a probe | Can fail: mechanical | Built-in judge "
        f"| Rubric (advisory) | {total} |\n{'|---' * 7}|"
    )
    for name in dict.fromkeys(getattr(line, by) for line in lines):
        print(row(name, [line for line in lines if getattr(line, by) == name], judged=judged))
    print(row("all", lines, judged=judged))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--cards", nargs="+", type=Path, default=[PUBLIC / c for c in CARDS])
    parser.add_argument("--judge", metavar="SPEC", help="the model that judges rubrics")
    parser.add_argument("--store", type=Path, help="keep judgements here, and reuse them")
    options = parser.parse_args()
    judging = Judging(pack=ModelPack(model=options.judge) if options.judge else None)
    faults: list[tuple[str, Vetted]] = []
    with ExitStack() as stack:
        store = stack.enter_context(Store(options.store)) if options.store else None
        judges = stack.enter_context(closing(judging.open(store)))
        lines = [line for path in options.cards for line in lines_of(path, judges, faults)]
    if not lines:
        raise SystemExit("These cards hold no instructions.")
    for by in ("kind", "card"):
        print_table(by, lines, judged=bool(options.judge))
    print()
    for card, each in faults:
        print(f"{card}: {each.probe}: {each.outcome} {each.reason}".rstrip())


if __name__ == "__main__":
    main()
