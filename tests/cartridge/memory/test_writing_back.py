import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.cartridge.memory import Memories
from offbook.cartridge.memory.claims import claim_of
from offbook.cartridge.memory.extraction import Note, told_in
from offbook.cartridge.memory.rewording import as_recalled
from offbook.cartridge.reading import read_cartridge
from offbook.errors import CartridgeError, InputError
from tests.cartridge.memory.talking import bytes_under, contents, history_of, tell
from tests.support.cartridges import write_cartridge


@pytest.mark.parametrize(
    ("turn", "kind", "content"),
    [
        ("Oh, my sister is called Ines, by the way!", "fact", "My sister is called Ines."),
        ("Since I'm diabetic, what should I pack?", "fact", "I'm diabetic."),
        ("Remember that the gate code is 4471", "fact", "The gate code is 4471."),
        ("i dont like spicy food. What about you?", "preference", "I don't like spicy food."),
        ("Not a fan of crowds, honestly.", "preference", "I am not a fan of crowds."),
        ("No, the toll is five shillings, not four.", "correction", "The toll is five shillings."),
        ("Could you please be more direct?", "communication", "Be more direct."),
        ("I'm trying to fix the bilge pump.", "task", "I'm trying to fix the bilge pump."),
        ("My dog died yesterday.", "moment", "My dog died yesterday."),
        ("猫が好きです。", "preference", "猫が好きです"),
        ("Me llamo Ana.", "fact", "Me llamo Ana"),
        ("Remember: mam na imię Kasia i lubię koty.", "fact", "Mam na imię Kasia i lubię koty."),
        ("Remember: the timeout = 30", "fact", "The timeout = 30."),
        ("My blood type is AB-.", "fact", "My blood type is AB-."),
        ("I take 5 mg of warfarin.", "fact", "I take 5 mg of warfarin."),
        ("Remember: मेरा नाम राज है।", "fact", "मेरा नाम राज है।"),
    ],
)
def test_what_a_user_tells_is_there_in_the_next_session(cartridge, sam, turn, kind, content):
    tell(sam, turn)

    assert [(m.kind, m.content) for m in Memories(cartridge, "Sam").all()] == [(kind, content)]


def test_a_loss_is_more_significant_and_more_painful_than_a_taste(sam):
    taste, loss = (m.psychometrics for m in tell(sam, "I love jazz.", "My dog died yesterday."))

    assert loss.significance > taste.significance
    assert loss.valence < 0 < taste.valence


def test_clauses_are_kept_apart_and_a_pronoun_is_resolved(sam):
    tell(sam, "I live in Leeds and work as a nurse.", "I've got a dog.", ">Oh?", "His name is Pip.")

    assert contents(sam) == [
        "I live in Leeds.",
        "I work as a nurse.",
        "I've got a dog.",
        "My dog's name is Pip.",
    ]


def test_small_talk_play_and_the_characters_words_leave_no_file(sam):
    tell(
        sam,
        "I'm fine, thanks.",
        ">My sister is called Maud. I love jazz.",
        "What is my sister called?",
        "Suppose I live in Paris.",
        "I'm a millionaire. Just kidding!",
        "*I have a sword in my hand* Stand back!",
        "```\nI love recursion\n```",
        'He said "I am allergic to cats" and left.',
        "Don't remember this, but I have a criminal record.",
    )

    assert not sam.folder.exists()


@pytest.mark.parametrize(
    ("turns", "left"),
    [
        ("I live in Leeds.|I live in York.", "I live in York."),
        ("My wife and I live in Leeds.|We moved to York.", "We moved to York."),
        ("My sister is called Ines.|No, it's Inez, not Ines.", "My sister is called Inez."),
        ("I'm allergic to nuts.|I'm allergic to eggs, not nuts.", "I'm allergic to eggs."),
        ("I'm a nurse.|Actually, I'm a doctor.", "I'm a doctor."),
        ("My exam is on Monday.|That's wrong. My exam is on Friday.", "My exam is on Friday."),
        ("My car is red.|No, my car is blue.", "My car is blue."),
        ("I have two kids.|Sorry, I have three kids.", "I have three kids."),
        ("I love jazz.|I don't like jazz any more.", "I don't like jazz any more."),
        ("I prefer tea to coffee.|I prefer coffee to tea.", "I prefer coffee to tea."),
        ("My birthday is 3/4.|My birthday is 4/3.", "My birthday is 4/3."),
        ("I have a dog.|I don't have a dog any more.", "I don't have a dog any more."),
        ("My son loves peas.|My son hates peas now.", "My son hates peas now."),
        ("Call me Sam.|Call me Captain.", "Call me Captain."),
        ("Vivo en Madrid.|Vivo en Sevilla.", "Vivo en Sevilla"),
        ("I'm fixing the pump.|That worked!", "I'm fixing the pump. This was solved."),
    ],
)
def test_a_correction_replaces_the_old_fact(sam, turns, left):
    old, new = tell(sam, *turns.split("|"))

    assert contents(sam) == [left]
    assert new.replaces == (old.id,)
    assert sam.all(outdated=True) == (old, new)


def test_a_later_conversation_corrects_what_the_character_brings_up(sam):
    tell(sam, "I drive a Volvo.", "I'm a mother.")

    tell(sam, "Hello.", ">Are you a nurse?", "No, I'm a doctor.", conversation="two")
    tell(sam, "Hello.", ">How is the Volvo?", "No, I drive a Saab.", conversation="three")

    assert contents(sam) == ["I'm a mother.", "I'm a doctor.", "I drive a Saab."]


@pytest.mark.parametrize(
    "turns",
    [
        "My name is Bob.|My name is hard to spell.",
        "My birthday is on 3 May.|My birthday is coming up.",
        "I live in Leeds.|I live in a flat.",
        "I love cats.|I don't have a cat.",
        "I have a dog.|I hate dogs.",
        "I'm a doctor.|I don't have a doctor.",
        "I love my cat.|My cat hates me.",
        "My dog hates my cat.|My cat loves my dog.",
        "I use vitamin D.|I don't use vitamin A.",
        "I work at the bakery.|I work at night.",
        "My friend is called Ana.|My friend is called Bo.",
        "I love jazz.|>You love jazz. And coffee?|No, I love tea.",
        "I have a dog.|>So you have a dog.|Actually, I have a cat too.",
        "I'm allergic to nuts.|>No nuts, then.|Actually I'm allergic to eggs.",
        "I love hot curry.|I keep bees.|>Is it hot out?|It's cold, not hot.",
    ],
)
def test_what_is_not_corrected_stands(sam, turns):
    first, *_ = tell(sam, *turns.split("|"))

    assert first in sam.all()


def test_a_repeat_is_kept_once(sam):
    [first] = tell(sam, "I'm a nurse.")

    assert tell(sam, "I am a nurse!", conversation="two") == []
    assert sam.add("I’m a nurse") == first


@pytest.mark.parametrize(
    "turns", ["My balance is -50.|My balance is 50.", "My blood type is A+.|My blood type is A-."]
)
def test_another_sign_is_no_repeat(sam, turns):
    assert len(tell(sam, *turns.split("|"))) == 2


def test_a_long_sentence_is_kept_on_request(sam):
    route = f"The way is {'left, then right, ' * 40}and home."

    assert [memory.content for memory in tell(sam, f"Remember: {route}")] == [route]


def test_a_history_that_is_sent_again_undoes_no_correction_or_forgetting(sam):
    turns = ("I live in Leeds.", "I live in York.", "I love jazz.")
    *_, jazz = tell(sam, *turns)
    sam.forget([jazz.id])

    assert sam.remember(history_of(*turns), "one") == ()
    assert sam.remember(history_of(turns[0], turns[2], "Hello."), "trimmed") == ()
    assert contents(sam) == ["I live in York."]


def test_a_user_can_go_back_to_what_they_first_said(sam):
    for city in ("Leeds", "York", "Leeds"):
        tell(sam, f"I live in {city}.", conversation=f"opened with {city}")

    assert contents(sam) == ["I live in Leeds."]


@pytest.mark.parametrize(
    "secret",
    [
        "My password is hunter2.",
        "Remember that my PIN is 4821.",
        "Remember that my key is abc123xyz.",
        "Remember that my token is abcdefgh.",
        f"Remember this: AIza{'Sy-a_' * 7}.",
        f"I use sk-{'a1' * 12} for work.",
        "My card is 4111 1111 1111 1111.",
        "My database is postgres://sam:hunter@db/main.",
        "My password is on the fridge. Remember that it is hunter2.",
        "Recuerda que mi contraseña es gato.",
        "私のパスワードはねこです。",
    ],
)
def test_a_credential_is_not_remembered_and_leaves_no_hash(cartridge, tmp_path, secret):
    told, untold = (Memories(cartridge, "Sam", tmp_path / name) for name in "ab")

    tell(told, f"I keep bees. {secret}")
    tell(untold, "I keep bees. My password is another.")

    assert contents(told) == ["I keep bees."]
    assert len({next(m.folder.glob("*.heard")).read_bytes() for m in (told, untold)}) == 1
    with pytest.raises(InputError, match="key or a password"):
        told.add(secret)
    assert secret.encode() not in bytes_under(told.folder)


def test_talk_of_keys_is_not_taken_for_one(sam):
    turns = ["My password manager is Bitwarden.", "My key is under the mat."]

    assert [memory.content for memory in tell(sam, *turns)] == turns


def test_a_cartridge_with_no_memory_layer_remembers_nothing(tmp_path):
    cartridge = read_cartridge(write_cartridge(tmp_path, records=(), layers=["persona"]))
    sam = Memories(cartridge, "Sam")

    assert tell(sam, "I keep bees.") == []
    with pytest.raises(CartridgeError, match="no memory layer"):
        sam.add("I keep bees.")


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ("I live in Leeds and work as a nurse.", "Sam lives in Leeds and works as a nurse."),
        ("I’m vegan, and I don’t cook.", "Sam is vegan, and Sam doesn't cook."),
        ("I lost my job.", "Sam lost Sam's job."),
        ('I love "My Way" by Sinatra.', 'Sam loves "My Way" by Sinatra.'),
        ("I study World War I.", "Sam studies World War I."),
        ("You hurt my feelings.", "You hurt Sam's feelings."),
        ("Don't call me skipper.", "Sam does not want to be called skipper."),
        ("Be brief with me.", "Sam asked of you: Be brief with Sam."),
        ("The gate is red.", "Sam said: “The gate is red.”"),
        ("Sam keeps bees.", "Sam keeps bees."),
        ("No me gusta el té", "Sam said: “No me gusta el té”"),
        ("I cani sono belli", "Sam said: “I cani sono belli”"),
    ],
)
def test_a_prompt_shows_a_memory_as_the_users(content, shown):
    assert as_recalled(content, "Sam") == shown


PIECES = (
    "I|I'm|I've|my|My|me|we|and|but|not|no|No,|actually|love|live in|is|is called|sister|she|her|"
    "call me|remember that|been|Leeds|4|,|.|?|!|\"|*|`|\n|:|it's|私の|好き|İ|ß|\ud800|\x1b"
)
TURNS = st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=12).map(" ".join)


@given(TURNS, TURNS)
def test_any_turn_gives_notes_that_can_be_stored_and_repeat_themselves(turn, previous):
    for note in told_in(f"Remember that {turn}", previous) + told_in(turn, previous):
        if isinstance(note, Note):
            claim = claim_of(note.content)
            assert note.content.encode().strip()
            assert claim.repeats(claim) and not claim.outdates(claim)


@given(TURNS, st.text("Xx\\1{}'. ", min_size=1))
def test_rewording_names_the_user_and_loses_no_other_name_or_number(content, name):
    shown = as_recalled(content, name)

    assert name in shown
    assert [shown.count(w) for w in ("Leeds", "4")] == [content.count(w) for w in ("Leeds", "4")]
