import pytest

from offbook.checks.building import build_check
from offbook.checks.language import language_of
from offbook.errors import SuiteError
from tests.checks.grading import grade, marked


@pytest.mark.parametrize(
    ("times", "reply", "passed"),
    [
        ({"says": "skipper", "min": 2}, "Evening, skipper. Mind the gate, Skipper.", True),
        ({"says": "skipper", "min": 2}, "Evening, skipper.", False),
        ({"says": ["grey", "Grey"], "max": 1}, "A grey day.", True),
        ({"says": "tea", "min": 1, "max": 2}, "Tea, tea and more tea.", False),
        ({"says": "{{user}}", "max": 0}, "Hello, Sam.", False),
        ({"matches": "!", "max": 1}, "Stop! Wait.", True),
        ({"matches": "(?i)e", "min": 3}, "Evening", False),
        ({"matches": "(?i)e", "min": 3}, "Evenings end", True),
    ],
)
def test_times_counts_words_or_matches(times, reply, passed):
    assert grade({"times": times}, reply).passed is passed


def test_the_first_time_too_many_is_marked_and_fails_even_a_cut_off_reply():
    check = {"times": {"matches": "[a-z]+!", "max": 1}}
    assert marked(check, "stop! wait! halt! And th", "length") == "wait!"
    assert grade({"times": {"says": "tea", "min": 2}}, "Tea is", "length").passed is None


@pytest.mark.parametrize(
    "times",
    [
        "tea",
        {"says": "tea"},
        {"says": "tea", "min": 0},
        {"min": 2},
        {"says": "tea", "matches": "t", "min": 1},
        {"says": "tea", "min": 3, "max": 2},
        {"says": "tea", "least": 3},
    ],
)
def test_a_count_that_could_mislead_is_refused(times):
    with pytest.raises(SuiteError, match=r"`times`|`min`"):
        build_check({"times": times})


def test_a_full_sentence_ends_at_a_stop_and_not_at_a_line():
    verse = 'The lock is slow\nthe water low\nand so we wait.\n"Sit down!" Then go'
    assert grade({"min_full_sentences": 3, "max_full_sentences": 3}, verse).passed
    assert grade({"max_sentences": 3}, verse).passed is False


@pytest.mark.parametrize(
    ("reply", "passed"),
    [
        ('```json\n{"mood": "calm"}\n```', True),
        ('{"mood": "calm"}', True),
        ('Here:\n```json\n{"mood": "calm"}\n```', False),
        ("```\n{mood: calm}\n```", False),
    ],
)
def test_fenced_json_may_have_a_fence_and_nothing_more(reply, passed):
    assert grade({"json": "fenced"}, reply).passed is passed


def test_languages_that_join_their_particles_are_known_by_their_endings():
    assert language_of("साथीहरू घरबाट बजार गएपछि खाना खानुहोस्") == "ne"
    assert language_of("मुलांना खेळायला बागेमध्ये आवडते") == "mr"
    assert language_of("बच्चों को बाग में खेलना पसंद है") == "hi"
