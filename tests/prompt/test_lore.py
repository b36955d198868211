import itertools

import pytest

from offbook import limits
from offbook.errors import PromptError
from offbook.prompt.apps import APPS
from offbook.prompt.lore import keys
from tests.prompt.building import card, prompt_for, room_for, text_of


def entry(*keys, content="Lore.", **fields):
    return {"keys": keys, "content": content, **fields}


def active(entries, *texts, book=None, **options):
    character = card(lore={"entries": entries, **(book or {})}, alternate_greetings=["Late."])
    return prompt_for(character, *texts, **options).lore


@pytest.mark.parametrize("app", APPS)
@pytest.mark.parametrize(
    ("key", "text", "fires"),
    [
        ("weir", "The WEIR!", True),
        ("weir", "How weird.", False),
        ("weir", "A weird weir.", True),
        ("old weir", "bold weirdo", True),
        ("霧笛", "昨夜は霧笛が鳴った", True),
        ("#log", "show me #log please", True),
        ("#log", "#logs", False),
        ("C++", "I write C++.", True),
        ("{{char}}'s oar", "Where is Tam's oar?", True),
        (r"/wei+r\d/i", "WEIIR7", True),
        ("/weir/", "WEIR", False),
        ("/(unclosed/", "(unclosed", False),
        (" ", "any thing", False),
    ],
)
def test_keys(app, key, text, fires):
    assert bool(active([entry(key)], text, app=app)) == fires


def test_use_regex_is_believed_unless_sillytavern_wrote_it():
    exported = {"selectiveLogic": 0}
    entries = [entry("we.r", use_regex=True), entry("we.r", use_regex=True, extensions=exported)]
    assert active(entries, "weir") == (0,)
    assert active(entries, "we.r", app="sillytavern") == (0, 1)
    assert active([entry(constant=True, use_regex=True)]) == (0,)


def test_disabled_entries_never_enter():
    assert active([entry("a", content="@@activate\nx", constant=True, enabled=False)], "a") == ()


@pytest.mark.parametrize(
    ("logic", "fires"),
    [(0, [0, 1, 1]), (1, [1, 1, 0]), (2, [1, 0, 0]), (3, [0, 0, 1])],
)
def test_secondary_keys(logic, fires):
    rule = entry(
        "a", selective=True, secondary_keys=["b", "c"], extensions={"selectiveLogic": logic}
    )
    assert [len(active([rule], text)) for text in ("a", "a b", "a b c")] == fires


def test_sillytavern_discards_the_books_own_settings():
    entries = [entry("weir"), entry("Fog", case_sensitive=True)]
    talk = ("weir", "Yes.", "fog")
    assert active(entries, *talk) == ()
    assert active(entries, *talk, book={"scan_depth": 3}) == (0,)
    assert active(entries, *talk, book={"scan_depth": 3}, app="sillytavern") == (1,)


def test_only_sillytavern_scans_speaker_names():
    assert active([entry("Tam")], "Hi.") == ()
    assert active([entry("Tam")], "Hi.", app="sillytavern") == (0,)


def test_recursion():
    entries = [
        entry("a", content="b {{hidden_key:c}} {{// d}}"),
        entry("b", content="a e", extensions={"prevent_recursion": True}),
        entry("c"),
        entry("d"),
        entry("e"),
        entry("b", extensions={"exclude_recursion": True}),
        entry("a", extensions={"delay_until_recursion": True}),
    ]
    assert active(entries, "a") == (0,)
    assert active(entries, "a", book={"recursive_scanning": True}) == (0, 1, 2, 6)
    assert active(entries, "a", app="sillytavern") == (0, 1, 2, 6)


def test_a_chain_of_entries_is_followed_only_so_far():
    chain = [entry(f"k{n}", content=f"k{n + 1}") for n in range(200)]
    assert len(active(chain, "k0", app="sillytavern")) == limits.NESTING


def test_the_budget_keeps_the_highest_and_says_so():
    entries = [entry("a", content=f"n{n} " * 100, insertion_order=n, priority=-n) for n in range(3)]
    character = card(lore={"entries": entries, "token_budget": 250})
    for app, kept in (("plain", (0, 1)), ("sillytavern", (1, 2))):
        prompt = prompt_for(character, "a", app=app, room=room_for(1000))
        assert prompt.lore == kept
        assert prompt.dropped == ("1 lore entry over the lore budget",)
        assert text_of(prompt).index(f"n{kept[0]}") < text_of(prompt).index(f"n{kept[1]}")


@pytest.mark.parametrize(
    ("decorators", "fires"),
    [
        ("@@dont_activate", "...."),
        ("@@dont_activate\n@@activate", "xxxx"),
        ("@@activate_only_after 3", "...x"),
        ("@@activate_only_every 2", ".x.x"),
        ("@@keep_activate_after_match", ".xxx"),
        ("@@dont_activate_after_match", ".x.."),
        ("@@additional_keys fog,rain", "...x"),
        ("@@exclude_keys fog", ".x.."),
        ("@@scan_depth 3", ".xxx"),
        ("@@is_greeting 1", "...."),
        ("@@unknown 1\n@@@scan_depth many\n@@@dont_activate", "...."),
        ("@@scan_depth 1\r\n@@@dont_activate", ".x.x"),
    ],
)
def test_decorators(decorators, fires):
    talk = ["hi", "ok", "weir", "ok", "hm", "ok", "weir fog"]
    character = card(lore=[entry("weir", content=f"{decorators}\nLore.")])
    prompts = [prompt_for(character, *talk[:length]) for length in (1, 3, 5, 7)]
    assert "".join("x" if "Lore." in text_of(prompt) else "." for prompt in prompts) == fires
    assert not any("@@" in text_of(prompt) for prompt in prompts)


def test_a_spare_entry_is_left_out_of_a_prompt_that_overflows():
    entries = [entry(content="@@ignore_on_max_context\nLore.", constant=True)]
    assert active(entries, "a", room=room_for(400)) == (0,)
    assert active(entries, "a " * 400, "b", "c", room=room_for(400)) == ()


@pytest.mark.parametrize(
    ("timing", "said", "fires"),
    [
        ({"sticky": 5}, "x.....", "xxx..."),
        ({"cooldown": 3}, "xxxxxx", "x.x.x."),
        ({"sticky": 3, "cooldown": 3}, "xxxxxx", "xx.xx."),
        ({"delay": 5}, "xxxx", "..xx"),
    ],
)
def test_timed_effects_are_worked_out_from_the_history(timing, said, fires):
    talk = [text for turn in said for text in (turn, "ok")]
    rule = entry("x", extensions=timing)
    found = [active([rule], *talk[: 2 * n + 1], app="sillytavern") for n in range(len(said))]
    assert "".join("x" if lore else "." for lore in found) == fires


def test_chance_and_groups_follow_the_seed_at_their_stated_rates():
    entries = [
        entry("a", content="0", extensions={"probability": 25}),
        entry("a", content="1", extensions={"group": "g", "group_weight": 300}),
        entry("a", content="2", extensions={"group": "g"}),
    ]
    character = card(lore=entries)
    draws = [prompt_for(character, "a", seed=seed).lore for seed in range(600)]
    assert all((1 in draw) != (2 in draw) for draw in draws)
    assert all(115 < sum(number in draw for draw in draws) < 185 for number in (0, 2))
    assert [prompt_for(character, "a, please", seed=seed).lore for seed in range(20)] == draws[:20]


def test_extensions_of_the_wrong_kind_count_as_absent():
    names = ["position", "depth", "role", "probability", "scan_depth", "group", "sticky"]
    for junk in (None, [1], -1, 1e99, {"a": 1}):
        rule = entry("a", extensions=dict.fromkeys(names, junk))
        assert active([rule], "a", app="sillytavern") == (0,)


def test_a_pattern_that_would_hang_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.01)
    with pytest.raises(PromptError, match=r"slowest is /\^\(a\|aa\)\+\$/, a key of entry 2"):
        active([entry("a"), entry("/^(a|aa)+$/")], "a" * 80 + "!", book={"scan_depth": 1})


@pytest.mark.parametrize(("seconds", "refused"), [(0.001, True), (0.00001, False)])
def test_many_slightly_slow_patterns_share_one_allowance(monkeypatch, seconds, refused):
    monkeypatch.setattr(limits, "LORE_PATTERN_SECONDS", 2.0)
    monkeypatch.setattr(limits, "LORE_PATTERN_SECONDS_A_PROMPT", 0.02)
    monkeypatch.setattr(keys.time, "thread_time", itertools.count(step=seconds).__next__)
    character = card(lore=[entry(f"/a{n}/") for n in range(100)])
    outcome = "finished"
    try:
        for number in range(50):
            prompt_for(character, f"turn {number}")
    except PromptError as error:
        outcome = str(error)
    assert ("take too long" in outcome) == refused
