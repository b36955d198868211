import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from offbook import models
from offbook.config.file import Config, read_config
from offbook.example import place_example
from offbook.models.openai import OpenAIModel
from offbook.models.pack import ModelPack
from tests.support import reference
from tests.support.cartridges import write_cartridge, write_handbook

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    """The tutorial has a test of its own."""
    pages = [page for page in PAGES if blocks(page, language) and page.name != "tutorial.md"]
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)

    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_command_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.reference()
