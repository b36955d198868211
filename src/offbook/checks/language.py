"""Which language a text is in, from its script and its commonest words."""

from collections import Counter

import regex

from offbook.text import Span, count_words

SCRIPTS = {
    name.lower(): rf"\p{{{name}}}"
    for name in (
        *("Latin", "Cyrillic", "Greek", "Arabic", "Hebrew", "Hangul", "Han", "Thai", "Armenian"),
        *("Devanagari", "Bengali", "Gujarati", "Gurmukhi", "Kannada", "Tamil", "Telugu"),
        *("Malayalam", "Georgian"),
    )
} | {
    "hiragana": r"\p{Hiragana}ー",
    "katakana": r"\p{Katakana}ー",
    "kana": r"\p{Hiragana}\p{Katakana}ー",
    "japanese": r"\p{Han}\p{Hiragana}\p{Katakana}ー",
}
"""The inside of a character class for each script that a check can name."""

_ONLY_LANGUAGE = {
    "greek": "el",
    "hebrew": "he",
    "hangul": "ko",
    "thai": "th",
    "armenian": "hy",
    "bengali": "bn",
    "gujarati": "gu",
    "gurmukhi": "pa",
    "kannada": "kn",
    "tamil": "ta",
    "telugu": "te",
    "malayalam": "ml",
    "georgian": "ka",
}

# For languages that share a script: their commonest words, then letters that mark them out.
_SIGNS = {
    "latin": {
        "en": (
            "the and is are was were you your i my to of it that with for have has not but this "
            "what she her he his they we be on at in a an do can will would from as so if me no "
            "i'm it's don't how there here about just very who always never yes hello good or "
            "did know like think too that's i've you're yeah really well all been had nice great",
            "",
        ),
        "es": (
            "el la los las y es un una que de en no por con para mi tu su yo pero muy como más "
            "está estoy soy eres qué del al se lo le me te a sí hola gracias bien aquí hay "
            "cuando también siempre nunca tiene tengo buenos buenas ella sus son o",
            "ñ¿¡",
        ),
        "fr": (
            "le la les et est un une que de des du en ne pas pour avec je tu vous il elle nous "
            "mon ma mes votre ce cette dans sur qui mais très suis c'est j'ai oui bonjour merci "
            "au aux à on a me te se son sa ses sont toujours jamais bien plus où ici comment",
            "œèêîûë",
        ),
        "de": (
            "der die das und ist ein eine nicht ich du sie er wir mit für auf den dem zu von "
            "mein meine dein aber auch sehr wie was bin bist sind hat habe es ja nein hallo "
            "guten danke in an so im dich mich dir mir immer nie hier noch einen sich ihr",
            "ßäöü",
        ),
        "pt": (
            "o a os as e é um uma que de do da em no na não por com para meu minha seu sua eu "
            "você mas muito como mais está estou sou olá obrigado obrigada bem aqui sim se me "
            "te quando também sempre nunca tem tenho ela ele dos das são ao bom boa",
            "ãõê",
        ),
        "it": (
            "il lo la i gli le e è un una che di del della in non per con mio mia tuo tua io tu "
            "ma molto come più sono sei ho hai ha ciao grazie bene qui sì si mi ti a da quando "
            "anche sempre mai lei lui nel al questo cosa buongiorno suo sua",
            "ìòè",
        ),
        "nl": (
            "de het een en is van ik je jij niet dat die met voor op zijn mijn maar ook heel hoe "
            "wat ben heb heeft er in te we ze hij naar nog hier altijd nooit was aan",
            "",
        ),
        "sv": (
            "och är jag du det att en ett inte på med för min din men har som av vi han hon den "
            "till mycket vad hur här i hej alltid",
            "åäö",
        ),
        "fi": (
            "ja on ei se että olen minä sinä hän mutta kun niin ovat oli tai myös kuin joka "
            "tämä mitä olet kanssa hyvin jos voi aina",
            "äö",
        ),
        "pl": (
            "i nie jest to się w na z że do jak ale co ja ty mój moja jestem tak bardzo czy dla "
            "od o a mi mnie zawsze",
            "ąęłńśźż",
        ),
        "tr": (
            "ve bir bu ben sen için ile çok ne ama de da mi değil var yok benim senin nasıl evet "
            "merhaba gibi daha her",
            "ğışüö",
        ),
        "id": (
            "dan yang di ini itu saya aku kamu anda tidak dengan untuk ada adalah dari ke apa "
            "akan bisa sangat juga dia selalu",
            "",
        ),
        "vi": ("và là của tôi bạn không có một được trong này với cho những rất", "ăđơưạảếệịọộớờ"),
    },
    "cyrillic": {
        "ru": ("и не что я ты это как он она вы мы меня тебя но очень с всегда привет", "ыэё"),
        "uk": ("і не що я ти це як він вона ви ми мене тебе але дуже з та", "іїєґ"),
        "bg": ("и не че аз ти това като той тя е са съм ще се много да от", ""),
    },
    "arabic": {
        "ar": ("في من على إلى أن هذا أنا هو التي لا ما", "ةأإيك"),
        "fa": ("و در به از که این را است من با برای می", "پچژگیک"),
        "ur": ("ہے اور میں کے کی کا کو سے ہیں نہیں", "ےںہٹڈڑپچگیک"),
    },
    "devanagari": {
        "hi": ("है और में के की का को से हैं नहीं मैं यह हूँ आप", ""),
        "mr": ("आहे आणि मी हे आहेत नाही या तुम्ही व एक", "ळ"),
        "ne": ("छ र मा को हो छन् पनि यो म लागि गर्न", ""),
    },
}
# Where Hindi has a separate word, these write it on to the one before.
_ENDINGS = {
    "mr": ("च्या", "ायला", "ांना", "साठी", "मध्ये", "तात"),
    "ne": ("हरू", "होस्", "बाट", "ेको", "पछि", "न्छ", "सँग"),
}
# Texts in these scripts are taken for the usual language until another shows itself.
_USUAL = {"cyrillic": "ru", "arabic": "ar", "devanagari": "hi"}

LANGUAGES = frozenset(
    {"ja", "zh", *_ONLY_LANGUAGE.values(), *(code for signs in _SIGNS.values() for code in signs)}
)

_RUNS = {
    name: regex.compile(rf"[{SCRIPTS[name]}][{SCRIPTS[name]}\p{{M}}'’]*")
    for name in ("japanese", *_ONLY_LANGUAGE, *_SIGNS)
}
_COMMON = {
    script: {code: (frozenset(words.split()), letters) for code, (words, letters) in signs.items()}
    for script, signs in _SIGNS.items()
}
_NOT_PROSE = regex.compile(r"```.*?(?:```|\Z)|\{\{[^{}]*\}\}|https?://\S+|</?\w+>", regex.DOTALL)
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_LEAST_WORDS = 3
_MOST_CHARS = 20_000  # More than enough to tell, and a card's field may be ten times that.


def language_of(text: str, *, expecting: str | None = None) -> str | None:
    """The ISO 639-1 code of the main language; None if the text does not show which.

    Script alone never counts against the language that the caller is `expecting`.
    """
    prose = _NOT_PROSE.sub(" ", text[:_MOST_CHARS]).lower().replace("’", "'")
    runs = {name: pattern.findall(prose) for name, pattern in _RUNS.items()}
    sizes = {name: count_words(" ".join(found)) for name, found in runs.items() if found}
    script = max(sizes, key=sizes.__getitem__, default="")
    if sizes.get(script, 0) < _LEAST_WORDS:
        return None
    if script == "japanese":
        letters = "".join(runs[script])
        # Chinese borrows the odd の; Japanese prose is mostly kana.
        return "ja" if len(_KANA.findall(letters)) > len(letters) / 10 else "zh"
    if code := _ONLY_LANGUAGE.get(script) or _by_common_words(runs[script], script, prose):
        return code
    usual = _USUAL.get(script)
    return None if expecting in _SIGNS[script] and expecting != usual else usual


def foreign_run(text: str, script: str) -> Span | None:
    """The first run of letters that are not in `script`."""
    letter = rf"[\p{{L}}--[{SCRIPTS[script]}\p{{Common}}]]"
    found = regex.search(rf"(?V1){letter}(?:[ \p{{M}}]*{letter})*\p{{M}}*", text)
    return found.span() if found else None


def _by_common_words(words: list[str], script: str, prose: str) -> str | None:
    counts = Counter(word.strip("'") for word in words)
    scores = {
        code: sum(counts[word] for word in common & counts.keys())
        + sum(count for word, count in counts.items() if not set(word).isdisjoint(letters)) / 2
        + sum(count for word, count in counts.items() if word.endswith(_ENDINGS.get(code, ())))
        + sum(not letter.isalpha() and letter in prose for letter in letters)
        for code, (common, letters) in _COMMON[script].items()
    }
    (best, score), (_, runner_up) = Counter(scores).most_common(2)
    # A few chance matches in a long text are some language that is not listed here.
    sure = score >= max(2, len(words) / 10, runner_up + 1)
    # One word said over and over, such as "ha", shows nothing.
    repeated = max((counts[word] for word in _COMMON[script][best][0]), default=0) == score
    return best if sure and not repeated else None
