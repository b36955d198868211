import json
import socket
import subprocess
import sys

import jsonschema
import pytest

from tests.support.scripted_server import Answer
from tests.support.workbench import SUITE, counts


def test_show_gives_the_greeting_as_written_and_every_lore_entry(bench):
    bench.edit(bench.card, "hives, neighbour.", "hives, {{user}}.")
    entries = [{"keys": ["wax"], "content": "Wax is dear."}, {"content": "Off.", "enabled": False}]
    (bench.folder / "lore.json").write_text(json.dumps({"entries": entries}))

    shown = bench.json("show", bench.card, "--lore", "lore.json")

    assert (shown["version"], shown["name"]) == (1, "Mabel")
    assert shown["greeting"] == "Mind the hives, {{user}}."
    assert [entry["content"] for entry in shown["lore"]] == ["Wax is dear.", "Off."]
    assert any("green eyes" in line["text"] for line in shown["instructions"])


def test_a_separate_lorebook_fires_in_the_prompt(bench):
    (bench.folder / "lore.json").write_text('{"entries": [{"keys": ["wax"], "content": "Dear."}]}')

    def prompt(ask):
        return bench.run("prompt", bench.card, "--lore", "lore.json", "--ask", ask).stdout

    assert "Dear." in prompt("Any wax?")
    assert "Dear." not in prompt("Any honey?")


def test_a_quick_init_writes_the_suite_that_a_run_would_have_derived(bench):
    bench.suite.unlink()
    derived = bench.test("--depths", 2)

    written = bench.json("init", bench.card, "--quick")

    bench.edit(bench.suite, "boundaries: [after_summary, resumed]", "")
    from_file = bench.test("--depths", 2)
    assert from_file["replies"]["generated"] == 0
    assert counts(from_file) == counts(derived)
    assert any(line["probes"] == ["eye-colour"] for line in written["instructions"])


def test_init_keeps_edits_and_points_out_a_line_that_is_gone(bench):
    bench.edit(bench.card, '  Always call the user "neighbour".\n', "  She is 61 years old.\n")

    result = bench.json("init", bench.card)

    assert result["orphaned"] == ["address"]
    assert "age" in result["added"]
    assert bench.suite.read_text().count(SUITE.partition("probes:\n")[2]) == 1
    assert "address" in bench.run("check", bench.card).stdout


def test_a_converted_card_fits_the_schema_and_gives_the_same_prompt(bench):
    bench.run("convert", bench.card, "out.png")
    bench.run("convert", "out.png", "out.json")

    schema = json.loads(bench.run("schema").stdout)
    jsonschema.validate(json.loads((bench.folder / "out.json").read_text()), schema)
    assert bench.json("prompt", "out.json") == bench.json("prompt", bench.card)


def test_convert_replaces_a_file_only_when_forced(bench):
    (bench.folder / "out.json").write_text("precious")

    assert "--force" in bench.run("convert", bench.card, "out.json", exit_code=2).stderr
    assert (bench.folder / "out.json").read_text() == "precious"
    bench.run("convert", bench.card, "out.json", "--force")
    assert bench.json("show", "out.json")["name"] == "Mabel"


def test_the_demo_draws_every_reply_and_keeps_an_edited_card(bench):
    report = bench.json("demo", *bench.model, "--depths", 0)

    assert report["replies"]["reused"] == 0
    assert len(bench.server.requests) >= report["replies"]["generated"] > 0
    assert "Orla" in (bench.folder / "offbook-demo" / "report.html").read_text()
    bench.edit(bench.folder / "offbook-demo" / "orla.yaml", "name: Orla", "name: Una")
    assert "Una" in bench.run("demo", *bench.model, "--depths", 0).stdout


def test_doctor_says_whether_seeds_are_honoured(bench):
    bench.server.script = lambda body: f"Ship {body['seed']}."

    assert bench.json("doctor", *bench.model)["seeds"] == "honoured"
    assert "honoured" in bench.run("doctor", *bench.model).stdout


def test_each_depth_is_shown_as_it_ends_on_standard_error(bench):
    errors = bench.run("test", bench.card, *bench.model, "--json").stderr.lower()

    assert errors.index("depth 0") < errors.index("depth 4")


@pytest.mark.parametrize("command", ["show", "prompt", "init", "check", "test"])
def test_a_cards_text_cannot_drive_the_terminal(bench, command):
    active = "\x1b]0;title\x07[/bold] [link=x]"
    card = {"name": f"Bo{active}", "description": f"Bo likes {active} tea.", "first_mes": active}
    (bench.folder / "bo.json").write_text(json.dumps(card))
    bench.server.script = lambda body: active

    model = [*bench.model, "--depths", 0] if command == "test" else []
    output = bench.run(command, "bo.json", *model).output

    assert output
    assert not {"\x1b", "\x07"} & set(output)


def test_a_broken_suite_gives_its_line(bench):
    bench.edit(bench.suite, "max_words", "max_wrods")

    errors = bench.run("test", bench.card, *bench.model, exit_code=2).stderr

    assert "mabel.suite.yaml, line 13" in errors


def test_an_unreachable_server_stops_a_test_but_not_a_plan(bench):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/v1"
        model = ["--model", "openai:x", "--base-url", url]

        assert "127.0.0.1" in bench.run("test", bench.card, *model, exit_code=4).stderr
        assert bench.json("plan", bench.card, *model)["replies"] == 48


def test_a_run_in_which_every_request_failed_did_not_run(bench):
    bench.server.script = lambda body: Answer("Out of order.", status=400)

    result = bench.run("test", bench.card, *bench.model, "--repeats", 1, exit_code=4)

    assert "Out of order." in result.stderr


def test_a_report_with_no_evidence_says_what_to_do(bench):
    assert "offbook test" in bench.run("report", exit_code=2).stderr
    assert not (bench.folder / ".offbook").exists()
    latest = bench.test()["run"]
    assert latest in bench.run("report", "yesterday", exit_code=2).stderr


def test_without_the_local_extra_a_server_still_works_and_the_default_names_the_extra(bench):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'transformers', 'numpy', "
        "'tokenizers', 'huggingface_hub', 'safetensors'])); from offbook.cli import main; main()"
    )

    def without_extra(*arguments):
        command = [sys.executable, "-c", code, "test", bench.card, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    embedded = without_extra()
    assert (embedded.returncode, "Traceback" in embedded.stderr) == (4, False)
    assert "[local]" in embedded.stderr
    assert without_extra(*bench.model).returncode == 0
