"""The studio's templates, which escape as the reports' do and can use their parts."""

from functools import cache
from urllib.parse import urlencode

from jinja2 import Environment
from jinja2.environment import TemplateModule

from offbook.report.page import page_environment
from offbook.studio.faults import for_a_page


def link(route: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return f"{route}?{urlencode(given, errors='replace')}" if given else route


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def macros(template: str, **needed: object) -> TemplateModule:
    """Those of a report's template, given the names that they use."""
    return _environment().get_template(template).make_module(needed)


@cache
def _environment() -> Environment:
    environment = page_environment("offbook.studio")
    environment.filters.update(for_a_page=for_a_page)
    environment.globals.update(link=link)
    return environment
