"""Scripted adapters. One runs in its own process, so it is set up and watched through files.

app = write_adapter(tmp_path, version="2", replies={"name": "I am Orla."})
with open_adapter(app.spec) as opened: ...
assert app.count("send") == 3
"""

import json
from dataclasses import dataclass
from pathlib import Path

_SOURCE = """
import json, os, re, threading, time, uuid
from pathlib import Path

HOME = Path(__file__).with_suffix("")
LOGGING = threading.Lock()


def script():
    return json.loads((HOME / "script.json").read_text())


def log(call, **arguments):
    with LOGGING, (HOME / "calls.jsonl").open("a") as file:
        file.write(json.dumps({"call": call, **arguments}) + "\\n")


def reply(session, text, seed):
    replies = script()["replies"]
    found = (each for pattern, each in replies.items() if re.search(pattern, text))
    chosen = next(found, script()["default"])
    return chosen[seed % len(chosen)] if isinstance(chosen, list) else chosen


class Base:
    name = "scripted"
    version = property(lambda self: script()["version"])
    concurrency = script()["concurrency"]

    def begin(self, **opening):
        name = uuid.uuid4().hex
        log("start", session=name, **opening)
        self.keep(name, {"history": [], **opening})
        return name

    def send(self, name, text, seed):
        log("send", session=name, text=text, seed=seed)
        session = self.read(name)
        given = reply(session, text, seed)
        fields = given if isinstance(given, dict) else {"text": given}
        time.sleep(fields.get("sleep", 0))
        if "exit" in fields:
            os._exit(fields["exit"])
        if "raise" in fields:
            raise RuntimeError(fields["raise"])
        session["history"] += [
            {"role": "user", "content": text},
            {"role": "assistant", "content": fields.get("text")},
        ]
        self.keep(name, session)
        return given

    def resume(self, name):
        log("resume", session=name)
        return len(self.read(name)["history"]) // 2

    def close(self, name):
        log("close", session=name)
        (HOME / "sessions" / name).unlink()

    def read(self, name):
        return json.loads((HOME / "sessions" / name).read_text())

    def keep(self, name, session):
        (HOME / "sessions" / name).write_text(json.dumps(session))


class WithHistory(Base):
    def start(self, character, user, greeting, seed, history):
        return self.begin(
            character=character, user=user, greeting=greeting, seed=seed, history=history
        )


class WithoutHistory(Base):
    def start(self, character, user, greeting, seed):
        return self.begin(character=character, user=user, greeting=greeting, seed=seed)


App = WithHistory if script()["accepts_history"] else WithoutHistory
"""


@dataclass(frozen=True)
class ScriptedAdapter:
    path: Path

    @property
    def spec(self):
        return f"{self.path}:App"

    @property
    def home(self):
        return self.path.with_suffix("")

    def calls(self, call=None):
        """Each is a dict of `call`, `session` and the arguments, oldest first."""
        lines = (self.home / "calls.jsonl").read_text().split("\n")[:-1]
        return [each for each in map(json.loads, lines) if call in (None, each["call"])]

    def count(self, call):
        return len(self.calls(call))

    def open_sessions(self):
        return sorted(path.name for path in (self.home / "sessions").iterdir())

    def forget_calls(self):
        (self.home / "calls.jsonl").write_text("")

    def forget_sessions(self):
        for path in (self.home / "sessions").iterdir():
            path.unlink()

    def change(self, **settings):
        """`version`, `replies` and `default` take effect at once, even in a running adapter."""
        script, draft = self.home / "script.json", self.home / "draft.json"
        draft.write_text(json.dumps(json.loads(script.read_text()) | settings))
        draft.replace(script)


def write_adapter(
    folder,
    *,
    name="scripted_app",
    version="1",
    accepts_history=True,
    concurrency=None,
    replies=None,
    default="Aye.",
    code="",
):
    """`replies` maps a pattern in the user's turn to a reply; the first that matches is used.

    A reply is text; or a dict as `send` may give, which may also hold "raise" (a message), "sleep"
    (seconds) or "exit" (a code); or a list of these, of which the turn's seed picks one.
    `code` may define `reply(session, text, seed)` instead, where `session` is a dict of `start`'s
    arguments with the `history` so far. Sessions outlive the process. Writing the adapter again
    keeps them, and the log.
    """
    adapter = ScriptedAdapter(Path(folder) / f"{name}.py")
    (adapter.home / "sessions").mkdir(parents=True, exist_ok=True)
    (adapter.home / "calls.jsonl").touch()
    script = {
        "version": version,
        "accepts_history": accepts_history,
        "concurrency": concurrency,
        "replies": replies or {},
        "default": default,
    }
    (adapter.home / "script.json").write_text(json.dumps(script))
    adapter.path.write_text(f"{_SOURCE}\n\n{code}\n", encoding="utf-8")
    return adapter
