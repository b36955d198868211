"""Who is given which prompts."""

from hypothesis import given
from hypothesis import strategies as st

from offbook.models.cluster.shares import Prefixes, Reader, share_out
from offbook.models.seam import Message


def prompts_of(histories, depth, each):
    found = []
    for history in range(histories):
        turns = [Message("user", f"{history} {turn} " * 40) for turn in range(depth)]
        for question in range(each):
            found.append(
                Prefixes([Message("system", "Card."), *turns, Message("user", f"{question}?")])
            )
    return found


def at_speed(speed):
    reader = Reader()
    reader.finished(1, 1000)  # It was loading its weights.
    reader.finished(speed, 1)
    return reader


def sizes(stretches):
    return [len(stretch) for stretch in stretches]


@given(
    st.integers(1, 5),
    st.integers(0, 8),
    st.integers(1, 9),
    st.lists(st.floats(0.1, 9), min_size=1, max_size=6),
)
def test_every_prompt_goes_to_one_worker(histories, depth, each, speeds):
    prompts = prompts_of(histories, depth, each)

    stretches = share_out(prompts, [at_speed(speed) for speed in speeds], 32)

    assert [at for stretch in stretches for at in stretch] == list(range(len(prompts)))


def test_histories_that_divide_evenly_are_each_read_by_one_worker():
    assert sizes(share_out(prompts_of(4, 40, 50), [Reader(), Reader()], 32)) == [100, 100]


def test_an_odd_history_is_shared_so_that_neither_worker_waits():
    assert sizes(share_out(prompts_of(3, 40, 60), [Reader(), Reader()], 32)) == [90, 90]


def test_a_few_replies_stay_with_the_worker_that_has_read_their_history():
    prompts, readers = prompts_of(1, 40, 10), [Reader(), Reader()]
    readers[1].take(prompts_of(1, 39, 1))

    assert sizes(share_out(prompts, readers, 32)) == [0, 10]


def test_a_quicker_worker_is_given_more_and_a_busy_one_less():
    prompts, busy = prompts_of(1, 0, 100), Reader(in_hand=50 * 38)

    assert sizes(share_out(prompts, [at_speed(1), at_speed(3)], 32)) == [25, 75]
    assert sizes(share_out(prompts, [busy, Reader()], 32)) == [25, 75]
