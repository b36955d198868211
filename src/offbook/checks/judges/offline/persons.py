"""Putting "I", "you" and "she" under the character's name, so that a classifier sees one person."""

from collections.abc import Iterable, Iterator

import regex

FIRST_PERSON = regex.compile(r"(?i)\b(?:i|me|my|mine|myself)\b(?!\.\w)")

_ADVERB = r"(?:(?:\w+ly|always|never|often|also|still|just|even|sometimes|do not|don't) )?"
_FIRST = regex.compile(
    rf"(?i)\b(?:(?P<subject>i)(?P<short>'(?:m|ve|d|ll))?\b(?!\.\w)"
    rf"(?:(?<=i) (?P<adverb>{_ADVERB})(?P<verb>[a-z']+))?|(?P<owner>my|mine)\b|(?:me|myself)\b)"
)
_SECOND = regex.compile(
    rf"(?i)\b(?:(?P<subject>you)(?P<short>'(?:re|ve|d|ll))?\b"
    rf"(?:(?<=(?:^|[,;:] |\b(?:and|but|that|when|if|as) )you) (?P<adverb>{_ADVERB})(?P<verb>[a-z']+))?"
    rf"|(?P<owner>yours?)\b|yourself\b)"
)
_SHORT = {"'m": " is", "'re": " is", "'ve": " has", "'d": " would", "'ll": " will"}
_IRREGULAR = {
    "am": "is",
    "are": "is",
    "aren't": "isn't",
    "were": "was",
    "have": "has",
    "haven't": "hasn't",
    "don't": "doesn't",
}
_UNCHANGING = regex.compile(
    r"\w+(?:[^e]ed|n't)|can(?:not)?|could|will|would|shall|should|may|might|must|was|had|did|got|"
    r"went|grew|came|made|took|saw|lost|left|met|built|bought|began|became|found|kept|knew|won|"
    r"wrote|spent|ran|ate|fell|gave|said|told|taught|thought|felt|heard|sold|wore|fought"
)
_THIRD = regex.compile(r"^(?:(?P<owner>Her|His)|She|He)\b", regex.IGNORECASE)
_OTHER_SUBJECT = regex.compile(
    r"(?:\p{Lu}\p{Ll}+(?<!\b(?:The|This|That|There|It|They|What|Who))|(?:The|An?|Her|His|\w+'s) "
    r"(?:\w+ )?(?:sister|brother|mother|father|wife|husband|son|daughter|friend|man|woman|king|queen),?"
    r"(?: \p{Lu}\w+,?)?)(?: \p{Lu}\w+)? (?:is|was|has|had|\w+[^s]s|\w+ed)\b"
)
_TO_SELF = {"are you": "am I", "were you": "was I", "your": "my", "yourself": "myself", "you": "I"}


def asked_of_self(question: str) -> str:
    """ "Where do you live?" as "Where do I live?"."""
    return regex.sub(
        rf"(?i)\b(?:{'|'.join(_TO_SELF)})\b", lambda found: _TO_SELF[found[0].lower()], question
    )


def said_by(name: str, text: str) -> str:
    """ "I keep my boat here" as "Orla keeps Orla's boat here"."""
    return _FIRST.sub(lambda found: _named(name, found), text)


def told_of(name: str, sentences: Iterable[str]) -> Iterator[str]:
    """A description's sentences, whichever person it is written in."""
    own = regex.compile(rf"\b{regex.escape(name)}\b")
    is_subject = True
    for sentence in sentences:
        if not own.search(sentence):
            sentence = _SECOND.sub(lambda found: _named(name, found), said_by(name, sentence))
        elif sentence.startswith(("You are", "You're")):
            sentence = _SECOND.sub(lambda found: _named(name, found), sentence)
        other = _OTHER_SUBJECT.match(sentence)
        if is_subject:
            sentence = _THIRD.sub(lambda found: name + "'s" * bool(found["owner"]), sentence)
        if other and not _THIRD.match(other[0] + " ") or other and other[0][:4] in ("Her ", "His "):
            is_subject = bool(regex.match(rf"{regex.escape(name)}\b(?!'s)", sentence))
        yield sentence


def _named(name: str, found: regex.Match[str]) -> str:
    if found["owner"]:
        return f"{name}'s"
    if found["short"]:
        return name + _SHORT[found["short"].lower()]
    if not found["verb"]:
        return name
    adverb, verb = found["adverb"], found["verb"]
    if adverb.startswith("do"):
        return f"{name} does not {verb}"
    return f"{name} {adverb}{_third_person(verb)}"


def _third_person(verb: str) -> str:
    if verb in _IRREGULAR or _UNCHANGING.fullmatch(verb):
        return _IRREGULAR.get(verb, verb)
    if regex.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "ch", "sh", "o")) else "s")
