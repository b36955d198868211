import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import offbook
from offbook.character.schema import Retrieval
from offbook.config.living import resolve_live
from offbook.conversation.state import Conversation
from offbook.errors import PromptError
from offbook.models import BACKENDS
from offbook.models.pack import Sampler
from offbook.models.seam import Capabilities, Message, ModelInfo, Reply
from offbook.prompt.passages import Passage
from offbook.prompt.projection import project
from offbook.prompt.setting import Room
from offbook.runtime.live import LiveWatcher, open_live
from offbook.runtime.recalling import JointRecall
from offbook.runtime.settings import User
from tests.support.scripted_server import prompt_text


def asking(*texts):
    roles = ("user", "assistant")
    return Conversation(history=tuple(Message(roles[at % 2], t) for at, t in enumerate(texts)))


def answered(live, user, *texts, **sampling):
    turn = live.turn(asking(*texts), user, **sampling)
    assert "".join(turn.pieces()) == turn.reply.text
    return turn


def served(bench):
    return {"model": "openai:scripted", "base_url": bench.server.url}


def opened(bench, path, **options):
    return open_live(resolve_live(offbook.load(path), served(bench) | options))


@pytest.mark.parametrize("app", ["plain", "sillytavern"])
def test_a_card_is_sent_the_prompt_that_render_gives(bench, app):
    bench.edit(
        bench.card, "greeting:", 'alternateGreetings: ["{{roll:9999}} bees, {{user}}."]\ngreeting:'
    )
    lore = bench.folder / "lore.json"
    lore.write_text('{"entries": [{"keys": ["swarm"], "content": "Swarms come in May."}]}')
    options = {"app": app, "user": "Ines", "greeting": 1, "seed": 7, "lore": lore}
    texts = ("Hello.", "Evening.", "Is that a swarm?")

    with opened(bench, bench.card, **options) as live:
        answered(live, User("Ines"), *texts)
        greeting = live.greeting(User("Ines"))

    prompt = offbook.render(bench.card, asking(*texts).history, **served(bench), **options)
    [body] = bench.server.requests
    assert tuple(Message(**message) for message in body["messages"]) == prompt.messages
    assert Message("assistant", greeting) in prompt.messages
    assert "Swarms come in May." in prompt_text(body)


def test_a_cartridge_is_sent_the_prompt_that_render_gives(bench, keeper):
    texts = ("Hello.", "Evening.") * 6 + ("When does the lock shut?",)

    with opened(bench, keeper) as live:
        turn = answered(live, User(id="new"), *texts)

    assert turn.prompt == offbook.render(keeper, asking(*texts).history, **served(bench))
    assert turn.prompt.retrieved[0].name == "Opening hours"


def test_memories_follow_the_id_and_the_prompt_follows_the_name(bench, keeper):
    with opened(bench, keeper) as live:
        told = answered(live, User("Ines", id="u-17"), "My boat is called the Kingfisher.")
        assert live.remember(told, "first")
        hers, namesakes, nobodys = (
            answered(live, User("Ines", id=id), "What is my boat called?")
            for id in ("u-17", "u-18", None)
        )
        anonymous = answered(live, User("Ines"), "My dog is called Pip.")
        assert live.remember(anonymous, "second") == ()

    assert "Kingfisher" in hers.prompt.late_note
    assert "u-17" not in repr(hers.prompt.messages)
    assert "Kingfisher" not in repr((namesakes.prompt, nobodys.prompt))
    assert hers.mood is not None
    assert nobodys.mood is None


def test_a_memory_calls_its_user_by_their_present_name(bench, keeper):
    with opened(bench, keeper) as live:
        live.remember(answered(live, User("Ines", id="7"), "I have 7 hives."), "first")
        turn = answered(live, User("Nessa", id="7"), "How many hives do I have?")

    assert "- Nessa has 7 hives." in turn.prompt.late_note


@pytest.mark.parametrize(
    ("turn", "notices"),
    [
        ("Mein Hund ist gestern gestorben und ich bin sehr traurig.", 1),
        ("Minun koirani kuoli eilen, olen hyvin surullinen.", 1),
        ("昨日、犬が死んでしまいました。", 1),
        ("Good evening, lock keeper.", 0),
        ("```\nSELECT id, name, age, city FROM users LIMIT 5\n```", 0),
    ],
)
def test_a_user_in_another_language_is_told_once_how_to_be_remembered(bench, keeper, turn, notices):
    watcher, heard = LiveWatcher(), []
    watcher.notice = heard.append

    with open_live(resolve_live(offbook.load(keeper), served(bench)), watcher) as live:
        for conversation in ("first", "second"):
            live.remember(answered(live, User(id="u"), turn), conversation)

    assert sum('"Remember:"' in notice for notice in heard) == notices


class Fixed:
    def __init__(self, layer, words, count):
        text = "The sluice leaks. " * (words // 3)
        self.found = [Passage(type=layer, id=f"{layer}{n}", content=text) for n in range(count)]

    def passages(self, history):
        return self.found


@pytest.mark.parametrize("context", [None, 1200])
@pytest.mark.parametrize(("knowledge", "memories"), [(3000, 12), (60, 60), (3000, 60)])
def test_neither_knowledge_nor_memories_crowd_the_other_out(keeper, context, knowledge, memories):
    card, room = offbook.load(keeper), Room(context_tokens=context, reply_tokens=100)
    recall = JointRecall(
        knowledge=Fixed("concept", knowledge, 20),
        memories=Fixed("memory", memories, 20),
        retrieval=Retrieval(),
        room=room,
    )
    history = asking("And the sluice?").history

    prompt = project(
        card.character,
        history,
        app=resolve_live(card, {}).app,
        room=room,
        passages=recall.passages(history),
    )

    assert {passage.type for passage in prompt.retrieved} == {"concept", "memory"}


def test_a_turn_sends_its_own_seed_limit_and_sampler(bench):
    with opened(bench, bench.card) as live:
        answered(live, User(), "Hello.", seed=5, max_tokens=9, temperature=0.25, top_p=0.5)
        answered(live, User(), "Hello.")
        answered(live, User(), "Hello.")

    given, first, second = bench.server.requests
    assert given.items() >= {"seed": 5, "max_tokens": 9, "temperature": 0.25, "top_p": 0.5}.items()
    assert first["seed"] != second["seed"]


def test_turns_on_a_server_overlap(bench):
    together = threading.Barrier(3, timeout=20)
    bench.server.script = lambda body: f"Number {together.wait()}."

    with opened(bench, bench.card) as live, ThreadPoolExecutor(3) as pool:
        turns = list(pool.map(lambda name: answered(live, User(name), "Hello."), "ABC"))

    assert {turn.reply.text for turn in turns} == {"Number 0.", "Number 1.", "Number 2."}


class ScriptedEngine:
    info = ModelInfo("scripted", "1", True, 2048, Sampler(), "any", True, Capabilities(seeds=True))
    count_tokens = staticmethod(lambda text: len(text) // 4)

    def __init__(self):
        self.begun = 0

    def stream(self, request):
        self.begun += 1
        yield from ("Aye", ".", Reply("Aye.", "stop"))

    def close(self):
        pass


def test_the_engine_is_loaded_first_and_takes_one_turn_at_a_time(bench, monkeypatch):
    engine = ScriptedEngine()
    monkeypatch.setitem(BACKENDS, "hf", lambda pack: engine)

    with open_live(resolve_live(offbook.load(bench.card), {})) as live:
        assert engine.begun == 1
        first = live.turn(asking("Hello."), User())
        pieces = first.pieces()
        next(pieces)
        with ThreadPoolExecutor() as pool:
            second = pool.submit(answered, live, User(), "Hello.")
            with pytest.raises(TimeoutError):
                second.result(timeout=0.1)
            pieces.close()
            assert second.result(timeout=20).fault is None

    assert first.fault == "was stopped"


def test_a_character_that_cannot_fit_is_refused_before_any_turn(bench):
    with pytest.raises(PromptError), opened(bench, bench.card, context_tokens=270):
        pass
