from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from offbook.run.schedule import wording_and_history

sizes = st.integers(1, 8)


@given(sizes, sizes)
def test_a_whole_round_pairs_every_wording_with_every_history_once(wordings, histories):
    whole_round = range(wordings * histories)

    dealt = {wording_and_history(repeat, wordings, histories) for repeat in whole_round}

    assert len(dealt) == len(whole_round)


@given(sizes, sizes, st.integers(1, 100))
def test_any_number_of_repeats_is_balanced(wordings, histories, repeats):
    dealt = [wording_and_history(repeat, wordings, histories) for repeat in range(repeats)]

    for side, size in enumerate((wordings, histories)):
        uses = Counter(pair[side] for pair in dealt)
        assert max(uses.values()) - min(uses[number] for number in range(size)) <= 1


def test_each_depth_extends_the_history_of_the_last(bench):
    bench.test("--probe", "short", "--depths", "2,5", "--repeats", 3)

    histories = [body["messages"][:-1] for body in bench.server.requests]
    shallow, deep = histories[:3], histories[3:]
    assert [len(history) for history in histories] == [6] * 3 + [12] * 3
    assert sorted(map(str, shallow)) == sorted(str(history[:6]) for history in deep)
    assert len(set(map(str, deep))) == 3


def test_the_prompt_command_shows_what_a_run_sends(bench):
    for app in ("plain", "sillytavern"):
        same = ["--probe", "address", "--app", app, "--user", "Ines", "--seed", 3]
        shown = bench.json("prompt", bench.card, *bench.model, "--depth", 4, *same)

        bench.test("--depths", 4, "--repeats", 1, *same)

        assert shown["messages"] == bench.server.requests[-1]["messages"]
