"""From a card and options to an interrogation's job and terms."""

from offbook.character.reading import Card
from offbook.config.file import read_config
from offbook.config.options import Options
from offbook.config.resolving import resolve_job, resolve_second_pack
from offbook.interrogation.running import Terms
from offbook.run.job import Job

_DEPTHS = (0, 20)
_INTERVIEWS = 4


def resolve_interrogation(
    card: Card, options: Options, *, questions: int, interrogator: str | None
) -> tuple[Job, Terms]:
    config = read_config(options.get("config"))
    second = interrogator and resolve_second_pack(config, options, interrogator, "--interrogator")
    terms = Terms(
        depths=tuple(sorted(set(options.get("depths") or _DEPTHS))),
        interviews=options.get("repeats") or _INTERVIEWS,
        chained=questions,
        interrogator=second or None,
    )
    # As the judge, the interrogator may be the one model that --base-url is for.
    return resolve_job(card, options | {"judge": interrogator}), terms
