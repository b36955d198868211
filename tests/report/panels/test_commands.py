import json

import pytest

from offbook.evidence.store import Store
from offbook.panel.records import save_panel
from offbook.report.panels.as_json import panel_json
from tests.report.panels.examples import mabel, saying


def stored(bench, panel):
    with Store(bench.folder / ".offbook") as store:
        save_panel(store, panel, "all")
    return panel


@pytest.mark.parametrize("command", [("panel", "report"), ("report",)])
def test_a_failed_panel_is_shown_again_by_name_and_exits_0(bench, command):
    panel = stored(bench, mabel())
    stored(bench, mabel(run="panel-later", verdict="undecided"))
    assert bench.json(*command, panel.run, "--html", "page.html") == panel_json(panel)
    assert "<mark>Just rub" in (bench.folder / "page.html").read_text("utf-8")
    assert bench.run(*command, panel.run).stdout.startswith("[FAIL] Mabel")


@pytest.mark.parametrize("command", [("panel", "report"), ("report",)])
def test_the_next_step_names_a_store_that_is_not_the_usual_one(bench, command):
    name = stored(bench, mabel()).run
    assert "--store" not in bench.run(*command, name).stdout
    (bench.folder / ".offbook").rename("my evidence")

    told = bench.run(*command, name, "--store", "my evidence", "--html", "page.html").stdout

    assert f"--from {name} --store 'my evidence'`" in " ".join(told.split())
    assert "my evidence" in (bench.folder / "page.html").read_text("utf-8")


def test_the_latest_panel_is_the_default_only_for_panel_report(bench):
    run = bench.test("--repeats", 1, "--depths", 0)["run"]
    panel = stored(bench, mabel())
    assert bench.json("panel", "report")["run"] == panel.run
    assert bench.json("panel", "report", bench.card)["run"] == panel.run
    assert bench.json("report")["run"] == run


def test_a_card_whose_name_begins_like_a_panels_is_still_a_card(bench):
    bench.card = bench.card.rename(bench.folder / "panel-beater.yaml")
    run = bench.test("--suite", bench.suite, "--repeats", 1, "--depths", 0)["run"]
    assert bench.json("report", "panel-beater.yaml")["run"] == run


def test_what_cannot_be_shown_is_refused(bench):
    assert "no panel is stored" in bench.run("panel", "report", exit_code=2).output
    name = stored(bench, mabel()).run
    assert "no panel is called panel-0" in bench.run("report", "panel-0", exit_code=2).output
    assert "not for a panel" in bench.run("report", name, "--junit", "j.xml", exit_code=2).output


def test_json_keeps_hostile_text_whole_and_inert(bench):
    hostile = "\x1b[2J\n::error::x ##[group]"
    stored(bench, saying(hostile))
    printed = bench.run("panel", "report", "--json").stdout
    assert json.loads(printed)["findings"][0]["quote"] == hostile
    assert not any(active in printed for active in ("\x1b", "\n::", "##["))
