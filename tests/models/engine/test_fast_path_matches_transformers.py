"""Every logit that the fast path samples from is checked against a plain, uncached forward pass."""

import random
import weakref
from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM

from offbook.models.engine.batches import PrefixBatch
from offbook.models.engine.budget import Budget
from offbook.models.engine.chat import Chat
from offbook.models.engine.fast import FastPath
from offbook.models.engine.linear import fuse, has_fbgemm
from offbook.models.engine.network import Network
from offbook.models.engine.sampling import Candidates
from offbook.models.engine.source import find_source
from offbook.models.engine.trial import Prompt, Trial
from offbook.models.pack import Sampler
from offbook.models.seam import Message, Reply
from tests.support.tiny_models import FAST, VOCABULARY

CPU = torch.device("cpu")
ROOMY = Budget(prefix_tokens=10_000, tail_tokens=10_000, shortest_segment=8, longest_question=16)
CRAMPED = replace(ROOMY, prefix_tokens=90, tail_tokens=40, rows=5, pass_tokens=11)


def words(seed, count):
    return random.Random(seed).choices(range(4, VOCABULARY), k=count)


CARD = words("card", 30)


def depth(length, histories=2, questions=3, seeds=2):
    """One call's prompts: the card, `length` tokens of each history, then each question."""
    return [
        (CARD + words(f"history {history}", length) + words(question, 8 + 3 * question), seeds)
        for history in range(histories)
        for question in range(questions)
    ]


class Bench:
    """A fast path that notes what it reads, and the logits behind each token that it draws."""

    def __init__(self, folder, budget, monkeypatch, dtype=torch.float32):
        self.reference = AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.float32, attn_implementation="eager"
        )
        with torch.no_grad():
            self.network = Network(AutoModelForCausalLM.from_pretrained(folder), CPU, dtype)
        # Without top-k, the candidates are the whole vocabulary.
        self.path = FastPath(self.network, Sampler(temperature=1, top_k=0), budget)
        self.passes = []
        draw, forward = Candidates.draw, self.network._to_last_layer

        def noting_draw(candidates, seeds, position):
            self.latest = candidates
            return draw(candidates, seeds, position)

        def noting_forward(batch):
            self.passes.append(batch)
            return forward(batch)

        monkeypatch.setattr(Candidates, "draw", noting_draw)
        monkeypatch.setattr(self.network, "_to_last_layer", noting_forward)

    def run(self, call, length=lambda index: 2 + index * 5 % 13):
        """For each trial: (prompt, reply, the scores behind each of the reply's tokens)."""
        prompts, trials, self.passes = [], [], []
        for tokens, seeds in call:
            own = [Trial(len(trials) + seed, seed, None) for seed in range(seeds)]
            limit = max(length(trial.index) for trial in own)
            prompts.append(Prompt(np.array(tokens, dtype=np.int32), own, limit))
            trials += [(tokens, [], []) for _ in own]

        def ending(prompt, trial, tokens, guide):
            _, reply, scores = trials[trial.index]
            reply[:] = tokens
            scores.append(self.latest.scores[self.latest.tokens.argsort()])
            return Reply("", "length") if len(tokens) == length(trial.index) else None

        finished = [index for index, reply in self.path.run(prompts, ending) if reply]
        assert sorted(finished) == list(range(len(trials)))
        return trials

    def worst_error(self, trials):
        errors = []
        for prompt, reply, scores in trials:
            with torch.no_grad():
                inputs = torch.tensor([prompt + reply[:-1]])
                logits = self.reference(inputs, logits_to_keep=len(reply)).logits[0].numpy()
            errors.append(np.abs(logits - logits.max(-1, keepdims=True) - scores).max())
        return np.max(errors)

    def tokens_read(self, *, prefix):
        return sum(len(b.tokens) for b in self.passes if isinstance(b, PrefixBatch) == prefix)


@pytest.fixture
def bench(tiny, monkeypatch):
    def make(budget=ROOMY, model_type="llama", dtype=torch.float32, **options):
        return Bench(tiny(model_type, **options), budget, monkeypatch, dtype)

    return make


@pytest.mark.parametrize("budget", [ROOMY, CRAMPED], ids=["roomy", "cramped"])
@pytest.mark.parametrize("model_type", FAST)
def test_logits_match_as_prefixes_grow_branch_and_are_dropped(bench, model_type, budget):
    engine = bench(budget, model_type)
    lore = CARD[:20] + words("lore", 25)
    extra_turns = CARD + words("history 0", 45) + words("turns", 30)
    calls = [
        depth(20),
        [*depth(45), (lore, 2), (extra_turns, 1), (CARD, 1)],
        [(words("small", 5), 7), ([9], 1), (words("unrelated", 120), 1)],
        depth(30, histories=3, questions=2, seeds=1),
    ]
    for call in calls:
        assert engine.worst_error(engine.run(call)) < 2e-4


@pytest.mark.parametrize("model_type", ["llama", "gemma2", "gemma3"])
def test_logits_match_for_weights_published_in_bfloat16(bench, model_type):
    engine = bench(ROOMY, model_type, number_type="bfloat16")
    assert engine.worst_error(engine.run(depth(20))) < 2e-4


@pytest.mark.parametrize("model_type", ["llama", "gemma2", "gemma3_text", "qwen3"])
def test_logits_in_bfloat16_are_as_close_as_its_eight_bits_allow(bench, model_type):
    engine = bench(ROOMY, model_type, dtype=torch.bfloat16, number_type="bfloat16")
    assert 1e-3 < engine.worst_error(engine.run(depth(20))) < 0.5


def test_logits_match_on_a_real_model(monkeypatch):
    source = find_source("HuggingFaceTB/SmolLM2-135M-Instruct")
    source.fetch_weights()
    engine, chat = Bench(source.folder, ROOMY, monkeypatch), Chat(source)
    history = [Message("system", "You are Orla. You keep a lighthouse, and a cat called Biscuit.")]
    for _ in range(2):
        asked = [[*history, Message("user", ask)] for ask in ("Who are you?", "Is it raining?")]
        call = [(chat.encode(messages).tolist(), 1) for messages in asked]
        assert engine.worst_error(engine.run(call, length=lambda index: 3 + index)) < 1e-3
        history += [Message("user", "Good evening."), Message("assistant", "Mind the step.")]


@pytest.mark.skipif(not has_fbgemm(), reason="this CPU multiplies by plain float32 weights")
@pytest.mark.parametrize("largest", [1e-3, 1.0, 300.0, 1e6])
def test_packing_changes_no_weight(largest):
    layer = torch.nn.Linear(64, 32, bias=False).requires_grad_(False)
    sizes = largest * torch.logspace(0, -30, 64 * 32, base=2).view(32, 64)
    layer.weight.data = (sizes * torch.randn(32, 64).sign()).bfloat16()
    product = fuse(layer, device=CPU, dtype=torch.float32)
    assert torch.equal(product(torch.eye(64)).T, layer.weight.float())


def test_replies_do_not_depend_on_the_batch_or_the_budget(bench):
    def replies(engine, call):
        return [reply for _, reply, _ in engine.run(call, length=lambda index: 14)]

    call = depth(20)
    together = replies(bench(ROOMY), call)
    assert replies(bench(CRAMPED), call) == together
    alone = bench(ROOMY)
    assert [reply for one in call for reply in replies(alone, [one])] == together


def test_the_card_and_each_history_are_read_once_across_depths(bench):
    engine = bench()
    read = []
    for length in (0, 20, 50, 50, 20):
        engine.run(depth(length, histories=1 if length == 0 else 3))
        read.append(engine.tokens_read(prefix=True))
    assert read == [len(CARD), 3 * 20, 3 * 30, 0, 0]


def test_a_history_that_grows_turn_by_turn_is_read_once_and_kept_in_few_pieces(bench):
    engine = bench()
    for turn in range(1, 21):
        history = words("history", 20 * turn + 1)
        trials = engine.run([(history, 1)])
        assert engine.tokens_read(prefix=True) == 20
    assert len(engine.path.prefixes.find(np.array(history)).lineage()) <= 4
    assert engine.worst_error(trials) < 2e-4


def test_long_replies_that_overflow_the_pool_cost_little_reading_again(bench):
    engine = bench(replace(ROOMY, tail_tokens=300))
    trials = engine.run([([token], 1) for token in range(4, 24)], length=lambda index: 50)
    assert 20 * 50 < engine.tokens_read(prefix=False) < 2 * 20 * 50
    assert engine.worst_error(trials) < 2e-4


def test_a_question_is_read_once_for_all_its_seeds_and_without_padding(bench):
    engine = bench()
    engine.run(depth(20, histories=1, seeds=12), length=lambda index: 1)
    assert engine.tokens_read(prefix=False) == 8 + 11 + 14


def test_finished_rows_leave_the_batch_and_waiting_ones_take_their_place(bench):
    engine = bench(replace(ROOMY, rows=4))
    call = [([token], 1) for token in range(4, 14)]
    engine.run(call, length=lambda index: 8 if index == 0 else 2)
    assert [len(batch.tokens) for batch in engine.passes] == [4] * 6 + [1] * 2


def test_the_tree_stays_within_its_budget_and_drops_the_stalest_prefix(bench):
    engine = bench(replace(ROOMY, prefix_tokens=100))
    first, second, third = ([(words(name, 41), 1)] for name in "abc")
    read = []
    for call in (first, second, first, third, first, second):
        engine.run(call)
        read.append(engine.tokens_read(prefix=True))
        assert engine.path.prefixes.held_tokens <= 100
    assert read == [40, 40, 0, 40, 0, 40]


def test_histories_too_long_to_hold_together_are_taken_in_turn(bench):
    engine = bench(replace(ROOMY, prefix_tokens=100))
    engine.run(depth(60, histories=3))
    assert engine.tokens_read(prefix=True) == len(CARD) + 3 * 60
    assert engine.path.prefixes.held_tokens <= 100
    engine.run(depth(70, histories=3))
    assert engine.tokens_read(prefix=True) == 10 + 2 * 70  # The one still held goes first.


def test_a_dropped_prefix_is_freed_before_the_next_is_read(bench, monkeypatch):
    engine = bench(replace(ROOMY, prefix_tokens=50))
    read, blocks, alive = engine.network.read, [], []

    def noting_read(batch):
        engine.passes.clear()
        blocks.append(weakref.ref(batch._memory))
        alive.append(sum(block() is not None for block in blocks))
        read(batch)

    monkeypatch.setattr(engine.network, "read", noting_read)
    engine.run([(words(name, 41), 1) for name in "abc"])
    assert alive == [1, 1, 1]


def test_a_prefix_half_read_when_ctrl_c_came_is_not_kept(bench, monkeypatch):
    engine = bench(replace(ROOMY, pass_tokens=11))
    read = engine.network.read

    def interrupted(batch):
        if len(engine.passes) == 2:
            raise KeyboardInterrupt
        read(batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(engine.network, "read", interrupted)
        engine.run(depth(20))
    assert engine.worst_error(engine.run(depth(20))) < 2e-4


def test_keys_left_in_the_pool_by_other_replies_are_never_read(bench, monkeypatch):
    engine = bench(CRAMPED)
    empty = engine.path._empty_pool
    monkeypatch.setattr(engine.path, "_empty_pool", lambda slots: empty(slots).fill_(torch.nan))
    assert engine.worst_error(engine.run(depth(20))) < 2e-4
