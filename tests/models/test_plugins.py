"""Third parties' back ends, each in a real distribution on the path."""

import re
import sys
from contextlib import closing
from inspect import getattr_static
from pathlib import Path

import pytest

from offbook import plugins
from offbook.errors import ConfigError, CostLimitError, ModelError
from offbook.models import GROUP, open_model, plugin
from offbook.models.doctor import examine
from offbook.models.pack import ModelPack, Prices, Sampler
from offbook.models.seam import WatchesForCuts, WeighsOptions
from offbook.models.spending import Purse
from offbook.models.streaming import stream
from tests.support.served import asking, replies_to, scripted, streamed
from tests.support.workbench import counts

PAGE = (Path(__file__).parents[2] / "docs" / "add-a-back-end.md").read_text()
PARROT = re.search(r"```py\n(# offbook-parrot/offbook_parrot\.py\n.*?)```", PAGE, re.S)[1]
PRICED = ModelPack(
    model="parrot:polly", prices=Prices(input=1e6, output=1e6), sampler=Sampler(max_tokens=10)
)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(source=PARROT, name="parrot", package="offbook-parrot"):
        site, module = tmp_path / package, package.replace("-", "_")
        info = site / f"{module}-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[{GROUP}]\n{name} = {module}:Parrot\n")
        (site / f"{module}.py").write_text(source)
        monkeypatch.syspath_prepend(site)

    yield install
    sys.modules.pop("offbook_parrot", None)


def changed(*lines):
    return PARROT + "\nclass Parrot(Parrot):\n" + "".join(f"    {line}\n" for line in lines)


def test_the_built_in_back_ends_come_in_by_the_same_door():
    assert set(plugins.installed(GROUP)) >= {
        *("hf", "openai", "ollama", "anthropic", "gemini"),
        *("openrouter", "vllm", "lmstudio", "koboldcpp"),
    }


def test_the_promised_names_are_those_in_the_docs():
    assert plugin.__all__ == [
        *("Capabilities", "ConfigError", "Message", "Model", "ModelError", "ModelInfo"),
        *("ModelPack", "Reply", "Request", "Sampler", "Token", "estimate_tokens"),
    ]
    assert all(f"`{name}`" in PAGE and hasattr(plugin, name) for name in plugin.__all__)


def test_the_plugin_in_the_docs_runs_a_whole_test_and_the_doctor(install, bench):
    install()
    bench.model = ["--model", "parrot:polly"]
    found = counts(bench.test("--repeats", 3, "--depths", 0))

    assert (found["address", 0], found["short", 0]) == ((0, 3, 0), (3, 3, 0))
    assert bench.test("--repeats", 3, "--depths", 0)["replies"]["generated"] == 0
    assert examine(ModelPack(model="parrot:polly")).identity == "parrot:polly:1"


def test_an_unknown_back_end_is_told_from_those_installed(install):
    install()
    with pytest.raises(ConfigError, match=r"gemini:NAME.*parrot:NAME"):
        open_model(ModelPack(model="parot:polly"))


def test_a_plugin_that_cannot_be_imported_is_named_and_harms_no_other(install):
    install("import a_missing_library")
    with pytest.raises(ConfigError, match=r"a_missing_library.*reinstall offbook-parrot"):
        open_model(ModelPack(model="parrot:polly"))
    with scripted() as (_, model):
        assert replies_to(model, asking("Hello."))[0].text == "Aye."


@pytest.mark.parametrize("name", ["openai", "parrot"])
def test_a_name_claimed_twice_is_given_to_neither(install, name):
    install()
    install(name=name, package="usurper")
    with pytest.raises(ConfigError, match=r"claimed by .*usurper"):
        plugins.load(GROUP, name)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("def __init__(self, pack): raise KeyError('host')", "KeyError: 'host'"),
        ("def __init__(self, pack): self.info = {}", "not a ModelInfo"),
        ("def generate(self, requests): yield 1 / 0", "ZeroDivisionError"),
        ("def generate(self, requests): yield 0, 'Aye.'", "other than a Reply"),
        ("def generate(self, requests): yield 0, Reply('Aye.', 'done')", "known finish"),
        ("def generate(self, requests): yield 0, Reply('', 'stop')", "1 of 2 requests unanswered"),
        ("def generate(self, requests): yield from [(0, Reply('', 'stop'))] * 2", "not waiting"),
    ],
)
def test_a_plugins_fault_is_put_in_its_name(install, line, fault):
    install(changed(line))
    with pytest.raises(ModelError, match=f"offbook-parrot.*{fault}"):
        replies_to(open_model(ModelPack(model="parrot:polly")), asking("A", "B"))


@pytest.mark.parametrize("usage", ["prompt_tokens=5, reply_tokens=10", ""])
def test_the_cost_limit_holds_for_a_plugin_that_sends_everything_at_once(install, usage):
    install(
        changed(
            "sent = []",
            "def generate(self, requests):",
            "    self.sent += requests",
            f"    answers = [Reply(str(each.seed), 'stop', {usage}) for each in requests]",
            "    yield from reversed(list(enumerate(answers)))",
        )
    )
    purse, given = Purse(400), []
    with closing(open_model(PRICED, purse)) as model, pytest.raises(CostLimitError):
        given.extend(model.generate(asking("Hello.", repeats=100)))

    assert 5 < len(given) == len(model.sent)
    assert 15 * len(given) <= purse.spent <= 400
    assert all(reply.text == str(index + 1) for index, reply in given)


def test_a_models_optional_abilities_show_through_the_purse(install):
    install(changed("def weigh(self, choice): return (1.0,)", "def fingerprint(self): ..."))
    model = open_model(PRICED, Purse(1))

    assert isinstance(model, WeighsOptions)
    assert not isinstance(model, WatchesForCuts)
    # As isinstance looks from Python 3.12 on.
    assert getattr_static(model, "weigh")(None) == (1.0,)


def streaming(*lines):
    source = changed("def stream(self, request):", *(f"    {line}" for line in lines))
    return source.replace("seeds=False", "seeds=False, streaming=True")


def test_a_plugin_streams_only_if_it_says_that_it_can(install):
    install(changed("def stream(self, topic):", "    raise KeyError(topic)"))
    with closing(open_model(ModelPack(model="parrot:polly"))) as model:
        assert streamed(model, asking("Pretty Polly.")[0])[0] == ["Pretty Polly."]


def test_a_failed_reply_from_a_plugin_that_cannot_stream_is_not_shown(install):
    install(changed("def generate(self, requests):", "    yield 0, Reply('Pretty', 'filtered')"))
    with closing(open_model(ModelPack(model="parrot:polly"))) as model:
        assert streamed(model, asking("Hi")[0])[0] == []


def test_a_plugins_stream_is_paid_for_even_if_it_is_closed_early(install):
    install(streaming("yield from 'ab'", "yield Reply('ab', 'stop', dollars=3)"))
    purse, [request] = Purse(40), asking("Hi")
    with closing(open_model(PRICED, purse)) as model:
        assert (streamed(model, request)[0], purse.spent) == (["a", "b"], 3)
        with closing(stream(model, request)) as parts:
            next(parts)
        assert (purse.estimated, purse.holds) == (True, [])
        with pytest.raises(CostLimitError):
            streamed(model, request)


@pytest.mark.parametrize(
    "lines",
    [["yield 'a'"], ["yield 7"], ["yield 'a'", "yield Reply('b', 'stop')"], ["yield {}['a']"]],
)
def test_a_faulty_stream_is_put_in_the_plugins_name(install, lines):
    install(streaming(*lines))
    with pytest.raises(ModelError, match="in its plugin, offbook-parrot"):
        streamed(open_model(ModelPack(model="parrot:polly")), asking("Hi")[0])
