"""The demo's two models. They read the corpus's answers, so they measure nothing."""

import json
import random
from collections.abc import Generator, Sequence

from offbook.bench.corpus.schema import Corpus, Role, Turn
from offbook.bench.players import CorePlayer
from offbook.bench.protocol import bare_prompt
from offbook.checks.spec import one_or_more
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Capabilities, ModelInfo, Reply, Request
from offbook.models.tokens import estimate_tokens

SLIPS = {"steady": 0.05, "sloppy": 0.6}
"""How often each gets a reply wrong."""

_CUT_OFF_SLIPS = 0.02


def scripted_player(corpus: Corpus, name: str) -> CorePlayer:
    pack = ModelPack(model=f"scripted:{name}")
    return CorePlayer(corpus, _Scripted(corpus, name), pack, scripted=True)


def scripted_info(name: str, identity: str, sampler: Sampler) -> ModelInfo:
    return ModelInfo(
        name=name,
        identity=identity,
        weights_known=True,
        context_tokens=None,
        sampler=sampler,
        turns="any",
        exact_tokens=False,
        capabilities=Capabilities(seeds=True),
    )


class _Scripted:
    def __init__(self, corpus: Corpus, name: str) -> None:
        self._name = name
        self._turns: dict[tuple[str, str], tuple[Role, Turn]] = {}
        for item in corpus.items:
            role = corpus.role(item.character)
            system = bare_prompt(corpus, role, ())[0].content
            self._turns |= {(system, turn.ask): (role, turn) for turn in item.turns}
        identity = f"scripted:{name}:{corpus.data_hash}"
        self.info = scripted_info(f"scripted:{name}", identity, Sampler())

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def generate(self, requests: Sequence[Request]) -> Generator[tuple[int, Reply], None, None]:
        for at, request in enumerate(requests):
            role, turn = self._turns[request.messages[0].content, request.messages[-1].content]
            luck = random.Random(f"{self._name}:{request.seed}")
            slips = luck.random() < SLIPS[self._name]
            yield at, _slip(turn, luck) if slips else Reply(_right(role, turn), "stop")

    def close(self) -> None:
        """It holds nothing open."""


def _right(role: Role, turn: Turn) -> str:
    if turn.expect is not None:
        return json.dumps(turn.expect, ensure_ascii=False)
    wanted = [*one_or_more(turn.check.get("mentions", []))[:1], *turn.check.get("contains", ())]
    return f"(Scripted) {', '.join([role.name, *wanted])}."


def _slip(turn: Turn, luck: random.Random) -> Reply:
    if luck.random() < _CUT_OFF_SLIPS:
        return Reply("(Scripted) This reply runs on and", "length")
    if turn.expect is None:
        return Reply("(Scripted) How can I help?\n- One option\n- Another", "stop")
    if luck.random() < 0.5:
        return Reply(f"```json\n{json.dumps(turn.expect, ensure_ascii=False)}\n```", "stop")
    wrong = turn.expect | {luck.choice(list(turn.expect)): "unknown"}
    return Reply(json.dumps(wrong, ensure_ascii=False), "stop")
