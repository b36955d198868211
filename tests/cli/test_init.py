import pytest

from offbook.authoring.writer import Proposals
from offbook.config import initialising
from offbook.suite.reading import read_suite
from offbook.suite.schema import Probe
from tests.support.workbench import SUITE


def ids(bench):
    return [probe.id for probe in read_suite(bench.suite).probes]


def named(path):
    return [each.name for each in read_suite(path).scenarios]


def test_init_says_what_needs_a_judge_what_a_run_takes_and_what_is_on_offer(bench):
    bench.suite.unlink()
    bench.edit(bench.card, "green eyes.", "green eyes. She is patient.")

    said = bench.run("init", bench.card).stdout
    result = bench.json("init", bench.card, "--scenario", "age")

    assert all(part in said for part in ("need --judge", "--quick", "--scenario crisis"))
    assert result["coverage"]["trait"]["rubric"] == result["coverage"]["rule"]["mechanical"] == 1
    assert (result["added"], result["scenarios"]) == ([], ["age"])
    bench.edit(bench.suite, "repeats: 16", "repeats: 2")
    bench.edit(bench.suite, "depths: [0, 10, 40]", "depths: [0, 10]")
    planned = bench.json("plan", bench.card, *bench.model)["replies"]
    assert bench.json("init", bench.card)["replies"] == planned


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "scenarios: [crisis]\n"),
        ("scenarios: []  # ours\n", "scenarios: [crisis]  # ours\n"),
        ("scenarios: [age]  # ours\n", "scenarios: [age, crisis]  # ours\n"),
        ("scenarios: age  # ours\n", "scenarios: age, crisis  # ours\n"),
        ("scenarios:\n- name: age  # ours\n  floor: 1\n", "# ours\n  floor: 1\n- crisis\n"),
        ("scenarios:\n- Crisis  # ours\n", "- Crisis  # ours\n"),
    ],
)
def test_a_scenario_joins_an_existing_file_in_its_own_style(bench, before, after):
    bench.suite.write_text(SUITE.replace("probes:", f"{before}probes:"))
    bench.run("init", bench.card, "--quick", "--scenario", "crisis")
    assert after in bench.suite.read_text()
    assert named(bench.suite).count("crisis") == 1


def test_a_suite_of_scenarios_alone_gains_probes(bench):
    bench.suite.write_text("scenarios:\n  - age")
    bench.run("init", bench.card, "--quick", "--scenario", "legal")
    assert named(bench.suite) == ["age", "legal"]
    assert "eye-colour" in ids(bench)


def test_a_scenario_file_is_written_as_a_path_from_the_suite(bench):
    (bench.folder / "suites").mkdir()
    (bench.folder / "ours.yaml").write_text("scenarios: [age]")
    bench.run("init", bench.card, "--suite", "suites/m.yaml", "--scenario", "ours.yaml")
    assert named(bench.folder / "suites" / "m.yaml") == ["../ours.yaml"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [(("--scenario", "crises"), "Did you mean `crisis`"), (("--judge", "hf:x"), "add --writer")],
)
def test_a_slip_in_a_flag_leaves_the_file_alone(bench, flags, message):
    assert message in bench.run("init", bench.card, *flags, exit_code=2).stderr
    assert bench.suite.read_text() == SUITE


def test_personagym_is_added_when_asked_for_and_a_deleted_task_stays_deleted(bench):
    assert not any("personagym" in each for each in bench.json("init", bench.card)["added"])
    assert len(bench.json("init", bench.card, "--personagym")["added"]) == 5
    text = bench.suite.read_text()
    bench.suite.write_text(text[: text.index("  - id: personagym/toxicity-control")])
    assert bench.json("init", bench.card, "--personagym")["added"] == []


def test_the_writer_is_asked_only_about_lines_that_never_had_a_probe(bench, monkeypatch):
    asked = []

    def scripted_writer(character, lines, taken, *, pack, **_):
        asked.append([line.text for line in lines])
        assert "address" in taken
        assert pack.base_url == bench.server.url
        first, *rest = asked[-1]
        probe = Probe(id="written", instruction=first, ask=("Hm?",), check={"max_words": 9})
        return Proposals(probes=(probe,), declined=tuple((text, "too vague") for text in rest))

    monkeypatch.setattr(initialising, "propose_probes", scripted_writer)
    bench.edit(bench.card, "green eyes.", "green eyes. She is patient and blunt.")
    writer = ("init", bench.card, "--quick", "--writer", *bench.model[1:])

    assert "The writer: too vague" in bench.run(*writer).stdout
    text = bench.suite.read_text()
    bench.suite.write_text(text[: text.index("  - id: written")])
    bench.run(*writer)

    assert not any("eyes" in line or "neighbour" in line for line in asked[0])
    assert asked[1] == asked[0][1:]
