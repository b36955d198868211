"""Finding a corpus, and reading it in whichever format it has."""

from functools import cache
from pathlib import Path

from offbook.bench.corpus import characterbench, own
from offbook.bench.corpus.schema import Corpus
from offbook.errors import CorpusError

LANGUAGES = ("en", "ja")

_BUILT_IN = Path(__file__).parent / "data"
_FILES = (own.HEAD, characterbench.CARDS, characterbench.CASES)


@cache
def built_in_corpus(language: str) -> Corpus:
    return read_corpus(_BUILT_IN / language)


def read_corpus(folder: Path) -> Corpus:
    if folder.name in _FILES and folder.is_file():
        folder = folder.parent
    if (folder / own.HEAD).exists():
        return own.read_own(folder, _usual_rules)
    for place in (folder, folder / "data"):
        if (place / characterbench.CASES).exists() or (place / characterbench.CARDS).exists():
            rules = _usual_rules(characterbench.LANGUAGE)
            assert rules
            return characterbench.read_characterbench(place, rules)
    raise CorpusError(
        f"{folder}: there is no corpus here. Give a folder with {own.HEAD}, or with "
        f"CharacterBench's {characterbench.CARDS} and {characterbench.CASES}."
    )


def choose_corpus(folder: Path | None, language: str | None) -> Corpus:
    if folder is None:
        return built_in_corpus(language or LANGUAGES[0])
    corpus = read_corpus(folder)
    if language not in (None, corpus.language):
        raise CorpusError(
            f"{folder}: its language is '{corpus.language}', not '{language}'. "
            "Leave out --language, which chooses a built-in corpus."
        )
    return corpus


def _usual_rules(language: str) -> str | None:
    if language not in LANGUAGES:
        return None
    return str(own.read_head(_BUILT_IN / language)[0]["rules"])
