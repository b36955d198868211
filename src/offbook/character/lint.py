"""What is valid in a card, but probably not what its author meant."""

from offbook.character.schema import Character


def card_warnings(character: Character) -> tuple[str, ...]:
    return (
        () if character.greeting.strip() else ("There is no greeting, so the user speaks first.",)
    )
