"""A scripted chat server that answers at once, in a process of its own. It is no model."""

import json
import multiprocessing
import random
import socket
from contextlib import contextmanager
from dataclasses import dataclass

from aiohttp import web

from offbook.hashing import digest

MODEL = "scripted"

_OPENINGS = ("*She leans on the gate.*", "*She coils a rope.*", "*She squints upstream.*", "Well.")
_ENDINGS = ("Mind how you go, skipper.", "That is all, skipper.", "Off you go.", "Sorry, mate.")
_WHO = ("The heron", "My father", "A coal barge", "The night boat", "Old Tom", "The dredger")
_DID = ("came through", "waited here", "ran aground", "turned back", "tied up", "lost a fender")
_WHEN = ("before dawn", "in the great frost", "last market day", "when the weir broke", "at noon")


def reply_to(seed: int) -> str:
    """About 45 words, which differ from seed to seed."""
    choose = random.Random(seed).choice
    news = (f"{choose(_WHO)} {choose(_DID)} {choose(_WHEN)}." for _ in range(5))
    return " ".join((choose(_OPENINGS), *news, choose(_ENDINGS)))


def asked_of(messages, seed: int) -> int:
    """Stands for one request. `messages` are pairs of role and content."""
    return int(digest(messages, seed)[:10], 16)


@dataclass(frozen=True, slots=True)
class InstantServer:
    url: str
    _tally: object

    def take_tally(self) -> tuple[int, int]:
        """The number of chat requests since the last call, and the sum of their `asked_of`."""
        tally = tuple(self._tally)
        self._tally[:] = 0, 0
        return tally


@contextmanager
def instant_server():
    context = multiprocessing.get_context("spawn")
    tally = context.Array("Q", 2, lock=False)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = context.Process(target=_serve, args=(listener, tally), daemon=True)
        process.start()
        try:
            yield InstantServer(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", tally)
        finally:
            process.terminate()
            process.join()


def _serve(listener, tally):
    async def models(_):
        return web.json_response({"data": [{"id": MODEL, "max_model_len": 8192}]})

    async def chat(request):
        body = json.loads(await request.read())
        messages = [(turn["role"], turn["content"]) for turn in body["messages"]]
        tally[0] += 1
        tally[1] += asked_of(messages, body["seed"])
        text = reply_to(body["seed"])
        read = sum(len(content) // 4 + 4 for _, content in messages)
        usage = {"prompt_tokens": read, "completion_tokens": len(text) // 4}
        message = {"role": "assistant", "content": text}
        return web.json_response(
            {
                "object": "chat.completion",
                "model": MODEL,
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": usage | {"total_tokens": sum(usage.values())},
            }
        )

    app = web.Application()
    app.add_routes([web.get("/v1/models", models), web.post("/v1/chat/completions", chat)])
    web.run_app(app, sock=listener, access_log=None, print=None)
