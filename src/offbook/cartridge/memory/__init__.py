"""What a character remembers of each user, and the mood in which it recalls."""

from offbook.cartridge.memory.log import users_in
from offbook.cartridge.memory.memories import Memories
from offbook.cartridge.memory.mood import Mood, mood_of
from offbook.cartridge.memory.ranking import Recalled
from offbook.cartridge.memory.record import Kind, Memory

__all__ = ["Kind", "Memories", "Memory", "Mood", "Recalled", "mood_of", "users_in"]
