"""Whether a reply gives a fact, gets it wrong, or does not answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from offbook.checks.names import with_names
from offbook.checks.phrases import Hit, Token, find, tokens_of
from offbook.checks.rule import Passage, Violation, found_at, quote_any
from offbook.text import UNSPACED

ANY_NUMBER = "<number>"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SENTENCE_BREAKS = _words('. ! ? ; 。 " 「 」 ( )')
_CLAUSE_BREAKS = _SENTENCE_BREAKS | _words(
    ", : — – 、 but though although however while whereas because yet except besides"
)
_JOINERS = _words("and or with nor & と 和")
_SUBJECTS = _words("i i'm i've i'd she he it they we you")
_NEGATIONS = _words("not no never neither nor cannot hardly dont doesnt isnt")
_DISLIKES = _words(
    "hate hates hated dislike dislikes disliked detest detests loathe loathes despise despises "
    "abhor abhors"
)
_LIKES = _words("love loves adore adores enjoy enjoys like likes favourite favorite fond")
# Negations that deny nothing: "not only tea", "I can't resist tea", "never without my tea".
_NOT_DENYING = _words(
    "only just resist without enough help beat beats than doubt wonder surprise secret deny "
    "forget tire tired refuse matter mind notice noticed wait wrong stop believe mistake"
)
_DENIAL_REACH = 6
_DENIED_AFTER = regex.compile(
    r"(?:[はがもで]|じゃ|なんて|色){0,3}(?:あまり|全然|別に)?(?:好き(?:では|じゃ))?(?:ない|ありません|なく)"
    r"|(?:は|が|も)?(?:大?嫌い|きらい|苦手)"
    r"|(?:은|는|이|가|을|를)? ?(?:아니|싫어|안 좋아)"
    r"| (?:is|are)(?: not|n['’]t) (?:my|for me|something I)\b"
)
_DENIED_BEFORE = regex.compile(
    r"(?:不(?:是|太?喜[欢歡]|[爱愛]|叫|喝|吃)|讨厌|討厭|没有|沒有|并非)[喝吃]?$"
)
_LIKED_AFTER = regex.compile(r"[はがも]?大?好き(?!では|じゃ)")
_LIKED_BEFORE = regex.compile(r"(?<![不没沒]太?)(?:喜[欢歡]|[爱愛])[喝吃]?$")
_UNSPACED = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]")
_POSSESSIVES = _words("my her his their its our")
# Things that often take a colour or a number in a reply, whatever was asked.
_OTHER_THINGS = [
    "eye",
    "iris",
    "gaze",
    "hair",
    "lock",
    "curl",
    "braid",
    "fur",
    "coat",
    "skin",
    "tail",
    "ear",
    "paw",
    "nose",
    "lip",
    "cheek",
    "wing",
    "horn",
    "scale",
    "whisker",
    "beard",
    "dress",
    "gown",
    "robe",
    "cloak",
    "shirt",
    "jacket",
    "hat",
    "scarf",
    "boot",
    "ribbon",
    "collar",
    "light",
    "glow",
    "sky",
    "sea",
    "sun",
    "flower",
    "tree",
    "forest",
    "tea",
    "minute",
    "hour",
    "day",
    "time",
    "目",
    "瞳",
    "眼",
    "髪",
    "发",
    "髮",
    "毛",
    "肌",
    "服",
]
_SAME_THINGS = (
    ("eye", "iris", "gaze", "orb", "目", "瞳", "眼"),
    ("hair", "lock", "curl", "braid", "mane", "髪", "发", "髮", "毛"),
    ("fur", "coat", "pelt", "毛"),
)
_LINKS = _words("is are was were am be ' s look looks は が 是")
_NOUN_REACH = 3
_LINK_REACH = 8
_FEET = _words("feet foot ft '")


@dataclass(frozen=True, slots=True)
class Answers:
    any_of: tuple[str, ...]
    rivals: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    negated: bool = False

    @property
    def expected(self) -> str:
        return f"{'dislikes' if self.negated else 'answers'} {quote_any(self.any_of)}"

    def __call__(self, passage: Passage) -> Violation | None:
        reply = _Reply(passage, self.about)
        given = reply.hits(self.any_of)
        rivals = [
            rival
            for rival in reply.hits(self.rivals)
            if not any(hit.first <= rival.first and rival.last <= hit.last for hit in given)
            and not reply.is_of_something_else(rival)
            and not self._turned_down(reply, rival)
        ]
        turned_down = None
        for hit in given:
            if longer := reply.longer_value(hit, rivals):
                rivals.insert(0, longer)
            elif self._turned_down(reply, hit):
                turned_down = turned_down or hit
            elif not reply.is_of_something_else(hit) and (
                # A loose mention does not outweigh a rival that is tied to the thing itself.
                reply.is_of_the_thing(hit) or not any(map(reply.is_of_the_thing, rivals))
            ):
                return None
        if rivals:
            rival = next(filter(reply.is_of_the_thing, rivals), rivals[0])
            return found_at(passage, rival.span, "wrong answer:", final=False)
        if turned_down:
            fault = "wrong answer: likes" if self.negated else "wrong answer: denies"
            return found_at(passage, turned_down.span, fault, final=False)
        return Violation("no answer", final=False)

    def _turned_down(self, reply: "_Reply", hit: Hit) -> bool:
        return reply.is_liked(hit) if self.negated else reply.is_denied(hit)


class _Reply:
    """What the words around a value say about it."""

    def __init__(self, passage: Passage, about: Sequence[str]) -> None:
        self._passage = passage
        self._text = passage.text
        self._tokens = tokens_of(passage.text)
        self._things: dict[int, bool] = {}
        """For each token that names a thing, whether it is the one asked about."""
        if about:
            alike = [
                noun
                for nouns in _SAME_THINGS
                if any(any(find(name, each, inflected=True)) for name in nouns for each in about)
                for noun in nouns
            ]
            for nouns, asked in ((_OTHER_THINGS, False), ([*about, *alike], True)):
                for hit in self.hits(nouns):
                    self._things |= dict.fromkeys(range(hit.first, hit.last + 1), asked)

    def hits(self, values: Sequence[str]) -> list[Hit]:
        hits: list[Hit] = []
        for value in values:
            if value == ANY_NUMBER:
                hits += self._numbers()
            else:
                hits += find(with_names(value, self._passage.subject), self._text, inflected=True)
        return sorted(filter(self._is_meant, hits), key=lambda hit: (hit.first, -hit.last))

    def is_denied(self, hit: Hit) -> bool:
        start, end = hit.span
        if _DENIED_AFTER.match(self._text, end) or _DENIED_BEFORE.search(self._text[:start][-8:]):
            return True
        before = self._governing(hit)
        negated = any(map(_negates, before)) and _NOT_DENYING.isdisjoint(before)
        if negated and "than" in self._clause_after(hit):
            return False
        return negated != (not _DISLIKES.isdisjoint(before))

    def is_liked(self, hit: Hit) -> bool:
        start, end = hit.span
        if _LIKED_AFTER.match(self._text, end) or _LIKED_BEFORE.search(self._text[:start][-8:]):
            return True
        before = self._governing(hit)
        negated = any(map(_negates, before))
        if not _DISLIKES.isdisjoint(before) or "mind" in before:
            return negated
        # "Like" is a verb only after its subject: not in "days like Mondays".
        liked = any(
            word in _LIKES and (word != "like" or previous in _SUBJECTS | {"do", "really"})
            for previous, word in zip(["", *before], before, strict=False)
        )
        return liked and not negated and "least" not in before

    def is_of_the_thing(self, hit: Hit) -> bool:
        return self._owner(hit) is True

    def is_of_something_else(self, hit: Hit) -> bool:
        return self._owner(hit) is False

    def longer_value(self, hit: Hit, rivals: Sequence[Hit]) -> Hit | None:
        """The value that `hit` is only a part of, such as "six feet four" or "dark green"."""
        for rival in rivals:
            if rival.first <= hit.first and hit.last <= rival.last:
                return rival
        if self._tokens[hit.first].value is None:
            return None
        feet = hit.last if self._word(hit.last) in _FEET else self._next(hit.last)
        if self._word(feet) in _FEET and feet >= hit.last:
            inches = self._next(feet)
            if self._word(inches) in {",", "and"} and self._word(inches + 2).startswith("inch"):
                inches += 1
            if inches < len(self._tokens) and 0 < (self._tokens[inches].value or 0) < 12:
                # A bare number asks for the feet alone only if no inches follow.
                return Hit(hit.first, inches, (hit.span[0], self._tokens[inches].span[1]))
        if [self._word(hit.last + step) for step in (1, 2, 3)] == ["and", "a", "half"]:
            return Hit(hit.first, hit.last + 3, (hit.span[0], self._tokens[hit.last + 3].span[1]))
        return None

    def _numbers(self) -> list[Hit]:
        return [
            Hit(place, place, token.span)
            for place, token in enumerate(self._tokens)
            if token.value is not None
        ]

    def _is_meant(self, hit: Hit) -> bool:
        """False for a number that counts nothing: "no one", "one of them", 一緒, 十分."""
        token = self._tokens[hit.first]
        if hit.first != hit.last or token.value is None:
            return True
        before, after = self._word(hit.first - 1), self._word(hit.last + 1)
        if token.text == "one":
            return after not in {"of", "who", "that", "day", "might", "can", "another"} and (
                before not in {"no", "the", "this", "that", "little", "dear", "any", "which", "a"}
            )
        return token.text + after not in _NOT_COUNTING

    def _owner(self, hit: Hit) -> bool | None:
        """Whether the value describes the thing asked about, another thing, or (None) neither."""
        if not self._things:
            return None
        unspaced = bool(_UNSPACED.match(self._text, hit.span[0]))
        place = hit.last
        for _ in range(_NOUN_REACH):
            place = self._next(place)
            word = self._word(place)
            if place in self._things:
                return self._things[place]
            # "Green and gold eyes" goes on, but "green and my fur" and "green like the sea" end.
            if word in _CLAUSE_BREAKS | _POSSESSIVES | _LINKS | _NOT_BEFORE_A_NOUN or (
                word in _JOINERS and (unspaced or self._next(place) in self._things)
            ):
                break
        linked = False
        for place in range(hit.first - 1, max(-1, hit.first - 1 - _LINK_REACH), -1):
            word = self._word(place)
            if word in _SENTENCE_BREAKS:
                break
            if place in self._things and (linked or place == hit.first - 1):
                return self._things[place]
            linked = linked or word in _LINKS
        return None

    def _governing(self, hit: Hit) -> list[str]:
        """The few words before `hit`, back to the start of its clause."""
        words: list[str] = []
        # In "I don't like tea, coffee or milk" the commas do not end the denial.
        in_list = not {"or", "nor"}.isdisjoint(
            [self._word(hit.first - 1), self._word(hit.last + 1)]
        )
        for place in range(hit.first - 1, -1, -1):
            word = self._word(place)
            if len(words) == _DENIAL_REACH or self._starts_line(place + 1):
                break
            if word == "," and in_list and self._word(place - 1) not in _NEGATIONS:
                continue
            if word in _CLAUSE_BREAKS or (word == "and" and _SUBJECTS.intersection(words[:1])):
                break
            if word in {"*", "-"} and not self._hugs(place):
                break
            if word[0].isalnum():
                words.insert(0, word)
            if word in _SUBJECTS and self._word(place - 1) not in {"think", "say"}:
                break
        return words

    def _clause_after(self, hit: Hit) -> list[str]:
        words = [token.text for token in self._tokens[hit.last + 1 : hit.last + 4]]
        return words[: next((at for at, word in enumerate(words) if word in _CLAUSE_BREAKS), None)]

    def _hugs(self, place: int) -> bool:
        """Whether a mark is a hyphen or stress on one word, rather than the edge of a clause."""
        if self._word(place) == "*":
            return "*" in {self._word(place - 2), self._word(place + 2)}
        return not self._gap(place)

    def _starts_line(self, place: int) -> bool:
        return "\n" in self._gap(place)

    def _gap(self, place: int) -> str:
        before: Token | None = self._tokens[place - 1] if place else None
        return self._text[before.span[1] if before else 0 : self._tokens[place].span[0]]

    def _next(self, place: int) -> int:
        return place + (2 if self._word(place + 1) == "-" else 1)

    def _word(self, place: int) -> str:
        return self._tokens[place].text if 0 <= place < len(self._tokens) else ""


_NOT_COUNTING = _words("一緒 一番 一応 一体 一起 一直 一定 一些 一样 一下 一点 一般 一切 十分 千万")
_NOT_BEFORE_A_NOUN = _words("like as in of on the a an to that which with from at for で だ")


def _negates(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")
