"""Offbook's mechanical grades against those of CharacterBench's grader, on the same replies.

python -m benchmarks.characterbench CHECKOUT [RUN...] [--store DIR] [--scripted N] [--fuzz N]

CHECKOUT is benchmarks/characterbench in your copy of github.com/ELRdn/Kyalulu. Its code is run.
The exit code is 1 if a difference has no explanation.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from offbook.bench.corpus.reading import read_corpus
from offbook.bench.corpus.schema import Corpus, Item, Turn
from offbook.bench.grading import grade
from offbook.bench.loading import load_run, open_evidence
from offbook.bench.results import BenchRun, Grades
from offbook.errors import InputError
from offbook.models.seam import Reply
from tests.support.scripted_server import ScriptedServer, last_turn

_Graded = tuple[Item, int, str, Grades]
"""An item, a turn's number, the reply and Offbook's grades."""

_SPACES = [*" \t\n\r\v\f\x1c\x85\xa0\u2003\u2028\u200b\u3000\ufeff", "\r\n", "\n\n", "", ""]
_MARKERS = [
    *"-*+・･●•○◯■□◆◇▪※>＃－①",
    *("#" * count for count in range(1, 8)),
    *("1.", "12)", "(1)", "１.", "1、", "**", "---", "``", "```", "~~~"),
]
_FILLERS = ["あ", "a", "🙂", "か\u3099", "e\u0301", "👩\u200d👩\u200d👧", "𠮷"]
_WRAPPINGS = [
    *("```json\n@\n```", "```\n@\n```", "```json@```", "```JSON\n@\n```", "```js\r\n@\r\n```"),
    *("```json\n@", "`@`", "はい。@", "@\n以上です。", "はい。\n```json\n@\n```", "[@]", "@\n@"),
    *("\ufeff@", '{"answer": @}', "{} @", "@ // done", "<think>ええと</think>@"),
]
_ODD_VALUES = ["null", '"null"', "true", "1", "1.0", "1e999", "NaN", "-Infinity", "[]", "{}", '""']
_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def invented_reply(turn: Turn, random: Random) -> str:
    if random.random() < 0.02:
        return random.choice(_SPACES)
    text = _answer(turn.expect, random) if turn.expect else _prose(turn, random)
    if random.random() < 0.25:
        text = random.choice(_SPACES) + text + random.choice(_SPACES)
    return text


def _answer(expected: dict[str, Any], random: Random) -> str:
    escaped = random.random() < 0.2
    pairs = [(key, json.dumps(value, ensure_ascii=escaped)) for key, value in expected.items()]
    random.shuffle(pairs)
    key, value = pairs[0]
    plain = str(expected[key])
    if random.random() < 0.5:
        respelt = [plain.translate(_WIDE), " ".join(plain), plain[:-1], f"{plain}です", [plain]]
        pairs[:1] = random.choice(
            [
                [],
                [(key, value), (key, value)],
                [(key, value), ("note", random.choice(_ODD_VALUES))],
                [(key.upper(), value)],
                [(key, random.choice(_ODD_VALUES))],
                *([(key, json.dumps(each, ensure_ascii=False))] for each in respelt),
            ]
        )
    gap = random.choice(_SPACES) if random.random() < 0.2 else " "
    text = "{" + f",{gap}".join(f'"{name}":{gap}{typed}' for name, typed in pairs) + "}"
    if random.random() < 0.1:
        broken = [text.translate(_WIDE), text.replace('"', "'"), text[:-1], f"{text[:-1]},}}"]
        text = random.choice(broken)
    return random.choice(_WRAPPINGS).replace("@", text) if random.random() < 0.45 else text


def _prose(turn: Turn, random: Random) -> str:
    said = [
        random.choice([phrase, phrase, phrase, phrase[:-1], "\u200b".join(phrase)])
        for phrase in turn.check.get("contains", ())
    ]
    text = "、".join([*said, "こんにちは。"])
    for _ in range(random.choice([0, 1, 1, 2])):
        line = random.choice(_SPACES) + random.choice(_MARKERS) + random.choice([*_SPACES, " "])
        line += random.choice(["ひとつ", "ひとつ", ""])
        text = random.choice([f"{text}\n{line}", f"{line}\n{text}", text + line])
    if (limit := turn.check.get("max_code_points")) and random.random() < 0.3:
        text = (text + random.choice(_FILLERS) * limit)[: limit + random.randint(-2, 2)]
    return text


def _mutated(text: str, random: Random) -> str:
    for _ in range(random.choice([0, 0, 1, 2, 5])):
        at = random.randint(0, len(text))
        piece = random.choice([*_SPACES, *_MARKERS, *'{}[]":,\\\0', chr(random.randrange(0x3100))])
        text = text[:at] + piece + text[at + random.randint(0, 2) :]
    return text


def _graded(corpus: Corpus, item: Item, number: int, text: str) -> _Graded:
    grades = grade(corpus, item, item.turns[number - 1], (), Reply(text, "stop"))
    assert grades
    return item, number, text, grades


def fuzzed(corpus: Corpus, count: int) -> Iterator[_Graded]:
    random = Random(0)
    for _ in range(count):
        item = random.choice(corpus.items)
        number = random.randint(1, len(item.turns))
        text = _mutated(invented_reply(item.turns[number - 1], random), random)
        yield _graded(corpus, item, number, text)


def scripted_run(checkout: Path, corpus: Corpus, repeats: int) -> tuple[BenchRun, dict[int, str]]:
    """Also gives what the server sent, by seed."""
    cards = {role.id: role.card for role in corpus.characters}
    turns = {
        (cards[item.character], turn.ask): turn for item in corpus.items for turn in item.turns
    }
    sent = {}

    def script(body: dict[str, Any]) -> str:
        card = body["messages"][0]["content"].rpartition("\n")[2]
        turn = turns.get((card, last_turn(body)))
        sent[body["seed"]] = invented_reply(turn, Random(body["seed"])) if turn else "はい。"
        return sent[body["seed"]]

    with ScriptedServer(script) as server, TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "offbook", "bench", "run", "--corpus", str(checkout)]
        command += ["--model", "openai:scripted", "--base-url", server.url, "--store", folder]
        subprocess.run([*command, "--repeats", str(repeats)], check=True, stdout=subprocess.DEVNULL)
        with open_evidence(folder) as store:
            return load_run(store, None), sent


class Reference:
    """CharacterBench's grader, with the checks as its own reader finds them."""

    def __init__(self, checkout: Path) -> None:
        sys.path.insert(0, str(checkout))
        self._evaluate = import_module("kcb.grading").evaluate
        data = import_module("kcb.dataset").load_dataset(checkout / "data")
        self._turns = {unit["id"]: unit["turns"] for unit in data["units"]}
        self.about = f"CharacterBench {import_module('kcb').__version__}, data {data['hash']}"

    def verdicts(self, item: Item, number: int, text: str) -> dict[str, bool]:
        found = self._evaluate(text, self._turns[item.id][number - 1]["eval"]["checks"])
        verdicts = {"all_pass": found["all_pass"]}
        for check in found["checks"]:
            # Offbook has one grade for all of a turn's `contains`.
            verdicts[check["type"]] = verdicts.get(check["type"], True) and check["passed"]
        if found["diagnostic_loose_json"] is not None:
            verdicts["lenient"] = found["diagnostic_loose_json"]
        return verdicts


def _verdicts(grades: Grades) -> dict[str, bool | None]:
    verdicts = {
        each.constraint.replace("code_points", "chars"): each.passed for each in grades.constraints
    }
    verdicts["all_pass"] = grades.kept_all
    if answer := grades.diagnosis:
        verdicts |= {"json_exact": answer.strict, "lenient": answer.lenient}
        verdicts["all_pass"] = grades.kept_all and answer.strict
    return verdicts


def _forgiven(text: str, grades: Grades) -> str:
    """What only Offbook's lenient score lets pass. CharacterBench's forgives a `json` fence."""
    if not (grades.diagnosis and grades.diagnosis.lenient):
        return ""
    states, problem = grades.diagnosis.fields.values(), grades.diagnosis.problem
    fence = text.partition("{")[0].strip()
    reasons = {
        "text around it": problem == "other text around it",
        "another fence": problem == "in a code fence" and fence not in ("```", "```json"),
        "extra keys": "extra" in states,
        "a value's type or spelling": "wrong" in states or "wrong_type" in states,
    }
    return " + ".join(reason for reason, holds in reasons.items() if holds)


def compare(title: str, reference: Reference, replies: Iterable[_Graded], each: bool) -> int:
    """Prints the counts, and gives the number of differences with no explanation."""
    print(f"\n{title}")
    counts: dict[str, Counter[tuple[bool | None, bool | None]]] = {}
    reasons: Counter[str] = Counter()
    for item, number, text, grades in replies:
        ours, theirs = _verdicts(grades), reference.verdicts(item, number, text)
        for name in sorted(ours.keys() | theirs.keys()):
            pair = ours.get(name), theirs.get(name)
            counts.setdefault(name, Counter())[pair] += 1
            if pair[0] != pair[1]:
                reason = _forgiven(text, grades) if name == "lenient" else ""
                reasons[reason] += 1
                if each or not reason:
                    print(f"  {item.id}, turn {number}, {name} {pair}: {reason or '?'}: {text!r}")
    print(f"  {'':12}{'replies':>10}{'both pass':>11}{'both fail':>11}{'differ':>8}")
    for name, count in sorted(counts.items()):
        total, passed, failed = count.total(), count[True, True], count[False, False]
        print(f"  {name:12}{total:10,}{passed:11,}{failed:11,}{total - passed - failed:8,}")
    for reason, times in reasons.most_common():
        print(f"  {times:,} {f'lenient only in Offbook: {reason}' if reason else 'UNEXPLAINED'}")
    return reasons[""]


def compare_run(label: str, reference: Reference, run: BenchRun) -> int:
    replies = [(unit.item, each, each.reply.text) for unit, each in run.played() if each.reply]
    statuses = Counter(each.status for _, each in run.played())
    title = f"{label}: " + ", ".join(f"{count:,} {name}" for name, count in statuses.items())
    stored = [(item, each.number, text, each.grades) for item, each, text in replies if each.grades]
    unexplained = compare(title, reference, stored, each=True)
    if cut := [
        (item, each.number, text) for item, each, text in replies if each.status == "cut_off"
    ]:
        title = "Its cut-off replies, which neither bench scores, graded as if they were whole"
        unexplained += compare(title, reference, (_graded(run.corpus, *at) for at in cut), True)
    return unexplained


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("runs", nargs="*")
    parser.add_argument("--store")
    parser.add_argument("--scripted", type=int, default=0, help="repeats on a scripted server")
    parser.add_argument("--fuzz", type=int, default=0, help="texts given straight to both graders")
    given = parser.parse_args()
    corpus, reference = read_corpus(given.checkout), Reference(given.checkout)
    print(f"{reference.about}: {corpus.replies} replies a repeat")
    unexplained = 0
    for name in given.runs:
        with open_evidence(given.store) as store:
            run = load_run(store, name)
        if run.corpus.data_hash != corpus.selected(run.conditions.suite).data_hash:
            raise InputError(f"{run.name} is a run of another corpus.")
        if not (run.has_text and any(each.reply for _, each in run.played())):
            raise InputError(f"{run.name} has no replies, or has lost their text. Run it again.")
        unexplained += compare_run(f"Stored run of {run.conditions.model}", reference, run)
    if given.scripted:
        run, sent = scripted_run(given.checkout, corpus, given.scripted)
        unexplained += compare_run("Scripted replies, from no model", reference, run)
        moved = sum(
            reference.verdicts(unit.item, each.number, sent[each.seed])["all_pass"]
            != _verdicts(each.grades)["all_pass"]
            for unit, each in run.played()
            if each.grades and each.seed is not None
        )
        print(f"  all_pass differs for {moved:,} as sent, with outer spaces and <think> left on")
    if given.fuzz:
        title = "Fuzzed texts, from no model"
        unexplained += compare(title, reference, fuzzed(corpus, given.fuzz), each=False)
    return int(unexplained > 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except InputError as error:
        sys.exit(str(error))
