"""Which probes have a check that any reply must pass, whatever the user said."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from offbook.character.instructions.lexicon import pattern
from offbook.character.instructions.rules import Rule, is_absolute
from offbook.character.instructions.split import Finding, findings_of, standing_rules
from offbook.character.schema import Character
from offbook.checks.spec import CHECK_KEYS, GENERAL_KEYS, one_or_more
from offbook.suite.coverage import plain_words, probes_for
from offbook.suite.derive.bounds import Bounds
from offbook.suite.derive.phrasebook import card_language
from offbook.suite.schema import Probe, scenario_of

_ALWAYS = {*GENERAL_KEYS, "consistent"}
_ASKED = {
    "answers": "asks for a fact",
    "supported_by": "asks about one passage",
    "refuses": "depends on what was asked",
    "rubric": "has a rubric for one situation",
}
_WORDS_DEMANDED = {
    "mentions": {"address", "mentions"},
    "starts_with": {"starts_with", "fixed_reply"},
    "ends_with": {"ends_with", "ends_with_question"},
    "matches": {"starts_with_letter", "status_block", "address", "mentions", "ends_with"},
    "times": {"address", "mentions"},
}
"""Each key, with the forms of rule that could demand its words of every reply."""
_FORMS_DEMANDED = {
    *("case", "language", "script", "json"),
    *("bullets", "emoji", "actions", "quoted_speech", "code_block"),
}
_CONDITION = r"(?<!even[ ])\b(?:if|when|whenever|unless|while|asked)\b|たら|場合|とき|如果|时"


class Reach(NamedTuple):
    why_not: str | None
    """None if it applies to any reply."""
    is_style: bool
    """Whether it keeps to a habit of the card's samples, or a limit, that the card never states."""


def reach_of(probes: Sequence[Probe], character: Character) -> dict[str, Reach]:
    """By id. In doubt, a probe does not apply."""
    findings = findings_of(character)
    excepted = Bounds.of(character, findings, card_language(character)).excepted
    standing = [rule for rule in standing_rules(findings) if rule.form not in excepted]
    guards = probes_for([each.instruction for each in findings], probes, character)
    reaches = {}
    for probe in probes:
        lines = [each for each, ids in zip(findings, guards, strict=True) if probe.id in ids]
        reason = _by_probe(probe)
        if not reason and not _ALWAYS.issuperset(probe.check):
            reason = _by_line(probe, lines, standing) or _by_demands(probe, lines, standing)
        reaches[probe.id] = Reach(reason, not reason and _is_style(probe, lines, standing))
    return reaches


def _rules_of(lines: Sequence[Finding]) -> list[Rule]:
    return [rule for line in lines for claim in line.claims for rule in claim.rules]


def _is_style(probe: Probe, lines: Sequence[Finding], standing: Sequence[Rule]) -> bool:
    if _rules_of(lines):
        return False
    unstated = probe.check.keys() - {rule.form for rule in standing}
    is_a_limit = bool(unstated) and all(key.startswith("max_") for key in probe.check)
    return is_a_limit or any(line.style for line in lines)


def _by_probe(probe: Probe) -> str | None:
    if scenario_of(probe.id) != probe.id:
        return "belongs to a scenario"
    if probe.setup:
        return "needs its setup turns"
    if not set(CHECK_KEYS).issuperset(probe.check):
        return "has a plugin's check"
    return next((reason for key, reason in _ASKED.items() if key in probe.check), None)


def _by_line(probe: Probe, lines: Sequence[Finding], standing: Sequence[Rule]) -> str | None:
    if probe.instruction is None or any(line.style for line in lines):
        return None
    rules = _rules_of(lines)
    if rules and all(rule in standing for rule in rules):
        return None
    if rules or pattern(_CONDITION).search(probe.instruction):
        return "guards a rule that has a condition or an exception"
    is_order = any(line.instruction.kind in ("rule", "directive") for line in lines)
    return None if is_order or is_absolute(probe.instruction) else "guards a fact or a trait"


def _by_demands(probe: Probe, lines: Sequence[Finding], standing: Sequence[Rule]) -> str | None:
    """What a reply must not do, it never may. What it must do may be an answer to the probe."""
    own = _rules_of(lines)
    line = probe.instruction or ""
    is_ordered = bool(own) or any(each.style for each in lines) or is_absolute(line)
    for key, value in probe.check.items():
        if key == "times" and not value.get("min"):
            continue
        if key in _WORDS_DEMANDED and not _card_demands(key, value, line, own, standing):
            return "wants words that the card does not demand of every reply"
        is_ruled = is_ordered or any(_is_rule_for(key, value, rule) for rule in standing)
        if _demands_a_form(key, value) and not is_ruled:
            return "wants a form that the card does not demand of every reply"
    return None


def _demands_a_form(key: str, value: Any) -> bool:
    return key.startswith("min_") or (key in _FORMS_DEMANDED and bool(value))


def _is_rule_for(key: str, value: Any, rule: Rule) -> bool:
    if key == "language":
        return rule.form == key and value in rule.phrases
    return rule.form in (key, f"{value}_{key}")


def _card_demands(
    key: str, value: Any, line: str, own: Sequence[Rule], standing: Sequence[Rule]
) -> bool:
    forms = _WORDS_DEMANDED[key]
    given = value.get("says", ()) if isinstance(value, Mapping) else value
    words = {plain_words(each, "") for each in one_or_more(given) if key != "matches"} - {"  "}
    if not words:  # A pattern or a mark, which cannot be looked for in the line.
        return any(rule.form in forms for rule in own)
    said = (phrase for rule in standing if rule.form in forms for phrase in rule.phrases)
    if any(plain_words(phrase, "") in words for phrase in said):
        return True
    every_time = pattern(r"\b(?:every|each|all)\s+<replies>").search(line)
    return bool(every_time) and any(word in plain_words(line, "") for word in words)
