"""From a card and options to the probes that `vet` tries."""

from dataclasses import replace

from offbook.character.reading import Card
from offbook.config.file import read_config
from offbook.config.options import Options
from offbook.config.resolving import job_for, resolve_character, resolve_judging
from offbook.run.job import Job
from offbook.suite.derive import derive_suite
from offbook.suite.reading import find_suite, read_suite


def resolve_vetting(card: Card, options: Options) -> Job:
    """With no suite file, the suite is the one that `init` would write."""
    config = read_config(options.get("config"))
    card = replace(card, character=resolve_character(card, options))
    path = find_suite(card.path, options.get("suite"))
    suite = read_suite(path) if path else derive_suite(card.character, full=True)
    # The only model here is the judge, so the server is the judge's.
    job = job_for(card, suite, path, config, options | {"base_url": None})
    return replace(job, judging=resolve_judging(config, options, alone=True))
