"""Turning "Orla", "you" and "she" into "I", so that a classifier sees one person."""

from collections import Counter
from collections.abc import Iterator, Sequence

import regex

FIRST_PERSON = regex.compile(r"(?i)\b(?:i|me|my|mine|myself|im|ive)\b(?!\.\w)")

_TITLE = regex.compile(r"(?i)(?:the|an?|mrs?|ms|miss|dr|sir|lady|lord|captain|professor|old)\.?")
_PRONOUN = regex.compile(r"(?i)\b(?:(?P<she>she|hers?|herself)|he|his|him|himself)\b")
_FORMS = {
    "she": (
        r"she|(?P<owner>her(?= (?!(?:an?|the|to|and|in|on|at|as|with|for|from|of)\b)\w))|"
        r"hers?(?:elf)?"
    ),
    "he": r"he|(?P<owner>his)|him(?:self)?",
    "you": r"you|(?P<owner>your)|yours(?:elf)?",
}
_ADVERB = r"(?:(?:\w+ly|always|never|often|also|still|just|even|sometimes) )?"
_OPENS_CLAUSE = regex.compile(
    r"(?i)(?:^|[,;:(] ?|\b(?:and|but|so|that|when|if|as|because|though|although|while|where) )$"
)
_SUBJECTS = ("she", "he")
_IRREGULAR = {
    "is": "am",
    "are": "am",
    "isn't": "am not",
    "aren't": "am not",
    "was": "was",
    "were": "was",
    "has": "have",
    "hasn't": "haven't",
    "does": "do",
    "doesn't": "don't",
    "goes": "go",
    "lies": "lie",
    "dies": "die",
    "ties": "tie",
}
_ENDING = regex.compile(r"(?<=ss|x|ch|sh)es$|(?<!s)s$")
_INTRODUCES = regex.compile(
    r"\b(?:called|named) \p{Lu}|^(?:The|An?|My) (?:\w+ )?(?:dog|cat|horse)\b"
)
_OTHER_SUBJECT = regex.compile(
    r"(?!(?:The|This|That|There|It|They|What|Who|She|He|Her|His|My|You|Your|Never|Always)\b)"
    r"\p{Lu}\p{Ll}+(?: \p{Lu}\w+)? (?:is|was|has|had|\w+[^s]s|\w+ed)\b"
    r"|(?:The|An?|My) (?:\w+ )?(?:sister|brother|mother|father|wife|husband|son|daughter|friend|"
    r"man|woman|king|queen)\b"
)
_TO_SELF = {
    "are you": "am I",
    "were you": "was I",
    "your": "my",
    "yourself": "myself",
    "you": "I",
    "am i": "are you",
    "my": "your",
    "me": "you",
    "i": "you",
}
_ADDRESSEE = regex.compile(rf"(?i)\b(?:{'|'.join(_TO_SELF)})\b")
_YOU_ARE = (
    r"(?i:you(?: are|'re| play| will play)|your name is|(?:act|role-?play) as) "
    r"(?:\w+\.? |an? (?:[\w-]+,? ){1,6}(?:named|called) )?"
)
_BEFORE_OWN_NAME = (
    r"(?:\b(?:am|is|are)|'[ms]|'re|called|named|(?i:(?:act|play) as|you (?:will )?play|playing))"
)


def asked_of_self(question: str) -> str:
    """The user's "where do you live?" as the character's "where do I live?"."""
    return _ADDRESSEE.sub(lambda found: _TO_SELF.get(found[0].lower(), found[0]), question)


def name_pattern(name: str) -> str:
    """The whole name, or its first part."""
    first = next((part for part in name.split() if not _TITLE.fullmatch(part)), name)
    return "|".join(regex.escape(each) for each in (name, first) if each) or "(?!)"


def in_first_person(name: str, sentences: Sequence[str]) -> Iterator[str]:
    """A description of the character, sentence for sentence, as it would give it."""
    text, named = " ".join(sentences), name_pattern(name)
    forms = [rf"(?:{named})(?P<owner>'s)?"]
    # Where the character goes by name, "you" is the user.
    if regex.search(rf"\b{_YOU_ARE}(?:{named})", text) or not regex.search(named, text):
        forms.append(f"(?i:{_FORMS['you']})")
    counts = Counter("she" if each["she"] else "he" for each in _PRONOUN.finditer(text))
    pronouns = [f"(?i:{_FORMS[each]})" for each, _ in counts.most_common(1)]
    alone, with_pronouns = _mentions(forms), _mentions([*forms, *pronouns])
    introduction = regex.compile(rf"{_BEFORE_OWN_NAME} (?:{named})\b(?!')")
    has_pronoun = after_other = False
    for sentence in sentences:
        kept = {found.end() for found in introduction.finditer(sentence)}
        told = _replace(alone, sentence, kept)
        if told.startswith(("I ", "My ")) or not (after_other or _OTHER_SUBJECT.match(told)):
            own = _replace(with_pronouns, sentence, kept)
            has_pronoun, told = has_pronoun or own != told, own
        # Once "she" has stood for the character, a pet with a name does not take it over.
        after_other = bool(
            _OTHER_SUBJECT.match(told)
            or (_INTRODUCES.search(told) and not has_pronoun)
            or (after_other and told.startswith(("She ", "He ")))
        )
        yield told


def _mentions(forms: list[str]) -> regex.Pattern[str]:
    return regex.compile(
        rf"\b(?P<who>{'|'.join(forms)})\b(?P<short>'(?:s|re)\b)?"
        rf"(?:(?= {_ADVERB}(?P<verb>[a-z']+)))?"
    )


def _replace(mentions: regex.Pattern[str], sentence: str, kept: set[int]) -> str:
    """Mentions that end at one of `kept` give the name itself, and stay."""
    pieces, done = [], 0
    for found in mentions.finditer(sentence):
        start, who = found.start(), found["who"].lower()
        if start < done or found.end("who") in kept:
            continue
        pieces.append(sentence[done:start])
        done = found.end()
        if found["owner"]:
            pieces.append("my" if start else "My")
        elif found["short"]:
            pieces.append("I am")
        elif who in _SUBJECTS or _OPENS_CLAUSE.search(sentence[max(0, start - 12) : start]):
            pieces.append("I")
            if verb := found["verb"]:
                pieces += [sentence[done : found.start("verb")], verb_for_i(verb)]
                done = found.end("verb")
        else:
            pieces.append("myself" if who.endswith("self") else "me")
    return "".join([*pieces, sentence[done:]])


def verb_for_i(verb: str) -> str:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    return verb[:-3] + "y" if verb.endswith("ies") else _ENDING.sub("", verb)
