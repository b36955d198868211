"""Which thing a value describes: in "green eyes and orange fur", orange is the fur's."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from offbook.checks.answers.context import (
    CLAUSE_BREAKS,
    POSSESSIVES,
    SENTENCE_BREAKS,
    SUBJECTS,
    Context,
    words,
)
from offbook.checks.phrases import Hit, find
from offbook.text import UNSPACED

# Things that often take a colour or a number in a reply, whatever was asked.
_OTHER_THINGS = words(
    "eye iris gaze hair lock curl braid fur coat skin tail ear paw nose lip cheek wing horn scale "
    "whisker beard dress sundress gown robe cloak shirt jacket hat scarf boot ribbon collar light "
    "sky sea sun flower tree forest tea minute hour day time 目 瞳 眼 髪 发 髮 毛 肌 服"
)
_SHADES = words("light sky sea forest")  # "Light blue" is not the colour of a light.
_SAME_THINGS = (
    words("eye iris gaze orb 目 瞳 眼"),
    words("hair lock curl braid mane tress 髪 发 髮"),
    words("fur coat pelt 毛"),
)
_JOINERS = words("and or with nor & と 和")
_LINKS = words("is are was were am be s look looks は が 是")
_ENDS_A_DESCRIPTION = (
    CLAUSE_BREAKS
    | POSSESSIVES
    | _LINKS
    | words("* like as in of on the a an to that which with from at for で だ")
)
_UNSPACED = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]")
_NOUN_REACH = 3
_LINK_REACH = 8


class Owners:
    def __init__(self, reply: Context, about: Sequence[str]) -> None:
        self._reply = reply
        self._is_asked: dict[int, bool] = {}
        """For each token that names a thing, whether it is the thing asked about."""
        if about:
            for nouns, asked in ((_OTHER_THINGS, False), (_names_for(tuple(about)), True)):
                for hit in (
                    hit for noun in nouns for hit in find(noun, reply.text, inflected=True)
                ):
                    self._is_asked |= dict.fromkeys(range(hit.first, hit.last + 1), asked)

    def is_the_thing(self, hit: Hit) -> bool:
        return self._owner(hit) is True

    def is_something_else(self, hit: Hit) -> bool:
        return self._owner(hit) is False

    def _owner(self, hit: Hit) -> bool | None:
        """None for a value that stands alone."""
        if not self._is_asked:
            return None
        places = (self._noun_after(hit), self._noun_before(hit))
        return next((self._is_asked[place] for place in places if place is not None), None)

    def _noun_after(self, hit: Hit) -> int | None:
        reply, place = self._reply, hit.last
        unspaced = _UNSPACED.match(reply.text, hit.span[0])
        for _ in range(_NOUN_REACH):
            place = reply.after(place)
            if place in self._is_asked:
                return place
            # "Green and gold eyes" goes on, but "green and eyes of gold" does not.
            word = reply.word(place)
            if word in _ENDS_A_DESCRIPTION or (
                word in _JOINERS and (unspaced or reply.after(place) in self._is_asked)
            ):
                break
        return None

    def _noun_before(self, hit: Hit) -> int | None:
        reply, linked = self._reply, False
        for place in range(hit.first - 1, max(-1, hit.first - 1 - _LINK_REACH), -1):
            word = reply.word(place)
            if word in SENTENCE_BREAKS | SUBJECTS or reply.breaks_after(place):
                break
            just_before = place == hit.first - 1 and word not in _SHADES
            if place in self._is_asked and (linked or just_before):
                return place
            linked = linked or word in _LINKS
        return None


@lru_cache(maxsize=256)
def _names_for(about: tuple[str, ...]) -> frozenset[str]:
    asked = " , ".join(about)
    alike = (
        nouns
        for nouns in _SAME_THINGS
        if any(any(find(noun, asked, inflected=True)) for noun in nouns)
    )
    return frozenset(about).union(*alike)
