"""When one memory repeats another, and when it puts another out of date."""

from dataclasses import dataclass

import regex

from offbook.cartridge.memory.terms import terms_of, words_of

_LONG_FORMS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ve got": " have",
    "'ve": " have",
    "favorite": "favourite",
}
_SHORT_FORM = regex.compile("|".join(_LONG_FORMS))
_IDLE = frozenset({"a", "an", "the", "really", "very", "so", "also", "just", "still", "too", "got"})
_DENIAL = regex.compile(
    r"\b(?:(?:does |do )?not|never|no longer|hates?|dislikes?|detests?|loathes?)\b|嫌い|苦手"
)
_STANCE = regex.compile(
    r"\b(?:lov|lik|enjoy|ador|stand|bear|fan|any ?more|now|these days)(?:e|es|s)?\b|大?好き"
)
_RELATIONS = {
    "likes": regex.compile(
        r"\b(?:lov|lik|enjoy|ador|stand|bear|fan|hat(?=e)|dislik|detest|loath)(?:e|es|s)?\b"
        r"|好き|嫌い|苦手"
    ),
    "has": regex.compile(r"\bha(?:ve|s)\b(?! (?:never )?been\b)"),
}
_SUBJECT = regex.compile(r"(?:my|our) (?!\w+ and i\b)(\w+)")
# What words lose: the order of 3/4, the sign of -50, and the A of "vitamin A".
_FIGURE = regex.compile(
    r"(?:(?<!\w)[-−])?\d+(?:[./:-]\d+)*|(?<= )(?:\p{Lu}{1,2}[-+]|(?!I)\p{Lu})(?![\w'’])"
)
_SEVERAL = regex.compile(r"\b(?:friend|colleague|cousin|neighbou?r|other|teacher|aunt|uncle)")
_OWNER = r"(?:my |the )(?P<of>[\w' -]{1,40}?)"
_WE = r"(?:i|we|my \w+ and i) (?:now |have |just |recently )*"
_NUMBER = r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten)"
# Each has one value at a time.
_SINGLE = {
    "name": rf"{_OWNER}(?:'s name is| is called| is named|'s called) ",
    "own name": r"(?:my name is|my name's|i am called|me llamo|je m'appelle|ich heiße|mi chiamo|"
    r"meu nome é|меня зовут) |我叫",
    "address": r"(?:please |just |you can |you may )*call me ",
    "home": rf"(?:{_WE}(?:live in|(?:am|are) living in|moved to)|vivo en|j'habite|ich wohne|"
    r"я живу) (?!an? )|我住在|(?=.*に住んで)",
    "employer": r"i (?:now )?work (?:at|for) (?!night|home|weekends)",
    "job": r"i (?:now )?work as ",
    "age": r"i am (?=\d+(?: years old)?\W*$)",
    "age of": rf"{_OWNER} is (?=\d+(?: years old)?\W*$)",
    "count": rf"{_WE}(?:have|own) (?={_NUMBER} (?P<of>\w+)\W*$)",
    "detail": r"(?:my |the )(?P<of>favourite [\w ]{1,30}?|(?:[\w']+ ){0,2}(?:birthday|anniversary|"
    r"address|number|\w+ code|pronouns|deadline|time ?zone|email)) (?:is|are|(?:has )?changed to) ",
    "名前": r"(?:私の|僕の|俺の)?(?P<of>.{0,6}?)の?名前は",
}
_SINGLES = {topic: regex.compile(source) for topic, source in _SINGLE.items()}
_HEAD = regex.compile(
    r"(?:(?:i|we) \w+|(?:my|our|the) [\w' -]{1,40}? (?:is|are|was|has|\w+s)) "
    r"(?:(?:an?|on|at|in|from|to) )?"
)
_NAME_OR_NUMBER = regex.compile(r"[\p{Lu}\d]")
_MOST_IN_A_VALUE = 4


@dataclass(frozen=True, slots=True)
class Claim:
    key: tuple[str, ...]
    """The same for a repeat."""
    topic: tuple[str, ...]
    """What it gives the one value of, if anything."""
    value: frozenset[str]
    is_exact: bool
    """The value is a name or a number, which "my name is hard to spell" does not replace."""
    head: str
    """Its subject and verb."""
    gist: frozenset[str]
    figures: frozenset[str]
    bearing: tuple[str, str]
    """Who it is about, and whether they like or have the gist. Having no cat denies no love."""
    denied: bool

    def repeats(self, other: "Claim") -> bool:
        same_value = bool(self.topic) and (self.topic, self.value) == (other.topic, other.value)
        return self.figures == other.figures and (self.key == other.key or same_value)

    def outdates(self, older: "Claim") -> bool:
        """Never a memory that says much else besides."""
        if self.topic and self.topic == older.topic:
            is_said = self.value <= older.value and self.figures <= older.figures
            differs = len(older.value) <= _MOST_IN_A_VALUE and not is_said
            return differs and (self.is_exact or not older.is_exact)
        if self.head == older.head == "i prefer " and self.gist == older.gist:
            return self.key != older.key
        ours, theirs = ((each.gist, each.figures, each.bearing) for each in (self, older))
        return bool(self.gist) and ours == theirs and self.denied != older.denied


def claim_of(content: str) -> Claim:
    text = _SHORT_FORM.sub(lambda found: _LONG_FORMS[found[0]], content.replace("’", "'").lower())
    denied = bool(_DENIAL.search(text))
    topic: tuple[str, ...] = ()
    rest = ""
    for name, pattern in _SINGLES.items():
        if not denied and (found := pattern.match(text)):
            of = found.groupdict().get("of") or ""
            if not _SEVERAL.search(of):
                topic, rest = (name, of), text[found.end() :]
            break
    head, subject = _HEAD.match(text), _SUBJECT.match(text)
    relation = next((name for name, pattern in _RELATIONS.items() if pattern.search(text)), "")
    return Claim(
        key=tuple(word for word in words_of(text) if word not in _IDLE) or (text,),
        topic=topic,
        value=terms_of(rest) or frozenset(words_of(rest)),
        is_exact=bool(_NAME_OR_NUMBER.search(content[-len(rest) :])),
        head=head[0].replace(" an ", " a ") if head else "",
        gist=terms_of(_STANCE.sub(" ", _DENIAL.sub(" ", text))),
        figures=frozenset(_FIGURE.findall(content)),
        bearing=(subject[1] if subject else "", relation),
        denied=denied,
    )
