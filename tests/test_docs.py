import re
import shlex
import sys
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from offbook import models
from offbook.config.file import Config, read_config
from offbook.example import place_example
from offbook.models.openai import OpenAIModel
from offbook.models.pack import ModelPack
from tests.support import reference
from tests.support.cartridges import write_cartridge, write_handbook

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
HOW_TOS = ("add-a-check.md", "add-a-back-end.md")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    """The tutorial and the how-tos have tests of their own."""
    apart = ("tutorial.md", *HOW_TOS)
    pages = [page for page in PAGES if blocks(page, language) and page.name not in apart]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def reader(bench, monkeypatch):
    """A folder with the example card, where a scripted model stands in for the embedded one."""
    scripted = ModelPack(model="openai:scripted", base_url=bench.server.url)
    monkeypatch.setitem(models.BACKENDS, "hf", lambda pack: OpenAIModel(scripted))
    place_example(bench.folder)
    write_cartridge(bench.folder / "keeper")
    write_handbook(bench.folder / "handbook")
    return bench


@pages_with("console")
def test_the_commands_on_a_page_run(reader, page):
    commands = re.findall(r"^\$ offbook (.*)", "".join(blocks(page, "console")), re.M)

    assert commands
    for command in commands:
        reader.run(*shlex.split(command.partition(" > ")[0], comments=True))


@pages_with("python")
def test_the_code_on_a_page_runs(reader, page, capsys):
    for code in blocks(page, "python"):
        exec(code, {})

    assert "Orla" in capsys.readouterr().out


@pages_with("toml")
def test_the_configuration_on_a_page_reads(tmp_path, page):
    for text in blocks(page, "toml"):
        (tmp_path / "offbook.toml").write_text(text, encoding="utf-8")
        config = read_config(tmp_path / "offbook.toml")
        assert replace(config, path=Config().path, found=False) != Config()
        assert config.gates


@pytest.fixture
def follow(reader, monkeypatch):
    """Saves a how-to's files and runs its commands, with a real wheel for `pip install`."""
    modules = []

    def follow(name):
        page = ROOT / "docs" / name
        for text in blocks(page, "(?:py|toml|yaml)"):
            file = reader.folder / text.split()[1]
            file.parent.mkdir(exist_ok=True)
            file.write_text(text, encoding="utf-8")
        install, *commands = re.findall(r"^\$ (.*)", "".join(blocks(page, "console")), re.M)
        package = reader.folder / install.removeprefix("pip install ")
        (wheel,) = WheelBuilder(str(package)).build(versions=["standard"])
        monkeypatch.syspath_prepend(wheel)
        modules.extend(file.stem for file in package.glob("*.py"))
        return [reader.json(*shlex.split(command)[1:]) for command in commands]

    yield follow
    for module in modules:
        sys.modules.pop(module, None)


def test_the_check_that_the_manual_adds_grades_a_test(follow, reader):
    reader.server.script = lambda body: "Well! I never!" if body["seed"] % 2 else "Well done!"

    vetted, tested = follow("add-a-check.md")

    assert [probe["outcome"] for probe in vetted["probes"]] == ["can_fail"]
    (cell,) = tested["cells"]
    assert 0 < cell["passed"] < cell["scored"] == 16


def test_the_back_end_that_the_manual_adds_answers_a_test(follow, reader):
    examined, tested = follow("add-a-back-end.md")

    assert examined["identity"] == "parrot:polly:1"
    assert {cell["scored"] for cell in tested["cells"]} == {16}
    assert reader.server.requests == []


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.M | re.S)


def links(page):
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


@cache
def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def leads_somewhere(link, page):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchors(target).count(anchor) == 1)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_to_one_heading(page):
    assert [link for link in links(page) if not leads_somewhere(link, page)] == []


def test_the_readme_lists_every_page():
    listed = {ROOT / link for link in links(README)}

    assert [page.name for page in PAGES if page not in {README, *listed}] == []


def test_the_pages_that_the_code_names_exist():
    named = {
        (str(file.relative_to(ROOT)), link)
        for folder in ("src", "benchmarks")
        for file in (ROOT / folder).rglob("*.py")
        for link in re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", file.read_text("utf-8"))
    }

    assert named
    assert [(file, link) for file, link in named if not leads_somewhere(link, README)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_that_are_not_run_still_name_real_commands_and_flags(page):
    flags = {
        name: {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        for name, command in reference.commands()
    }
    shell = "".join(blocks(page, "sh")).replace("\\\n", " ")

    for line in re.findall(r"^offbook (.*)", shell, re.M):
        words = shlex.split(line, comments=True)
        named = [name for name in flags if name.split() == words[: len(name.split())]]
        # `panel` and `escape` run their first command if none is named.
        named += [name for name in flags if name in (f"{words[0]} run", f"{words[0]} add")]
        assert named, line
        assert {word for word in words if word.startswith("--")} <= flags[named[0]], line


def test_the_architecture_has_the_layers_that_are_enforced():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    enforced = settings["tool"]["importlinter"]["contracts"][0]["layers"]
    table = prose(ROOT / "docs" / "architecture.md").partition("## Packages")[2].partition("##")[0]
    rows = re.findall(r"^\| (`.*?) \|", table, re.M)

    assert [set(re.findall(r"\w+", row)) for row in rows] == [
        set(layer.split(" | ")) for layer in reversed(enforced) if layer != "__main__"
    ]


def test_the_command_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.reference()
