import random
import re
import statistics
from dataclasses import replace
from pathlib import Path

import pytest

from offbook.bench.results import Played
from offbook.bench.voting.blinding import deal
from offbook.bench.voting.naming import giveaways
from offbook.errors import InputError
from offbook.models.seam import Reply
from offbook.report.benches.blind.html import blind_html
from tests.support.scripted_server import Answer, last_turn, prompt_text
from tests.support.voting import Sitting, corpus_of, play, saying


def renamed(run, name, model):
    """The same words, with all else that is known of a run changed."""
    turns = {"reply_id": 7, "seed": 7, "seconds": 7.0, "prompt": ()}
    units = [
        replace(unit, turns=tuple(replace(each, **turns) for each in unit.turns))
        for unit in run.units
    ]
    conditions = replace(run.conditions, model=model, identity=model, seed=7)
    return replace(run, name=name, conditions=conditions, units=tuple(units))


def test_a_page_is_the_same_whichever_runs_wrote_its_words(played, monkeypatch):
    monkeypatch.setattr("secrets.SystemRandom", lambda: random.Random(1))
    monkeypatch.setattr("secrets.token_hex", lambda size: "same")
    warm, cold = played[1]
    traded = (
        renamed(warm, cold.name, cold.conditions.model),
        renamed(cold, warm.name, warm.conditions.model),
    )
    one, other = deal(warm, cold), deal(*traded)

    assert blind_html(one.blind) == blind_html(other.blind)
    assert all(x.a.run == y.b.run for x, y in zip(one.key.items, other.key.items, strict=True))


def test_a_page_holds_nothing_of_its_key_but_the_reviews_id(bench, runs):
    sitting = Sitting(bench)
    page = sitting.page.read_text()
    secrets = {"zephyr", "boreas", *sitting.items}
    secrets |= {word for i in sitting.items.values() for side in "ab" for word in i[side].values()}

    assert [word for word in secrets if word in page] == []
    assert set(re.findall("[0-9a-f]{12,}", page)) == {sitting.key["review"]}
    assert "Your age?" not in page
    assert sitting.key_file.stat().st_mode & 0o077 == 0


def test_sides_are_separate_coins_that_no_seed_repeats(played):
    warm, cold = played[1]
    keys = []
    for _ in range(100):
        random.seed(0)
        keys.append(deal(warm, cold).key)
    on_a = [sum(item.a.run == warm.name for item in key.items) for key in keys]

    # 48 coins have mean 24 and variance 12. These bounds fail by luck under once in a million.
    assert 22 < statistics.mean(on_a) < 26
    assert 4.5 < statistics.variance(on_a) < 24
    assert len({tuple(item.unit for item in key.items) for key in keys}) == 100
    assert len({key.review for key in keys}) == 100


def test_a_sample_is_drawn_from_all_the_units(bench, runs):
    samples = [{item.unit for item in deal(*runs, 24).key.items} for _ in range(30)]
    said = bench.run("bench", "review", "zephyr", "boreas", "--sample", 5).output

    assert {len(sample) for sample in samples} == {24}
    assert len(set().union(*samples)) == 48
    assert "5 items to review, drawn at random from 48" in said
    assert Path("review.html").read_text().count("<article") == 5
    assert len(deal(*runs, 999).key.items) == 48


def test_units_that_are_not_whole_are_left_out_and_counted(bench):
    def faulty(body):
        breaks = "Keeper 0" in prompt_text(body) and last_turn(body) == "Morning?"
        return Answer("And so", finish="length") if breaks else "Aye."

    whole = play(bench.server, "zephyr", saying("Warm"), corpus_of(2))
    broken = play(bench.server, "boreas", faulty, corpus_of(2))
    *most, last = broken.units
    absent = Played(turn=last.turns[1].turn, number=2, status="missing")
    stopped = replace(broken, units=(*most, replace(last, turns=(last.turns[0], absent))))
    review = deal(whole, stopped)

    assert sorted(item.unit for item in review.key.items) == ["c0.q0/0", "c1.q0/0"]
    assert review.pairs.missing == 2
    assert "1 missing: not whole" in bench.run("bench", "review", "zephyr", "boreas").output


def test_runs_with_nothing_to_show_are_refused(played):
    warm, cold = played[1]
    failed = [replace(u, turns=(replace(u.turns[0], status="failed"),)) for u in cold.units]

    with pytest.raises(InputError, match="48 missing"):
        deal(warm, replace(cold, units=tuple(failed)))
    with pytest.raises(InputError, match="erased"):
        deal(warm, replace(cold, has_text=False))


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (("--out", "new.html", "--key", "review.key.json"), "review.key.json: it is already there"),
        (("--out", "review.key.json"), "review.key.json: it is already there"),
        (("--key", "new.json"), "review.html: it is already there"),
        (("--out", "new", "--key", "./new"), "two files"),
        (("--out", "no/page.html", "--key", "new.json"), "cannot write it"),
    ],
)
def test_no_file_is_replaced_and_none_is_left_behind(bench, runs, flags, complaint):
    def files():
        return {path: path.read_bytes() for path in bench.folder.iterdir() if path.is_file()}

    Sitting(bench)
    before = files()

    assert complaint in bench.run("bench", "review", "zephyr", "boreas", *flags, exit_code=2).output
    assert files() == before


def test_the_terminal_warns_of_a_model_that_names_itself(bench):
    play(bench.server, "zephyr-7b", saying("I am Zephyr."), corpus_of(1))
    play(bench.server, "boreas", saying("Cold"), corpus_of(1))
    warned = bench.run("bench", "review", "zephyr", "boreas").stderr

    assert "zephyr-7b name their own model in 2 items" in warned
    assert "boreas" not in warned


@pytest.mark.parametrize(
    ("model", "reply", "words"),
    [
        ("hf:HuggingFaceTB/SmolLM2-135M-Instruct", "I'm SmolLM.", ("SmolLM",)),
        ("ollama:qwen3:8b", "私はQwen3です。", ("qwen",)),
        ("openai:gpt-5-mini", "As ChatGPT, by OpenAI", ("ChatGPT", "OpenAI")),
        ("openai:mistral-small-latest", "The latest small OpenAI boat.", ()),
        ("hf:/home/boat/phi-4", "A philosopher's boat.", ()),
        ("openai:keeper-2", "I am the keeper.", ()),
    ],
)
def test_what_counts_as_a_models_name(played, model, reply, words):
    run = renamed(played[1][0], "run", model)
    unit = run.free_text[0]
    unit = replace(unit, turns=(replace(unit.turns[0], reply=Reply(reply, "stop")),))

    assert tuple(word for each in giveaways(run, [unit]) for word in each.words) == words
