"""Looking at cartridges before and after they travel."""

from offbook.cartridge.memory import Memories
from offbook.cartridge.reading import read_cartridge


def files_of(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def hash_of(folder):
    return read_cartridge(folder).content_hash


def memories_of(folder, user="User"):
    return Memories(read_cartridge(folder), user)


def remembered(folder, user="User"):
    return sorted(memory.content for memory in memories_of(folder, user).all())


def edit(folder, eyes="grey"):
    persona = folder / "persona.yaml"
    persona.write_text(persona.read_text().replace("green", eyes))


def put(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
