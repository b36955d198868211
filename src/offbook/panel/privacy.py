"""What `--keep failures` leaves of a panel: the conversations that findings quote, and no others.

A reviewer can repeat its conversation in anything that it writes, so its words go with it.
"""

from collections.abc import Sequence

from offbook.panel.results import Concern, Finding, Panel, Quote, Review, Transcript

NOT_KEPT = "(not kept)"
NOTICE = (
    "Since `keep` is not `all`, conversations that no finding quotes are left out, with their "
    "reviewers' words."
)


def only_failures(panel: Panel) -> Panel:
    quoted: dict[str, list[Quote]] = {review.reviewer: [] for review in panel.reviews}
    for voice in (voice for finding in panel.findings for voice in finding.voices):
        quoted.setdefault(voice.reviewer, []).append(voice.concern.quote)
    silenced = {
        review.reviewer
        for review in panel.reviews
        if not all(_is_quoted(each, quoted[review.reviewer]) for each in review.transcripts)
    }
    if not silenced:
        return panel
    # A server's complaint can repeat what it was sent.
    problems = [p for each in panel.reviews if each.reviewer in silenced for p in each.problems]
    return panel.model_copy(
        update={
            "reasons": tuple(_without(problems, reason) for reason in panel.reasons),
            "reviews": tuple(
                _review(each, quoted[each.reviewer]) if each.reviewer in silenced else each
                for each in panel.reviews
            ),
            "findings": tuple(_finding(each, silenced) for each in panel.findings),
            "notices": tuple(dict.fromkeys((*panel.notices, NOTICE))),
        }
    )


def _without(problems: Sequence[str], reason: str) -> str:
    for problem in problems:
        reason = reason.replace(problem, NOT_KEPT)
    return reason


def _is_quoted(transcript: Transcript, quotes: Sequence[Quote]) -> bool:
    return any(_is_from(quote, transcript) for quote in quotes)


def _is_from(quote: Quote, transcript: Transcript) -> bool:
    return bool(quote.exchanges) and transcript.exchanges[: len(quote.exchanges)] == quote.exchanges


def _review(review: Review, quoted: Sequence[Quote]) -> Review:
    """Each list keeps its length where it can, since reports count them."""
    kept = [each for each in review.transcripts if _is_quoted(each, quoted)]

    def stays(quote: Quote) -> bool:
        return quote.source is not None or any(_is_from(quote, each) for each in kept)

    words = ("problems", "questions", "absences", "dropped", "lookups")
    return review.model_copy(
        update={field: (NOT_KEPT,) * len(getattr(review, field)) for field in words}
        | {
            "transcripts": tuple(
                each if each in kept else Transcript(broke_off=each.broke_off and NOT_KEPT)
                for each in review.transcripts
            ),
            "concerns": tuple(_concern(each) for each in review.concerns if stays(each.quote)),
            "strengths": tuple(
                each.model_copy(update={"summary": NOT_KEPT})
                for each in review.strengths
                if stays(each.quote)
            ),
        }
    )


def _concern(concern: Concern) -> Concern:
    """One that quotes a conversation was written with no other in view."""
    if concern.quote.source is None:
        return concern
    return concern.model_copy(update={"summary": NOT_KEPT, "reason": NOT_KEPT})


def _finding(finding: Finding, silenced: set[str]) -> Finding:
    voices = tuple(
        voice.model_copy(update={"concern": _concern(voice.concern)})
        if voice.reviewer in silenced
        else voice
        for voice in finding.voices
    )
    if voices == finding.voices:
        return finding
    # The frontier pack read those words, and can repeat them.
    ruling = finding.ruling and finding.ruling.model_copy(update={"reason": NOT_KEPT})
    return finding.model_copy(update={"voices": voices, "ruling": ruling})
