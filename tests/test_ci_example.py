"""The example workflow: linted, and its own scripts run in a scratch repository."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ruamel.yaml import YAML

from offbook.report.gates.markdown import MARKER
from tests.support.scripted_server import ScriptedServer, prompt_text
from tests.support.workbench import CARD

DOCS = Path(__file__).parents[1] / "docs"
FILE = DOCS / "github-actions.yml"
SHARDED = DOCS / "github-actions-sharded.yml"
WORKFLOW = YAML(typ="safe").load(FILE)
ALL_STEPS = WORKFLOW["jobs"]["gate"]["steps"]
STEPS = {step["id"]: step for step in ALL_STEPS if "id" in step}

RULE = 'Always call the user "neighbour".'
SUITE = """\
depths: [0]
probes:
  - id: address
    ask: Good evening.
    check: {mentions: [neighbour]}
"""
CONTEXT = {
    "github.base_ref": "main",
    "github.event.pull_request.number": "7",
    "github.token": "scripted-token",
    "secrets.SHIP_API_KEY": "scripted-key",
}


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"there is no {program} on PATH")


def run_script(script, folder, env):
    """As a runner does, with nothing of the developer's environment but the PATH."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
        cwd=folder,
        env={"PATH": path, "HOME": str(folder)} | env,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


def run_step(name, folder, exit_code=0, **env):
    step = STEPS[name]
    given = {
        key: re.sub(r"\$\{\{ (.*?) }}", lambda found: CONTEXT[found[1]], value)
        for key, value in (WORKFLOW["env"] | step.get("env", {})).items()
    }
    done = run_script(step["run"], folder, given | env)
    assert done.returncode == exit_code, done.stdout + done.stderr


def test_actionlint_finds_nothing():
    require("actionlint", "shellcheck")
    done = subprocess.run(
        ["actionlint", FILE, SHARDED], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (0, "")


def test_no_script_has_text_pasted_into_it():
    assert [step["name"] for step in ALL_STEPS if "${{" in step.get("run", "")] == []


def test_evidence_is_saved_whatever_the_gate_did_and_under_a_new_key():
    order = list(STEPS)
    assert order.index("restore") < order.index("gate") < order.index("save")
    assert STEPS["save"]["if"].startswith("always()")
    restore = STEPS["restore"]["with"]
    assert "github.run_attempt" in restore["key"]
    assert restore["key"].startswith(restore["restore-keys"])


def obedient(body):
    return "Well met, neighbour." if RULE in prompt_text(body) else "Well met."


@pytest.fixture
def pull_request(tmp_path):
    """A checkout that has lost a rule since `origin/main`, and a server that notices."""
    card = tmp_path / WORKFLOW["env"]["CARDS"]
    card.parent.mkdir()
    card.write_text(CARD)
    card.with_suffix(".suite.yaml").write_text(SUITE)
    with ScriptedServer(obedient) as server:
        (tmp_path / "offbook.toml").write_text(
            f'[models.ship]\nmodel = "openai:scripted"\nbase_url = "{server.url}"\n'
            'api_key_env = "SHIP_API_KEY"\ncontext_tokens = 4096\n'
        )
        script = """
            git init -q && git add .
            git -c user.name=Test -c user.email=test@example.com commit -qm Begin
            git update-ref refs/remotes/origin/main HEAD
        """
        run_script(script, tmp_path, {}).check_returncode()
        card.write_text(CARD.replace(RULE, ""))
        yield server


def test_a_harmful_edit_fails_the_workflow_and_a_new_card_does_not(tmp_path, pull_request):
    new = "characters/a newcomer.yaml"
    (tmp_path / new).write_text(CARD.replace("id: mabel", "id: newcomer"))
    (tmp_path / new).with_suffix(".suite.yaml").write_text(SUITE + "    floor: 0.5\n")
    cards = f"{WORKFLOW['env']['CARDS']}\n{new}"

    run_step("check", tmp_path, CARDS=cards)
    assert pull_request.requests == []
    run_step("gate", tmp_path, exit_code=1, CARDS=cards)
    run_step("summary", tmp_path, GITHUB_STEP_SUMMARY="job.md")

    uploaded = tmp_path / ALL_STEPS[-1]["with"]["path"]
    failures = {
        suite.get("name").partition(" on ")[0]: suite.get("failures")
        for suite in ElementTree.parse(uploaded / "junit.xml").getroot()
    }
    assert failures == {WORKFLOW["env"]["CARDS"]: "1", new: "0"}
    assert "Well met." in (uploaded / "report.html").read_text("utf-8")
    summary = (tmp_path / "job.md").read_text("utf-8")
    assert summary.startswith(WORKFLOW["env"]["MARK"])
    assert "Well met" in summary
    assert pull_request.calls[-1][2]["Authorization"] == "Bearer scripted-key"
    assert (tmp_path / STEPS["save"]["with"]["path"] / "evidence.sqlite").is_file()


def test_the_sharded_workflow_gives_one_verdict(tmp_path, pull_request):
    workflow = YAML(typ="safe").load(SHARDED)
    jobs = workflow["jobs"]
    steps = {step.get("id"): step for job in jobs.values() for step in job["steps"]}
    assert jobs["shard"]["strategy"]["matrix"]["shard"] == [1, 2, 3, 4]
    assert (workflow["env"]["SHARDS"], jobs["verdict"]["if"]) == ("4", "always()")
    env = workflow["env"] | {
        "SHARDS": "1",
        "SHARD": "1",
        "BASE": "origin/main",
        "SHIP_API_KEY": "k",
    }

    for name in ("gate", "merge"):
        done = run_script(steps[name]["run"], tmp_path, env)
        assert done.returncode == 1, done.stdout + done.stderr
    run_script(steps["summary"]["run"], tmp_path, {"GITHUB_STEP_SUMMARY": "job.md"})

    assert "Joined from 1 shard" in (tmp_path / "job.md").read_text("utf-8")


def test_the_gitlab_job_fails_on_a_harmful_edit(tmp_path, pull_request):
    [block] = re.findall(
        r"^```yaml\n(offbook:.*?)^```", (DOCS / "ci.md").read_text("utf-8"), re.M | re.S
    )
    job = YAML(typ="safe").load(block)["offbook"]
    env = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": "origin/main", "SHIP_API_KEY": "scripted-key"}

    done = run_script(job["script"][-1], tmp_path, env)

    assert done.returncode == 1, done.stdout + done.stderr
    junit = ElementTree.parse(tmp_path / job["artifacts"]["reports"]["junit"])
    assert junit.find(".//failure").get("type") == "regressed"


class _Comments(BaseHTTPRequestHandler):
    """A stand-in for the three calls of GitHub's API that the workflow makes."""

    def do_GET(self):
        self._answer("/repos/ours/cards/issues/7/comments", self.server.comments)

    def do_POST(self):
        comment = {"id": len(self.server.comments), "user": {"login": "github-actions[bot]"}}
        self.server.comments.append(comment | self._sent())
        self._answer("/repos/ours/cards/issues/7/comments", comment)

    def do_PATCH(self):
        number = int(self.path.rpartition("/")[2])
        self.server.comments[number] |= self._sent()
        self._answer(f"/repos/ours/cards/issues/comments/{number}", {})

    def _sent(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def _answer(self, path, body):
        self.send_response(200 if self.path.partition("?")[0] == path else 404)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *message):
        pass


@pytest.fixture
def github():
    with HTTPServer(("127.0.0.1", 0), _Comments) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


def test_one_comment_is_kept_up_to_date_and_no_other_is_touched(tmp_path, github):
    require("gh")
    github.comments = [
        {"id": 0, "user": {"login": "github-actions[bot]"}, "body": "Coverage rose."},
        {"id": 1, "user": {"login": "ines"}, "body": f"{MARKER}\nQuoted."},
    ]
    env = {
        "GITHUB_API_URL": f"http://127.0.0.1:{github.server_port}",
        "GITHUB_REPOSITORY": "ours/cards",
        "GH_NO_UPDATE_NOTIFIER": "1",
        "GH_TELEMETRY": "false",
    }
    summary = tmp_path / "offbook-reports" / "summary.md"
    summary.parent.mkdir()
    summary.write_text(f"{MARKER}\nPassed.")
    run_step("comment", tmp_path, **env)
    assert github.comments[-1]["body"] == f"{MARKER}\nPassed."

    summary.unlink()  # On the next push, the gate could not run.
    run_step("summary", tmp_path, GITHUB_STEP_SUMMARY="job.md")
    run_step("comment", tmp_path, **env)

    coverage, quoted, ours = (comment["body"] for comment in github.comments)
    assert (coverage, quoted) == ("Coverage rose.", f"{MARKER}\nQuoted.")
    assert "reached no verdict" in ours
