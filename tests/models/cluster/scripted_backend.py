"""A scripted back end, installed on the workers alone. It acts on the last turn it is sent."""

import os
import time
from pathlib import Path

from offbook.models.plugin import Capabilities, ModelInfo, Reply

number_type = "float32"
hangs = False
opened = closed = interrupted = 0


class Scripted:
    def __init__(self, pack):
        global opened
        opened += 1
        self.info = ModelInfo(
            name=pack.model_name,
            identity=number_type,
            weights_known=True,
            context_tokens=None,
            sampler=pack.sampler,
            turns="any",
            exact_tokens=True,
            capabilities=Capabilities(seeds=True),
            details={"number type": number_type},
        )

    def count_tokens(self, text):
        return len(text)

    def generate(self, requests):
        global interrupted
        for index, request in enumerate(requests):
            said = request.messages[-1].content
            if said == "Fail.":
                raise MemoryError("no room")
            try:
                while hangs or (said.startswith("Wait for ") and not Path(said[9:]).exists()):
                    time.sleep(0.01)
            except KeyboardInterrupt:
                interrupted += 1
                raise
            yield index, Reply(f"{os.getpid()} {request.seed}", "stop", reply_tokens=2)

    def close(self):
        global closed
        closed += 1
