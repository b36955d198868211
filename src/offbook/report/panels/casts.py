"""The personas of a project and their standing, as `panel cast` and `panel graduate` show them."""

from collections import Counter
from collections.abc import Sequence

from rich.console import Console

from offbook.panel.candidates import Entry, Personas
from offbook.panel.graduating import Graduation, caveats_of, shortfall, why_never
from offbook.panel.persona import TARGETS_TO_GRADUATE, Validation
from offbook.phrases import counted, listed, shortened
from offbook.report.sheet import Sheet

_UNPROVEN = 10
_QUOTE_CHARS = 100


def personas_json(personas: Personas) -> dict[str, object]:
    return {
        "starters": [entry_json(entry) for entry in personas.starters],
        "cast": [entry_json(entry) for entry in personas.cast],
        "candidates": [entry_json(entry) for entry in personas.candidates],
    }


def entry_json(entry: Entry) -> dict[str, object]:
    standing, is_open = entry.standing, _may_yet_graduate(entry)
    return {
        "name": entry.handle,
        "identity": entry.persona.identity,
        "origin": entry.origin,
        "path": entry.path and entry.path.as_posix(),
        "stage": entry.stage,
        "panels": standing.panels,
        **_validations_json(_validations(entry)),
        "not_counted": dict(Counter(standing.misses)),
        "may_graduate": is_open and not standing.needs,
        "lacks": shortfall(standing) if is_open else [],
        "caveats": caveats_of(standing),
        "persona": entry.persona.model_dump(mode="json"),
    }


def graduation_json(graduation: Graduation) -> dict[str, object]:
    return {
        "name": graduation.persona.name,
        "path": graduation.path.as_posix(),
        "written": graduation.written,
        **_validations_json(graduation.persona.lifecycle.validations),
        "caveats": graduation.caveats,
        "notices": graduation.notices,
    }


def print_personas(personas: Personas, console: Console) -> None:
    sheet = Sheet(console)
    shown = sum(entry.stage == "validated" for entry in personas.candidates) + _UNPROVEN
    _print_group(sheet, "Starters", personas.starters, "All have graduated.")
    _print_group(sheet, "Cast", personas.cast, "Nobody has graduated yet.")
    _print_group(sheet, "Candidates", personas.candidates[:shown], "No stored panel has any.")
    if left_out := personas.candidates[shown:]:
        sheet.line(f"  and {len(left_out):,} more with nothing that counts, which --json lists")
        sheet.gap()
    sheet.line(
        "To graduate, a persona needs an S or M finding that no other persona made, on each of "
        f"{TARGETS_TO_GRADUATE} distinct targets. Seat a candidate again with "
        "`offbook panel TARGET --persona NAME`."
    )


def print_graduation(graduation: Graduation, console: Console) -> None:
    sheet, persona = Sheet(console), graduation.persona
    if not graduation.written:
        sheet.line(f"{persona.name} is in the cast already. {graduation.path} is unchanged.")
        return
    sheet.line((persona.name, "bold"), f" has graduated into {graduation.path}. Commit that file.")
    for each in persona.lifecycle.validations:
        quote = shortened(each.quote, _QUOTE_CHARS)
        sheet.line(f"{each.target}, at a {each.stance} stance: “{quote}”", lead=f"  {each.tier}  ")
    for caveat in graduation.caveats:
        sheet.line((caveat, "yellow"))
    for notice in graduation.notices:
        sheet.line(notice)


def _print_group(sheet: Sheet, title: str, entries: Sequence[Entry], if_none: str) -> None:
    sheet.line((title, "bold"))
    if not entries:
        sheet.line(if_none, lead="  ")
    for entry in entries:
        persona = entry.persona
        facts = f"  {entry.stage} · {persona.tier} · {persona.stance}"
        sheet.line((entry.handle, "bold"), facts, lead="  ")
        sheet.line((persona.lens, "dim"), lead="    ")
        sheet.line(_standing(entry), lead="    ")
    sheet.gap()


def _standing(entry: Entry) -> str:
    standing = entry.standing
    if entry.stage != "graduated" and (reason := why_never(entry.persona)):
        return f"Does not graduate. {reason}"
    sentences = []
    if validations := _validations(entry):
        places = dict.fromkeys(f"{each.target} ({each.stance})" for each in validations)
        sentences.append(f"Validated on {listed(places)}.")
    if entry.stage == "graduated":
        return sentences[0]
    if not standing.needs:
        sentences.append(f"Ready: `offbook panel graduate {entry.handle}`.")
    elif validations:
        sentences.append(f"Needs {counted(standing.needs, 'more distinct target')}.")
    elif standing.panels:
        sentences.append(f"No finding that counts, in {counted(standing.panels, 'panel')}.")
    else:
        sentences.append("Has sat on no stored panel.")
    return " ".join([*sentences, *caveats_of(standing)])


def _may_yet_graduate(entry: Entry) -> bool:
    return entry.stage != "graduated" and not why_never(entry.persona)


def _validations(entry: Entry) -> Sequence[Validation]:
    """A graduate's are in its file, and outlive the evidence."""
    if entry.stage == "graduated":
        return entry.persona.lifecycle.validations
    return [credit.validation for credit in entry.standing.credits]


def _validations_json(validations: Sequence[Validation]) -> dict[str, object]:
    return {
        "validations": [each.model_dump(mode="json") for each in validations],
        "stances": list(dict.fromkeys(each.stance for each in validations)),
    }
