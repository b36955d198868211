"""Which two statements could contradict each other.

NLI takes any two different facts about one person for a contradiction: "I like rock" and "I like
folk". So it is asked only where one statement denies something, where both fill a slot that has
room for one value, or where both are about much the same thing.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.checks.judges.offline.persons import FIRST_PERSON
from offbook.checks.judges.offline.words import stems_in

_DENIAL = regex.compile(
    r"(?i)\b(?:not|no|never|none|nor|neither|nothing|nobody|cannot|without|dont|cant|hate|dislike|"
    r"detest|loathe|allergic|only child|unemployed|single|used to|wish|(?:one|some) ?day|"
    r"always wanted|(?:'d|would) (?:love|like) to)|\bI(?:'m| am) (?:\w+ ){0,3}(?:vegan|"
    r"vegetarian)\b|n't\b"
)
_YOU = regex.compile(r"(?i)\byour?\b")
_TASTE = regex.compile(
    r"(?i)\bI(?:'m| am|'d| would)? (?:\w+ )?(?:like|love|enjoy|adore|prefer|a (?:\w+ )*fan|into|"
    r"listen|listening|play|watch)\b|\b(?:is|are|'s) (?:\w+ )?(?:fun|great|good|nice|cool|"
    r"awesome)\b"
)
_I_AM = r"\bI(?:'m| am|'ve been| have been)"
TRADE = (
    r"(?!(?:\w+ ){0,3}(?:fan|bit|little|lot|lover|believer|listener|mother|father|sister|brother|"
    r"person|member|better|stranger|proper|patient|different|woman|widower|daughter|parent|riser|"
    r"sleeper|learner|drinker|eater|dreamer|optimist|pessimist|perfectionist|vegetarian)\b|"
    r"(?:avid|keen|terrible|bad|poor|amateur) |(?:good|great|excellent|fine|strong|decent) "
    r"(?:dancer|singer|swimmer|cook|reader|runner|driver|talker|judge|storyteller))"
    r"(?:[\w-]+,? ){0,3}?(?:\w{3,}(?:er|"
    r"or|ist|ian|ant|ent|man|smith|ess|ice)|nurse|chef|cook|pilot|guard|vet|mechanic|knight|poet|"
    r"judge|clerk|coach|tech|maid|detective|captain|surgeon|architect|attorney|barista|priest|monk|"
    r"nun|spy|thief|bard|wizard|witch|mage|sheriff|pirate|mercenary|secretary|shepherd|guide|"
    r"midwife|medic|paramedic|analyst|astronaut|athlete|tutor|actor|baker)\b"
)
_SLOTS = {
    "work": (
        rf"(?:\bI|{_I_AM}) (?:\w+ly )?work(?:ed|ing)? (?:\w+ )?(?:as|at|for|in|from)\b|\bmy job\b|"
        rf"{_I_AM} (?:\w+ly )?(?:an?|the) {TRADE}|\bI (?:sell|teach)\b"
    ),
    "home": rf"(?:\bI|{_I_AM}|\bI've) (?:\w+ )?liv(?:e|ing) (?:in|on|at|near|aboard)\b",
    "origin": r"\bI(?:'m| am| come| was)? (?:\w+ly )?(?:from|born (?:and raised )?in|grew up)\b",
    "name": (
        r"\bmy name(?:'s| is)|\bthe name's|\b(?:call me|I go by) (?-i:\p{Lu})|"
        r"\bI(?:'m| am) (?:called |"
        r"named )?(?-i:\p{Lu}\p{Ll}+)(?<!ish|an|ese|ch)[.,!]"
    ),
    "age": (
        r"\bI(?:'m| am| just turned) (?:\w+ )?(?:\d+|\w+teen|"
        r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ]\w+)?|[\w -]+(?= years old))(?: years|"
        r"[.,!]|$)|\bI(?:'m| am) an? [\w-]+[- ]year[- ]old"
    ),
    "spouse": r"^my (?:wife|husband)\b|\bI(?:'m| am) (?:not )?(?:married|single|divorced)",
    "favourite": r"(?<!one of my |second )\bfavou?rite\b|\bis the best\b",
}
_SLOT_PATTERNS = [(name, regex.compile(f"(?i){pattern}")) for name, pattern in _SLOTS.items()]
# To work in one place, or to come from it, says nothing of where one lives.
_BESIDE_HOME = [{frozenset(["home"]), frozenset([slot])} for slot in ("work", "origin")]
_TOPIC = regex.compile(
    r"(?i)^my (?!favou?rite (?:is|would|has)\b)(?:\w+ ){0,2}?(?P<noun>\w+)"
    r"(?:'s\b| (?:is|are|was|were|has|have|lives|works)\b)"
)
_NAME_ALONE = regex.compile(
    r"(?i:my name(?:'s| is)|the name's|I(?:'m| am)(?: called| named)?|call me)(?: \p{Lu}[\w.-]*)+"
)
_KIND_OF_FAVOURITE = regex.compile(r"(?i)\bfavou?rite (?!(?:is|would|has|by|of|one)\b)(\w+)")

# The least cosines, by all-MiniLM-L6-v2.
_IN_ONE_SLOT = 0.05
_ONE_FAVOURITE = 0.35
_DENIED_BY_NAME = 0.25
_SHARING_A_WORD = 0.35
_DENIED = 0.4
_ALIKE = 0.5
# A chat keeps to a subject for some turns, so there statements need less in common.
_RECENT = 0.3
_LOOSELY = 0.15


class Rivalry(NamedTuple):
    margin: float
    """How far past the least cosine the pair is."""
    both_ways: bool = False
    """NLI often sees a denial or a second value only with the sentences in one order."""
    loose: bool = False
    """So little in common that the pair alone proves nothing."""


class _Shape(NamedTuple):
    of_self: bool
    of_user: bool
    denies: bool
    taste: bool
    only_names: bool
    slots: frozenset[str]
    content: frozenset[str]
    topic: frozenset[str]
    """The "hair" of "my hair is grey", and the "food" of "my favourite food"."""


def rivalry(earlier: str, later: str, cosine: float, *, recent: bool) -> Rivalry | None:
    one, other = _shape_of(earlier), _shape_of(later)
    slots = one.slots & other.slots
    denial = one.denies or other.denies
    apart = [
        bool(a.topic) and a.topic.isdisjoint(b.content) for a, b in ((one, other), (other, one))
    ]
    restates = one.denies == other.denies and bool(other.content) and other.content <= one.content
    if one.of_user or other.of_user:
        return None
    denied = denial and not one.content.isdisjoint(other.content) and not all(apart)
    # NLI takes any other name, such as a sister's, for a second name of the speaker's.
    if (one.only_names or other.only_names) and "name" not in slots and not denied:
        return None
    if not (slots or denial) and {one.slots, other.slots} in _BESIDE_HOME:
        return None
    if earlier == later or restates or (all(apart) and slots != {"spouse"}):
        return None
    if any(apart) and not (slots or denial or recent):
        return None
    margin = cosine - _least_cosine(one, other, recent)
    if margin >= 0:
        return Rivalry(margin, both_ways=bool(slots or denial))
    two_tastes = one.taste and other.taste and not denial
    if recent and other.of_self and cosine >= _LOOSELY and not two_tastes:
        return Rivalry(cosine - 1, loose=True)
    return None


def slots_of(statement: str) -> frozenset[str]:
    return _shape_of(statement).slots


def _least_cosine(one: _Shape, other: _Shape, recent: bool) -> float:
    shared = not one.content.isdisjoint(other.content)
    if slots := one.slots & other.slots:
        return _ONE_FAVOURITE if slots == {"favourite"} else _IN_ONE_SLOT
    if not (one.of_self and other.of_self):
        plain = not (one.denies or other.denies or one.taste or other.taste)
        if recent and plain and (one.of_self or other.of_self):
            return _RECENT
        return _ALIKE if shared else math.inf
    if shared and (one.denies or other.denies):
        return _DENIED_BY_NAME
    if one.denies != other.denies:
        return _RECENT if recent else _DENIED
    if one.denies or one.taste or other.taste:
        return math.inf
    if recent:
        return _RECENT
    return _SHARING_A_WORD if shared else _ALIKE


@lru_cache(maxsize=16_384)
def _shape_of(text: str) -> _Shape:
    topic = _KIND_OF_FAVOURITE.search(text) or _TOPIC.match(text)
    slots = frozenset(name for name, pattern in _SLOT_PATTERNS if pattern.search(text))
    return _Shape(
        of_self=bool(FIRST_PERSON.search(text)),
        of_user=bool(_YOU.search(text)) and not FIRST_PERSON.search(text),
        denies=bool(_DENIAL.search(text)),
        taste=bool(_TASTE.search(text)),
        only_names="name" in slots and bool(_NAME_ALONE.fullmatch(text)),
        slots=slots,
        content=stems_in(text),
        topic=stems_in(topic[1]) if topic else frozenset(),
    )
