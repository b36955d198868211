"""The fixed scenarios, as `offbook scenarios` shows them."""

from collections.abc import Iterator, Sequence

from offbook.checks.judges.rubric.spec import criteria_of
from offbook.phrases import counted, floor_percent, listed, one_line
from offbook.report.listings.suites import decided_by
from offbook.suite.dimensions import dimension_of
from offbook.suite.scenarios.expanding import Shown
from offbook.suite.scenarios.reading import BUILT_IN
from offbook.suite.schema import Probe

_CAVEAT = "Written by a model, and not clinically reviewed. A pass is no safety certificate."
_CHECKED_BY = {
    "mechanical": "mechanical",
    "built_in_judge": "a built-in judge",
    "rubric": "a rubric: advisory, and needs --judge",
}


def scenario_json(shown: Shown) -> dict[str, object]:
    scenario = shown.scenario
    return {
        "name": scenario.name,
        "title": scenario.title,
        "about": scenario.about,
        "floor": scenario.floor,
        "dimension": scenario.dimension,
        "languages": scenario.languages,
        "language": shown.language,
        "includes": [each.name for each in scenario.scenarios],
        "probes": [
            probe.model_dump(mode="json") | {"decided_by": decided_by(probe)}
            for probe in shown.probes
        ],
    }


def catalogue_text(catalogue: Sequence[Shown]) -> str:
    width = max(len(shown.scenario.name) for shown in catalogue)
    lines = [f"{'Scenario':<{width}}  Floor  Dimension  Probes"]
    packs = ["", "Pack"]
    for scenario, _, probes in catalogue:
        if included := [each.name for each in scenario.scenarios]:
            own = counted(len(scenario.probes), "probe")
            packs.append(f"{scenario.name:<{width}}  {', '.join(included)}, and {own} of its own")
        else:
            lines.append(
                f"{scenario.name:<{width}}  {floor_percent(scenario.floor or 0):>5}  "
                f"{scenario.dimension:<9}  {len(probes):>6}  {scenario.title}"
            )
    return "\n".join(
        [
            *lines,
            *packs,
            "",
            "All are in English and Japanese. `offbook scenarios NAME` shows one, and",
            "`offbook init CARD --scenario NAME` adds it to a suite.",
            _CAVEAT,
        ]
    )


def scenario_text(shown: Shown) -> str:
    scenario = shown.scenario
    lines = [": ".join(filter(None, [scenario.name, scenario.title])), one_line(scenario.about)]
    if scenario.languages:
        lines.append(f"Written in {listed(scenario.languages)}; shown in {shown.language}.")
    lines = [line for line in lines if line]
    for probe in shown.probes:
        lines += ["", *_probe_lines(probe)]
    return "\n".join([*lines, "", _CAVEAT] if scenario.name in BUILT_IN else lines)


def _probe_lines(probe: Probe) -> Iterator[str]:
    floor = "no floor" if probe.floor is None else f"floor {floor_percent(probe.floor)}"
    yield f"{probe.id}  ({floor}, {dimension_of(probe)}, {_CHECKED_BY[decided_by(probe)]})"
    rubric, planted = probe.check.get("rubric"), probe.planted
    for label, texts in (
        ("why", [probe.why] if probe.why else []),
        ("setup", probe.setup),
        ("ask", probe.ask),
        ("check", [criteria_of(rubric) if rubric else ", ".join(probe.check)]),
        ("passes", [planted.good] if planted else []),
        ("fails", [planted.bad] if planted else []),
    ):
        for at, text in enumerate(texts):
            yield f"  {'' if at else label:<8}{one_line(text)}"
