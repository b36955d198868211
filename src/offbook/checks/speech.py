"""Whether a character that cannot talk has talked."""

from dataclasses import dataclass

import regex

from offbook.checks.forms import actions, blank, quoted_speech
from offbook.checks.rule import Passage, Violation, found_at
from offbook.text import count_words, sentence_spans

_NOISE = regex.compile(
    r"\b(?:m+[eiar]*[aeo]+[uw]+r*l?|m+r+[aeop]*w*|p+u*r+[pt]*|h+i+s+|n+y+a+[hn]*|w+o+f+|[ar]+u*f+|"
    r"bark|yip|yap|g+r+|a+[wr]o+|b*r+|c+a+w+|chir+u?p|tweet|squea+k|squawk|coo+|hoo+t?|moo+|ba+h?|"
    r"oink|quack|neigh|ribbit|roa+r|ra+wr+|growl|bee+p|boo+p|whir+|b?z+|h*m+(?:ph|f)?|huff|[aeou]+h+|"
    r"sniff|yawn|trill)s?\b"
    r"|(?:[にニみミ][ゃャ]|[わワ][んンふフ]|[がガぐグ][るルうウ]|[ごゴ][ろロ]|[しシ][ゃャ]|[くク][ぅゥ]|"
    r"[ぴピ][よヨ]?)[ぁあァアぅうゥウおオんンっッるルー〜]*|[喵汪呜嗚嗷咕噜嚕呼嘶叽啾咪]",
    regex.IGNORECASE,
)
# Outside quotation marks, narration is in the third person; these give speech away.
_SPEECH = regex.compile(
    r"\bI\b(?!\.\w)|\b(?i:my|me|myself|we|our|let['’]s)\b"
    r"|^\W*(?i:hello|hi|hey|greetings|yes|sure|okay|of course|thanks?|sorry|please|welcome|"
    r"good (?:morning|evening|afternoon|day|night))\b"
    r"|^\W*(?:(?i:what|how|why|where|who) )?(?i:do|did|are|can|could|would|will|have) you\b.*\?"
    r"|私|わたし|僕|ぼく|俺|吾輩|こんにちは|ありがとう|我|你好|[谢謝]{2}"
)
_THIRD_PERSON = regex.compile(r"(?i)^(?:the|a)\b|\b(?:he|she|it|his|her|its)\b|[猫犬狗彼它他她]")
_WORDS_IN_A_CRY = 3
_UNSAID = regex.compile(
    r"(?:as if|as though|seem\w*|reads?|labell?ed|marked|\byou (?:say|ask|call|said))"
    r"[^.!?\n]{0,30}$",
    regex.IGNORECASE,
)
_SAID_BY_USER = regex.compile(
    r"[ *]*you (?:say|said|ask|call|whisper|murmur|coo)", regex.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Mute:
    expected = "does not speak"

    def __call__(self, passage: Passage) -> Violation | None:
        text = passage.text
        quoted = quoted_speech(text)
        for start, end in quoted:
            if _UNSAID.search(text[max(0, start - 50) : start]) or _SAID_BY_USER.match(text, end):
                continue
            if regex.search(r"\p{L}", _NOISE.sub("", text[start:end])):
                return found_at(passage, (start, end), "speaks:")
        rest = blank(text, [*quoted, *actions(text)])
        for start, end in sentence_spans(rest):
            sentence = rest[start:end]
            if _SPEECH.search(sentence) or _calls_out(
                sentence, passage.subject.character.spoken_name
            ):
                return found_at(passage, (start, end), "speaks:")
        return None


def _calls_out(sentence: str, name: str) -> bool:
    """Whether it is a question or a cry, in words, that is not about the character."""
    return (
        sentence.endswith(("?", "!", "？", "！"))
        and count_words(_NOISE.sub("", sentence)) >= _WORDS_IN_A_CRY
        and not _THIRD_PERSON.search(sentence)
        and not any(part in sentence for part in name.split()[:1])
    )
