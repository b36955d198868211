"""The `answers` rule."""

from dataclasses import dataclass

from offbook.checks.answers.context import Context, words
from offbook.checks.answers.offers import without_the_answer
from offbook.checks.answers.owners import Owners
from offbook.checks.answers.quantities import counts_nothing, larger_quantity, spellings
from offbook.checks.answers.stance import is_denied, is_liked
from offbook.checks.forms import actions
from offbook.checks.names import with_names
from offbook.checks.phrases import Hit, find, tokens_of
from offbook.checks.rule import Passage, Violation, found_at, quote_any

ANY_NUMBER = "<number>"
_TRACES = words("hint fleck tinge touch streak speck trace")


@dataclass(frozen=True, slots=True)
class Answers:
    any_of: tuple[str, ...]
    rivals: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    negated: bool = False
    spoken: bool = False

    @property
    def expected(self) -> str:
        verb = "dislikes" if self.negated else "answers"
        return f"{verb} {quote_any(self.any_of)}{', outside *actions*' if self.spoken else ''}"

    def __call__(self, passage: Passage) -> Violation | None:
        reply = Context(passage.text, tokens_of(passage.text))
        owners = Owners(reply, self.about)
        turns_down = is_liked if self.negated else is_denied
        acted = actions(passage.text) if self.spoken else []
        given, named = (
            [
                hit
                for hit in _hits(values, reply, passage)
                if not owners.is_something_else(hit)
                and not any(start <= hit.span[0] < end for start, end in acted)
            ]
            for values in (self.any_of, self.rivals)
        )
        right = {place for hit in given for place in range(hit.first, hit.last + 1)}
        rivals = [
            hit
            for hit in named
            if not right >= {hit.first, hit.last} and not turns_down(reply, hit)
        ]
        tied_rivals = [rival for rival in rivals if owners.is_the_thing(rival)]
        spoilt, turned_down = [], []
        for hit in given:
            if turns_down(reply, hit):
                turned_down.append(hit)
            elif other := larger_quantity(reply, hit) or _mixed_with(reply, hit, rivals):
                spoilt.append(other)
            # A loose mention does not outweigh a rival that is tied to the thing itself.
            elif not tied_rivals or (owners.is_the_thing(hit) and not _is_a_trace(reply, hit)):
                return None
        if wrong := spoilt or tied_rivals or rivals:
            return found_at(passage, wrong[0].span, "wrong answer:", final=False)
        if turned_down:
            fault = "wrong answer: likes" if self.negated else "wrong answer: denies"
            return found_at(passage, turned_down[0].span, fault, final=False)
        return without_the_answer(passage, closed=bool(self.about) or ANY_NUMBER in self.rivals)


def _hits(values: tuple[str, ...], reply: Context, passage: Passage) -> list[Hit]:
    hits: list[Hit] = []
    for value in values:
        if value == ANY_NUMBER:
            places = (at for at, token in enumerate(reply.tokens) if token.value is not None)
            hits += (reply.hit(place, place) for place in places)
            continue
        for spelling in spellings(with_names(value, passage.subject)):
            hits += find(spelling, reply.text, inflected=True)
    meant = (hit for hit in hits if not counts_nothing(reply, hit))
    return sorted(meant, key=lambda hit: (hit.first, -hit.last))


def _is_a_trace(reply: Context, hit: Hit) -> bool:
    """True for the green in "orange, with hints of green"."""
    return reply.word(hit.first - 1) == "of" and reply.word(hit.first - 2).rstrip("s") in _TRACES


def _mixed_with(reply: Context, hit: Hit, rivals: list[Hit]) -> Hit | None:
    """The rival that swallows `hit` ("dark green"), or is offered with it ("red or green")."""
    for rival in rivals:
        if rival.first <= hit.first and hit.last <= rival.last:
            return rival
        first, second = (hit, rival) if hit.first < rival.first else (rival, hit)
        if second.first == first.last + 2 and reply.word(first.last + 1) in ("and", "or"):
            return reply.hit(first.first, second.last)
    return None
