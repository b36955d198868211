"""A small chat application, and its adapter. Copy it: it needs only the standard library.

It keeps a window of recent turns and notes on what the user has said of themselves, a file for
each session, in front of any OpenAI-compatible server.

    export REFERENCE_BASE_URL=http://127.0.0.1:8080/v1 REFERENCE_MODEL=my-model
    offbook test CARD --adapter offbook.adapters.reference:App

    python -m offbook.adapters.reference --port 8765
    offbook test CARD --adapter http://127.0.0.1:8765

REFERENCE_API_KEY is the server's key, if it needs one. REFERENCE_FOLDER is where sessions go.
"""

import argparse
import hashlib
import hmac
import json
import os
import re
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

WINDOW = 6  # Exchanges that the model sees word for word.
NOTES = 20
REPLY_TOKENS = 256
TEMPERATURE = 0.8
MODEL_SECONDS = 600
REQUEST_BYTES = 64 * 1024 * 1024

CARD_FIELDS = ("systemPrompt", "personaPrompt", "personality", "scenario", "exampleDialogue")
SENTENCE = re.compile(r"[^.!?。！？\n]+[.!?。！？]?")
WORTH_A_NOTE = re.compile(
    r"\b(my|call me|remember|I(['’]m| am| have| live| work| like| love| hate| prefer))\b"
    r"|覚えて|[私僕俺][はの]|呼んで",
    re.IGNORECASE,
)

Json = dict[str, Any]


class NoSuchSessionError(Exception):
    pass


class App:
    name = "reference"
    concurrency = 4  # Sessions share nothing, and Offbook sends one turn at a time to each.

    def __init__(self) -> None:
        self.url, self.model = required("REFERENCE_BASE_URL"), required("REFERENCE_MODEL")
        self.key = os.environ.get("REFERENCE_API_KEY", "").strip()
        self.folder = Path(os.environ.get("REFERENCE_FOLDER") or "reference-sessions")
        # All that shapes a reply, but the card: Offbook keys evidence by that itself.
        made_of = Path(__file__).read_bytes() + f"{self.url} {self.model}".encode()
        self.version = hashlib.sha256(made_of).hexdigest()[:12]

    def start(
        self, character: Json, user: str, greeting: str, history: list[Json] | None = None
    ) -> str:
        state: Json = {"user": user, "messages": [], "notes": []}
        state["persona"] = persona_of(character, user, greeting)
        for message in history or []:
            hear(state, message)
        session = uuid.uuid4().hex
        self.save(session, state)
        return session

    def send(self, session: str, text: str, seed: int) -> Json:
        state = self.load(session)
        turn = {"role": "user", "content": text}
        prompt = [*context_of(state), turn]
        answer = self.complete(prompt, seed)
        choice = answer["choices"][0]
        reply = choice["message"].get("content") or ""
        if reply.strip():  # A turn that got no reply leaves no trace.
            hear(state, turn)
            hear(state, {"role": "assistant", "content": reply})
            self.save(session, state)
        ended = choice.get("finish_reason")
        return {
            "text": reply,
            "finish": {"length": "length", "content_filter": "filtered"}.get(ended, "stop"),
            "usage": answer.get("usage"),
            "prompt": prompt,
        }

    def resume(self, session: str) -> int:
        return len(self.load(session)["messages"]) // 2

    def close(self, session: str) -> None:
        self.path(session).unlink(missing_ok=True)

    def complete(self, messages: list[Json], seed: int) -> Any:
        body = {"model": self.model, "messages": messages, "seed": seed}
        body |= {"max_tokens": REPLY_TOKENS, "temperature": TEMPERATURE}
        request = Request(
            f"{self.url.rstrip('/')}/chat/completions",
            json.dumps(body).encode(),
            {"Content-Type": "application/json"},
        )
        if self.key:
            request.add_unredirected_header("Authorization", f"Bearer {self.key}")
        try:
            with urlopen(request, timeout=MODEL_SECONDS) as response:
                return json.load(response)
        except HTTPError as error:
            said = error.read(4096).decode(errors="replace")
            said = said.replace(self.key, "[hidden]") if self.key else said
            raise OSError(f"the model's server answered {error.code}: {said[:300]}") from None

    def path(self, session: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{32}", session):
            raise NoSuchSessionError("there is no such session")
        return self.folder / f"{session}.json"

    def load(self, session: str) -> Any:
        try:
            return json.loads(self.path(session).read_text())
        except FileNotFoundError:
            raise NoSuchSessionError("there is no such session") from None

    def save(self, session: str, state: Json) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.path(session).with_suffix(".draft")
        draft.write_text(json.dumps(state))
        draft.replace(self.path(session))


def required(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise ValueError(f"Set {variable}: the app needs a server's address and a model's name.")
    return value


def persona_of(character: Json, user: str, greeting: str) -> str:
    parts = [character.get(field) for field in (*CARD_FIELDS, "postHistoryInstructions")]
    # Some chat templates refuse an assistant's message before the user's first.
    parts.append(greeting and "You opened the conversation with: " + greeting)
    names = {"char": character.get("nickname") or character["name"], "user": user, "original": ""}
    text = "\n\n".join(filter(None, parts))
    return re.sub(r"\{\{(\w+)\}\}", lambda macro: names.get(macro[1].lower(), macro[0]), text)


def hear(state: Json, message: Json) -> None:
    if message["role"] == "user":
        for sentence in map(str.strip, SENTENCE.findall(message["content"])):
            if WORTH_A_NOTE.search(sentence) and not sentence.endswith(("?", "？")):
                state["notes"].append({"at": len(state["messages"]), "text": sentence})
    state["messages"].append(message)


def context_of(state: Json) -> list[Json]:
    """A note is shown only once its turn has left the window."""
    first = max(len(state["messages"]) - 2 * WINDOW, 0)
    notes = [f"- {note['text']}" for note in state["notes"] if note["at"] < first][-NOTES:]
    heading = [f"\nEarlier, {state['user']} told you:"] if notes else []
    system = "\n".join([state["persona"], *heading, *notes])
    return [{"role": "system", "content": system}, *state["messages"][first:]]


# The rest serves the app over Offbook's HTTP protocol. A Python adapter needs none of it.


def answer_to(app: App, call: str, body: Json) -> tuple[int, Json]:
    match call, body:
        case "GET /describe", _:
            about = {"name": app.name, "concurrency": app.concurrency, "accepts_history": True}
            return 200, {"protocol": 1, **about}
        case "POST /start", {"character": dict(card), "user": str(user), "greeting": str(greeting)}:
            return 200, {"session": app.start(card, user, greeting, body.get("history"))}
        case "POST /send", {"session": str(session), "text": str(text), "seed": int(seed)}:
            return 200, app.send(session, text, seed)
        case "POST /resume", {"session": str(session)}:
            return 200, {"exchanges": app.resume(session)}
        case "POST /close", {"session": str(session)}:
            app.close(session)
            return 200, {}
    return 400, {"error": "this is not a call of the adapter protocol, or it lacks a field"}


def http_server(app: App, port: int, token: str) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def respond(self) -> None:
            try:
                status, fields = self.outcome()
            except NoSuchSessionError as error:
                status, fields = 404, {"error": str(error)}
            except Exception as error:
                status, fields = 500, {"error": f"{type(error).__name__}: {error}"}
            data = json.dumps(fields | {"version": app.version}).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(data)

        def outcome(self) -> tuple[int, Json]:
            length = self.headers.get("Content-Length", "0")
            if not length.isdecimal() or int(length) > REQUEST_BYTES:
                return 413, {"error": "the request is too large"}
            data = self.rfile.read(int(length))
            if "Origin" in self.headers:  # Any page that a browser shows could otherwise call it.
                return 403, {"error": "web pages may not call this server"}
            given = self.headers.get("Authorization", "").encode()
            if token and not hmac.compare_digest(given, f"Bearer {token}".encode()):
                return 401, {"error": "the token is wrong or missing"}
            try:
                body = json.loads(data or "{}")
            except ValueError:
                return 400, {"error": "the body is not JSON"}
            return answer_to(app, f"{self.command} {self.path}", body)

        do_GET = do_POST = respond  # noqa: N815

        def log_message(self, *_: object) -> None:
            pass

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


def main() -> None:
    parser = argparse.ArgumentParser(description="Serves the reference adapter on loopback.")
    parser.add_argument("--port", type=int, default=8765, help="0 picks a free one")
    port = parser.parse_args().port
    try:
        server = http_server(App(), port, os.environ.get("OFFBOOK_ADAPTER_TOKEN", "").strip())
    except (ValueError, OSError, OverflowError) as error:
        parser.exit(2, f"Cannot serve on port {port}. {error}\n")
    print(f"Serving on http://127.0.0.1:{server.server_port}", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
