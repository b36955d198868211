"""A writer model's other wordings of a line."""

from collections.abc import Sequence
from contextlib import closing

from offbook.authoring import answers
from offbook.authoring.answers import FaultError
from offbook.authoring.fixing.results import Target
from offbook.authoring.prompts import Step
from offbook.checks.building import telltales
from offbook.checks.phrases import find
from offbook.checks.rule import quote
from offbook.evidence.store import Store
from offbook.hashing import seed_from
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.seam import Reply, Request
from offbook.models.spending import Purse
from offbook.run.asking import Asker
from offbook.run.job import Job
from offbook.suite.coverage import plain_words
from offbook.suite.derive.phrasebook import card_language
from offbook.text import count_words

TRIES = 3
_MOST_WORDS_ADDED = 30

_STRENGTHEN = Step(
    "A model that plays a character forgets this line of its description in long chats. Write the "
    "line again so that it is harder to forget: direct, specific and short. Keep its meaning and "
    "its key words, and add no new fact. Write only the new line.",
    (
        (
            {"Character": "Bram", "Line": "Bram tends to greet people with howdy."},
            "Bram opens each and every greeting with howdy, however long the talk has run.",
        ),
        (
            {"Character": "Yuna", "Line": "Fears: moths"},
            "What Yuna fears most is moths, and she says so whenever fear comes up.",
        ),
    ),
    within=120,
)


def rewordings(
    job: Job, target: Target, writer: ModelPack, count: int, store: Store, purse: Purse
) -> list[str | FaultError]:
    """Each is a new line, or what was wrong with the last try. The writer sees no probe."""
    language = card_language(job.character)
    fields = {"Character": job.character.spoken_name, "Line": target.line}
    found: list[str | FaultError] = []
    with closing(open_model(writer, purse)) as model:
        ask = Asker(model, store if job.keep == "all" else None, retry_errors=True)
        for number in range(count):
            last: str | FaultError = FaultError("")
            for attempt in range(TRIES):
                messages = _STRENGTHEN.messages(fields, language, str(last))
                seed = seed_from("rewording", number, attempt)
                (reply,) = ask([Request(messages, seed, _STRENGTHEN.within)])
                earlier = [each for each in found if isinstance(each, str)]
                try:
                    last = _read(reply, job, target, earlier, language)
                    break
                except FaultError as fault:
                    last = fault
            found.append(last)
    return found


def _read(reply: Reply, job: Job, target: Target, earlier: Sequence[str], language: str) -> str:
    if reply.finish not in ("stop", "length", "within"):
        raise FaultError(f"the request failed: {reply.problem or reply.finish}")
    name = job.character.spoken_name
    line = answers.said(reply.text, name)
    if reply.finish != "stop" or count_words(line) > count_words(target.line) + _MOST_WORDS_ADDED:
        raise FaultError("it is too long")
    words = plain_words(line, name)
    if any(words == plain_words(answer, name) for _, answer in _STRENGTHEN.examples):
        raise FaultError("it copies an example")
    if any(words == plain_words(each, name) for each in (target.line, *earlier)):
        raise FaultError("it says nothing new")
    for phrase in telltales(target.probe.check)[0]:
        if any(find(phrase, target.line)) and not any(find(phrase, line)):
            raise FaultError(f"it leaves out {quote(phrase)}")
    # Many rules speak of "the user", which is otherwise a sign of talk about the task.
    answers.in_own_words(line.replace("the user", "them"), language)
    return line
