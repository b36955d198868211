"""promptfoo on the shared job, set up for speed as its documentation advises."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.metering import Cost, bytes_under, run_metered
from benchmarks.speed.offline import is_loopback_only

VERSION = "0.126.0"
TOOLS = Path(__file__).parents[2] / ".tools"
INSTALL = f"npm install --prefix .tools/promptfoo --ignore-scripts promptfoo@{VERSION}"

_SOME_TESTS_FAILED = 100
_SWITCHED_OFF = (
    *("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"),
    *("DEBUG_LOG", "ERROR_LOG", "REF_PARSER", "CONVERSATION_VAR"),
)
# A function spares promptfoo a template of the whole history, and a copy of it in every test.
_PROMPT = """const histories = require("./histories.json");
module.exports = ({ vars }) => [...histories[vars.history], { role: "user", content: vars.ask }];
"""


class NotMeasuredError(Exception):
    """promptfoo cannot be run here. The message says what to do."""


@dataclass(frozen=True, slots=True)
class PromptfooRun:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    stored_bytes: int
    replies: int
    """Those in its database that did not end in an error."""
    passed: int
    reply_tokens: int


def why_unavailable() -> str | None:
    if not _program():
        return (
            f"promptfoo is not measured, since it was not found. With Node 22.22 or later, run "
            f"`{INSTALL}`, or name the program in PROMPTFOO."
        )
    if not is_loopback_only():
        return (
            "promptfoo is not measured, since it reports each run to its makers and this is not "
            "a network namespace with loopback alone. That takes Linux, `unshare` and `ip`."
        )
    return None


def run_promptfoo(
    trials, base_url: str, folder: Path, *, concurrency: int, max_tokens: int, model: str = "local"
) -> PromptfooRun:
    """One `promptfoo eval`, which sends `trials` in the order given. `folder` must be new."""
    folder.mkdir(parents=True, exist_ok=True)
    _write_config(trials, base_url, folder, max_tokens, model)
    flags = ("--no-cache", "--no-table", "--no-progress-bar", "--no-share")
    cost = _run(["eval", "-c", "config.json", "-j", concurrency, *flags], folder)
    with closing(sqlite3.connect(folder / "home" / "promptfoo.db")) as database:
        # Once the log is folded in, as Offbook's is when it closes its store.
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        replies, passed, tokens = database.execute(
            "SELECT count(*), total(success), total(response ->> '$.tokenUsage.completion') "
            "FROM eval_results WHERE response ->> '$.output' IS NOT NULL"
        ).fetchone()
    return PromptfooRun(
        seconds=cost.seconds,
        cpu_seconds=cost.cpu_seconds,
        peak_mib=cost.peak_mib,
        stored_bytes=bytes_under(folder / "home", "promptfoo.db*"),
        replies=replies,
        passed=int(passed),
        reply_tokens=int(tokens),
    )


def promptfoo_help(folder: Path) -> Cost:
    return _run(["--help"], folder)


def promptfoo_version(folder: Path) -> str:
    _run(["--version"], folder)
    return (folder / "promptfoo.log").read_text().strip()


def _run(arguments, folder: Path) -> Cost:
    if reason := why_unavailable():
        raise NotMeasuredError(reason)
    folder.mkdir(parents=True, exist_ok=True)
    # Nothing else is passed on, so that no key or setting of the user's reaches it.
    env = {
        "PATH": os.pathsep.join((str(TOOLS / "node" / "bin"), os.environ.get("PATH", ""))),
        "HOME": str(folder.resolve()),
        "PROMPTFOO_CONFIG_DIR": str(folder.resolve() / "home"),
        **{f"PROMPTFOO_DISABLE_{name}": "true" for name in _SWITCHED_OFF},
    }
    log = folder / "promptfoo.log"
    cost = run_metered([_program(), *arguments], log, env)
    if cost.exit_code not in (0, _SOME_TESTS_FAILED):
        raise NotMeasuredError(f"promptfoo exited with {cost.exit_code}:\n{log.read_text()[-800:]}")
    return cost


def _program() -> Path | None:
    own = TOOLS / "promptfoo" / "node_modules" / ".bin" / "promptfoo"
    found = shutil.which(os.environ.get("PROMPTFOO") or "promptfoo")
    if not (found or os.environ.get("PROMPTFOO")):
        found = shutil.which(own)
    return Path(found).absolute() if found else None


def _write_config(trials, base_url, folder, max_tokens, model):
    histories = {}
    tests = [
        {
            "vars": {
                "history": histories.setdefault(trial.messages[:-1], len(histories)),
                "ask": trial.messages[-1].content,
            },
            "options": {"seed": trial.seed},
            "assert": _assertions(trial.check),
        }
        for trial in trials
    ]
    provider = {
        "apiBaseUrl": base_url,
        "apiKey": "none",
        "max_tokens": max_tokens,
        "temperature": 0.8,
        "top_p": 1,
        "passthrough": {"top_k": 40, "min_p": 0},
    }
    config = {
        "prompts": ["file://prompt.cjs"],
        "providers": [{"id": f"openai:chat:{model}", "config": provider}],
        "tests": tests,
    }
    spelt = [[{"role": m.role, "content": m.content} for m in each] for each in histories]
    (folder / "histories.json").write_text(json.dumps(spelt))
    (folder / "prompt.cjs").write_text(_PROMPT)
    (folder / "config.json").write_text(json.dumps(config))


def _assertions(check):
    ((key, values),) = check.items()
    if key in ("mentions", "never_says"):
        kind, value = "icontains-any", values
    else:
        kind, (value,) = "regex", values
    return [{"type": f"not-{kind}" if key.startswith("never_") else kind, "value": value}]
