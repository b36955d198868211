"""Where one statement holds several claims: list items, and the halves of a compound sentence."""

import re
from collections.abc import Sequence
from itertools import pairwise

from offbook.character.instructions.lexicon import groups_of, pattern
from offbook.character.instructions.people import Marked
from offbook.character.instructions.rules import is_order
from offbook.text import Span, count_words

_GAP = r"""(?: \s*[,;，；、]\s*(?:(?:and|but|or|yet|while|with)\s+)? | \s+\+\s+
        | (?<=["”])\+(?=["“])
    | \s+(?:and|but|or|with)\s+ )"""
_ENCLOSED = r"<quoted>|\([^()]{0,200}\)|（[^（）]{0,200}）|\d,\d"
_NEW_CLAUSE = r"(?:<S>|<P>|<U>|s?he\b|(?:<adverb>\s+)?<finite>\b)"
_NEW_ORDER = r"<imperative>\s+\S+"
_HAS_VERB = r"\b<finite>\b|<S>['’]|<S>\s+\w|^<imperative>\b"
_DEPENDENT = r"""<start>(?:despite|although|though|while|as|since|because|after|before|once
        |however|with|in|at|on|for|to|by
    |\w+ing)\b"""
_CONDITIONAL = r"\b(?:if|when|whenever|unless)\b|たら|場合|如果|当"
_OPENS_LIST = (
    r"(?:\b(?:is|are|am|be|has|have)|<S>['’](?:re|m|s))\s+(?!not\b|no\b|an?\b|the\b)(?:\S+\s+)?\S+$"
)
_SHORT_ITEM = 4
_ONE_THING = {"age", "height", "colour", "name", "birthday", "home", "origin", "place", "species"}


def claims_in(marked: Marked, anchors: Sequence[Span]) -> list[Span]:
    """The spans of the statement's text that are a claim each.

    `anchors` are the facts and rules found in it: two are kept apart where a gap lies between
    them, and none is cut through.
    """
    text = marked.text
    hidden = pattern(_ENCLOSED).sub(
        lambda found: (
            f"{found[0][0]}{'_' * (len(found[0]) - 2)}{found[0][-1]}"
            if found[0][0] in '"“'
            else "_" * len(found[0])
        ),
        text,
    )
    gaps = [
        gap.span()
        for gap in pattern(_GAP).finditer(hidden)
        if gap.start() > 0 and gap.end() < len(text)
        if not any(start < gap.start() and gap.end() < end for start, end in anchors)
    ]
    if marked.statement.label and _ONE_THING & {*groups_of("labels", marked.label)}:
        return [(0, len(text))]
    if pattern(_CONDITIONAL).search(hidden) and (is_order(text) or not anchors):
        cuts = {gap for gap in gaps if ";" in text[slice(*gap)]}
    else:
        cuts = {*_list_gaps(text, gaps), *_clause_gaps(text, gaps)}
        for (_, left), (right, _) in pairwise(sorted(anchors)):
            between = [gap for gap in gaps if left <= gap[0] and gap[1] <= right + 1]
            if between and cuts.isdisjoint(between):
                with_comma = [gap for gap in between if re.search("[,，、]", text[slice(*gap)])]
                cuts.add((with_comma or between)[-1])
    edges = [0, *(edge for gap in sorted(cuts) for edge in gap), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _list_gaps(text: str, gaps: list[Span]) -> list[Span]:
    """The gaps in "curt, fair, dry" and in "She is curt, fair and dry"."""
    marks = [gap for gap in gaps if re.search(r"[,;，；、+]", text[slice(*gap)])]
    if not gaps:
        return []
    edges = [0, *(edge for gap in marks for edge in gap), len(text)]
    items = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    is_sentence = pattern(_HAS_VERB).search(items[0]) or (
        pattern(_DEPENDENT).match(items[0]) and count_words(items[0]) > 2
    )
    short = sum(count_words(item) <= _SHORT_ITEM for item in items)
    if marks and not is_sentence and (text[0] in '"“' or 3 * short > 2 * len(items)):
        return [] if re.search(r"[はをが是的][^、，]*[、，]", text) else marks
    for first, gap in enumerate(gaps[:3]):
        if pattern(_OPENS_LIST).search(text, 0, gap[0]):
            return _run_of_short_items(text, gaps[first:])
    return []


def _run_of_short_items(text: str, gaps: list[Span]) -> list[Span]:
    run = []
    for gap, (end, _) in pairwise([*gaps, (len(text), 0)]):
        item = text[gap[1] : end]
        if count_words(item) > _SHORT_ITEM or re.search(r"\b(?:or|with)\b", text[slice(*gap)]):
            break
        run.append(gap)
    return run


def _clause_gaps(text: str, gaps: list[Span]) -> list[Span]:
    cuts: list[Span] = []
    start = 0
    ordered = is_order(text)
    for gap in gaps:
        joint, left = text[slice(*gap)].strip(), text[start : gap[0]]
        if re.search(r"\b(?:or|with)$", joint):
            continue
        follows = pattern(_NEW_CLAUSE).match(text, gap[1]) or (
            ordered and pattern(_NEW_ORDER).match(text, gap[1])
        )
        if not follows and joint not in ";；":
            continue
        # An opening phrase ("Despite this, ...") and a subject ("His hair, now grey, is ...")
        # are not claims.
        main = left.partition(",")[2] if pattern(_DEPENDENT).match(left) else left
        complete = bool(cuts) or pattern(_HAS_VERB).search(main.strip())
        # "Never swear, use slang or shout" is all forbidden.
        carried = (
            joint == ","
            and pattern("<never>").search(left)
            and not pattern("<never>|always").match(text, gap[1])
        )
        is_object = joint == "and" and pattern(
            r"(?:<S>|<P>|<U>)(?!\s+(?:\w+\s+)?<finite>\b)"
        ).match(text, gap[1])
        if joint in ";；" or (complete and not carried and not is_object):
            cuts.append(gap)
            start = gap[1]
    return cuts
