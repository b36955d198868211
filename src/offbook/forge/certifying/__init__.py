"""Three checks that a cartridge works, and their log."""

from dataclasses import replace

from offbook import files
from offbook.cartridge.certification import read_log
from offbook.cartridge.folder import CERTIFICATION_LOG
from offbook.cartridge.index import open_index
from offbook.cartridge.reading import Cartridge
from offbook.errors import RunError
from offbook.forge.certifying.log import log_text, standing_override
from offbook.forge.certifying.override import check_override
from offbook.forge.certifying.results import Certificate, Checked
from offbook.forge.certifying.searches import check_layers, check_names
from offbook.forge.watcher import ForgeWatcher
from offbook.run.job import Job

_NOT_RUN = Checked(check="persona", state="not_run", summary="no --model was given")


def certify(cartridge: Cartridge, job: Job | None, watcher: ForgeWatcher) -> Certificate:
    """`job` is for the third check: the cartridge and its `override_suite`, on a model."""
    records = cartridge.searchable()
    with (
        watcher.phase("Indexing and searching", "chunks") as progress,
        open_index(cartridge, progress=progress) as index,
    ):
        searched = check_names(index, records), check_layers(index, records)
    override = standing = standing_override(cartridge)
    if job:
        try:
            with watcher.phase(f"Asking {job.pack.model}", "replies") as progress:
                override = check_override(job, progress)
        except RunError:
            unreached = replace(_NOT_RUN, summary=f"{job.pack.model} could not be run")
            _logged(cartridge, (*searched, standing or unreached))
            raise
    elif standing:
        watcher.notice("Nothing that a model sees has changed, so the persona's check still holds.")
    return _logged(cartridge, (*searched, override or _NOT_RUN))


def _logged(cartridge: Cartridge, checks: tuple[Checked, ...]) -> Certificate:
    certificate = Certificate(content_hash=cartridge.content_hash, checks=checks)
    path, text = cartridge.path / CERTIFICATION_LOG, log_text(cartridge, certificate)
    if path.is_symlink() or not path.is_file():
        path.unlink(missing_ok=True)  # A stranger's link would have us write outside the folder.
    if text != read_log(cartridge):
        files.write_whole(path, text.encode())
    return certificate
