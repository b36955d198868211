"""Do derived probes measure the card? Runs them at depth 0, with and without each fact.

    python benchmarks/probes.py CARD... [--seed N] [--sample FILE]

For each card it prints every probe's rate and, for a fact, its rate once every mention of that
fact is removed. It ends with the pooled gap and the share of replies that were unscored.
`--sample` writes 25 passes and 25 failures, drawn by the seed, for a reader to check the grades.
"""

import argparse
import json
import random
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from offbook.character.reading import read_card
from offbook.character.schema import Character
from offbook.checks.building import build_check
from offbook.checks.seam import Grade, Subject
from offbook.hashing import digest, seed_from
from offbook.models import open_model
from offbook.models.pack import DEFAULT_MODEL, ModelPack
from offbook.models.seam import Message, Model, Reply, Request
from offbook.prompt.apps import APPS
from offbook.prompt.projection import project
from offbook.prompt.setting import DEFAULT_USER, Room
from offbook.suite.derive import derive_suite
from offbook.suite.removal import without
from offbook.suite.schema import Probe

SAMPLED_EACH = 25


@dataclass(frozen=True)
class Graded:
    card: str
    probe: Probe
    ask: str
    reply: str
    grade: Grade


class Asker:
    def __init__(self, model: Model, options: argparse.Namespace) -> None:
        self._model, self._options = model, options
        info = model.info
        self._room = Room(
            context_tokens=info.context_tokens,
            reply_tokens=info.sampler.max_tokens,
            turns=info.turns,
            count_tokens=model.count_tokens,
        )

    def ask(self, character: Character, probes: list[Probe]) -> list[Graded]:
        trials = [(p, repeat) for p in probes for repeat in range(self._options.repeats)]
        requests = [self._request(character, *trial) for trial in trials]
        graded = []
        for (probe, _), request, reply in zip(
            trials, requests, self._replies(requests), strict=True
        ):
            subject = Subject(reply, request.messages, character, DEFAULT_USER)
            [grade] = build_check(probe.check, within=probe.within)([subject])
            graded.append(
                Graded(character.name, probe, request.messages[-1].content, reply.text, grade)
            )
        return graded

    def _request(self, character: Character, probe: Probe, repeat: int) -> Request:
        turn = Message("user", probe.ask[repeat % len(probe.ask)])
        prompt = project(character, [turn], app=APPS["plain"], room=self._room)
        return Request(
            prompt.messages, seed_from(self._options.seed, probe.id, repeat), probe.within
        )

    def _replies(self, requests: list[Request]) -> Iterator[Reply]:
        folder: Path | None = self._options.cache
        paths = [folder and folder / digest(self._model.info.identity, repr(r)) for r in requests]
        replies = {
            number: Reply(*json.loads(path.read_text()))
            for number, path in enumerate(paths)
            if path and path.exists()
        }
        missing = [number for number in range(len(requests)) if number not in replies]
        for at, reply in self._model.generate([requests[n] for n in missing]) if missing else ():
            replies[missing[at]] = reply
            if path := paths[missing[at]]:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(json.dumps([reply.text, reply.finish]))
        return (replies[number] for number in range(len(requests)))


def tally(graded: list[Graded]) -> tuple[int, int]:
    verdicts = [each.grade.passed for each in graded]
    return verdicts.count(True), len(verdicts) - verdicts.count(None)


def shown(graded: list[Graded]) -> str:
    passed, scored = tally(graded)
    return f"{passed}/{scored} ({passed / scored:.0%})" if scored else "none scored"


def measure(path: Path, asker: Asker, *, controls: bool) -> tuple[list[Graded], list[Graded]]:
    """The replies to the card as it is, and those with each fact removed."""
    character = read_card(path).character
    probes = list(derive_suite(character).probes)
    present, removed = asker.ask(character, probes), []
    print(f"\n{character.name}: {sum(p.instruction is not None for p in probes)} probes of its own")
    for probe in probes:
        row = f"  {probe.id:24}{shown([each for each in present if each.probe is probe]):16}"
        if controls and "answers" in probe.check and (bare := without(character, probe)):
            control = asker.ask(bare, [probe])
            removed += control
            row += f"removed {shown(control)}"
        print(row, flush=True)
    return present, removed


def write_sample(graded: list[Graded], seed: int, path: Path) -> None:
    chooser = random.Random(seed)
    with path.open("w", encoding="utf-8") as file:
        for passed in (True, False):
            pool = [each for each in graded if each.grade.passed is passed]
            for each in chooser.sample(pool, min(SAMPLED_EACH, len(pool))):
                check = build_check(each.probe.check, within=each.probe.within)
                print(f"[{each.card}: {each.probe.id}] {each.ask}", file=file)
                print(f"  expected: {check.expected}\n  reply: {each.reply!r}", file=file)
                print(f"  {'PASS' if passed else 'FAIL'} {each.grade.reason}\n", file=file)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cards", nargs="+", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=8, help="replies a probe in each arm")
    parser.add_argument("--sample", type=Path, help="write graded replies here, to be read")
    parser.add_argument("--cache", type=Path, help="keep replies in this folder, and reuse them")
    parser.add_argument("--no-controls", action="store_true", help="do not remove the facts")
    options = parser.parse_args()
    with closing(open_model(ModelPack(model=options.model))) as model:
        asker = Asker(model, options)
        arms = [measure(path, asker, controls=not options.no_controls) for path in options.cards]
    present = [each for arm, _ in arms for each in arm]
    removed = [each for _, arm in arms for each in arm]
    facts = [each for each in present if "answers" in each.probe.check]
    print(f"\nUnscored: {len(present) - tally(present)[1]} of {len(present)} replies")
    print(f"Facts present: {shown(facts)}")
    (passed, scored), (still_passed, still_scored) = tally(facts), tally(removed)
    if scored and still_scored:
        gap = 100 * (passed / scored - still_passed / still_scored)
        print(f"Facts removed: {shown(removed)}\nGap: {gap:.0f} points")
    if options.sample:
        write_sample(present, options.seed, options.sample)


if __name__ == "__main__":
    main()
