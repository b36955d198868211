"""llama.cpp at its best on this job: its C interface, with each history shared by a whole batch.

Its server cannot do that. A slot there reads its own prompt, and only the `n` replies to a single
request share one. This is a program of its own, so that it starts cold and imports little.
"""

import json
import sys
from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

_TRUNK = 0
"""The sequence that holds the history. Each trial's branches from it."""
_BATCH_TOKENS = 2048


@dataclass(frozen=True, slots=True)
class Setup:
    width: int
    """Replies under way. Each also pays for attention to the others' tokens, which are masked."""
    flash_attention: bool = False
    cache_type: str = "F16"
    threads: int = 2

    def __str__(self):
        flash = "on" if self.flash_attention else "off"
        return f"{self.width} wide, flash attention {flash}, {self.cache_type} cache"


def command_for(gguf, setup, sampler, groups, folder):
    """`groups` are lists of (a prompt's tokens, its seed), each with one history."""
    order = {"gguf": str(gguf), "setup": asdict(setup), "sampler": asdict(sampler)}
    (folder / "order.json").write_text(json.dumps(order | {"groups": groups}))
    return [sys.executable, Path(__file__), folder / "order.json"]


def replies_in(folder):
    """Each one's tokens, in the order of the groups."""
    return json.loads((folder / "replies.json").read_text())


class Batcher:
    def __init__(self, gguf, setup, sampler):
        import llama_cpp

        self._c, self._sampler = llama_cpp, sampler
        llama_cpp.llama_backend_init()
        options = llama_cpp.llama_model_default_params()
        options.n_gpu_layers = 0
        model = llama_cpp.llama_model_load_from_file(gguf.encode(), options)
        options = llama_cpp.llama_context_default_params()
        options.n_ctx, options.n_seq_max, options.kv_unified = 8192, setup.width + 1, True
        options.n_batch = _BATCH_TOKENS
        options.n_threads = options.n_threads_batch = setup.threads
        options.flash_attn_type = int(setup.flash_attention)
        options.type_k = options.type_v = getattr(llama_cpp, f"GGML_TYPE_{setup.cache_type}")
        self._context = llama_cpp.llama_init_from_model(model, options)
        self._memory = llama_cpp.llama_get_memory(self._context)
        self._vocabulary = llama_cpp.llama_model_get_vocab(model)
        self._batch = llama_cpp.llama_batch_init(_BATCH_TOKENS, 0, 1)
        self._trunk, self._width = [], setup.width

    def draw(self, group):
        self._grow_trunk(_common_start([tokens[:-1] for tokens, _ in group]))
        count = -(-len(group) // self._width)
        edges = [len(group) * at // count for at in range(count + 1)]
        return [reply for a, b in pairwise(edges) for reply in self._draw_at_once(group[a:b])]

    def _draw_at_once(self, group):
        c = self._c
        prompts = {number: tokens for number, (tokens, _) in enumerate(group, start=1)}
        chains = {number: self._chain(seed) for number, (_, seed) in enumerate(group, start=1)}
        replies, outputs = defaultdict(list), self._read_questions(prompts)
        while outputs:
            step = []
            for number, output in outputs.items():
                token = c.llama_sampler_sample(chains[number], self._context, output)
                reply = replies[number]
                reply.append(token)
                ended = c.llama_vocab_is_eog(self._vocabulary, token)
                if ended or len(reply) == self._sampler["max_tokens"]:
                    c.llama_memory_seq_rm(self._memory, number, -1, -1)
                else:
                    step.append((token, len(prompts[number]) + len(reply) - 1, number, True))
            self._decode(step)
            outputs = {number: at for at, (_, _, number, _) in enumerate(step)}
        return [replies[number] for number in prompts]

    def _grow_trunk(self, tokens):
        held = len(_common_start([self._trunk, tokens]))
        self._c.llama_memory_seq_rm(self._memory, _TRUNK, held, -1)
        unread = [(tokens[at], at, _TRUNK, False) for at in range(held, len(tokens))]
        for start in range(0, len(unread), _BATCH_TOKENS):
            self._decode(unread[start : start + _BATCH_TOKENS])
        self._trunk = tokens

    def _read_questions(self, prompts):
        """Each once, for all its seeds. Gives the place of each sequence's logits."""
        askers, step, outputs = defaultdict(list), [], {}
        for number, tokens in prompts.items():
            askers[tuple(tokens)].append(number)
        for tokens, numbers in askers.items():
            self._c.llama_memory_seq_cp(self._memory, _TRUNK, numbers[0], -1, -1)
            places = range(len(self._trunk), len(tokens))
            step += [(tokens[at], at, numbers[0], at == places[-1]) for at in places]
            outputs |= dict.fromkeys(numbers, len(step) - 1)
        self._decode(step)
        for first, *others in askers.values():
            for other in others:
                self._c.llama_memory_seq_cp(self._memory, first, other, -1, -1)
        return outputs

    def _decode(self, step):
        batch = self._batch
        batch.n_tokens = len(step)
        for at, (token, position, number, wanted) in enumerate(step):
            batch.token[at], batch.pos[at], batch.logits[at] = token, position, wanted
            batch.n_seq_id[at], batch.seq_id[at][0] = 1, number
        if step and (failure := self._c.llama_decode(self._context, batch)):
            sys.exit(f"llama_decode gave {failure}.")

    def _chain(self, seed):
        c = self._c
        chain = c.llama_sampler_chain_init(c.llama_sampler_chain_default_params())
        c.llama_sampler_chain_add(chain, c.llama_sampler_init_top_k(self._sampler["top_k"]))
        c.llama_sampler_chain_add(chain, c.llama_sampler_init_temp(self._sampler["temperature"]))
        c.llama_sampler_chain_add(chain, c.llama_sampler_init_dist(seed))
        return chain


def _common_start(sequences):
    first, last = min(sequences), max(sequences)
    parting = (at for at, pair in enumerate(zip(first, last, strict=False)) if pair[0] != pair[1])
    return first[: next(parting, len(first))]


def main(path):
    order = json.loads(path.read_text())
    batcher = Batcher(order["gguf"], Setup(**order["setup"]), order["sampler"])
    replies = [reply for group in order["groups"] for reply in batcher.draw(group)]
    path.with_name("replies.json").write_text(json.dumps(replies))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
