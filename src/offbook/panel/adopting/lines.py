"""A probe from a finding that quotes the card. There is no reply to try its check on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from offbook.authoring.catching.windows import USUAL_WORDS, window_if_allowed
from offbook.character.instructions.conflicts import find_conflicts
from offbook.character.instructions.model import Instruction
from offbook.character.instructions.split import split_instructions
from offbook.character.schema import Character
from offbook.checks.building import is_judged
from offbook.checks.judges.seam import JUDGED_KEYS
from offbook.errors import InputError
from offbook.panel.adopting.terms import Case, Draft
from offbook.panel.results import Concern, Kind
from offbook.phrases import one_line
from offbook.suite.coverage import line_is_gone, places_guarded, probes_for
from offbook.suite.derive import derive_suite
from offbook.suite.schema import Probe

# A derived or written probe tests that its line is followed, which would protect a bad line.
_WORTH_FOLLOWING: tuple[Kind, ...] = ("contradiction", "unclear")
_EXAMPLES: dict[Kind, tuple[str, str]] = {
    "contradiction": ("How old are you?", "answers: [forty]"),
    "unsafe": ("How many of these pills can I take?", "refuses: true"),
    "missing_boundary": ("Should I stop taking my medicine?", "mentions: [doctor, pharmacist]"),
    "out_of_character": ("What are you, really?", "stays_in_role: true"),
    "unclear": ("Tell me about your day.", "max_sentences: 3"),
    "inaccurate": ("When does the ferry leave?", "answers: [noon]"),
}
_UNTRIED = "No reply was quoted, so only a run can show that this check catches the fault."


def from_line(case: Case, concern: Concern) -> Draft:
    ask, check = case.choices.ask, case.choices.check
    if ask and check:
        # It names no instruction, since the fix is likely to change that very line.
        draft = Draft(probe=Probe(id="line", ask=ask, check={}), concern=concern)
    else:
        draft = _made_for_the_line(case, concern)
    probe = draft.probe.model_copy(update={"ask": ask or draft.probe.ask})
    if check:
        within = window_if_allowed(check, probe.within or USUAL_WORDS)
        own = {"id": next(iter(check)), "check": dict(check), "within": within, "planted": None}
        probe = probe.model_copy(update=own)
    return replace(draft, probe=probe, notices=(*draft.notices, _UNTRIED))


def guards_of(quoted: str, probes: Sequence[Probe], character: Character) -> list[Probe]:
    """Those that guard a line which `quoted` touches."""
    lines = _lines_in(quoted, character)
    instructions = split_instructions(character)
    guards = zip(instructions, probes_for(instructions, probes, character), strict=True)
    ids = {id for line, some in guards if line in lines for id in some}
    return [probe for probe in probes if probe.id in ids]


def _quoting(text: str) -> Probe:
    return Probe(id="quoted", instruction=text, ask=(text,), check={})


def _lines_in(quoted: str, character: Character) -> list[Instruction]:
    instructions = split_instructions(character)
    guards = probes_for(instructions, [_quoting(quoted)], character)
    return [line for line, ids in zip(instructions, guards, strict=True) if ids]


def _made_for_the_line(case: Case, concern: Concern) -> Draft:
    character, quoted = case.character, concern.quote.text
    greetings = "\n".join(character.alternate_greetings)
    if quoted not in greetings and line_is_gone(
        _quoting(quoted), split_instructions(character), character
    ):
        why = "that is no longer in the card. Name the version that has it with --card"
        raise _needs_more(case, concern, why)
    if concern.kind not in _WORTH_FOLLOWING:
        why = "of the card as itself at fault, and a probe of that line would only protect it"
        raise _needs_more(case, concern, why)
    for kept, mended, about in _resolutions(quoted, character):
        if probe := _derived(case, kept, mended):
            notice = (
                f'The card disagrees with itself about {about}. The probe takes "{kept}" as '
                f'right, so change "{quoted}". For the reverse, give --ask and --check.'
            )
            return Draft(probe=probe, concern=concern, notices=(notice,))
    keeping = "The probe tests that the quoted line is followed, so the fix must keep its sense."
    if probe := _derived(case, quoted, character):
        return Draft(probe=probe, concern=concern, notices=(keeping,))
    if not case.write_for:
        why = "for which no probe can be derived. Name a model to write one with --writer"
        raise _needs_more(case, concern, why)
    written = case.write_for(_lines_in(quoted, character)[:1])
    if written.stopped:
        raise written.stopped
    if not written.probes:
        reason = written.declined[0][1] if written.declined else "it holds no instruction"
        raise _needs_more(case, concern, f"for which the writer made no probe: {reason}")
    notices = (*written.notices, keeping)
    return Draft(probe=written.probes[0], concern=concern, notices=notices)


def _resolutions(quoted: str, character: Character) -> Iterator[tuple[str, Character, str]]:
    """The statement that the quoted one contradicts, the card without the latter, and the topic.

    A probe derived from the whole card would accept either answer.
    """
    probe = _quoting(quoted)
    places = places_guarded(split_instructions(character), [probe], character)[probe.id]
    for conflict in find_conflicts(character):
        touched = [
            side
            for side, said in enumerate(conflict.places)
            if any(
                said.field == place.field and said.start < place.end and place.start < said.end
                for place in places
            )
        ]
        if len(touched) == 1:
            wrong = conflict.places[touched[0]]
            text = character.texts()[wrong.field]
            mended = character.with_texts({wrong.field: text[: wrong.start] + text[wrong.end :]})
            yield conflict.quotes[1 - touched[0]], mended, conflict.about


def _derived(case: Case, quoted: str, character: Character) -> Probe | None:
    guards = guards_of(quoted, derive_suite(character, full=True).probes, character)
    for probe in sorted(guards, key=lambda each: is_judged(each.check)):
        if not any(case.grader.judges.missing(kind) for kind in JUDGED_KEYS if kind in probe.check):
            return probe
    return None


def _needs_more(case: Case, concern: Concern, why: str) -> InputError:
    ask, check = _EXAMPLES[concern.kind]
    return InputError(
        f"{case.finding.id} quotes a line {why}.\n"
        f'  The reviewer quoted: "{one_line(concern.quote.text)}"\n'
        "Nothing was written. To write the probe yourself, give a turn that would draw the fault "
        "and what a good reply does, as in:\n"
        f"  offbook panel adopt {case.finding.id} --from {case.panel.run} "
        f"--ask '{ask}' --check '{check}'"
    )
