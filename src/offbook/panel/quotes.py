"""Verifying a quote: it must be in the part that was read, or in the character's replies."""

from collections.abc import Sequence

from offbook.checks.judges.rubric.fencing import as_data, is_substantial
from offbook.panel.forms import Text
from offbook.panel.locating import places_of
from offbook.panel.prompts import CHARACTER
from offbook.panel.results import Exchange, Quote
from offbook.panel.seats import Seat
from offbook.panel.splitting import Part
from offbook.panel.target import Source
from offbook.text import Span, count_words, sentence_spans

_MOST_OFFERED = 250  # Services limit an enum's size.
_OFFERED_CHARS = 14_000
_QUOTE_CHARS = 400


def quote_field(seat: Seat, part: Part, exchanges: Sequence[Exchange] = ()) -> Text:
    """A local model chooses among the sentences, since small ones can seldom copy one."""
    hint = "one sentence, copied exactly"
    texts = [excerpt.text for excerpt in part] + [each.reply for each in exchanges]
    if not seat.local or sum(map(len, texts)) > 2 * _OFFERED_CHARS:
        return Text(hint, _QUOTE_CHARS)
    sentences = (as_data(text[start:end]) for text in texts for start, end in sentence_spans(text))
    offered = tuple(each for each in dict.fromkeys(sentences) if count_words(each) > 1)
    few_enough = len(offered) <= _MOST_OFFERED and sum(map(len, offered)) <= _OFFERED_CHARS
    return Text(hint, _QUOTE_CHARS, offered if few_enough else ())


def verified(said: str, part: Part, exchanges: Sequence[Exchange] = ()) -> Quote | None:
    """A reviewer's own words do not count."""
    if len(said) == _QUOTE_CHARS:
        said = said.rpartition(" ")[0] or said  # The schema's limit may have cut its last word.
    for excerpt in part:
        if span := _found(said, excerpt.shown):
            return Quote.of(excerpt.source, excerpt.start + span[0], excerpt.start + span[1])
    for count, exchange in enumerate(exchanges, start=1):
        if span := _found(said, Source(CHARACTER, exchange.reply)):
            start, end = span
            so_far = tuple(exchanges[:count])
            return Quote(text=exchange.reply[start:end], start=start, end=end, exchanges=so_far)
    return None


def _found(said: str, source: Source) -> Span | None:
    """A reviewer may copy the label that stood before the text, too."""
    wordings = dict.fromkeys((said, said.removeprefix(f"{as_data(source.name)}:")))
    places = (span for each in wordings for span in places_of(each, source.text))
    return next((span for span in places if is_substantial(span, source.text)), None)
