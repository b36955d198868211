import html
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.character.reading import read_card
from offbook.report.plain import printable
from offbook.studio.drafts.typed import as_typed, as_typed_list
from tests.character import card_files as made
from tests.character.card_files import saved
from tests.support.cartridges import write_cartridge
from tests.support.studio import HOSTILE, open_studio, words_of

LORE = """\
lore:
  - {keys: [hive], content: There are nine hives.}
  - {keys: [wax], content: Wax is dear., constant: true}
  - {keys: [honey], content: It is heather honey., enabled: false}
  - {keys: [queen], secondaryKeys: [swarm], selective: true, content: She is marked blue.}
  - {keys: [smoke], content: She burns pine cones.}
"""


def hidden(page, name):
    return html.unescape(re.search(f'name="{name}" value="([^"]*)"', page)[1])


def opened(studio, card="mabel.yaml"):
    """Posts as the editor would, having been opened now."""
    base = hidden(studio.html("/edit", card=card), "base")
    return lambda action, boxes=None, status=200, **more: studio.post(
        f"/edit/{action}", status, card=card, base=base, **(boxes or {}), **more
    )


def messages_in(answer):
    shown = re.findall(
        r'"speaker">(\w+)</span><pre[^>]*>\n(.*?)</pre>', answer["parts"]["preview"], re.S
    )
    return [{"role": role, "content": html.unescape(text)} for role, text in shown]


@pytest.mark.parametrize("app", ["plain", "sillytavern"])
def test_the_preview_of_unsaved_text_is_what_the_command_gives_once_it_is_saved(bench, app):
    bench.card.write_text(before := bench.card.read_text() + LORE)
    options = {"model": "openai:scripted", "base_url": bench.server.url, "context_tokens": 700}
    with open_studio(bench.folder, app=app, **options) as studio:
        post, boxes = opened(studio), {"scenario": HOSTILE, "depthNote": "Hum, {{char}}."}
        answer = post("preview", boxes, exchanges=20, ask="Any smoke?")
        assert bench.card.read_text() == before
        post("save", boxes)
    asked = ["--app", app, "--context-tokens", 700, "--depth", 20, "--ask", "Any smoke?"]
    prompt = bench.json("prompt", bench.card, *bench.model, *asked)
    assert messages_in(answer) == prompt["messages"] and HOSTILE not in answer["parts"]["preview"]
    said = words_of(answer["parts"]["preview"])
    assert (
        f"about {prompt['tokens']} of the model's 700 tokens Card {prompt['card_tokens']}" in said
    )
    assert "This is an estimate" in said and prompt["dropped"][1] in said


def test_a_card_that_does_not_fit_is_still_shown(bench):
    options = {"model": "openai:scripted", "base_url": bench.server.url, "context_tokens": 400}
    with open_studio(bench.folder, **options) as studio:
        answer = opened(studio)("preview", {"personaPrompt": "She hums. " * 200})
    assert "It does not fit" in answer["parts"]["preview"] and len(messages_in(answer)) == 2


def test_each_lore_entry_says_why_it_fires_or_does_not(studio, bench):
    bench.card.write_text(bench.card.read_text() + LORE)
    answer = opened(studio)("preview", ask="Does the queen like honey, smoke or beehives?")
    assert (
        "2 of 5 lore entries fire ✓ In wax It is always on. ✓ In smoke Your message has “smoke”. "
        "Out hive Your message has “hive” only inside a longer word. Out honey It is turned off. "
        "Out queen The chat has “queen”, but it must also have one of “swarm”."
    ) in words_of(answer["parts"]["preview"])


def test_what_was_not_touched_keeps_its_bytes(studio, bench):
    card = made.v2(description="One.\r\nTwo\u202e.\r\n", scenario="A\r\nB\nC", tags=["a, b"])
    path = saved(bench.folder, card)
    boxes = {"personaPrompt": "One.\r\nNew.\r\nTwo\\u202e!\r\n", "scenario": "A\r\nB\r\nC"}
    answer = opened(studio, path.name)("save", boxes | {"tags": "a, b, c"})
    card["data"] |= {"description": "One.\r\nNew.\r\nTwo\u202e!\r\n", "tags": ["a, b", "c"]}
    assert path.read_text() == json.dumps(card) and answer["said"] == "Saved."


@settings(max_examples=30)
@given(*[st.text("ab\r\n\u2028\x07", max_size=8)] * 2)
def test_a_box_shows_what_was_typed_into_it(original, other):
    assert as_typed(printable(original), original) == original
    assert printable(as_typed(printable(other), original)) == printable(other)


def test_keys_split_at_commas_outside_patterns():
    assert as_typed_list("weir,, /a{1,2}/i ,堰、橋", ()) == ("weir", "/a{1,2}/i", "堰", "橋")


def test_entries_and_greetings_are_added_and_removed(studio, bench):
    bench.card.write_text(bench.card.read_text() + LORE)
    boxes = {
        "lore.0.remove": "1",
        "lore.2.enabled": "1",
        "lore.6.keys": "veil, hat",
        "lore.6": "Torn.",
    }
    answer = opened(studio)("save", boxes | {"lore.5": "", "alternateGreetings.0": "Hush."})
    character = read_card(bench.card).character
    keys = [entry.keys for entry in character.lore.entries if entry.enabled]
    assert keys == [("wax",), ("honey",), ("queen",), ("smoke",), ("veil", "hat")]
    assert character.alternate_greetings == ("Hush.",)
    assert answer["go"] == "/edit?card=mabel.yaml&saved=1"


@pytest.mark.parametrize(
    ("boxes", "said"),
    [
        ({"name": " "}, "Name is empty"),
        ({"depthNote": "Hum.", "depthNote.depth": "-1"}, "Depth note: depth is"),
        ({"lore.0": "x", "lore.0.insertion_order": "soon"}, "Lore entry 1: insertion order should"),
    ],
)
def test_a_bad_value_is_named_and_nothing_is_saved(studio, bench, boxes, said):
    before = bench.card.read_text()
    assert opened(studio)("save", boxes, 400)["problem"].startswith(said)
    assert bench.card.read_text() == before


def test_a_cartridges_persona_is_edited_without_its_records(studio, bench):
    folder = write_cartridge(
        bench.folder / "orla", [{"type": "persona", "content": "Never swims."}]
    )
    post = opened(studio, "orla")
    shown = messages_in(post("preview", {"personaPrompt": "Rows."}))
    assert "Rows.\n\nNever swims." in shown[0]["content"]
    assert "version" in post("save", {"personaPrompt": "Rows."})["parts"]
    assert read_card(folder / "persona.yaml").character.persona_prompt == "Rows."


def edit_elsewhere(bench, old, new):
    bench.card.write_text(bench.card.read_text().replace(old, new))
    return bench.card.read_text()


def choice_in(answer):
    return hidden(answer["parts"]["elsewhere"], "choice")


def test_an_edit_made_elsewhere_is_shown_and_both_can_be_kept(studio, bench):
    post, mine = opened(studio), {"greeting": "Hush."}
    theirs = edit_elsewhere(bench, "green", "grey")
    said = words_of(post("preview", mine)["parts"]["elsewhere"])
    assert "Added: Mabel is a beekeeper. She has grey eyes." in said and "Added: Hush." in said
    choice = choice_in(post("save", mine))
    assert bench.card.read_text() == theirs
    theirs = edit_elsewhere(bench, "grey", "blue")
    choice = choice_in(post("save", mine, choice=choice))
    assert bench.card.read_text() == theirs
    post("save", mine, choice=choice)
    assert bench.card.read_text() == theirs.replace("Mind the hives, neighbour.", "Hush.")


@pytest.mark.parametrize("keeps_mine", [True, False])
def test_when_both_changed_one_field_neither_version_is_lost(studio, bench, keeps_mine):
    post, boxes = opened(studio), {"greeting": "Hush."}
    theirs = edit_elsewhere(bench, "Mind the hives, neighbour.", "Shoo.")
    refusal = post("save", boxes)
    assert "You both changed: Greeting" in refusal["parts"]["elsewhere"]
    post("save", boxes, choice=choice_in(refusal) if keeps_mine else "apart")
    mine = theirs.replace("Shoo.", "Hush.")
    copy = bench.folder / ("mabel-other.yaml" if keeps_mine else "mabel-mine.yaml")
    wanted = (mine, theirs) if keeps_mine else (theirs, mine)
    assert (bench.card.read_text(), copy.read_text()) == wanted


def test_a_new_comment_is_no_obstacle_and_a_deleted_card_loses_no_draft(studio, bench):
    post = opened(studio)
    edit_elsewhere(bench, "id: mabel", "id: mabel  # hers")
    assert post("save", {"scenario": "June."})["said"] == "Saved."
    assert "# hers" in bench.card.read_text()
    bench.card.unlink()
    assert choice_in(post("save", {"greeting": "Hush."})) == "apart"
    post("save", {"greeting": "Hush."}, choice="apart")
    assert read_card(bench.folder / "mabel-mine.json").character.greeting == "Hush."


def both_payloads(**data):
    cards = {b"chara\0": made.v2(**data), b"ccv3\0": made.v3(**data)}
    return made.png_with(*(made.chunk(b"tEXt", k + made.encoded(v)) for k, v in cards.items()))


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("bad.yaml", '\ufeff# Hers.\r\npersonaPrompt: Rows.\r\nname: ""\r\n', 3),
        ("bad.png", both_payloads(name=""), 5),
        ("bad.charx", made.zipped({"card.json": made.v3(name="")}), 5),
    ],
    ids=["yaml", "png", "charx"],
)
def test_an_invalid_card_opens_and_is_mended(studio, bench, name, content, line):
    path = saved(bench.folder, content, name)
    before, page = path.read_bytes(), studio.html("/card", card=name)
    assert f"line {line}: " in page and "name is empty" in page
    source = html.unescape(re.search("<textarea[^>]*>\n(.*)</textarea>", page, re.S)[1])
    form, mended = {"card": name, "stamp": hidden(page, "stamp")}, source.replace('""', '"Maud"')
    assert "name is empty" in studio.post("/edit/mend", 400, source=source, **form)["problem"]
    stale = studio.post("/edit/mend", 400, source=mended, **form | {"stamp": "old"})
    assert "changed elsewhere" in stale["problem"] and path.read_bytes() == before
    studio.post("/edit/mend", source=mended, **form)
    assert read_card(path).character.name == "Maud"
    if name == "bad.yaml":
        assert path.read_bytes() == before.replace(b'""', b'"Maud"')
    if name == "bad.png":
        assert made.cards_in(path) == {"chara": made.v2(), "ccv3": made.v3()}


def test_in_a_browser_a_dropped_card_is_edited_saved_and_guarded(page, bench):
    page.goto("/")
    dropped = page.evaluate_handle(
        """(text) => { const all = new DataTransfer();
        all.items.add(new File([text], "Maud.json")); return all; }""",
        json.dumps(card := made.v2(scenario="Fog.\r\nDusk.")),
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    page.wait_for_url("**/card?card=maud.json")
    page.goto("/edit?card=maud.json&field=greeting")
    page.wait_for_selector("[name=greeting]:focus")
    page.keyboard.insert_text("Ahoy. ")
    page.get_by_role("button", name="Add a lore entry").click()
    page.locator("[name='lore.0.keys']:focus").fill("ramp")
    page.fill("[name='lore.0']", "It is oak.")
    page.wait_for_selector("#preview pre:has-text('It is oak.')")
    page.keyboard.press("Control+s")
    page.wait_for_selector("#saved:visible")
    path = bench.folder / "maud.json"
    texts = read_card(path).character.texts()
    assert (texts["scenario"], texts["lore.0"]) == (card["data"]["scenario"], "It is oak.")
    assert "Ahoy." in texts["greeting"]

    page.fill("[name=personality]", "Dry.")
    path.write_text(path.read_text().replace("oak", "elm"))
    page.wait_for_selector("#elsewhere .ins:has-text('It is elm.')")
    warnings = []
    page.once("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Cards").click(no_wait_after=True)
    with page.expect_navigation():
        page.get_by_role("button", name="Save both sets of changes").click()
    texts = read_card(path).character.texts()
    assert (warnings, texts["personality"], texts["lore.0"]) == (
        ["beforeunload"],
        "Dry.",
        "It is elm.",
    )


def test_public_cards_of_other_apps_open_preview_and_save(studio, bench, shared_data):
    for name in ("lorebook-test.charx", "testbot.byaf", "assistant.yaml"):
        source = shared_data / "cards" / name
        path = saved(bench.folder, source.read_bytes(), source.name)
        before, post = read_card(path).character, opened(studio, path.name)
        answer = post("preview", {"greeting": "Hush."})
        assert not answer["parts"]["elsewhere"].strip(), source
        assert messages_in(answer)[-1]["content"] == "Hush."
        assert "version" in post("save", {"greeting": "Hush."})["parts"]
        assert read_card(path).character == before.model_copy(update={"greeting": "Hush."})


def test_opening_the_editor_again_asks_a_restarted_server_for_its_size(studio, bench):
    for size in (2048, 4096):
        bench.server.routes["/v1/models"] = {"data": [{"id": "scripted", "max_model_len": size}]}
        assert f"{size:,} tokens" in opened(studio)("preview", first="1")["parts"]["preview"]
