"""A system prompt in a text or Markdown file."""

from pathlib import Path

import regex

from offbook.character.document import Document, safe_text
from offbook.character.formats.tavern import read_data
from offbook.character.schema import Character
from offbook.errors import CardError

_OPENING_CHARS = 2_000
_WORD = r"(?:(?:Dr|Mr|Mrs|Ms|St|Prof|Capt|Lt|Sgt)\.|\p{Lu}\.(?= )|\p{Lu}(?:\w|[-'’](?=\w))*+)"
_NAME = (
    r"""[*_"'“‘]{0,3}(?!(?:An?|AN|NOT|NEVER|ALWAYS|ONLY|AI|The|THE)\b)"""
    rf"(?<name>(?>{_WORD}(?: (?:(?:the|of|de|van|von) )?{_WORD}){{0,4}}))(?<!['’]s)"
)
_YOU_ARE = r"\b(?i:you are|you['’]re|you play|act as) (?i:now |playing |called |named )?"
# In order of trust.
_WAYS_TO_NAME = (
    rf"\b(?i:your name is) {_NAME}",
    rf"(?m)(?:^\W{{0,9}}|[.!] ){_YOU_ARE}{_NAME}",
    rf"{_YOU_ARE}an? (?:[\w-]+,? ){{1,6}}(?:named|called) {_NAME}",
    r"(?:あなたは|あなたの名前は|你是|你叫|你的名字是)[「“『](?<name>[^」”』\n]{1,20})[」”』]",
    r"(?:あなたの名前は|你叫|你的名字是)(?<name>\w{1,12}?)(?:です|[，。、])",
    r"""(?im)^[-* ]{0,4}name\**: ?[* "']{0,4}(?<name>\w[^\n*"]{0,59}?)[* "']*$""",
    r"(?im)\A\s*#{1,2} +(?!.*\b(?:system|prompt|instructions?|role|persona|rules|identity"
    r"|character|overview|context|task|goals?|guidelines)\b)(?<name>\w[^\n#]{0,59}?)[ #]*$",
)


def read_plain(document: Document, path: Path) -> Character:
    text = document.value
    if not text.strip():
        raise CardError(f"{path}: it is empty. Write the character's system prompt in it.")
    opening = regex.sub(r"\p{Zs}+", " ", "\n".join(text[:_OPENING_CHARS].splitlines()))
    found = (regex.search(way, opening) for way in _WAYS_TO_NAME)
    name = next((match["name"] for match in found if match), None) or safe_text(path.stem)
    places = {"name": "name", "description": "text"}
    return read_data({"name": name, "description": text}, document, lambda key: (places[key],))
