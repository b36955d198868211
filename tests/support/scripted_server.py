"""A chat server whose answers a test writes: known rates and faults, never a real model."""

import contextlib
import json
import math
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Answer:
    text: object = ""
    """The message's content, or the error's message if `status` is not 200."""
    finish: str | None = "stop"
    status: int = 200
    headers: dict = field(default_factory=dict)
    usage: bool | dict | None = True
    """True counts four characters to a token; None leaves usage out; a dict is sent as it is."""
    delay: float = 0
    message: dict = field(default_factory=dict)
    """More fields for the message, such as `reasoning_content`."""
    model: str | None = None
    """The model that the answer names, if not the one asked for."""
    body: object = None
    """Sent instead of a chat answer: bytes as they are, anything else as JSON."""
    drop: bool = False
    """Close the connection with no answer."""
    tokens: list | None = None
    """Sent if the request asks for log-probabilities: a (text, {rival: probability}) a token."""
    pieces: object = None
    """What to stream in place of `text`, a word at a time. A generator may block between pieces;
    a dict is sent as an event, bytes as they are, and DROP breaks the connection."""
    streams: bool = True
    """False sends a whole answer even where a stream is asked for."""


DROP = object()
END = object()
"""Among the pieces: the stream ends in good order, but with the reply unfinished."""


def prompt_text(body):
    return "\n".join(message["content"] for message in body["messages"])


def last_turn(body):
    return body["messages"][-1]["content"]


class ScriptedServer:
    """Speaks OpenAI's chat protocol under `url`, and Ollama's under `root`.

    `script` takes a chat request's body and gives a string or an Answer. It runs on the
    connection's own thread, so it may block. `routes` maps other paths to JSON, an Answer, or a
    function from the body to either; any path left out is a 404.
    """

    def __init__(self, script: Callable[[dict], "str | Answer"] = lambda body: "Aye.", routes=None):
        self.script = script
        self.routes = routes or {}
        self.requests: list[dict] = []
        """The body of every chat request, in order of arrival."""
        self.calls: list[tuple[str, str, dict]] = []
        """(method, path, headers) of every request of any kind."""
        self.most_at_once = 0
        self.hung_up = threading.Event()
        """Set when a client goes away in the middle of a stream."""
        self._at_once = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self):
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.scripted = self
        self.root = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.root}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def _answer(self, path, body, headers):
        if self._closing.is_set():
            return Answer(drop=True), None
        if body is not None and path in CHAT_ROUTES:
            answer = self._chat(body)
            return answer, CHAT_ROUTES[path](body, answer)
        found = self.routes.get(path, Answer("No such route.", status=404))
        found = found(body) if callable(found) else found
        answer = found if isinstance(found, Answer) else Answer(body=found)
        self._closing.wait(answer.delay)
        return answer, {"error": {"message": answer.text}}

    def _events(self, path, body, answer, whole):
        """`whole` as a stream, or None if none is asked for."""
        if not (body.get("stream") and path in STREAMS):
            return None
        return STREAMS[path](body, answer, whole)

    def _chat(self, body):
        with self._lock:
            self.requests.append(body)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            answer = self.script(body)
            answer = answer if isinstance(answer, Answer) else Answer(answer)
            self._closing.wait(answer.delay)
            return answer
        finally:
            with self._lock:
                self._at_once -= 1


def _usage(body, answer):
    if answer.usage is not True:
        return answer.usage or None
    return {
        "prompt_tokens": sum(len(turn["content"]) // 4 + 4 for turn in body["messages"]),
        "completion_tokens": len(str(answer.text)) // 4 + 1,
    }


def _logprobs(body, answer):
    if not (answer.tokens and body.get("logprobs")):
        return None
    return [
        {
            "token": text,
            "logprob": math.log(rivals.get(text, 1)),
            "top_logprobs": [
                {"token": rival, "logprob": math.log(chance)}
                for rival, chance in sorted(rivals.items(), key=lambda pair: -pair[1])
            ][: body.get("top_logprobs", 0)],
        }
        for text, rivals in answer.tokens
    ]


def _openai(body, answer):
    if answer.status != 200:
        return {"error": {"message": answer.text}}
    message = {"role": "assistant", "content": answer.text, **answer.message}
    usage = _usage(body, answer)
    choice = {"index": 0, "message": message, "finish_reason": answer.finish}
    if logprobs := _logprobs(body, answer):
        choice["logprobs"] = {"content": logprobs}
    return {
        "model": answer.model or body["model"],
        "choices": [choice],
        **({"usage": usage} if usage else {}),
    }


def _ollama(body, answer):
    if answer.status != 200:
        return {"error": answer.text}
    usage = _usage(body, answer) or {}
    counts = {"prompt_eval_count": "prompt_tokens", "eval_count": "completion_tokens"}
    return {
        "model": answer.model or body["model"],
        "message": {"role": "assistant", "content": answer.text, **answer.message},
        "done": True,
        "done_reason": answer.finish,
        **({"logprobs": logprobs} if (logprobs := _logprobs(body, answer)) else {}),
        **{theirs: usage[ours] for theirs, ours in counts.items() if ours in usage},
    }


CHAT_ROUTES = {"/v1/chat/completions": _openai, "/api/chat": _ollama}


def pieces_of(answer, as_event):
    words = re.findall(r"\s*\S+|\s+", answer.text or "")
    for piece in words if answer.pieces is None else answer.pieces:
        yield as_event(piece) if isinstance(piece, str) else piece


def _openai_events(body, answer, whole):
    def chunk(delta, finish=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return {"object": "chat.completion.chunk", "model": whole["model"], "choices": [choice]}

    yield chunk({"role": "assistant", "content": answer.text and "", **answer.message})
    yield from pieces_of(answer, lambda piece: chunk({"content": piece}))
    yield chunk({}, answer.finish)
    if "usage" in whole and body.get("stream_options", {}).get("include_usage"):
        yield whole | {"choices": []}
    yield b"data: [DONE]\n\n"


def _ollama_events(body, answer, whole):
    def line(**message):
        return {"model": whole["model"], "message": {"role": "assistant", **message}, "done": False}

    yield line(content="", **answer.message)
    yield from pieces_of(answer, lambda piece: line(content=piece))
    yield whole | {"message": {"role": "assistant", "content": ""}}


STREAMS = {"/v1/chat/completions": _openai_events, "/api/chat": _ollama_events}


def _framed(event, bare):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return (f"{json.dumps(event)}\n" if bare else f"{name}data: {json.dumps(event)}\n\n").encode()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill and interrupt their clients.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        self._respond(None)

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        sent = self.rfile.read(length)
        if len(sent) == length:
            self._respond(json.loads(sent))

    def _respond(self, body):
        scripted = self.server.scripted
        scripted.calls.append((self.command, self.path, dict(self.headers)))
        path = self.path.partition("?")[0]
        answer, payload = scripted._answer(path, body, self.headers)
        if answer.drop:
            self.close_connection = True
            return
        may_stream = body and answer.streams and answer.status == 200 and answer.body is None
        if may_stream and (events := scripted._events(path, body, answer, payload)):
            self._stream(events, bare=path == "/api/chat")
            return
        payload = payload if answer.body is None else answer.body
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self.send_response(answer.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (headers | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def _stream(self, events, bare):
        self.send_response(200)
        self.send_header("Content-Type", "application/x-ndjson" if bare else "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        try:
            for event in events:
                if event is DROP or self.server.scripted._closing.is_set():
                    self.close_connection = True
                    return
                if event is END:
                    break
                data = event if isinstance(event, bytes) else _framed(event, bare)
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        except ConnectionError:
            self.server.scripted.hung_up.set()
            raise
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *message):
        pass
