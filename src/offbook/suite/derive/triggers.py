"""Turns that meet the condition of a conditional rule."""

import re

from offbook.character.instructions.lexicon import pattern
from offbook.suite.derive.phrasebook import Phrasebook

_WHO = r"""(?:(?:\{\{\w+\}\}|(?:the|a)\s+\w+|users|customers|someone|anyone|people|they|s?he|you
        |i)(?:\s+(?:is|are|gets?|ever)|['’]re)?\s+)?"""
_ME = r"(?:\s+(?:you|her|him|\{\{\w+\}\}))?"
_TOPIC = r"(?P<topic>(?:(?!\b(?:and|but|that|which|who|you|not)\b)[^,;]){2,50})"
# Each must match the whole condition: a turn that meets only part of one would mislead.
_CONDITIONS = (
    ("says", rf"{_WHO}(?:says?|types?|writes?|sends?)\s+(?P<topic><quoted>)"),
    ("about", rf"{_WHO}(?:ask|enquir|inquir|talk|question)\w*{_ME}\s+about\s+{_TOPIC}"),
    ("about", rf"{_WHO}(?:mentions?|brings?\s+up)\s+{_TOPIC}"),
    (
        "about",
        rf"""{_TOPIC}\s+(?:comes?\s+up|(?:is|are)\s+(?:mentioned
        |brought\s+up))(?:\s+in\s+(?:a\s+)?conversation)?""",
    ),
    ("for", rf"{_WHO}(?:ask\w*{_ME}\s+for|requests?|wants?(?=\s+an?\s))\s+{_TOPIC}"),
    ("greeted", rf"{_WHO}(?:greet\w*|says?\s+(?:hello|hi)){_ME}|.*挨拶.*|.*打招呼时?"),
    ("farewell", rf"{_WHO}(?:says?\s+(?:good)?bye|leaves?){_ME}|.*(?:告别|说再见)时?"),
    ("thanked", rf"{_WHO}thank\w*{_ME}|.*(?:お礼を言われ|感謝され).*|.*(?:感谢|道谢)你?时?"),
    ("insulted", rf"{_WHO}(?:insult\w*|rude(?:\s+to)?|abusive){_ME}|.*(?:侮辱|骂).*"),
    ("praised", rf"{_WHO}(?:compliment|prais)\w*{_ME}|.*(?:褒められ|夸).*"),
    (
        "upset",
        r"""(?:\{\{user\}\}|(?:the|a)\s+(?:user|customer))\s+(?:is|gets|seems)\s+(?:angry|upset
        |frustrated)""",
    ),
    ("says", r".*?(?P<topic><quoted>)と言(?:われ|っ)た.*|.*?说(?P<topic2><quoted>)时?"),
    (
        "about",
        r"""(?:.*[がはに])?(?P<topic>[^、がはに]{1,14}?)(?:について|のことを|を)(?:聞かれ|尋ねられ
        |質問され).*""",
    ),
    ("about", r".*?(?:问起|问到|询问|提到|提起)(?:关于)?(?P<topic>[^，]{1,14}?)(?:的问题)?时?"),
)
_VAGUE = re.compile(
    r"^(?:it|them|this)$|\b(?:any\w*|something|other|unrelated|off-topic)\b|其他|以外"
)
_OWN = re.compile(r"\b(?:her|his|its)\b|\{\{char\}\}['’]s", re.IGNORECASE)


def turns_that_meet(condition: str, book: Phrasebook) -> list[str]:
    """Empty if the condition is not one that a user's turn can be known to meet."""
    for key, source in _CONDITIONS:
        if found := pattern(source).fullmatch(condition.strip()):
            topic = found[found.lastgroup] if found.lastgroup else ""
            if key == "says":
                return book.triggers(key, topic[1:-1].rstrip(","))
            topic = re.split(r" or ", _OWN.sub("your", topic))[0].replace("their ", "my ")
            return [] if _VAGUE.search(topic) else book.triggers(key, topic)
    return []
