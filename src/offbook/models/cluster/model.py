"""A cluster's workers behind the model seam."""

import logging
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from offbook.models.changing import ModelChangedError
from offbook.models.cluster.crew import Crew
from offbook.models.cluster.ledger import Ledger
from offbook.models.cluster.messages import Opened, Progress
from offbook.models.cluster.scheduler import Scheduler
from offbook.models.cutting import CutDetector
from offbook.models.pack import ModelPack
from offbook.models.seam import Message, Reply, Request
from offbook.models.spending import Meter, Purse
from offbook.models.tokens import estimate_tokens
from offbook.text import well_formed

# A parcel ends in a batch that dwindles, so it should be large. But only what has not been sent
# can go to a worker that is quicker, or new.
_BATCHES_A_PARCEL = 32
_FEWEST_IN_A_PARCEL = 128
_FIRST_GUESS_AT_REPLY_TOKENS = 64


class ClusterModel:
    def __init__(self, pack: ModelPack) -> None:
        assert pack.cluster
        self._meter = Meter(pack, Purse())
        self._crew = Crew(Scheduler(pack.cluster), _for_workers(pack))
        try:
            opened = self._crew.muster()
        except BaseException:
            self.close()
            raise
        batch = opened.info.useful_batch
        self._parcel = max(batch * _BATCHES_A_PARCEL, _FEWEST_IN_A_PARCEL)
        self._count = _counter(opened) or self._crew.count_tokens
        # No one worker sees enough of a server's counts.
        self._cuts = CutDetector() if opened.may_cut else None
        self._replies = 1
        self._reply_tokens = min(_FIRST_GUESS_AT_REPLY_TOKENS, opened.info.sampler.max_tokens)
        self.info = replace(
            opened.info,
            name=pack.model_name if pack.backend == "hf" else opened.info.name,
            useful_batch=batch * len(self._crew.ready) if batch > 1 else 1,
        )
        self.reported_model = ""
        self.has_reasoned = self.has_drafted = False

    def spend_from(self, meter: Meter) -> None:
        self._meter = meter

    def count_tokens(self, text: str) -> int:
        return self._count(text)

    def generate(self, requests: Sequence[Request]) -> Generator[tuple[int, Reply], None, None]:
        ledger = Ledger(
            requests,
            self._meter,
            cap=self.info.sampler.max_tokens,
            reply_tokens=self._reply_tokens / self._replies,
            most=self._parcel,
        )
        with closing(ledger):
            self._crew.listen(0)
            while not ledger.is_settled:
                ledger.hand_out(self._crew.ready)
                for hand, parcel, progress in self._crew.listen():
                    self._note(progress)
                    for index, reply in ledger.enter(hand, parcel, progress.replies):
                        yield index, self._looked_over(requests[index], reply)

    def remember(self, messages: Sequence[Message], prompt_tokens: int) -> None:
        if self._cuts:
            self._cuts.observe(messages, prompt_tokens)

    def reconsider(self, messages: Sequence[Message], reply: Reply) -> Reply:
        return self._cuts.reconsider(messages, reply) if self._cuts else reply

    def close(self) -> None:
        self._crew.close()

    def _looked_over(self, request: Request, reply: Reply) -> Reply:
        if reply.reply_tokens:
            self._replies += 1
            self._reply_tokens += reply.reply_tokens
        if reply.prompt_tokens:
            self.remember(request.messages, reply.prompt_tokens)
        return self._cuts.mark(reply) if self._cuts else reply

    def _note(self, progress: Progress) -> None:
        """What a worker has learnt of its server."""
        self.reported_model = self.reported_model or progress.reported_model
        if progress.reported_model not in ("", self.reported_model):
            raise ModelChangedError(
                f"One worker's server answers as '{self.reported_model}' and another's as "
                f"'{progress.reported_model}'"
            )
        self.has_reasoned |= progress.has_reasoned
        self.has_drafted |= progress.has_drafted
        if fresh := [each for each in progress.info.notices if each not in self.info.notices]:
            notices = (*self.info.notices, *fresh)
            self.info = replace(progress.info, useful_batch=self.info.useful_batch, notices=notices)
            for notice in fresh:
                logging.getLogger("offbook").warning(notice)


def _for_workers(pack: ModelPack) -> ModelPack:
    """From a worker's own working folder, a relative path could name another model."""
    if pack.backend == "hf" and pack.model_name and (folder := Path(pack.model_name)).is_dir():
        pack = replace(pack, model=f"hf:{folder.absolute()}")
    return replace(pack, cluster=None)


def _counter(opened: Opened) -> Callable[[str], int] | None:
    """The workers' way of counting tokens, if it can be followed here."""
    if not opened.tokeniser:
        return estimate_tokens if opened.served and not opened.info.exact_tokens else None
    from tokenizers import Tokenizer

    tokeniser = Tokenizer.from_str(opened.tokeniser)
    tokeniser.no_padding()
    tokeniser.no_truncation()
    tokeniser.encode_special_tokens = True
    return lambda text: len(tokeniser.encode(well_formed(text), add_special_tokens=False))
