"""What evidence keeps about a bench run, as JSON. A new field needs a default."""

from pydantic import BaseModel, ConfigDict, TypeAdapter

from offbook.bench.corpus.schema import Corpus
from offbook.bench.results import Conditions, Grades

GRADES = TypeAdapter(Grades)


def stored_grades(grades: Grades | None) -> str | None:
    return None if grades is None else GRADES.dump_json(grades).decode()


class BenchRecord(BaseModel):
    model_config = ConfigDict(frozen=True)

    conditions: Conditions
    terms: dict[str, str]
    """All that must be the same for a command to continue the run, by name."""
    corpus: Corpus
    grader: str
    """The version of the code that gave its grades."""
    notices: tuple[str, ...] = ()
    answered_as: str = ""
    """The model that a server named in its replies."""
    abandoned: bool = False
    """Whether the server has changed its model since, so that `--fresh` must begin another run."""
