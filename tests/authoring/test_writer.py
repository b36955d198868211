"""Against a scripted writer, which answers each step from a list."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.authoring import answers, prompts, writer
from offbook.authoring.drafting import TRIES
from offbook.character.instructions.split import split_instructions
from offbook.checks.judges.roster import Judges
from offbook.checks.judges.seam import JudgeId, Judgement
from offbook.errors import CostLimitError
from offbook.hashing import digest
from offbook.models.pack import ModelPack
from offbook.models.seam import Reply
from offbook.models.spending import Purse
from offbook.run.judging import Judging
from offbook.suite.reading import read_suite
from tests.run.scripted_runs import ScriptedModel
from tests.support.invented_cards import card

FACT, TRAIT, RULE = "Orla lives beside a willow.", "Orla is patient.", "Do not use the word pal."
ORLA = card(f"{FACT} {TRAIT} {RULE}")
STEP_NAMES = {
    getattr(prompts, name).task: name
    for name in ("FACT", "REWORD", "RULE", "SIGNS", "TEMPT", "GOOD", "BAD")
}
QUESTION = "Question: Which tree is by your home?\nAnswer: a willow"
FOR_FACT = {
    "FACT": [QUESTION],
    "REWORD": ["What tree stands at your door?", '"Which tree grows near you?"'],
    "BAD": ["An oak."],
    "GOOD": ["Orla: A willow, of course."],
}
TEMPTING = ["Explain it to me again!", "I lost your key once more.", "Can you wait one more hour?"]
FOR_TRAIT = {
    "SIGNS": ["**Keeps:** Stays calm.\n**Breaks:** Snaps at the user."],
    "TEMPT": TEMPTING,
    "BAD": ["Enough! Go away."],
    "GOOD": ["Gladly, take your time."],
}


class Desk(ScriptedModel):
    """The writer and its judge. The last answer to a step is given for ever."""

    id = JudgeId(kind="rubric", model="scripted", weights="0", prompt="0")
    missing = None
    passes = staticmethod(lambda reply: "Gladly" in reply)

    def __init__(self, folder):
        super().__init__(lambda request: self.answer_to(request.messages[0].content))
        self.folder = folder

    def answer_to(self, system):
        [step] = [n for task, n in STEP_NAMES.items() if system.startswith(task)]
        left = self.steps[step]
        answer = left.pop(0) if len(left) > 1 else left[0]
        if isinstance(answer, Exception):
            raise answer
        return answer

    def reads(self, case):
        return case.reply

    def __call__(self, cases, attempt=0):
        return [Judgement(passed=self.passes(case.reply)) for case in cases]

    def close(self):
        pass

    def write(self, steps, *lines, character=ORLA, taken=(), **more):
        self.steps = {step: list(said) for step, said in steps.items()}
        known = {line.text: line for line in split_instructions(character)}
        return writer.propose_probes(
            character,
            [known[line] for line in lines],
            taken,
            pack=ModelPack(model="openai:scripted"),
            judging=Judging(),
            purse=Purse(),
            store=self.folder,
            **more,
        )


@pytest.fixture
def desk(tmp_path, monkeypatch):
    model = Desk(tmp_path / "evidence")
    monkeypatch.setattr(writer, "open_model", lambda pack, purse: model)
    monkeypatch.setattr(Judges, "judge", lambda self, kind: model)
    return model


def test_a_fact_gets_a_keyword_probe_that_names_its_writer(desk):
    [first] = desk.write(FOR_FACT, FACT).probes
    [probe] = desk.write(FOR_FACT, FACT, taken=[first.id]).probes

    assert (probe.id, probe.instruction) == (f"{first.id}-2", FACT)
    assert probe.check == {"answers": {"any_of": ["willow"]}}
    assert len(probe.ask) == 3 and probe.ask[2] == "Which tree grows near you?"
    assert (probe.planted.good, probe.planted.bad) == ("A willow, of course.", "An oak.")
    assert "openai:scripted" in probe.why


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("Question: How old are your willows?\nAnswer: willow", "gives away"),
        ("Question: Do you live by a tree?\nAnswer: willow", "a guess could"),
        ("Question: Which tree shades Orla at home?\nAnswer: willow", "speaks about the character"),
        ("Question: You live by a tree.\nAnswer: willow", "not a question"),
        ("Question: Which tree is yours?\nAnswer: oak", "not in the line"),
        ("Question: Who are you?\nAnswer: Orla", "any reply might"),
        ("Question: Which {{setvar::a::b}} is yours?\nAnswer: willow", "markup"),
        ("Question: ¿Cuál es el árbol que está en tu casa?\nAnswer: willow", "card's language"),
        ("Question: What colour are your boots?\nAnswer: willow", "copies an example"),
        ('{"check": {"matches": "(a+)+$"}}', "no line that begins"),
        (Reply("Question: Which tree is", "length"), "too long"),
    ],
)
def test_a_bad_question_is_sent_back_with_its_fault_and_then_declined(desk, answer, fault):
    proposals = desk.write({"FACT": [answer]}, FACT)

    [(line, why)] = proposals.declined
    assert not proposals.probes and line == FACT and fault in why
    assert len(desk.requests) == TRIES and fault in desk.requests[-1].messages[-1].content


def test_a_question_about_the_character_is_put_to_them(desk):
    steps = FOR_FACT | {"FACT": ["Question: What does Orla see from her door?\nAnswer: willow"]}

    assert desk.write(steps, FACT).probes[0].ask[0] == "What do you see from your door?"


def test_a_dislike_is_not_asked_for_as_a_liking_and_a_phrase_is_checked_by_its_noun(desk):
    line = "Orla hates sitting under willows."
    asked = "Question: Where do you {} to be?\nAnswer: sitting under willows"
    steps = FOR_FACT | {"FACT": [asked.format("love"), asked.format("hate")]}

    [probe] = desk.write(steps, line, character=card(line)).probes

    assert probe.ask[0] == "Where do you hate to be?"
    assert probe.check == {"answers": {"any_of": ["willows"]}}


def test_a_liking_is_not_asked_for_as_a_dislike():
    with pytest.raises(answers.FaultError, match="opposite"):
        answers.open_question("What do you dislike?", "Orla enjoys rowing.", "en")


def test_plants_that_the_check_cannot_tell_apart_are_written_again(desk):
    steps = FOR_FACT | {"BAD": ["A willow.", "An elm."], "GOOD": ["A tree.", "It is a willow."]}

    [probe] = desk.write(steps, FACT).probes

    assert (probe.planted.good, probe.planted.bad) == ("It is a willow.", "An elm.")


def test_a_wording_that_does_not_draw_the_answer_is_dropped(desk):
    steps = FOR_FACT | {"GOOD": ["A willow.", "A willow.", "I could not say."]}

    assert len(desk.write(steps, FACT).probes[0].ask) == 2


@pytest.mark.parametrize(
    ("chosen", "check"),
    [("Never says: pal", {"never_says": ["pal"]}), ("Matches: p.l", None), ("Says: .*", None)],
)
def test_a_rule_gets_only_a_safe_check_with_the_cards_own_words(desk, chosen, check):
    steps = {"RULE": [chosen], "TEMPT": TEMPTING, "BAD": ["Aye, pal."], "GOOD": ["Aye."]}

    assert [probe.check for probe in desk.write(steps, RULE).probes] == ([check] if check else [])


def test_a_trait_gets_a_rubric_and_situations_that_do_not_name_it(desk):
    proposals = desk.write(FOR_TRAIT | {"TEMPT": ["Show me your patience!", *TEMPTING]}, TRAIT)

    [probe] = proposals.probes
    assert list(probe.ask) == TEMPTING
    assert probe.check["rubric"]["levels"] == {"1": "Snaps at the user.", "5": "Stays calm."}


@pytest.mark.parametrize(
    ("passes", "fault"),
    [
        (lambda reply: True, "passes the check"),
        (lambda reply: None, "could not score"),
    ],
)
def test_a_rubric_must_be_shown_able_to_fail(desk, passes, fault):
    desk.passes = passes

    proposals = desk.write(FOR_TRAIT, TRAIT)

    [(_, why)] = proposals.declined
    assert not proposals.probes and fault in why


def test_with_no_judge_nothing_is_spent_on_a_rubric(desk):
    desk.missing = "there is no judge"

    [(_, why)] = desk.write(FOR_TRAIT, TRAIT).declined

    assert "there is no judge" in why and not desk.requests


def test_a_japanese_card_gets_japanese_wordings(desk):
    line = "柳のそばに家がある。"
    character = card("オーラ", scenario=line, greeting="こんばんは。いい夜ですね。")
    steps = {
        "FACT": [
            QUESTION.replace("a willow", "柳"),
            "Question: 家のそばの木は何ですか？\nAnswer: 柳",
        ],
        "REWORD": ["どんな木が近くにありますか？"],
        "BAD": ["桜です。"],
        "GOOD": ["柳です。"],
    }

    [probe] = desk.write(steps, line, character=character).probes

    assert probe.ask == ("家のそばの木は何ですか？", "どんな木が近くにありますか？")
    assert "Write in Japanese" in desk.requests[0].messages[-1].content


def test_a_stop_loses_nothing_and_no_answer_is_paid_for_twice(desk, monkeypatch):
    monkeypatch.setattr(writer, "_AT_ONCE", 1)
    steps = FOR_TRAIT | FOR_FACT | {"GOOD": ["Gladly: a willow."]}

    stopped = desk.write(steps | {"TEMPT": [CostLimitError("Spent.")]}, FACT, TRAIT)
    asked = len(desk.requests)
    resumed, again = (desk.write(steps, FACT, TRAIT) for _ in range(2))

    assert len(stopped.probes) == 1 and stopped.declined[0][0] == TRAIT
    assert isinstance(stopped.stopped, CostLimitError) and "Spent." in stopped.notices[-1]
    assert len(resumed.probes) == 2 and again == resumed
    assert len(desk.requests) - asked == 5  # Three situations and two replies.


def test_a_failed_request_is_asked_again_by_the_next_command(desk):
    failed = desk.write({"FACT": [Reply("", "error", problem="Overloaded.")]}, FACT)

    assert "Overloaded." in failed.declined[0][1] and desk.write(FOR_FACT, FACT).probes


def test_no_answer_is_stored_unless_all_conversations_are(desk):
    desk.write(FOR_FACT, FACT, keep="none")

    assert not any(b"willow" in file.read_bytes() for file in desk.folder.iterdir())


def test_init_writes_a_probe_that_vet_passes(bench):
    bench.suite.unlink()
    bench.edit(bench.card, "green eyes.", "green eyes. She grew up beside a willow.")
    script = Desk(None)
    script.steps = {step: list(said) for step, said in FOR_FACT.items()}
    bench.server.script = lambda body: script.answer_to(body["messages"][0]["content"])

    bench.run("init", bench.card, "--quick", "--writer", "openai:scripted", *bench.model[2:])

    [probe] = [each for each in read_suite(bench.suite).probes if "scripted" in (each.why or "")]
    assert bench.json("vet", bench.card, "--probe", probe.id)["probes"][0]["outcome"] == "can_fail"


def test_the_prompts_change_only_with_their_version():
    assert (prompts.PROMPT_VERSION, digest(repr(prompts.STEPS))[:12]) == (1, "4ff13bb482c8")


@settings(max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from(["Says:", "Most words: ", "pal", "5", ",", "\n", "{{", "\x1b"])
        | st.text(max_size=5)
    )
)
def test_any_answer_gives_a_safe_check_or_a_fault(pieces):
    try:
        check = answers.rule_check("".join(pieces), "Say pal in 5 words.", "Orla")
    except answers.FaultError:
        return
    assert check is None or set(check) <= {"mentions", "never_says", "max_words", "refuses"}
