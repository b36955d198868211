"""One filler reply, put together in the card's voice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from offbook.suite.filler.bank import in_form
from offbook.suite.filler.deck import Deck
from offbook.suite.filler.screen import Screen
from offbook.suite.filler.voice import Narrator, Voice
from offbook.text import count_words

SILENCE = "…"
"""The turn when everything else is ruled out."""

_WORDS_FOR_A_MANNER = 30
_MOST_NARRATION = 4


@dataclass(frozen=True, slots=True)
class _Draft:
    speech: tuple[str, ...] = ()
    narration: tuple[str, ...] = ()
    quoted: bool = False
    emoji: str = ""


class ReplyWriter:
    """Starts from the least that answers, and adds whatever the screen and the card allow."""

    def __init__(self, voice: Voice, screen: Screen, seed: int) -> None:
        self._voice = voice
        self._screen = screen
        bank, narrator = voice.bank, voice.narrator
        gestures = [
            in_form(gesture, narrator.form).format(their=narrator.possessive)
            for gesture in bank.gestures
            if narrator and (narrator.possessive is not None or "{their}" not in gesture)
        ]
        acknowledgements = [in_form(line, voice.informal) for line in bank.acknowledgements]
        self._gestures = Deck(gestures, seed, "gestures")
        self._manners = Deck(bank.manners, seed, "manners")
        self._acknowledgements = Deck(acknowledgements, seed, "acknowledgements")
        self._murmurs = Deck(bank.murmurs, seed, "murmurs")
        self._emoji = Deck(voice.emoji, seed, "emoji")

    def can_say(self, sentence: str) -> bool:
        return self._screen.allows_line(sentence) and self._sound(_Draft((sentence,)))

    def write(self, number: int, sentences: Sequence[str], *, again: bool) -> str:
        """Reply `number` of its history. `again` if its exchange has come up before."""
        voice = self._voice
        if not voice.speaks:
            draft = self._with_emoji(self._narration_only(number), number)
            return self._text(draft) if draft.narration else SILENCE

        lead = sentences[0]
        opening = lead if self.can_say(lead) else self._murmurs.draw(number, self.can_say)
        if opening is None:
            return SILENCE
        draft = _Draft((opening,))
        draft = self._first_sound(draft, [replace(draft, quoted=bool(voice.quotes))])
        # Unmarked narration could not be told from unquoted speech.
        if voice.narrator and (voice.narrator.marks[0] or draft.quoted):
            lines = self._narrations(voice.narrator, number, gestures=1)
            draft = self._first_sound(draft, [replace(draft, narration=(line,)) for line in lines])
        draft = self._with_emoji(draft, number)
        if again and (said := self._acknowledgements.draw(number, self._screen.allows_line)):
            draft = self._first_sound(draft, [replace(draft, speech=(said, *draft.speech))])
        for sentence in sentences[1:] if opening == lead else ():
            longer = replace(draft, speech=(*draft.speech, sentence))
            if not (self._screen.allows_line(sentence) and self._is_better(longer, draft)):
                break
            draft = longer
        return self._text(draft)

    def _narration_only(self, number: int) -> _Draft:
        voice = self._voice
        assert voice.narrator
        gestures = 2 if voice.bank.then and voice.words >= _WORDS_FOR_A_MANNER else 1
        draft = _Draft()
        for place in range(number * _MOST_NARRATION, (number + 1) * _MOST_NARRATION):
            lines = self._narrations(voice.narrator, place, gestures=gestures)
            drafts = [replace(draft, narration=(*draft.narration, line)) for line in lines]
            longer = self._first_sound(draft, drafts)
            if not draft.narration or self._is_better(longer, draft):
                draft = longer
        return draft

    def _narrations(self, narrator: Narrator, place: int, *, gestures: int) -> Iterator[str]:
        """One sentence of narration, then shorter forms of it."""
        voice, allowed = self._voice, self._screen.allows_line
        places = range(place * gestures, (place + 1) * gestures)
        drawn = [gesture for at in places if (gesture := self._gestures.draw(at, allowed))]
        if not drawn:
            return
        wordy = voice.words >= _WORDS_FOR_A_MANNER or not voice.speaks
        manner = (self._manners.draw(place, allowed) or "") if wordy else ""
        for subject in dict.fromkeys([narrator.subject, "" if narrator.marks[0] else None]):
            if subject is None:
                continue
            for gesture, how in (((voice.bank.then or "").join(drawn), manner), (drawn[0], "")):
                line = voice.bank.narration.format(subject=subject, gesture=gesture, manner=how)
                line = line.strip()
                if narrator.full_stop and allowed(line):
                    yield line[0].upper() + line[1:]
                if narrator.marks[0] and allowed(line[:-1]):
                    yield line[:-1]

    def _with_emoji(self, draft: _Draft, number: int) -> _Draft:
        emoji = self._emoji.draw(number, self._screen.allows_line)
        return self._first_sound(draft, [replace(draft, emoji=emoji)] if emoji else [])

    def _first_sound(self, otherwise: _Draft, drafts: Sequence[_Draft]) -> _Draft:
        return next(filter(self._sound, drafts), otherwise)

    def _sound(self, draft: _Draft) -> bool:
        text = self._text(draft)
        return self._voice.stated.allows(text) and self._screen.allows_turn(text)

    def _is_better(self, longer: _Draft, draft: _Draft) -> bool:
        """Nearer to the length of the card's own replies."""
        lengths = count_words(self._text(longer)) + count_words(self._text(draft))
        return lengths <= 2 * self._voice.words and self._sound(longer)

    def _text(self, draft: _Draft) -> str:
        voice = self._voice
        space = voice.bank.space
        pieces = []
        if draft.narration and voice.narrator:
            pieces.append(space.join(draft.narration).join(voice.narrator.marks))
        if draft.speech:
            speech = space.join(draft.speech)
            pieces.append(speech.join(voice.quotes) if draft.quoted and voice.quotes else speech)
        text = space.join([*pieces, draft.emoji]).strip()
        return {"lower": text.lower(), "upper": text.upper(), None: text}[voice.case]
