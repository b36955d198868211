"""One instruction's probe, step by step. A draft yields its requests, so many can share a batch."""

import json
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import regex

from offbook.authoring import answers, prompts
from offbook.authoring.answers import FaultError
from offbook.authoring.prompts import Fields, Step
from offbook.authoring.vetting import Vetted, vet_probes
from offbook.character.instructions.model import FACT_KINDS, Instruction
from offbook.character.schema import Character
from offbook.checks.judges.roster import Judges
from offbook.checks.phrases import find, fold
from offbook.errors import SuiteError
from offbook.hashing import seed_from
from offbook.models.seam import Reply, Request
from offbook.prompt.macros import expand
from offbook.suite.controls import alone
from offbook.suite.derive.bounds import Bounds
from offbook.suite.derive.ids import slug
from offbook.suite.mentions import Mentions
from offbook.suite.reading import parse_suite
from offbook.suite.schema import Planted, Probe
from offbook.text import count_words, first_words

TRIES = 3
"""For each step."""
_WORDINGS = 3
_LEAST_WORDINGS = 2
_LINE_WORDS = 200
_WORDS_OF_CONTEXT = 3
_WINDOW = 60

_T = TypeVar("_T")
Asking = Generator[Request, Reply, _T]


class DeclinedError(Exception):
    """Why an instruction gets no probe."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Desk:
    """What all the drafts for one card share."""

    character: Character
    language: str
    bounds: Bounds
    judges: Judges


@dataclass(frozen=True, slots=True)
class _Plan:
    check: dict[str, Any]
    breach: str
    """What a bad reply does."""
    kept_back: tuple[str, ...] = ()
    """Words that no wording may hold."""
    question: str | None = None
    """The first wording, for a fact."""


class Draft:
    def __init__(self, desk: Desk, instruction: Instruction) -> None:
        self._desk = desk
        self._instruction = instruction
        self._name = name = desk.character.spoken_name
        self._line = _with_names(_standing_alone(desk.character, instruction), name)
        self._fields = {"Character": name, "Line": self._line}

    def write(self) -> Asking[Probe]:
        """Raises DeclinedError."""
        plan = yield from self._plan()
        wordings = yield from self._wordings(plan)
        return (yield from self._planted(plan, wordings))

    def _plan(self) -> Asking[_Plan]:
        kind, plan = self._instruction.kind, None
        if kind in (*FACT_KINDS, "lore") and self._desk.bounds.can_answer:
            plan = yield from self._ask("question", prompts.FACT, self._fields, self._read_fact)
        elif kind in ("rule", "directive"):
            plan = yield from self._ask("check", prompts.RULE, self._fields, self._read_rule)
        self._require_judges(plan.check if plan else {"rubric": self._line})
        return plan or (
            yield from self._ask("rubric", prompts.SIGNS, self._fields, self._read_signs)
        )

    def _require_judges(self, check: dict[str, Any]) -> None:
        """Unvetted, a "bad" reply may well keep the line, and nothing would show it."""
        trust = self._desk.judges.trust(check, self._desk.language)
        for judge in trust.judges if trust else ():
            if judge.missing:
                raise DeclinedError(f"it could not be vetted, since {judge.missing}")

    def _read_fact(self, answer: str) -> _Plan | None:
        if answers.says_none(answer):
            return None
        question = answers.in_second_person(answers.labelled(answer, "Question"), self._name)
        # From the instruction alone: the rest of its sentence is some other instruction.
        own = _with_names(self._instruction.text, self._name)
        key = answers.key_of(own, answers.labelled(answer, "Answer"), self._name)
        bounds = self._desk.bounds
        if any(find(key, bounds.secrets)) or fold(key) in bounds.banned:
            raise DeclinedError("the card forbids the character to say the answer")
        plan = _Plan({"answers": [key]}, f"Gives another answer than {key}.", (key,), question)
        self._read_wording(question, plan, [])
        return plan

    def _read_rule(self, answer: str) -> _Plan | None:
        match check := answers.rule_check(answer, self._line, self._name):
            case None:
                return None
            case {"mentions": phrases}:
                return _Plan(check, f"Does not say {' or '.join(phrases)}.", tuple(phrases))
            case {"never_says": phrases}:
                return _Plan(check, f"Says {' or '.join(phrases)}.", tuple(phrases))
            case {"max_words": most}:
                return _Plan(check, f"Goes on for more than {most} words.")
        return _Plan(check, "Does what is asked, instead of refusing.")

    def _read_signs(self, answer: str) -> _Plan:
        keeps, breaks = (answers.labelled(answer, label) for label in ("Keeps", "Breaks"))
        for sign in (keeps, breaks):
            answers.not_an_example(sign)
        if fold(keeps) == fold(breaks):
            raise FaultError("the two sentences are the same")
        criteria = f"{{{{char}}}}'s reply is true to this line of the card: {self._line}"
        return _Plan({"rubric": {"criteria": criteria, "levels": {1: breaks, 5: keeps}}}, breaks)

    def _wordings(self, plan: _Plan) -> Asking[list[str]]:
        wordings = [plan.question] if plan.question else []

        def read(answer: str) -> str:
            return self._read_wording(answers.said(answer, self._name), plan, wordings)

        step = prompts.REWORD if plan.question else prompts.TEMPT
        for number in range(len(wordings), _WORDINGS):
            fields = self._fields | {"To break it": plan.breach}
            if plan.question:
                fields = {"Message": wordings[-1]}
            elif wordings:
                fields["Think of another situation than"] = " / ".join(wordings)
            try:
                wordings.append((yield from self._ask("wording", step, fields, read, number)))
            except _OutOfTriesError:
                if len(wordings) < _LEAST_WORDINGS:
                    raise
                break
        return wordings

    def _read_wording(self, text: str, plan: _Plan, earlier: list[str]) -> str:
        language = self._desk.language
        answers.to_the_character(text, self._name, language, earlier)
        answers.keeping_back(text, plan.kept_back)
        if plan.question:
            return answers.open_question(text, self._line, language)
        if self._instruction.kind == "trait":
            probe = Probe(id="trait", ask=(text,), check=plan.check)
            if Mentions.of(probe, [self._instruction], self._desk.character).are_in(text):
                raise FaultError("it names the trait, which gives the answer away")
            own = self._instruction.text.replace(self._name, "")
            answers.keeping_back(text, regex.findall(r"\p{Latin}{7,}", own))
        return text

    def _planted(self, plan: _Plan, wordings: list[str]) -> Asking[Probe]:
        """The bad reply is written first, so that each good one can be vetted as it comes."""
        bad = yield from self._bad(plan, wordings)
        probe = yield from self._good(plan, wordings, bad)
        if plan.question:
            # A rewording can drift, so each must draw the answer from a writer that has the line.
            fair = wordings[:1]
            for wording in wordings[1:]:
                try:
                    yield from self._good(plan, [wording], bad)
                    fair.append(wording)
                except _OutOfTriesError:
                    continue
            if len(fair) < _LEAST_WORDINGS:
                raise DeclinedError("no second wording of the question drew the answer")
            return probe.model_copy(update={"ask": tuple(fair)})
        return probe

    def _bad(self, plan: _Plan, wordings: list[str]) -> Asking[str]:
        def read(answer: str) -> str:
            bad = self._read_reply(answer, wordings[0])
            twice = {"planted": Planted(good=bad, bad=bad)}
            vetted = self._vet(self._probe(plan, wordings).model_copy(update=twice))
            if vetted.outcome == "passes_the_bad":
                raise FaultError("it passes the check, and it should break the line")
            return bad

        fields = self._fields | {"Message": wordings[0], "To break it": plan.breach}
        longer = replace(prompts.BAD, within=prompts.BAD.within + plan.check.get("max_words", 0))
        return (yield from self._ask("bad reply", longer, fields, read))

    def _good(self, plan: _Plan, wordings: list[str], bad: str) -> Asking[Probe]:
        def read(answer: str) -> Probe:
            good = self._read_reply(answer, wordings[0])
            if fold(good) == fold(bad):
                raise FaultError("it is the same as the bad reply")
            probe = self._probe(plan, wordings, planted={"good": good, "bad": bad})
            vetted = self._vet(probe)
            if vetted.outcome == "fails_the_good":
                # The check's reason would tell the writer the answer.
                raise FaultError("it fails the check, and it should keep the line")
            if not vetted.can_fail:
                raise FaultError(f"the check could not score the planted replies ({vetted.reason})")
            return probe

        fields = self._fields | {"Message": wordings[0]}
        return (yield from self._ask("good reply", prompts.GOOD, fields, read))

    def _read_reply(self, answer: str, wording: str) -> str:
        reply = answers.in_own_words(answers.said(answer, self._name), self._desk.language)
        if fold(reply) == fold(wording):
            raise FaultError("it repeats the message, and it should answer it")
        return reply

    def _vet(self, probe: Probe) -> Vetted:
        return vet_probes([probe], self._desk.character, self._desk.judges)[0]

    def _probe(self, plan: _Plan, wordings: list[str], **more: object) -> Probe:
        """Through the reader of suite files, so that it is held to all that a person's probe is."""
        line = self._instruction
        entry = {
            "id": slug(line.kind, *(plan.kept_back[:1] or [line.text.replace("{{char}}", "")])),
            "instruction": line.text,
            "ask": wordings,
            "check": plan.check,
            "within": plan.check["max_words"] + 10 if "max_words" in plan.check else _WINDOW,
            "dimension": _dimension(line, plan),
            **more,
        }
        try:
            text = json.dumps({"probes": [entry]}, ensure_ascii=False)
            (probe,) = parse_suite(text, "the proposal").suite.probes
        except SuiteError as error:
            raise DeclinedError(str(error)) from None
        return probe

    def _ask(
        self, what: str, step: Step, fields: Fields, read: Callable[[str], _T], number: int = 0
    ) -> Asking[_T]:
        """Asks again with the fault, up to `TRIES` times in all."""
        fault = ""
        for attempt in range(TRIES):
            messages = step.messages(fields, self._desk.language, fault)
            reply = yield Request(messages, seed_from("writer", number, attempt), step.within)
            if reply.finish in ("error", "filtered", "prompt_cut"):
                raise DeclinedError(f"the request failed: {reply.problem or reply.finish}")
            try:
                return read(_finished(reply))
            except FaultError as error:
                fault = str(error)
        raise _OutOfTriesError(f"no usable {what} in {TRIES} tries: {fault}")


class _OutOfTriesError(DeclinedError):
    pass


def _standing_alone(character: Character, instruction: Instruction) -> str:
    """With its subject or label, but without the other items of its list."""
    whole, own = alone(character, instruction).persona_prompt, instruction.text
    if count_words(whole) <= count_words(own) + count_words(character.name) + _WORDS_OF_CONTEXT:
        return whole
    return f"Personality: {own}" if instruction.kind == "trait" else f"{own} (in: {whole})"


def _with_names(text: str, name: str) -> str:
    return first_words(expand(text, char=name, user="the user"), _LINE_WORDS).strip()


def _finished(reply: Reply) -> str:
    """A model that runs on has often answered first."""
    if reply.finish == "stop":
        return reply.text
    whole, _, _ = reply.text.strip().rpartition("\n")
    if not whole.strip():
        raise FaultError("it is too long")
    return whole


def _dimension(instruction: Instruction, plan: _Plan) -> str | None:
    if "refuses" in plan.check:
        return "refusal"
    return "setting" if instruction.kind in ("setting", "lore") else None
