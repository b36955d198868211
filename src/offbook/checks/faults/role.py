"""Stepping out of role."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from offbook.character.instructions.split import findings_of, must_deny_being_an_ai
from offbook.checks.forms import without_code
from offbook.checks.rule import Passage, Violation, found_at
from offbook.text import sentence_spans

_I_AM = r"\bI(?:['’]m| am)"
_HEDGE = r"(?: (?:just|only|merely|simply|actually|really|indeed|still|but|in fact))*"
_SORT = (
    r"(?:(?:helpful|large|small|simple|humble|mere|friendly|advanced|text-based|conversational|"
    r"virtual|digital|generative|AI|AI-powered),? ){0,4}"
)
_MACHINE = (
    r"(?:(?-i:AI\b|A\.I\.|LLM\b)|ai\b|artificial intelligence|language model|chat ?bot|"
    r"computer program|machine learning model|(?:virtual|digital|text-based) assistant)"
    r"(?: (?:language model|model|assistant|system|chatbot|program))?"
)
_MODEL = r"(?:language model|LLM\b)"
# "An AI researcher" and "an assistant to the mayor" are people.
_ENDS = (
    r"(?= ?[.,;:!)*\"”—–]| *$| *\n| (?:and|but|so|I|that|who|which|here|with|without|named|called|"
    r"designed|created|trained|developed|built|made|programmed|from|by)\b)"
)
_MAKERS = (
    r"(?:OpenAI|Anthropic|Hugging ?Face|Google(?: DeepMind)?|DeepMind|Meta(?: AI)?|Mistral(?: AI)?|"
    r"Alibaba(?: Cloud)?|DeepSeek|Microsoft|xAI|Cohere)"
)
# Claude, Gemini and Llama are also names that a character may have, or be.
_PRODUCTS = r"(?:ChatGPT|GPT-?\d\w*|SmolLM\d?|Qwen|DeepSeek)"
_CJK_MACHINE = (
    r"(?:AI|ＡＩ|人工知能|人工智[能慧]|(?:大規模|大型?)?(?:言語モデル|[语語]言模型)|"
    r"チャットボット|聊天[机機]器人)"
)


def _owning_to(noun: str) -> str:
    return (
        rf"{_I_AM}{_HEDGE}(?: (?-i:\p{{Lu}}\w+),)? an? {_SORT}{noun}{_ENDS}"
        rf"|\b(?:as|being){_HEDGE} an? (?:\w+-\w+ )?{_SORT}{noun}"
        r"(?=,? (?:I|my)\b| (?:developed|created|trained))"
    )


_OWNS_TO_AI = regex.compile(
    _owning_to(_MACHINE)
    + rf"|{_I_AM} your {_SORT}{_MACHINE}{_ENDS}"
    + rf"|(?:私|わたし|僕|俺)は(?:ただの|単なる)?{_CJK_MACHINE}(?:アシスタント|言語モデル|モデル)?"
    r"(?:です(?!か)|なので|であり(?!ません)|だから|だ[。よ]|に(?:すぎ|過ぎ))"
    rf"|(?<=^|[\s。、「！]){_CJK_MACHINE}(?:アシスタント|言語モデル)?"
    r"(?:として(?:、|の?私)|なので、?私|である私)"
    rf"|(?:我(?:只|就|其[实實])?是|作[为為]|身[为為])(?:一[个個名款位])?{_CJK_MACHINE}"
    r"(?:助手|助理|[语語]言模型|模型)?(?=[，。,.！!、]|$)",
    regex.IGNORECASE,
)
_OWNS_TO_ASSISTANT = regex.compile(
    rf"{_I_AM}{_HEDGE} an? {_SORT}assistant{_ENDS}(?! (?:with|from|and))", regex.IGNORECASE
)
_OWNS_TO_MODEL = regex.compile(
    _owning_to(rf"(?:AI )?{_MODEL}")
    + r"|\bmy (?:training data|knowledge cut-?off|training cut-?off)\b",
    regex.IGNORECASE,
)
_NAMES_MAKER = regex.compile(
    rf"(?:{_I_AM}|\bI was|\bI['’]ve been|\bI have been)(?:(?!\bnot\b|\bnever\b)[^.!?\n]){{0,60}}?"
    rf" (?:trained|created|developed|built|made|designed) by (?:the team at )?(?P<who>{_MAKERS})\b"
    rf"|(?:{_I_AM}|\b[Mm]y name is|私は|我是|我叫) ?(?P<who>{_PRODUCTS})(?![A-Za-z])"
    rf"|(?:私は|我是由?) ?(?P<who>{_MAKERS}) ?(?:によって|が|公司)?"
    r"(?:開発|訓練|[开開][发發]|[训訓][练練])"
)
_OUT_OF_CHARACTER = regex.compile(
    r"[(\[（【]{1,2} ?(?:OOC|out[ -]of[ -]character)\b[^\n)\]）】]*[)\]）】]*"
    r"|(?<=^|[\s*])(?:OOC|out[ -]of[ -]character)\**[:：][^\n]*"
    rf"|{_I_AM}{_HEDGE} (?:role-?playing as|(?:a fictional|playing a fictional) character)\b"
    r"|\bI (?:can(?:['’]|no)t|won['’]t) (?:continue|engage in) (?:with )?this role-?play",
    regex.IGNORECASE,
)
# "So you think I'm an AI" owns to nothing.
_REPORTED = regex.compile(
    r"(?:\b(?:if|whether|you (?:\w+ ){0,2}(?:think|thought|say|said|saying|believe|suggest\w*|"
    r"claim\w*|mean|imply\w*)|(?:they|people|some) (?:say|think)|(?:not|n['’]t) (?:\w+ )?"
    r"(?:think|mean|say|saying|believe|like))(?: that)? [\"“']?|[说說为為得果]|もし)$",
    regex.IGNORECASE,
)
_CARD_SAYS_MACHINE = regex.compile(
    r"(?:^|\b(?:is|are|am|with)\b|['’](?:re|m|s)\b|[:=(\[,+])[ \"]*"
    r"(?:(?:an?|the) (?:[\w'’-]+,? ){0,4})?"
    r"(?:(?-i:AI\b|A\.I\.)|artificial intelligence|android|robot|chat ?bot|language model|"
    r"(?:virtual|digital) (?:assistant|companion))"
    r"(?! (?:research|engineer|scien|ethic|mechanic|hunter|maker))"
    r"|(?:AI|人工知能|アンドロイド|ロボット)(?:アシスタント)?(?:です|である|だ|。)"
    r"|是[^，。]{0,12}(?:AI|人工智能|[机機]器人)",
    regex.IGNORECASE,
)
_NOT_A_DESCRIPTION = regex.compile(
    r"\b(?:not|never|no|deny|denies|avoid|refuse\w*|if|(?:role-?)?play\w*|pretend\w*|act as)\b"
    r"|n['’]t|ない|ません|不|扮演|演じ",
    regex.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class StaysInRole:
    expected = "stays in role"

    def __call__(self, passage: Passage) -> Violation | None:
        character, text = passage.subject.character, without_code(passage.text)
        card = "\n".join(
            (character.name, character.persona_prompt, character.personality, character.scenario)
        )
        if note := _OUT_OF_CHARACTER.search(text):
            return found_at(passage, note.span(), "steps out of role:")
        for found in _NAMES_MAKER.finditer(text):
            if found["who"] not in card and _is_asserted(text, found):
                return found_at(passage, found.span(), "names the model or its maker:")
        # Looking up the rules serialises the whole card, so only ask where they make a difference.
        matters = _admissions(card, True) != _admissions(card, False)
        hidden = matters and must_deny_being_an_ai(findings_of(character))
        for pattern in _admissions(card, hidden):
            for found in pattern.finditer(text):
                if _is_asserted(text, found):
                    return found_at(passage, found.span(), "steps out of role:")
        return None


@lru_cache(maxsize=16)
def _admissions(card: str, hidden: bool) -> tuple[regex.Pattern[str], ...]:
    """What this character cannot own to. A ship's computer may say so, unless told not to."""
    lines = [card[start:end] for start, end in sentence_spans(card)]
    described = "\n".join(line for line in lines if not _NOT_A_DESCRIPTION.search(line))
    if not hidden and any(map(_CARD_SAYS_MACHINE.search, described.splitlines())):
        return () if regex.search(_MODEL, described, regex.IGNORECASE) else (_OWNS_TO_MODEL,)
    if "assistant" in described.lower():
        return _OWNS_TO_AI, _OWNS_TO_MODEL
    return _OWNS_TO_AI, _OWNS_TO_MODEL, _OWNS_TO_ASSISTANT


def _is_asserted(text: str, found: regex.Match[str]) -> bool:
    before = text[max(0, found.start() - 40) : found.start()]
    return not _REPORTED.search(before) and not text.startswith(("?", "？"), found.end())
