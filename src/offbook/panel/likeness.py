"""Whether two short texts say the same, by their words. No model decides it."""

from offbook.panel.persona import Persona
from offbook.text import word_spans

_SHARED = 0.5
_STEM_CHARS = 5
_EMPTY_WORDS = frozenset(
    """a an and any are as at be by can character do does for from has have he her his if in is it
    its line of on or s she someone text that the their them they this to user was what when which
    who with would you""".split()  # noqa: SIM905
)


def alike(first: str, second: str) -> bool:
    """At least half of all their words are in both."""
    one, other = _stems(first), _stems(second)
    return len(one & other) >= _SHARED * len(one | other) if one | other else first == second


def same_viewpoint(first: Persona, second: Persona) -> bool:
    """Who it is and what it presses on, whatever its name and stance."""
    return alike(_viewpoint(first), _viewpoint(second))


def _viewpoint(persona: Persona) -> str:
    return " ".join((persona.lens, *persona.logic.presses_on))


def _stems(text: str) -> set[str]:
    words = (text[start:end].casefold() for start, end in word_spans(text))
    return {word[:_STEM_CHARS] for word in words if word not in _EMPTY_WORDS}
