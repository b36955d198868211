from offbook.cartridge.memory.log import file_stem
from offbook.models.seam import Message


def history_of(*texts):
    """The user's turns. One that starts with ">" is the character's."""
    return [Message("assistant", t[1:]) if t[0] == ">" else Message("user", t) for t in texts]


def tell(memories, *texts, conversation="one"):
    """Writes back after each turn, as a chat does, and gives all that was new."""
    history = history_of(*texts)
    ends = [at + 1 for at, message in enumerate(history) if message.role == "user"]
    return [new for end in ends for new in memories.remember(history[:end], conversation)]


def contents(memories):
    return [memory.content for memory in memories.all()]


def recalled(memories, *texts):
    return [passage.content for passage in memories.passages(history_of(*texts))]


def log_of(memories):
    return memories.folder / f"{file_stem(memories.user)}.jsonl"


def bytes_under(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file())
