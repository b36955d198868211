"""The few words that the `plain` layout adds to a card. Changing one changes the template."""

from dataclasses import dataclass
from functools import lru_cache

import regex


@dataclass(frozen=True, slots=True)
class Wording:
    introduction: str
    personality: str
    scenario: str
    about_user: str
    example: str
    opening_turn: str
    """Stands before the greeting where a chat template needs the user to speak first."""


ENGLISH = Wording(
    "You are {{char}}, talking with {{user}}.",
    "{{char}}'s personality: ",
    "Scenario: ",
    "About {{user}}: ",
    "Example conversation:",
    "(The conversation begins.)",
)
_JAPANESE = Wording(
    "あなたは{{char}}です。{{user}}と話しています。",
    "{{char}}の性格：",
    "状況：",
    "{{user}}について：",
    "会話の例：",
    "（会話が始まる）",
)
_CHINESE = Wording(
    "你是{{char}}，正在和{{user}}交谈。",
    "{{char}}的性格：",
    "场景：",
    "关于{{user}}：",
    "对话示例：",
    "（对话开始）",
)
_KOREAN = Wording(
    "당신은 {{char}}입니다. 대화 상대는 {{user}}입니다.",
    "{{char}}의 성격: ",
    "상황: ",
    "{{user}} 소개: ",
    "대화 예시:",
    "(대화가 시작된다)",
)

_SCRIPTS = [
    regex.compile(letters)
    for letters in (
        r"[A-Za-z]{3,}+(?!\}\})",
        r"\p{Han}",
        r"[\p{Hiragana}\p{Katakana}]",
        r"\p{Hangul}",
    )
]


@lru_cache(maxsize=64)
def wording_for(text: str) -> Wording:
    """By script, so that a Japanese, Chinese or Korean card is not framed in English."""
    latin_words, han, kana, hangul = (len(script.findall(text[:2000])) for script in _SCRIPTS)
    if han + kana + hangul <= 2 * latin_words:
        return ENGLISH
    if hangul > han + kana:
        return _KOREAN
    return _JAPANESE if kana * 10 > han else _CHINESE
