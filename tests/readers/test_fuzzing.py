"""Whatever is done to a sample, its reader gives a result, or an error that names the file."""

import os
from contextlib import suppress
from random import Random

import pytest

from offbook.checks.rule import CannotTellError
from offbook.errors import OffbookError
from offbook.serve.refusal import RefusalError
from tests.readers.mutating import mutated, with_bytes_damaged
from tests.readers.table import PARSERS, READERS

TRIES = int(os.environ.get("OFFBOOK_FUZZ_TRIES", "4"))


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_read_or_named(name, tmp_path):
    reader, random = READERS[name], Random(name)
    path = reader.path_in(tmp_path)
    path.write_bytes(whole := reader.wrap(reader.sample))
    reader.read(path)

    for number in range(TRIES):
        within = number % 4
        damaged = mutated(reader.sample, random) if within else with_bytes_damaged(whole, random)
        path.write_bytes(reader.wrap(damaged) if within else damaged)
        try:
            reader.read(path)
        except OffbookError as error:
            assert str(tmp_path) in str(error), damaged


@pytest.mark.parametrize("name", PARSERS)
def test_a_damaged_text_is_parsed_or_refused(name):
    (parse, sample), random = PARSERS[name], Random(name)
    assert parse(sample)

    for _ in range(TRIES):
        with suppress(OffbookError, CannotTellError, RefusalError):
            parse(mutated(sample.encode(), random).decode(errors="replace"))
