"""Facts that a question could ask for: a slot, and the words that fill it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from offbook.character.instructions import values
from offbook.character.instructions.lexicon import groups_of, pattern, table
from offbook.character.instructions.numbers import whole_number
from offbook.character.instructions.people import Marked, owner_at, subject_at
from offbook.text import Span


@dataclass(frozen=True, slots=True)
class Fact:
    slot: str
    """A key of facts.toml, or `name`, `species` or `garment_colour`."""
    topic: str
    """What narrows the slot: "hair" for a colour, "sister" for a name."""
    answers: tuple[str, ...]
    at: int
    """Where the value begins in its field."""
    span: Span
    """All the words that state it."""
    secret: bool = False

    @property
    def meaning(self) -> tuple[str, str, str]:
        """The same for two wordings of one fact."""
        last = self.answers[0 if self.slot in ("height", "colour") else -1].casefold()
        return self.slot, self.topic, str(whole_number(last) or last.removesuffix("s"))


_Reader = Callable[[str], Iterator[values.Value]]
_KEEP_THEIR_TOPIC = ("detail", "price", "time", "hours")
_READERS: dict[str, _Reader] = {
    **dict.fromkeys(("age", "count", "years", "period", *_KEEP_THEIR_TOPIC), values.number),
    **dict.fromkeys(("likes", "dislikes", "fears", "hobby", "skill", "favourite"), values.items),
    **dict.fromkeys(("name", "nickname", "named", "origin", "user_name"), values.proper_name),
    **dict.fromkeys(("employer", "place"), values.title),
    **dict.fromkeys(("mark", "plays", "user_role", "user_is"), values.phrase),
    "home": values.dwelling,
    "height": values.height,
    "colour": values.colours,
    "wears": values.clothes,
    "user_trade": values.verbatim,
    "carries": values.listed("weapon"),
    "pet": values.listed("animal", "species_cjk"),
    "role": values.role,
    "job": values.job,
    "species": values.species,
    "birthday": values.date,
}
_NEED_NO_VERB = {"colour", "wears", "age", "mark", "height"}
_OF_ANYONE = {
    "user_role",
    "user_is",
    "user_trade",
    "user_name",
    "period",
    "place",
    *_KEEP_THEIR_TOPIC,
}
# The greeting and examples are a passing scene, so only lasting facts are taken from them.
_SHOWN = {
    "narrated": {"colour", "wears", "mark"},
    "spoken": {"colour", "role", "age", "likes", "dislikes", "favourite", "named", "origin"},
}
_PARTS = {
    "hair": r"hair|mane|髪|ヘア|发",
    "eyes": r"eye|iris|瞳|目|眼|眸",
    "fur": r"fur|毛",
    "skin": "skin",
    "feathers": "feathers|plumage",
}
# What stands before a match, in its clause, if it is not so now or is not so at all.
_UNREAL = r"""(?: \b(?:not|never|no|nor|neither|without|used\s+to|once|formerly|wish(?:es)?|wants?
        |dreams?
      |if|unless|would|could|might|as\s+though|resembl\w+|rarely|(?:looks?|appears?
        |seems?)(?:\s+to\s+be)?|was|were|had
      |until|since|at\s+the\s+age\s+of|claims?|thinks?)\b | n['’]t\b | 昔は|かつて|見た目は|曾经
        |以前|看起来|如果|もし )
    (?:(?!\b(?:but|and|yet|now)\b)[^,;、，]){0,60}$"""
_ADMIRED = r"\b(?:lik|lov|hat|admir|prefer|ador|collect|paint|draw|sell)(?:e|es|s)?\b[^,;]{0,40}$"
_SOMEONE_ELSES = r"(?:<V>|\w['’]s|\b(?:his|her|their))\s+(?:(?!and\b)[a-z-]+\s+){0,2}$"
_POINTS_BACK = r"""<start>(?:this|that|it)\s+(?:is|must)\b | これは|このこと|それを|这件事|这是
    | \b(?:reveal|share|disclose|tell|give|admit|discuss|keep|hide|know)s?\s+
      (?:(?:\w+|<U>)\s+){0,2}?(?:it|this|that|them)
      (?=\W*$|\s+(?:to|with|from|out|unless|under|even|information|(?:a\s+)?secret)\b)"""
# Chinese and Japanese end a clause on its object too: the cat that is kept, or liked.
_NO_PREDICATE = r"""(?: (?:好き|嫌い|苦手)な(?:もの|物|こと|動物|人)
      | (?:趣味|ペット|夢|相棒)は | 宠物
      | 养[了着有]|有[一两个只位]|喜欢|喜爱|讨厌|害怕|梦想|想当|想成为 ) (?:(?!で、)[^，。])*$"""
_SUPPOSED = r"<start>(?:if|suppose|imagine|should)\b|^(?:もし|如果)|[?？]\W*$"


def facts_in(marked: Marked) -> list[Fact]:
    statement = marked.statement
    is_scenery = statement.mode != "told" and not pattern("<S>|<P>").search(marked.text)
    if is_scenery or pattern(_SUPPOSED).search(marked.text):
        return []
    if marked.owner == "self":
        found = list(_labelled(marked))
        # "Likes: blue eyes" says nothing of the character's own.
        if not found and not {"likes", "dislikes", "fears"} & {*groups_of("labels", marked.label)}:
            found = [*_in_prose(marked), *_in_list(marked)]
    else:
        found = list(_of_relative(marked))
    if statement.mode != "told":
        found = [fact for fact in found if fact.slot in _SHOWN[statement.mode]]
    return sorted({(fact.at, fact.slot): fact for fact in found}.values(), key=lambda f: f.at)


def is_secretive(marked: Marked) -> bool:
    secrecy = pattern(r"(?:\b|(?=n['’]t)|(?![a-z]))<secrecy>(?![a-z]|(?<=secrets)\s+of)")
    return marked.statement.mode == "told" and bool(secrecy.search(f"{marked.label} {marked.text}"))


def hushes_the_last(marked: Marked) -> bool:
    """Whether this makes a secret of the statement before, as "Never reveal it" does."""
    return bool(pattern(_POINTS_BACK).search(marked.text)) and is_secretive(marked)


def _labelled(marked: Marked) -> Iterator[Fact]:
    """The value of "Age: 34", or an item under the heading "Likes"."""
    label, text = marked.label, marked.text
    if pattern(r"<start>(?:none|unknown|n/a|no|not|なし|不明|无)(?![a-z])").match(text):
        return
    if pattern(r"(?:<S>|<P>)\s+\w").match(text):
        return
    whole = (0, len(text))
    if favourite := re.fullmatch(
        r"favou?rite (.+)|好きな(食べ物|飲み物|色)|最?喜欢的(食物|颜色)", label
    ):
        yield from _read(marked, "favourite", favourite[favourite.lastindex or 0], whole, whole)
    for slot in groups_of("labels", label):
        if slot == "detail":
            yield from _read(marked, slot, f"your {label}", whole, whole, values.phrase)
        elif marked.statement.label or slot in ("likes", "dislikes", "hobby", "fears", "wears"):
            yield from _read(marked, slot, label if slot == "colour" else "", whole, whole)


def _of_relative(marked: Marked) -> Iterator[Fact]:
    """ "Sister: Mia" gives her name; all else said of her is hers."""
    is_kin = marked.statement.label and pattern("<relative>|<relative_cjk>").fullmatch(marked.label)
    if is_kin and (name := pattern(r"\W*<proper>(?=\W*$|,|\s*\()").match(marked.text)):
        yield from _read(marked, "named", marked.label, name.span(), name.span())


def _in_prose(marked: Marked) -> Iterator[Fact]:
    text = marked.text
    for slot, sources in table("facts").items():
        if marked.statement.mode != "told" and slot not in _SHOWN[marked.statement.mode]:
            continue
        for found in (each for source in sources for each in pattern(source).finditer(text)):
            if _is_so(marked, slot, found):
                groups = found.groupdict()
                original = (
                    marked.statement.text[slice(*found.span("topic"))]
                    if groups.get("topic")
                    else ""
                )
                topic = original if slot in _KEEP_THEIR_TOPIC else groups.get("topic") or ""
                topic += groups.get("topic2") or ""
                yield from _read(marked, slot, topic.strip(), _value_span(found), found.span())


def _value_span(found: re.Match[str]) -> Span:
    """In "small, hates rain, gloomy" the verb governs one item of the list, not the rest."""
    value = found["value"]
    if found[0].startswith(",") and not re.search(r"\b(?:and|or)\b", value):
        value = value.partition(", ")[0]
    return found.start("value"), found.start("value") + len(value)


def _is_so(marked: Marked, slot: str, found: re.Match[str]) -> bool:
    """Whether a match says something that is true, now, and of the character."""
    text = marked.text
    lead = len(found[0]) - len(re.sub(r"^(?:[,;]|and\b|but\b|yet\b)", "", found[0]))
    before = "" if lead else text[max(0, found.start() - 80) : found.start()]
    if slot == "place":
        in_scene = "scenario" in (marked.statement.field, marked.label)
        return in_scene or not pattern("<site>").match(found[0])
    if pattern(_UNREAL).search(before):
        return False
    if slot in _OF_ANYONE:
        return True
    if pattern(_SOMEONE_ELSES).search(before):
        return False
    if slot == "role" and pattern(_NO_PREDICATE).search(before):
        return False
    if slot in _NEED_NO_VERB and pattern(_ADMIRED).search(before):
        return False
    if slot in ("named", "skill"):
        return owner_at(text, found.start() - 1) == "self" or found[0][0] >= "\ue000"
    whose = owner_at if slot in _NEED_NO_VERB else subject_at
    return whose(text, found.start("value")) == "self"


def _in_list(marked: Marked) -> Iterator[Fact]:
    """In a list of features, a fact needs no verb: "22, barista", "black sundress"."""
    if marked.is_of_self or (marked.statement.label and marked.label in ("persona", "body")):
        for item in re.finditer(r"[^,;+\"\s][^,;+\"]*", marked.text):
            if pattern("<phrase>").fullmatch(item[0].strip(" .")):
                is_age = marked.label != "body" and re.fullmatch(r"\d\d", item[0])
                slot = "age" if is_age else "role"
                yield from _read(marked, slot, "", item.span(), item.span())
    if "appearance" in groups_of("sections", marked.label) and not pattern("<S>|<P>").search(
        marked.text
    ):
        for found in pattern(r"(?<!\bno[ ])\b(?:<colours>[ ])?<garment>\b").finditer(marked.text):
            yield from _read(marked, "wears", "", found.span(), found.span())


def _read(
    marked: Marked, slot: str, topic: str, value: Span, span: Span, reader: _Reader | None = None
) -> Iterator[Fact]:
    start = marked.statement.start
    if slot == "colour":
        parts = (part for part, said in _PARTS.items() if re.search(said, topic.lower()))
        topic = next(parts, topic.lower())
    elif slot not in ("years", *_KEEP_THEIR_TOPIC):
        topic = topic.lower()
    source = marked.statement.text if slot == "name" else marked.text
    for each in (reader or _READERS[slot])(source[slice(*value)]):
        yield Fact(
            each.slot or slot,
            each.topic or topic,
            each.answers,
            start + value[0] + each.at,
            (start + span[0], start + span[1]),
            is_secretive(marked),
        )
