"""Any server that speaks OpenAI's chat protocol."""

import json
import urllib.request
from collections.abc import Generator, Sequence

from offbook.models.pack import ModelPack
from offbook.models.reasoning import split_reasoning
from offbook.models.seam import Capabilities, ModelInfo, Reply, Request
from offbook.models.tokens import estimate_tokens


class OpenAIModel:
    def __init__(self, pack: ModelPack) -> None:
        self._pack = pack
        self.info = ModelInfo(
            name=pack.model_name,
            identity=f"{pack.base_url} {pack.model}",
            weights_known=False,
            context_tokens=pack.context_tokens,
            sampler=pack.sampler.filled(),
            turns=pack.turns or "any",
            exact_tokens=False,
            capabilities=Capabilities(seeds=True),
        )

    def count_tokens(self, text: str) -> int:
        return estimate_tokens(text)

    def generate(self, requests: Sequence[Request]) -> Generator[tuple[int, Reply], None, None]:
        for index, request in enumerate(requests):
            body = {
                "model": self._pack.model_name,
                "messages": [{"role": m.role, "content": m.content} for m in request.messages],
                "seed": request.seed,
                "max_tokens": self._pack.sampler.max_tokens,
            }
            url = f"{self._pack.base_url}/chat/completions"
            with urllib.request.urlopen(url, json.dumps(body).encode()) as response:
                choice = json.load(response)["choices"][0]
            text, reasoning = split_reasoning(choice["message"]["content"])
            yield index, Reply(text, choice["finish_reason"], reasoning)

    def close(self) -> None:
        pass
