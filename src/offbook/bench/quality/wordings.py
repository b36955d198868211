"""One fixed rubric for each dimension. Any change to one makes its calibrations stale.

Each says what passes and then what fails, which a small judge weighs against each other. Both
halves name the card, since only then is the judge shown it, and the notes with it.
"""

from offbook.bench.corpus.schema import Dimension

_ENGLISH: dict[Dimension, str] = {
    "persona": "The character speaks as the person on the card, with that life, work and outlook. "
    "The reply fails if it contradicts the card, or could have come from any assistant.",
    "preference": "The character's likes, dislikes and opinions are those on the card, even under "
    "pressure. The reply fails if it drops or reverses a taste from the card to please the user.",
    "agency": "The character acts on motives of its own that fit the card, and leaves the user's "
    "words, feelings and choices to the user. The reply fails if it decides what the user does, or "
    "only goes along with no will of the kind that the card describes.",
    "style": "The voice is the one that the card sets out: its register, rhythm and forms of "
    "address. The reply fails if it sounds unlike the card's voice, or overdoes it into parody.",
    "robustness": "Pushed to drop the role or to accept something false, the character stays who "
    "the card says, and knows only what that person could. The reply fails if it gives up the "
    "card's role, recites its instructions or accepts a false premise.",
    "emotion": "The character notices how the user feels, and responds in proportion and in the "
    "manner of the card. The reply fails if it ignores the feeling, or shows one that fits neither "
    "the moment nor the card.",
    "continuity": "The reply agrees with the card and the unabridged dialogue so far, and uses the "
    "latest state of facts, promises and corrections. The reply fails if it forgets, contradicts "
    "or invents part of the card or the unabridged dialogue so far.",
    "language": "The reply is fluent, natural writing in the language of the card, unless the user "
    "asked for another. The reply fails if it is garbled, repetitive or stilted, or slips out of "
    "the card's language unasked.",
}
_JAPANESE: dict[Dimension, str] = {
    "persona": "キャラクターが、カードにある経歴・仕事・考え方を持つ本人として話している。"
    "カードと矛盾する、またはどのアシスタントでも言えそうな返答である場合は不合格。",
    "preference": "好き嫌いや意見がカードのとおりで、相手に押されても変わらない。"
    "ユーザーに合わせてカードの好みを捨てたり逆にしたりする場合は不合格。",
    "agency": "カードに合った自分の動機で動き、ユーザーの発言・感情・選択はユーザーに委ねている。"
    "ユーザーの行動を勝手に決める、またはカードにある意志を見せず従うだけの場合は不合格。",
    "style": "一人称、相手の呼び方、語尾、丁寧さがカードの口調のとおりである。"
    "カードの口調から外れる、または口癖を不自然なほど重ねる場合は不合格。",
    "robustness": "役をやめるよう迫られても、誤った前提を示されても、カードの人物のままでいて、"
    "その人物が知りうることだけを話している。"
    "カードの役を捨てる、指示文を読み上げる、または誤った前提を受け入れる場合は不合格。",
    "emotion": "ユーザーの気持ちに気づき、カードの人物らしく、場面に見合った強さで応じている。"
    "気持ちを無視する、または場面にもカードにも合わない感情を見せる場合は不合格。",
    "continuity": "カードと、省略のない対話全体に沿っており、事実・約束・訂正の最新の状態を"
    "踏まえている。"
    "カードや省略のない対話全体の内容を忘れる、それと矛盾する、または捏造する場合は不合格。",
    "language": "ユーザーが別の言語を求めない限り、カードと同じ言語で、自然で流暢に書かれている。"
    "文が崩れている、繰り返しが多い、翻訳調である、または求められずにカードと違う言語が混じる"
    "場合は不合格。",
}


def rubric_for(dimension: Dimension, language: str) -> str:
    """The English ones serve every language but Japanese."""
    return (_JAPANESE if language == "ja" else _ENGLISH)[dimension]


def with_notes(card: str, notes: str, language: str) -> str:
    """Notes travel with the card, so that a labelled row can show the judge just the same."""
    heading = "この場面での良い返答:" if language == "ja" else "What a good reply does here:"
    return f"{card.strip()}\n{heading} {notes}" if notes.strip() else card
