"""From the user's "I" to the user's name, so that a model does not take a memory for its own.

"You" stays, since to the model that reads a memory it still means the character.
"""

import regex

from offbook.cartridge.memory.kinds import ADVERBS, STATE_VERBS, is_request, kind_of
from offbook.cartridge.memory.statements import Statement, unquoted
from offbook.character.instructions.verbs import third_person, verb_in
from offbook.checks.language import language_of

# In the middle of a sentence, "My" and "Me" belong to titles.
_MENTION = regex.compile(
    r"(?<![\w/.@-])(?:(?P<i>I)(?P<short>'(?:m|ve|d|ll))?(?<!\b(?:War|Part|Type|Henry|Elizabeth) I)"
    rf"(?:(?P<adverbs> {ADVERBS})(?P<verb>[a-z]+(?:'t)?))?"
    r"|(?P<we>we|^We)(?P<short>'(?:re|ve|d|ll))?|my|^My|our|^Our|me|myself|us|"
    r"(?<=\b(?:is|are|of|was) )(?:mine|ours))(?![\w/@-]|\.\w)"
)
_PLURAL_SUBJECT = regex.compile(r"(?i)^(?:my )?\w+ and $")
_SECOND_VERB = regex.compile(
    rf"(?P<joint> (?:and|but) {ADVERBS})(?P<verb>am|don't|{STATE_VERBS})\b"
)
_CALL_ME = regex.compile(
    r"(?i)^(?:please |just |you can |you may |(?P<denied>don't |do not |never |stop ))*"
    r"call(?:ing)? me (?P<name>.+)"
)
_LONG_FORMS = {"'m": " is", "'ve": " has", "'d": " would", "'ll": " will", "'re": " are"}
_IRREGULAR = {"am": "is", "don't": "doesn't", "haven't": "hasn't"}
_UNCHANGING = regex.compile(
    r"\w+(?<!e)ed|\w+n't|\w+ly(?<!ply|rely|fly)|was|were|are|can|cannot|could|will|would|shall|should|"
    r"may|might|must|felt|thought|knew|said|told|saw|took|heard|put|quit|split|hurt|cut|set|sent|"
    r"spent|won|forgot|woke|slept|meant|and|or|too|both|as|in|at"
)


def as_recalled(content: str, name: str) -> str:
    """As a prompt shows it. What the rules cannot read is quoted."""
    text = content.replace("’", "'")
    if call := _CALL_ME.fullmatch(text):
        wish = "does not want" if call["denied"] else "wants"
        return f"{name} {wish} to be called {call['name']}"
    told = _in_third_person(text, name)
    if is_request(text.rstrip(".")):
        return f"{name} asked of you: {told}"
    if told != text and (kind_of(Statement(text.rstrip("."))) or language_of(text) == "en"):
        return told
    return (
        content if content.startswith((f"{name} ", f"{name}'s ")) else f"{name} said: “{content}”"
    )


def _in_third_person(text: str, name: str) -> str:
    pieces, done, masked = [], 0, unquoted(text)
    while found := _MENTION.search(masked, done):
        pieces += [text[done : found.start()], _renamed(found, name, masked[: found.start()])]
        done = found.end()
        present = found["short"] == "'m" or (
            found["verb"] and not pieces[-1].endswith(found["verb"])
        )
        second = _SECOND_VERB.search(masked, done) if present else None
        if second and not regex.search(r"\b(?:to|I|my|me|we|our)\b", masked[done : second.start()]):
            pieces += [text[done : second.start("verb")], _for_one(second["verb"])]
            done = second.end()
    return "".join([*pieces, text[done:]])


def _renamed(found: regex.Match[str], name: str, before: str) -> str:
    short = found["short"] or ""
    if found["we"]:
        verb = " have" if short == "'ve" else _LONG_FORMS.get(short, "")
        return ("they" if before else f"{name} and others") + verb
    if not found["i"]:
        word = found[0].lower()
        return {"me": name, "myself": "themself", "us": "them"}.get(word, f"{name}'s")
    verb = found["verb"] or ""
    if verb and not short and not _PLURAL_SUBJECT.match(before):
        verb = _for_one(verb)
    return f"{name}{_LONG_FORMS.get(short, '')}{found['adverbs'] or ''}{verb}"


def _for_one(verb: str) -> str:
    known = verb_in(verb)
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    return (
        verb
        if (known.form != "base" if known else _UNCHANGING.fullmatch(verb))
        else third_person(verb)
    )
