"""The report as one HTML file, which asks nothing of the network."""

from offbook.report import account, boundaries, charts, judges
from offbook.report.card_text import card_fields, field_title
from offbook.report.findings import (
    HEADINGS,
    by_course,
    every_cell,
    findings,
    pooled_wordings,
    tested_depths,
)
from offbook.report.headline import headline
from offbook.report.page import page_environment
from offbook.report.paths import Redactor, file_name
from offbook.report.prompts import Prompts
from offbook.report.rates import spread
from offbook.run.results import Measurement


def render_html(measurement: Measurement) -> str:
    found = findings(measurement)
    environment = page_environment("offbook.report")
    environment.filters.update(
        every_cell=every_cell,
        field_title=field_title,
        file_name=file_name,
        redacted=Redactor(measurement.conditions),
        spread=spread,
        wordings=pooled_wordings,
    )
    environment.globals.update(
        account=account,
        boundaries=boundaries,
        charts=charts,
        headings=HEADINGS,
        prompts=Prompts(measurement),
        shown="conversation" if measurement.conditions.adapter else "prompt",
    )
    return environment.get_template("report.html").render(
        measurement=measurement,
        conditions=measurement.conditions,
        found=found,
        groups=by_course(found),
        dimensions={
            title: by_course(some)
            for title, some in judges.by_dimension(found, lambda f: f.curve.dimension).items()
        },
        headline=headline(found),
        depths=tested_depths(measurement),
        fields=card_fields(measurement, found),
        kinds=account.coverage_by_kind(measurement),
    )
