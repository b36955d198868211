"""The studio's templates, which escape as the reports' do and can use their parts."""

from functools import cache
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader
from jinja2.environment import TemplateModule

from offbook import phrases
from offbook.report import marks
from offbook.report.gates.escaping import typed
from offbook.report.html import failures_first
from offbook.report.page import page_environment
from offbook.report.rates import fraction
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
    reports = PrefixLoader(
        {"report": PackageLoader("offbook.report"), "gate": PackageLoader("offbook.report.gates")}
    )
    environment.loader = ChoiceLoader([PackageLoader("offbook.studio"), reports])
    environment.filters.update(
        duration=phrases.duration, listed=phrases.listed, percent=phrases.percent
    )
    environment.filters.update(
        excerpt=marks.excerpt,
        failures_first=failures_first,
        fault=marks.fault,
        for_a_page=for_a_page,
        fraction=fraction,
        tokens=phrases.tokens,
        typed=typed,
    )
    environment.globals.update(link=link)
    return environment
