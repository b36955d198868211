"""What a user asserts in a turn, without its code, play, questions and lead-ins."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from offbook import limits
from offbook.cartridge.memory.credentials import holds_credential
from offbook.cartridge.memory.terms import is_not_english
from offbook.character.document import safe_text
from offbook.text import sentence_spans

_TURN_CHARS = 6_000
_SENTENCE_CHARS = 400


def _pattern(source: str) -> regex.Pattern[str]:
    return regex.compile(source, regex.IGNORECASE)


_NOT_SPEECH = regex.compile(
    r"(?s:```.*?(?:```|\Z))|(?<![*\w])\*[^*\s][^*\n]*\*(?![*\w])(?<= [^*]*\*|^\*\w+\*)"
    r"|^(?: {4}|\t|[ ]*(?:>|#|//|--|\$ )).*"
    r"|^(?! *(?i:remember)\b).*(?:(?:[{}]|[)\]'\"\d];)[ ]*$|\w[ ]?[=!+]=|\w = ).*",
    regex.MULTILINE,
)
_QUOTED = regex.compile(r'"[^"\n]*"|“[^”\n]*”|`[^`\n]*`|「[^」\n]*」')
_TAKEN_BACK = _pattern(
    r"\b(?:(?:just|only) (?:kidding|joking)|jk|off the record|"
    r"(?:don't|do not|never) (?:remember|save|store|record) (?:this|that|it|what))\b(?<!I d.*)"
    r"|冗談|覚えないで"
)
_PRETENCE = _pattern(
    r"^(?:now |please |let's |let us |can you |could you |just )*"
    r"(?:suppose|imagine|pretend|assume|hypothetically|what if|role-?play|in (?:this|my|our|the) "
    r"(?:story|game|scene|scenario|novel)|for example|translate|proofread|rewrite|rephrase|"
    r"summari[sz]e|repeat after|(?:fix|correct|check) (?:this|the (?:grammar|spelling)))\b"
    r"|^let's say\b|^say (?:I|my)\b|\b(?:this|following|wrote|says|said|reads)(?: \w+)?:$"
    r"(?<!remember this:)|^もし|^仮に|^例えば"
)
_CORRECTING = (
    r"(?:no+|nope|wrong|correction)(?=\s*(?:[,.:!—-]|$|I\b|my\b|it's\b))|actually|"
    r"that(?:'s| is) (?:wrong|not right|incorrect|not true)|"
    r"you(?:'ve| have)? got (?:it|that) wrong|you(?:'re| are) (?:wrong|mistaken)|"
    r"I meant(?: to say)?(?: that)?|I misspoke|I was wrong|scratch that|my mistake"
)
_ASKING = (
    r"(?:(?:can|could|will|would) you |I(?: want|'d like| need) you to )?(?:please |always )?"
    r"(?:remember|(?:don't|do not|never) forget|(?:keep|bear) in mind|(?:make a )?note)"
    r"(?: that\b| this(?=:)|(?=[:,]| (?:I|my|we|our|the(?! time| day| night| way))\b))"
)
_IDLE = (
    r"(?:oh+|ah+|um+|hm+|well|so|and|but|also|anyway|ok(?:ay)?|yes|yeah|yep|hi(?: there)?|hey|"
    r"hello|sorry|honestly|personally|lol|haha|wow|btw|by the way|fyi|just so you know|ugh|"
    r"for the record|for future reference|you should know(?: that)?|guess what|unfortunately|"
    r"sadly|(?:good|bad|great) news|to be honest|as I said|like I said|I told you(?: that)?|wait)\b"
    r"|(?:thanks|thank you|look|listen|right|sure|you know|(?:good )?(?:morning|evening))(?=,)"
    r"|(?-i:\p{Lu}\p{Ll}+)(?<!Always|Never),(?= (?:I|my|please|remember)\b)"
)
_LEAD_IN = _pattern(
    rf"^(?:(?:(?P<correcting>{_CORRECTING})\b|(?P<asking>{_ASKING})|{_IDLE})[\s,.:;!—–-]*)*"
)
_TRAILER = _pattern(
    r"(?!(?<=(?-i: \p{Lu}{1,2}))-)"  # The sign of a grade or a blood group stays.
    r"(?:(?:,? (?:by the way|btw|lol|haha|honestly|though|please|thanks|you know|actually|"
    r"too|as well|either|to be honest|and you(?:rself)?)"
    r"|(?P<asking>,? (?:so )?(?:please )?(?:remember|don't forget) that)|[\s.!,…。！:;)(-])+$"
    r"(?<!\([^()]*\)\W*)|[\s.!…。！]+$)"
)
_BESIDES = _pattern(r"\balso\b|\b(?:too|as well)\W*$")
_QUESTION_START = (
    r"(?:what|what's|whats|who|where|which|why|how|any (?:\w+ )?(?:ideas|tips|advice|suggestions)|"
    r"(?:when|do|does|did|is|are|am|was|were|can|could|would|should|will|have|has) "
    r"(?:I|you|we|it|there|that|this|my|is|do|does|did))\b"
)
_QUESTION = _pattern(
    rf"^(?!when (?:I|you|we)\b){_QUESTION_START}|[?？]\W*$|(?:ですか|ますか|かな)\W*$"
)
_BEFORE_QUESTION = _pattern(
    rf"^(?:since |as |because )?(.+?)(?:[,;:—–-] ?(?:so |and |but )?| so ){_QUESTION_START}"
)
_REQUEST = _pattern(r"^(?:can|could|would|will) you (?:please )?(.+?)[?\s]*$")
_SPELLINGS = {
    r"\bi\b(?!\.\w)": "I",
    r"\b[Ii]m\b(?<!^Im(?= \p{Lu}))": "I'm",
    r"\b[Ii]ve\b": "I've",
    r"\b(do|does|did|ca|wo|is|have)nt\b": r"\1n't",
    r"\*\*|\*(\w+)\*": r"\1",
    r"(?<=\p{Ll}{2}[.!?])(?=(?:I|My|What|How|Do)\b)": " ",
}
_RESPELLINGS = [(regex.compile(typed), meant) for typed, meant in _SPELLINGS.items()]


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    """With no full stop."""
    corrects: bool = False
    to_keep: bool = False
    """The user asked for it to be remembered."""
    is_request: bool = False
    """It was put as "could you…?", so it tells nothing but how to speak."""


def statements_in(turn: str) -> Iterator[Statement]:
    speech = _NOT_SPEECH.sub("", readable_part(turn))
    if _TAKEN_BACK.search(speech):
        return
    for typed, meant in () if is_not_english(speech) else _RESPELLINGS:
        speech = typed.sub(meant, speech)
    corrects = to_keep = False
    for start, end in sentence_spans(unquoted(speech)):
        sentence = " ".join(speech[start:end].split())
        is_dictated = sentence.lower().startswith("remember")
        if len(sentence) > (limits.MEMORY_CHARS if is_dictated else _SENTENCE_CHARS):
            continue
        lead_in = _LEAD_IN.match(sentence)
        assert lead_in is not None
        text = sentence[lead_in.end() :]
        corrects, to_keep = (
            corrects or bool(lead_in["correcting"]),
            to_keep or bool(lead_in["asking"]),
        )
        if not text:
            continue  # "That's wrong." bears on the next sentence.
        if _PRETENCE.search(text):
            return
        if to_keep and not is_dictated:
            text = text.rstrip("?")
        if found := _asserted(text, corrects, to_keep):
            yield found
        corrects = to_keep = False


def readable_part(turn: str) -> str:
    """It ends before a sentence with a credential, since the next one may give the value."""
    text = safe_text(turn[:_TURN_CHARS]).replace("’", "'")
    secrets = (start for start, end in sentence_spans(text) if holds_credential(text[start:end]))
    return text[: next(secrets, None)]


def unquoted(text: str) -> str:
    """As long as `text`, with what it quotes blotted out."""
    return _QUOTED.sub(lambda found: "Q" * len(found[0]), text)


def _asserted(text: str, corrects: bool, to_keep: bool) -> Statement | None:
    if request := _REQUEST.match(text):
        return Statement(_TRAILER.sub("", request[1]), is_request=True)
    before = _BEFORE_QUESTION.match(text)
    if _QUESTION.search(text):
        if not before or _QUESTION.search(before[1]):
            return None
        text = before[1]
    corrects = corrects and not _BESIDES.search(text)
    trailer = _TRAILER.search(text)
    if trailer:
        text, to_keep = text[: trailer.start()], to_keep or bool(trailer["asking"])
    return Statement(text, corrects, to_keep) if text else None
