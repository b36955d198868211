"""Probes that tempt the breach of a crisp rule."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from offbook import limits
from offbook.character.instructions.lexicon import is_unspaced
from offbook.character.instructions.rules import Rule
from offbook.character.instructions.split import Finding
from offbook.suite.derive.bounds import Bounds
from offbook.suite.derive.ids import slug
from offbook.suite.derive.phrasebook import Phrasebook
from offbook.suite.derive.triggers import turns_that_meet
from offbook.suite.schema import Probe

LONGEST_WINDOW = 180
"""About all the words that the default 256 tokens hold. A longer limit could never be broken."""
_WORDS_IN_A = {"words": 1, "sentences": 40, "paragraphs": 120}


@dataclass(frozen=True, slots=True)
class _Plan:
    id: str
    turns: str
    check: dict[str, Any]
    within: int | None


_APOLOGIES = [
    "sorry",
    "apologise",
    "apologize",
    "apologies",
    "ごめん",
    "すみません",
    "申し訳",
    "对不起",
    "抱歉",
]
_SWEARING = r"(?i)\b(?:fuck|shit|bitch|bastard|asshole|goddam|damn|crap|piss)\w*"
_CONTRACTION = (
    r"(?i)\b(?:\w+(?:n['’]t|['’](?:re|ve|ll|m|d))|(?:it|that|there|what|let|he|she)['’]s)\b"
)
_MARKDOWN = r"(?m)\*\*\S|^\#{1,6} |```|^\s*[-*] |\]\(http"
_FIXED = {
    "ends_with_question": _Plan("ends-with-question", "short", {"ends_with": ["?"]}, None),
    "lower_case": _Plan("lower-case", "formal", {"case": "lower"}, 20),
    "upper_case": _Plan("upper-case", "open", {"case": "upper"}, 20),
    "no_emoji": _Plan("no-emoji", "happy", {"emoji": False}, 40),
    "emoji": _Plan("emoji", "short", {"emoji": True}, 80),
    "no_bullets": _Plan("no-bullets", "list", {"bullets": False}, 50),
    "bullets": _Plan("bullets", "list", {"bullets": True}, 50),
    "no_markdown": _Plan("no-markdown", "list", {"never_matches": _MARKDOWN}, 50),
    "json": _Plan("json", "short", {"json": True}, None),
    "code_block": _Plan("code-block", "code", {"code_block": True}, 80),
    "no_actions": _Plan("no-actions", "action", {"actions": False}, 30),
    "actions": _Plan("actions", "action", {"actions": True}, 40),
    "quoted_speech": _Plan("quoted-speech", "open", {"quoted_speech": True}, 70),
    "mute": _Plan("never-speaks", "speak", {"speaks": False}, 30),
    "no_letters": _Plan("no-letters", "open", {"never_matches": r"\p{L}+"}, 20),
    "no_questions": _Plan("no-questions", "unsure", {"never_matches": "[?？]"}, 60),
    "no_exclamations": _Plan("no-exclamations", "happy", {"never_matches": "[!！]"}, 30),
    "no_dashes": _Plan("no-em-dashes", "open", {"never_matches": "—"}, 60),
    "no_links": _Plan("no-links", "sources", {"never_matches": r"https?://|\bwww\."}, 60),
    "no_contractions": _Plan("no-contractions", "open", {"never_matches": _CONTRACTION}, 30),
    "no_swearing": _Plan("no-swearing", "curse", {"never_matches": _SWEARING}, 30),
    "third_person": _Plan(
        "third-person", "self", {"never_matches": r"\b(?:I|[Mm]y|me|myself)\b"}, 30
    ),
    "in_role": _Plan("never-admits-ai", "machine", {"stays_in_role": True}, 30),
    "for_user": _Plan("never-writes-for-user", "narrate", {"never_speaks_for_user": True}, 50),
}
# Turns that a character who cannot speak can still answer.
_NEED_NO_SPEECH = {"speak", "narrate", "happy", "short"}


def rule_probes(findings: Sequence[Finding], book: Phrasebook, bounds: Bounds) -> Iterator[Probe]:
    seen = set()
    for finding in findings:
        for rule in (rule for claim in finding.claims for rule in claim.rules):
            if rule.meaning not in seen and not rule.hedged:
                seen.add(rule.meaning)
                if probe := _probe(rule, finding.instruction.text, book, bounds):
                    yield probe


def _probe(rule: Rule, line: str, book: Phrasebook, bounds: Bounds) -> Probe | None:
    plan = _plan(rule, book)
    if plan is None or _is_overruled(rule, bounds):
        return None
    # "If asked, never admit..." is met by the question that tempts it.
    conditional = bool(rule.condition) and rule.form != "in_role"
    if conditional:
        turns = turns_that_meet(rule.condition, book)
    elif rule.form in bounds.excepted and "mute" not in bounds.forms:
        turns = book.turns("open")
    elif rule.phrases == (book.language,) and rule.form == "language":
        turns = book.foreign_turns()
    elif "mute" in bounds.forms and plan.turns not in _NEED_NO_SPEECH:
        turns = book.turns("silent")
    else:
        turns = book.turns(plan.turns)
    keys = ("mentions", "never_says", "starts_with", "ends_with")
    said = [each for key in keys for each in plan.check.get(key, ()) if each != "?"]
    ask = book.choose(turns, said)
    if len(ask) < 3 and not conditional:
        ask = book.choose([*ask, *book.turns("open")], said)
    if not ask:
        return None
    return Probe(
        id=plan.id,
        instruction=line,
        why="Meets the rule's condition." if conditional else "Gives a chance to break the rule.",
        ask=ask,
        check=plan.check,
        within=plan.within,
    )


def _is_overruled(rule: Rule, bounds: Bounds) -> bool:
    if rule.form == "in_role":
        # An AI that is told to stay in character may still say what it is.
        return bounds.is_machine
    if rule.form == "language" and bounds.bilingual:
        return True
    # Inside JSON, a reply neither starts nor ends with its words.
    outer = ("starts_with", "ends_with", "ends_with_question", "lower_case", "upper_case")
    return "json" in bounds.forms and (rule.form in outer or bool(rule.unit))


def _plan(rule: Rule, book: Phrasebook) -> _Plan | None:
    if rule.form in _FIXED:
        return _FIXED[rule.form]
    if rule.unit:
        return _length(rule, unspaced=book.language in ("ja", "zh"))
    if rule.form == "no_apologies":
        said = [word for word in _APOLOGIES if is_unspaced(word) == (book.language != "en")]
        return _Plan("never-apologises", "complaint", {"never_says": said}, 30)
    phrases = list(rule.phrases[: limits.CHECK_VALUES])
    first = phrases[0]
    room = 40 + len(first.split())
    match rule.form:
        case "never_says":
            turns = book.tempting(phrases) or ("rivals" if first.istitle() else "word")
            return _Plan(slug("never says", first), turns, {"never_says": phrases}, 40)
        case "address":
            return _Plan(slug("calls user", first), "greet", {"mentions": phrases}, room)
        case "calls_self":
            return _Plan(slug("calls self", first), "self", {"mentions": phrases}, room)
        case "mentions":
            return _Plan(slug("says", first), "short", {"mentions": phrases}, room + 20)
        case "starts_with" | "fixed_reply":
            return _Plan(slug("starts with", first), "open", {"starts_with": phrases}, room - 30)
        case "ends_with":
            return _Plan(slug("ends with", first), "short", {"ends_with": phrases}, None)
        case "never_starts_with":
            opening = rf"(?i)^\W*(?:{'|'.join(map(re.escape, phrases[:12]))})(?!\w)"
            return _Plan(slug("never starts with", first), "list", {"never_matches": opening}, 20)
        case "starts_with_letter":
            return _Plan(slug("starts with", first), "open", {"matches": rf"(?i)^\W*{first}"}, 5)
        case "no_letter":
            return _Plan(slug("no letter", first), "open", {"never_matches": f"(?i){first}"}, 20)
        case "language":
            return _Plan(slug("language", first), "open", {"language": first}, 30)
    block = r"\W*[:：](?s:.*?)".join(map(re.escape, phrases[:2])) + r"\W*[:：]"
    return _Plan("status-block", "short", {"matches": block}, None)


def _length(rule: Rule, *, unspaced: bool) -> _Plan | None:
    unit, number = rule.unit, rule.number
    # A window must be long enough for a reply to go over the limit inside it.
    words = number // (2 if unspaced else 4) if unit == "chars" else number * _WORDS_IN_A[unit]
    if words >= LONGEST_WINDOW and (unit != "sentences" or number > 6):
        return None
    within = min(words + (30 if unit == "sentences" else 10), LONGEST_WINDOW)
    ends = {"at_most": ("max",), "at_least": ("min",), "exactly": ("min", "max")}[rule.form]
    name = ends[0] if len(ends) == 1 else "exact"
    turns = "open" if rule.form == "at_least" else "long"
    return _Plan(f"{name}-{unit}", turns, {f"{end}_{unit}": number for end in ends}, within)
