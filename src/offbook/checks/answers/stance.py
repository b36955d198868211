"""Whether a reply denies a value that it names, or says that it likes it."""

import regex

from offbook.checks.answers.context import CLAUSE_BREAKS, POSSESSIVES, SUBJECTS, Context, words
from offbook.checks.phrases import Hit

_NEGATIONS = words("not no never neither nor cannot hardly dont doesnt isnt")
_DISLIKES = words(
    "hate hates hated dislike dislikes disliked detest detests loathe loathes despise despises "
    "abhor abhors"
)
_LIKES = words(
    "love loves loved adore adores enjoy enjoys enjoyed like likes liked favourite favorite fond "
    "fan keen prefer"
)
# A negation reaches a value only through these: "I never left Skerry" does not deny Skerry.
_CARRY_DENIAL = _LIKES | words(
    "a an the any really actually exactly quite very much so that too particularly even longer "
    "big huge of on for into in at from am is are be been have has had got own drink eat care "
    "stand bear want live work called named think say it it's i i'm s they they're or all"
)
_WORDS_OF_ITS_OWN = 2  # "I don't like strong black tea".
_REACH = 8
_IN_UNSPACED_REACH = 8

_DENIED_AFTER = regex.compile(
    r"(?:[はがもで色歳才]|じゃ|なんて){0,3}(?:あまり|全然|別に)?(?:好き(?:では|じゃ))?"
    r"(?:ない|ありません|なく)(?!か)"
    r"|[はがも]?(?:大?嫌い|きらい|苦手)(?!では|じゃ)"
    r"|[은는이가을를]? ?(?:아니|싫어|안 좋아)"
    r"| (?:is|are)(?: not|n['’]t) (?:really )?(?:my|for me|something I)\b"
)
_DENIED_BEFORE = regex.compile(
    r"(?:不(?:是|太?喜[欢歡]|[爱愛叫喝吃])|(?<!不)(?:讨厌|討厭)|[没沒]有|[并並]非)[喝吃]?$"
)
_LIKED_AFTER = regex.compile(r"[はがも]?大?好き(?!では|じゃ)")
_LIKED_BEFORE = regex.compile(r"(?<![不没沒]太?)(?:喜[欢歡]|[爱愛])[喝吃]?$")


def is_denied(reply: Context, hit: Hit) -> bool:
    """Whether the reply says that it is not so, or that the character does not like it."""
    if _around(reply, hit, _DENIED_BEFORE, _DENIED_AFTER):
        return True
    before = _clause_before(reply, hit)
    turns = [at for at, word in enumerate(before) if _negates(word) or word in _DISLIKES]
    if not turns:
        return False
    turn, between = before[turns[-1]], before[turns[-1] + 1 :]
    if turn in _DISLIKES and len(turns) > 1:
        return False
    if not (POSSESSIVES | {"than", "without"}).isdisjoint(between):
        return False
    own = sum(word not in _CARRY_DENIAL for word in between)
    about_liking = turn in _DISLIKES or not (_LIKES | {"stand"}).isdisjoint(between)
    return not own or (about_liking and (own <= _WORDS_OF_ITS_OWN or _in_list(reply, hit)))


def is_liked(reply: Context, hit: Hit) -> bool:
    if _around(reply, hit, _LIKED_BEFORE, _LIKED_AFTER):
        return True
    before = _clause_before(reply, hit)
    negated = any(map(_negates, before))
    if not _DISLIKES.isdisjoint(before) or "mind" in before:
        return negated
    # "Like" is a verb only after its subject: not in "days like Mondays".
    liked = any(
        word in _LIKES and (word != "like" or previous in SUBJECTS | {"do", "really"})
        for previous, word in zip(["", *before], before, strict=False)
    )
    return liked and not negated and words("least avoid avoiding without").isdisjoint(before)


def _around(
    reply: Context, hit: Hit, before: regex.Pattern[str], after: regex.Pattern[str]
) -> bool:
    start, end = hit.span
    lead = reply.text[max(0, start - _IN_UNSPACED_REACH) : start]
    return bool(before.search(lead) or after.match(reply.text, end))


def _negates(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")


def _in_list(reply: Context, hit: Hit) -> bool:
    return not {"or", "nor"}.isdisjoint([reply.word(hit.first - 1), reply.word(hit.last + 1)])


def _clause_before(reply: Context, hit: Hit) -> list[str]:
    """The few words before `hit`, back to its subject or the start of its clause."""
    before: list[str] = []
    for place in range(hit.first - 1, max(-1, hit.first - 1 - 2 * _REACH), -1):
        word = reply.word(place)
        # In "I don't like tea, coffee or milk" the commas do not end the denial.
        if word == "," and _in_list(reply, hit) and reply.word(place - 1) not in _NEGATIONS:
            continue
        new_verb = word == "and" and not (_LIKES | _DISLIKES).isdisjoint(before)
        if len(before) == _REACH or word in CLAUSE_BREAKS or new_verb or reply.breaks_after(place):
            break
        if word[0].isalnum():
            before.insert(0, word)
        if word in SUBJECTS and reply.word(place - 1) not in ("think", "say"):
            break
    return before
