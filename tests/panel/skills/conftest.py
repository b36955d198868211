import pytest

from tests.panel.skills.project import Project


@pytest.fixture
def project(bench, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    return Project(bench)


@pytest.fixture
def ready(project):
    """With a skill, `hives`, that passes all six points."""
    project.save()
    project.rerun()
    return project
