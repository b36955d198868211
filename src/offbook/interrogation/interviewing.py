"""Holding the interviews of one depth side by side, so that each round is one batch."""

from collections.abc import Callable
from dataclasses import dataclass, field

from offbook.conversation.scene import Scene
from offbook.conversation.state import Conversation
from offbook.hashing import seed_from
from offbook.interrogation.claims import claim_of
from offbook.interrogation.interrogator import asking_for_a_question, question_in
from offbook.interrogation.questioning import Question, Questioner
from offbook.interrogation.results import Interview, Turn
from offbook.interrogation.script import Script
from offbook.models.seam import Message, Reply, Request
from offbook.prompt.setting import Prompt
from offbook.run.asking import Asker, as_heard

_ANSWER_WORDS = 50  # An answer comes early, and every later prompt holds it.
_FAULTS = {"error": "a request failed", "filtered": "a reply was filtered"}


@dataclass(slots=True, kw_only=True)
class Sitting:
    """One interview, while it goes on."""

    depth: int
    repeat: int
    seed: int
    scene: Scene
    conversation: Conversation
    script: Script
    questioner: Questioner
    turns: list[Turn] = field(default_factory=list)
    broke_off: str | None = None

    @property
    def goes_on(self) -> bool:
        return not self.broke_off and len(self.turns) < self.questioner.length

    def prompt(self, question: Question) -> Prompt:
        return self.scene.prompt_for(self.conversation.then(Message("user", question.text)))

    def request(self, prompt: Prompt) -> Request:
        return Request(prompt.messages, seed_from(self.seed, len(self.turns)), _ANSWER_WORDS)

    def take(self, question: Question, prompt: Prompt, reply: Reply) -> None:
        if reply.finish not in ("stop", "within", "length"):
            fault = _FAULTS.get(reply.finish, "the server cut the prompt")
            self.broke_off = f"{fault}: {reply.problem}" if reply.problem else fault
        elif not (text := as_heard(reply, _ANSWER_WORDS)):
            self.broke_off = "a reply was empty"
        else:
            claim = claim_of(self.script, question.text, text, self.turns, self.scene.user)
            told = tuple(each.content for each in prompt.retrieved if each.type == "concept")
            self.turns.append(
                Turn(
                    phase=question.phase, question=question.text, reply=text, claim=claim, told=told
                )
            )
            said = Message("user", question.text), Message("assistant", text)
            self.conversation = self.conversation.then(*said)

    def ended(self) -> Interview:
        return Interview(
            depth=self.depth, repeat=self.repeat, turns=tuple(self.turns), broke_off=self.broke_off
        )


def hold(
    sittings: list[Sitting],
    character: Asker,
    interrogator: Asker | None,
    progressed: Callable[[], None],
) -> int:
    """To their ends. Gives how often the interrogator wrote no usable question."""
    unusable = 0
    while open_ones := [sitting for sitting in sittings if sitting.goes_on]:
        questions = [sitting.questioner.next(sitting.turns) for sitting in open_ones]
        if interrogator:
            unusable += _reword(questions, open_ones, interrogator)
        asked = [(s, q, s.prompt(q)) for s, q in zip(open_ones, questions, strict=True)]
        replies = character([sitting.request(prompt) for sitting, _, prompt in asked])
        for (sitting, question, prompt), reply in zip(asked, replies, strict=True):
            sitting.take(question, prompt, reply)
        progressed()
    return unusable


def _reword(questions: list[Question], sittings: list[Sitting], interrogator: Asker) -> int:
    places = [at for at, question in enumerate(questions) if question.follows_up]
    requests = [
        Request(asking_for_a_question(each.turns), seed_from(each.seed, "ask", len(each.turns)))
        for each in (sittings[at] for at in places)
    ]
    unusable = 0
    for at, reply in zip(places, interrogator(requests), strict=True):
        if text := question_in(reply, sittings[at].turns):
            questions[at] = questions[at]._replace(text=text)
        else:
            unusable += 1
    return unusable
