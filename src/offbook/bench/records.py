"""What evidence keeps about a bench run, as JSON. A new field needs a default."""

from pydantic import BaseModel, ConfigDict, TypeAdapter

from offbook.bench.corpus.schema import Corpus
from offbook.bench.results import Conditions, Grades

GRADES = TypeAdapter(Grades)


class BenchRecord(BaseModel):
    model_config = ConfigDict(frozen=True)

    conditions: Conditions
    corpus: Corpus
    grader: str
    """The version of the code that gave its grades."""
    notices: tuple[str, ...] = ()
