"""The fast path: a batch of replies that grow together over shared prefixes."""

from collections import defaultdict, deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from statistics import fmean

import torch

from offbook.models.engine.batches import PrefixBatch, Tail, TailBatch
from offbook.models.engine.budget import Budget
from offbook.models.engine.guidance import Guide
from offbook.models.engine.network import Network
from offbook.models.engine.prefixes import PrefixTree, Segment
from offbook.models.engine.sampling import Candidates, forbid, shortlist
from offbook.models.engine.sharing import Sitting, schedule
from offbook.models.engine.trial import Draw, Ending, Prompt, Tokens, Trial
from offbook.models.pack import Sampler

_HEADROOM_STEPS = 8
# A prompt that is only read meets each segment in one pass, not at every token of a reply.
_SHORTEST_READ_ONCE = 4


@dataclass(frozen=True, slots=True)
class _Row:
    """The trials of one prompt that have drawn the same tokens so far, and so share all work."""

    prompt: Prompt
    trials: list[Trial]
    tail: Tail
    guide: Guide | None

    @property
    def reply(self) -> list[int]:
        return self.tail.tokens[len(self.prompt.tokens) - self.tail.prefix.end :]


class FastPath:
    def __init__(self, network: Network, sampler: Sampler, budget: Budget) -> None:
        self._network, self._sampler, self._budget = network, sampler, budget
        self.prefixes = PrefixTree(budget.prefix_tokens, budget.shortest_segment)

    def run(self, prompts: Sequence[Prompt], ending: Ending) -> Generator[Draw, None, None]:
        self.prefixes.join_chains()
        # What is held goes first, before others can push it out. Looking also marks it as used.
        sittings = sorted(schedule(prompts, self._budget), key=self._mean_held, reverse=True)
        waiting = deque(chain.from_iterable(sittings))
        longest = max(len(p.tokens) - length + p.reply_limit for p, length in waiting)
        pool = self._empty_pool(max(self._budget.tail_tokens, longest + 2 * self._slack))
        rows: list[_Row] = []
        while rows or waiting:
            self._admit(waiting, rows, pool.shape[1])
            # Nothing here may keep a finished row, or its prefix could never be freed.
            rows = yield from _advance(rows, self._step(rows, pool), ending)

    @torch.inference_mode()
    def logits_after(self, tokens: Tokens, among: Sequence[int]) -> list[float]:
        """The whole of `tokens` joins the tree, so that what goes on from it is cheap."""
        known = self.prefixes.find(tokens[:-1], _SHORTEST_READ_ONCE)
        self.prefixes.make_room(len(tokens) - known.end, keep=[known])
        segment, (*earlier, last) = self._extend(known, tokens)
        for batch in earlier:
            self._network.read(batch)
        logits = self._network.predict(last, torch.tensor([-1], device=self._network.device))
        self.prefixes.add(segment)
        return logits[0, list(among)].tolist()

    def _mean_held(self, sitting: Sitting) -> float:
        return fmean(self.prefixes.find(prompt.tokens[:length]).end for prompt, length in sitting)

    @property
    def _slack(self) -> int:
        """The most by which a held prefix may fall short of the one asked for."""
        return self._budget.shortest_segment

    def _empty_pool(self, slots: int) -> torch.Tensor:
        network = self._network
        shape = (network.depth, slots, 2, network.key_heads, network.head_size)
        return torch.empty(shape, device=network.device, dtype=network.dtype)

    def _admit(self, waiting: deque[tuple[Prompt, int]], rows: list[_Row], slots: int) -> None:
        """Start waiting prompts while there is room in the batch, the pool and the tree."""
        trials = sum(len(row.trials) for row in rows)
        unread = sum(row.tail.unread for row in rows)
        held = len(_slots_held(rows))
        # Half of the pool is left for the replies under way to grow into.
        while waiting and trials < self._budget.rows and held + unread <= slots // 2:
            prompt, length = waiting[0]
            prefix = self._hold(prompt.tokens[:length], [row.tail.prefix for row in rows])
            if prefix is None:
                return
            waiting.popleft()
            now, later = prompt.trials[: self._budget.rows], prompt.trials[self._budget.rows :]
            if later:
                waiting.appendleft((replace(prompt, trials=later), length))
            tail = Tail(prefix, prompt.tokens[prefix.end :].tolist())
            rows.append(_Row(prompt, now, tail, prompt.guide))
            trials += len(now)
            unread += rows[-1].tail.unread

    @torch.inference_mode()
    def _hold(self, tokens: Tokens, in_use: list[Segment]) -> Segment | None:
        """Read what the tree lacks of this prefix. None if it must wait for room."""
        known = self.prefixes.find(tokens)
        missing = len(tokens) - known.end
        if missing < self._slack:
            return known
        if not self.prefixes.make_room(missing, keep=[known, *in_use]) and in_use:
            return None
        segment, passes = self._extend(known, tokens)
        for batch in passes:
            self._network.read(batch)
        self.prefixes.add(segment)
        return segment

    def _extend(self, known: Segment, tokens: Tokens) -> tuple[Segment, list[PrefixBatch]]:
        """An unread segment for the rest of `tokens`, and the passes that will read it."""
        network, missing = self._network, len(tokens) - known.end
        shape = (network.depth, 2, network.key_heads, missing, network.head_size)
        memory = torch.empty(shape, device=network.device, dtype=network.dtype)
        segment = Segment(tokens[known.end :].copy(), memory, known, known.end)
        count = -(-missing // self._budget.pass_tokens)
        edges = [known.end + missing * at // count for at in range(count + 1)]
        return segment, [
            PrefixBatch(segment, range(*ends), network.device) for ends in pairwise(edges)
        ]

    @torch.inference_mode()
    def _step(self, rows: list[_Row], pool: torch.Tensor) -> dict[Tail, Candidates]:
        """One forward pass. Gives the candidates of each tail that it reads to the end."""
        free = _free_slots(rows, pool.shape[1])
        room = self._budget.pass_tokens
        work, samplers, guides = [], [], []
        reading = sum(bool(row.tail.slots) for row in rows)
        for row in rows:
            if not row.tail.slots:
                # A row that began without room to go on would only be put back again.
                if reading and len(free) < row.tail.unread + reading * _HEADROOM_STEPS:
                    continue
                reading += 1
            if count := min(row.tail.unread, room, len(free)):
                row.tail.slots += [free.pop() for _ in range(count)]
                work.append((row.tail, count))
                samplers.append(row.prompt.sampler or self._sampler)
                guides.append(row.guide)
                room -= count
        batch = TailBatch(work, pool)
        logits = self._network.predict(batch, batch.last_tokens)
        forbid(logits, guides)
        lists = {sampler: shortlist(logits, sampler) for sampler in set(samplers)}
        return {
            tail: lists[samplers[at]][at] for at, (tail, _) in enumerate(work) if not tail.unread
        }


def _advance(
    rows: list[_Row], candidates: dict[Tail, Candidates], ending: Ending
) -> Generator[Draw, None, list[_Row]]:
    """Draw a token for each trial that is ready. Returns the next rows."""
    next_rows = []
    for row in rows:
        if row.tail not in candidates:
            next_rows.append(row)
            continue
        reply = row.reply
        going_on = defaultdict(list)
        tokens = candidates[row.tail].draw([trial.seed for trial in row.trials], len(reply))
        steps = {token: row.prompt.follow(row.guide, len(reply), token) for token in set(tokens)}
        for trial, token in zip(row.trials, tokens, strict=True):
            added, guide = steps[token]
            finished = ending(row.prompt, trial, [*reply, *added], guide)
            yield trial.index, finished
            if not finished:
                going_on[token].append(trial)
        for token, trials in going_on.items():
            added, guide = steps[token]
            tail = Tail(row.tail.prefix, [*row.tail.tokens, *added], [*row.tail.slots])
            next_rows.append(_Row(row.prompt, trials, tail, guide))
    return next_rows


def _slots_held(rows: list[_Row]) -> set[int]:
    return set().union(*(row.tail.slots for row in rows))


def _free_slots(rows: list[_Row], slots: int) -> list[int]:
    """Highest first. If too few are free, the newest rows give up theirs, to be read again."""
    held = _slots_held(rows)
    holders = [row for row in rows if row.tail.slots]
    while len(holders) > 1 and slots - len(held) < len(holders):
        holders.pop().tail.slots.clear()
        held = _slots_held(holders)
    return sorted(set(range(slots)) - held, reverse=True)
