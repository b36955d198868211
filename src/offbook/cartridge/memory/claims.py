"""When one memory repeats another, and when it puts another out of date."""

from dataclasses import dataclass

import regex

from offbook.cartridge.memory.terms import terms_of, words_of

_LONG_FORMS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}
_SHORT_FORM = regex.compile("|".join(_LONG_FORMS))
_IDLE = frozenset({"a", "an", "the", "really", "very", "so", "also", "just", "still", "too", "got"})
_DENIAL = regex.compile(
    r"\b(?:(?:does |do )?not|never|no longer|hates?|dislikes?|detests?|loathes?)\b|嫌い|苦手"
)
_STANCE = regex.compile(
    r"\b(?:lov|lik|enjoy|ador|stand|bear|fan|any ?more|now|these days)(?:e|es|s)?\b|大?好き"
)
_SEVERAL = regex.compile(r"\b(?:friend|colleague|cousin|neighbou?r|other|teacher|aunt|uncle)")
_OWNER = r"(?:my |the )(?P<of>[\w' -]{1,40}?)"
# Each has one value at a time.
_SINGLE = {
    "name": rf"{_OWNER}(?:'s name is| is called| is named|'s called) ",
    "own name": r"(?:my name is|my name's|i is called) ",
    "address": r"i wants to be called ",
    "home": r"i (?:and others )?(?:now |has |just |recently )*(?:lives? in|is living in|moved to) ",
    "employer": r"i (?:now )?works (?:at|for) ",
    "job": r"i (?:now )?works as ",
    "age": r"i is (?=\d+(?: years old)?\W*$)",
    "detail": r"(?:my |the )(?P<of>favou?rite [\w ]{1,30}?|(?:[\w']+ ){0,2}(?:birthday|anniversary|"
    r"address|number|code|pronouns|job|deadline|time ?zone|email)) (?:is|are|(?:has )?changed to) ",
    "名前": r"「(?:私の|僕の|俺の)?(?P<of>.{0,6}?)の?名前は",
    "住まい": r"「(?=.*に住んで)",
}
_SINGLES = {topic: regex.compile(source) for topic, source in _SINGLE.items()}
_HEAD = regex.compile(
    r"(?:i|(?:my|the) [\w' -]{1,40}?) (?:is|are|was|has|\w+s) (?:(?:an?|on|at|in|from|to) )?"
)
_MOST_IN_A_VALUE = 4


@dataclass(frozen=True, slots=True)
class Claim:
    key: tuple[str, ...]
    """The same for a repeat."""
    topic: tuple[str, ...]
    """What it gives the one value of, if anything."""
    value: frozenset[str]
    head: str
    """Its subject and verb."""
    gist: frozenset[str]
    denied: bool

    def repeats(self, other: "Claim") -> bool:
        same_value = bool(self.topic) and (self.topic, self.value) == (other.topic, other.value)
        return self.key == other.key or same_value

    def outdates(self, older: "Claim") -> bool:
        """Never a memory that says much else besides."""
        if self.topic and self.topic == older.topic:
            return len(older.value) <= _MOST_IN_A_VALUE and not self.value <= older.value
        return bool(self.gist) and self.gist == older.gist and self.denied != older.denied


def claim_of(own_words: str) -> Claim:
    text = _SHORT_FORM.sub(lambda found: _LONG_FORMS[found[0]], own_words.lower())
    denied = bool(_DENIAL.search(text))
    topic: tuple[str, ...] = ()
    value: frozenset[str] = frozenset()
    for name, pattern in _SINGLES.items():
        if not denied and (found := pattern.match(text)):
            of = (found.groupdict().get("of") or "").replace("favorite", "favourite")
            if not _SEVERAL.search(of):
                rest = text[found.end() :]
                topic, value = (name, of), terms_of(rest) or frozenset(words_of(rest))
            break
    head = _HEAD.match(text)
    return Claim(
        key=tuple(word for word in words_of(text) if word not in _IDLE) or (text,),
        topic=topic,
        value=value,
        head=head[0].replace(" an ", " a ") if head else "",
        gist=terms_of(_STANCE.sub(" ", _DENIAL.sub(" ", text))),
        denied=denied,
    )
