"""What the studio holds between requests. All else is in the folder's files and its evidence."""

from dataclasses import dataclass, field
from pathlib import Path

from offbook.config.file import read_config
from offbook.config.options import Options
from offbook.config.resolving import resolve_app, resolve_judging, resolve_pack
from offbook.errors import InputError
from offbook.evidence.store import DEFAULT_FOLDER
from offbook.models.pack import DEFAULT_MODEL
from offbook.studio.chats import Chats
from offbook.studio.offers import Offers
from offbook.studio.reviews import Reviews
from offbook.studio.rooms import Rooms
from offbook.studio.tasks import Tasks


@dataclass(slots=True, kw_only=True)
class Studio:
    """Its folder is the working one, so paths are those that the commands would be given."""

    given: Options
    """On the command line."""
    options: Options
    """Those, with what has been chosen on the Model page."""
    tasks: Tasks = field(default_factory=Tasks)
    chats: Chats = field(default_factory=Chats)
    reviews: Reviews = field(default_factory=Reviews)
    rooms: Rooms = field(default_factory=Rooms)
    offers: Offers = field(default_factory=dict)

    def choose(self, chosen: Options) -> None:
        """In place of any earlier choice, unless it cannot be run."""
        options, config = self.given | chosen, read_config(self.given.get("config"))
        resolve_pack(config, options)
        resolve_app(config, options)
        # One address serves both the model and a judge named by its flag.
        was, now = (resolve_judging(config, each).pack for each in (self.given, options))
        if was and now and (was.base_url, was.other_urls) != (now.base_url, now.other_urls):
            raise InputError(
                f"That would also send the judge, {was.label}, to another address. Name the "
                "judge in offbook.toml instead, and start the studio again."
            )
        self.options = options

    @property
    def model_name(self) -> str:
        name = self.options.get("model") or f"{DEFAULT_MODEL.rpartition('/')[2]} (built in)"
        quantisation = self.options.get("quantisation")
        return f"{name} [{quantisation}]" if quantisation else name

    @property
    def store(self) -> Path:
        return Path(self.options.get("store") or DEFAULT_FOLDER)
