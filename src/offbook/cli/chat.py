"""`offbook chat`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from offbook.cli import options
from offbook.cli.output import console, print_json, say, warn
from offbook.errors import RunError

if TYPE_CHECKING:
    from offbook.report.chatting.dialogue import Dialogue


@click.command(short_help="Talk to a card or a cartridge.")
@options.character
@click.option(
    "--say",
    "said",
    multiple=True,
    metavar="TEXT",
    help="Send this turn, print the reply and leave; repeatable.",
)
@click.option("--resume", is_flag=True, help="Continue this user's latest conversation.")
@click.option("--conversation", metavar="NAME", help="Continue the conversation of this name.")
@click.option("--list", "listing", is_flag=True, help="List this user's saved conversations.")
@click.option("--show-retrieved", is_flag=True, help="Show what each turn retrieves.")
@options.model
@options.app
@click.option(
    "--user", metavar="NAME", help="The name for {{user}}, and whose memories.  [default: User]"
)
@click.option("--greeting", type=int, metavar="N", help="0 is the main one, 1 the next.")
@options.lore
@click.option("--seed", type=int, metavar="N", help="Draw the same replies each time.")
@click.option(
    "--memory", type=options.PATH, metavar="DIR", help="Keep memories here, not in the cartridge."
)
@click.option("--no-memory", is_flag=True, help="Neither recall nor remember.")
@click.option(
    "--store",
    type=options.PATH,
    metavar="DIR",
    help="Where conversations are saved.  [default: .offbook]",
)
@click.option("--no-save", is_flag=True, help="Do not save the conversation.")
@options.max_cost
@options.as_json
def chat(
    character: Path,
    said: tuple[str, ...],
    resume: bool,
    conversation: str | None,
    listing: bool,
    show_retrieved: bool,
    memory: Path | None,
    no_memory: bool,
    no_save: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Talk to CHARACTER, a card or a cartridge, with the prompts that `offbook test` measures.

    With --say or piped input, it answers each line and prints only the replies.
    """
    from offbook.cartridge.reading import read_character
    from offbook.config import living
    from offbook.config.options import checked
    from offbook.report.chatting.dialogue import Dialogue
    from offbook.report.chatting.listening import talk
    from offbook.report.chatting.screen import Screen
    from offbook.report.listings.chats import resumed_text, saved_json, saved_text
    from offbook.runtime.chatting import Chat
    from offbook.runtime.live import open_live

    card, chosen = read_character(character), checked(given)
    settings = living.resolve_live(card, chosen, memory=memory, no_memory=no_memory)
    shelf = living.resolve_shelf(card, chosen)
    if listing:
        found = living.saved_with(settings, shelf, warn)
        if as_json:
            print_json(saved_json(found))
        else:
            say(saved_text(found, settings.user, card.character.name))
        return
    if resume or conversation is not None:
        saved = living.resume(settings, shelf, conversation, warn)
    else:
        saved = living.begin(settings, shelf)
    saving = not no_save and living.saves(chosen, warn)
    in_person = not (said or as_json) and sys.stdin.isatty()
    with (
        Screen(console(stderr=True)) as screen,
        open_live(living.as_begun(settings, saved, chosen), screen, settings.user) as live,
    ):
        screen.rest()
        ours = Chat(live, saved, shelf if saving else None)
        if saved.exchanges:
            screen.notice(resumed_text(ours))
        speaker = live.character.spoken_name if in_person else ""
        dialogue = Dialogue(
            ours, screen, speaker=speaker, aloud=not as_json, show_retrieved=show_retrieved
        )
        if in_person:
            talk(dialogue)
        else:
            _answer_each(dialogue, said, as_json=as_json)


def _answer_each(dialogue: "Dialogue", said: tuple[str, ...], *, as_json: bool) -> None:
    from offbook.report.chatting.listening import lines_of
    from offbook.report.listings.chats import chat_json

    try:
        for line in said or lines_of(sys.stdin.buffer):
            if not dialogue.hear(line):
                break
    finally:
        dialogue.screen.rest()
        if as_json:
            print_json(chat_json(dialogue.chat, dialogue.outcomes))
    if any(outcome.failed for outcome in dialogue.outcomes):
        raise SystemExit(RunError.exit_code)
