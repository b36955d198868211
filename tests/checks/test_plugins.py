"""A third party's checks, installed as a real distribution."""

import sys

import pytest

from offbook.checks.building import build_check, releases
from offbook.errors import ConfigError, SuiteError
from tests.checks.grading import grade

SHOUTING = """
def max_shouts(limit):
    most = int(limit)
    return lambda reply: "shouts" if reply.count("!") > most else None

CHECKS = {"max_shouts": max_shouts, "crashes": lambda _: lambda reply: 1 / 0,
          "says_yes": lambda _: lambda reply: True}
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def put(source, version="1.0"):
        folder = tmp_path / version
        info = folder / f"manners-{version}.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: manners\nVersion: {version}\n")
        (info / "entry_points.txt").write_text("[offbook.checks]\nmanners = manners:CHECKS\n")
        (folder / "manners.py").write_text(source)
        monkeypatch.syspath_prepend(folder)

    yield put
    sys.modules.pop("manners", None)


def test_a_plugins_key_works_beside_the_built_in_ones(install):
    install(SHOUTING)
    check = {"max_shouts": "1", "mentions": "tea"}
    assert grade(check, "Tea!").passed
    assert grade(check, "Tea! Now!").reason == "shouts"
    assert grade(check, "Coffee!").passed is False
    with pytest.raises(SuiteError, match='`max_shouts` cannot be "many"'):
        build_check({"max_shouts": "many"})
    with pytest.raises(SuiteError, match="Did you mean `max_shouts`"):
        build_check({"max_shout": 1})


@pytest.mark.parametrize("key", ["crashes", "says_yes"])
def test_a_plugin_that_goes_wrong_leaves_the_reply_unscored(install, key):
    install(SHOUTING)
    result = grade({key: True}, "Tea.")
    assert result.passed is None
    assert "plugin" in result.reason


def test_grades_are_not_reused_across_versions_of_a_plugin(install):
    install(SHOUTING)
    before = releases({"max_shouts": 1})
    install(SHOUTING, "2.0")
    assert releases({"max_shouts": 1}) != before


@pytest.mark.parametrize(
    "source", ["raise RuntimeError('no')", "CHECKS = []", "CHECKS = {'mentions': str, 'x': str}"]
)
def test_a_broken_plugin_is_named_and_stops_only_the_checks_that_need_it(install, source):
    install(source)
    assert grade({"mentions": "tea"}, "Tea.").passed
    with pytest.raises(ConfigError, match="manners"):
        build_check({"x": 1})
