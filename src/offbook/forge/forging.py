"""From sources to a cartridge with its vectors. It opens after each step, wherever one stops."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from offbook.cartridge import manifest as manifests
from offbook.cartridge.folder import DATA
from offbook.cartridge.manifest import Manifest
from offbook.cartridge.reading import RETRIEVED, Cartridge, how_to_use_own, read_cartridge
from offbook.cartridge.vectors import embedded_text, update_vectors
from offbook.errors import InputError
from offbook.forge import chunking
from offbook.forge import ledger as ledgers
from offbook.forge.ledger import Ledger, read_ledger
from offbook.forge.order import Order, raw_folder
from offbook.forge.persona import PersonaChange, PersonaFile, choose_card
from offbook.forge.premises import Draft, amended_manifest, premises, write_gitignore
from offbook.forge.restocking import Changes, restock
from offbook.forge.sources import Collected, Skipped, collect
from offbook.forge.sources.intake import some
from offbook.forge.stock import Stock, read_stock, stock_files
from offbook.forge.watcher import ForgeWatcher
from offbook.models.embedders import open_embedder
from offbook.models.embedders.names import canonical_name

_LEADS = {"failed": "Skipped ", "omitted": "Left out ", "counted": "Left out of "}


@dataclass(frozen=True, slots=True, kw_only=True)
class Forged:
    cartridge: Cartridge
    changes: Changes
    persona: PersonaChange
    skipped: tuple[Skipped, ...]
    embedded: int
    """Distinct texts; likewise the next."""
    reused: int


def forge(order: Order, watcher: ForgeWatcher) -> Forged:
    """The caller holds the folder's lock."""
    chunking.require_parsers()
    out = order.out
    with premises(order):
        earlier, manifest = amended_manifest(order)
        _try_embedder(earlier, order.embedding_model, watcher)
        ledger, before = read_ledger(out), read_stock(out)
        collected = _collect(order, earlier, watcher)
        card = choose_card(collected.cards, order, ledger.persona, watcher.notice)
        with watcher.phase("Splitting", "documents") as progress:
            stock, documents, changes = restock(before, ledger, collected, progress)
        for origin, number in changes.held_records.items():
            watcher.notice(f"{origin}: records kept from what cannot be read today: {number:,}.")
        for origin, number in changes.dropped_records.items():
            watcher.notice(
                f"{origin} is no longer among the sources, so its records are dropped: "
                f"{number:,}. To have them back, name it again with the others."
            )
        if changes.restored:
            watcher.notice(
                f"The edits in {out / DATA} to the records of {some(changes.restored)} are undone. "
                "To change a forged record, edit its source."
            )

        persona = PersonaFile(out, order.name, ledger.persona, watcher.notice)
        change, stamp = persona.from_card(card) if card else ("kept", ledger.persona)
        draft = Draft({**stock_files(stock, out), out / manifests.FILE: manifest})
        cartridge = read_cartridge(out, draft)
        if _lacks_a_persona(cartridge):
            change, stamp = persona.starter()
            cartridge = read_cartridge(out, draft)
        if not ledger.documents:  # After the first forge, it is the user's to delete.
            write_gitignore(out)
        draft.write()
        Draft({out / ledgers.FILE: Ledger(persona=stamp, documents=documents).as_bytes()}).write()

    for warning in (*cartridge.warnings, *_unused_layers(cartridge, stock)):
        watcher.notice(warning)
    records, model = cartridge.searchable(), cartridge.manifest.embedding_model
    with watcher.phase(f"Embedding with {model}", "chunks") as progress:
        embedded = update_vectors(out, records, model, progress)
    return Forged(
        cartridge=cartridge,
        changes=changes,
        persona=change,
        skipped=collected.skipped,
        embedded=embedded,
        reused=len(set(map(embedded_text, records))) - embedded,
    )


def _try_embedder(earlier: Manifest, wanted: str | None, watcher: ForgeWatcher) -> None:
    """A mistyped model must not reach the manifest."""
    embedder = open_embedder(wanted or earlier.embedding_model)
    if wanted:
        embedder.embed([earlier.agent_name])
    if embedder.name != canonical_name(earlier.embedding_model):
        watcher.notice(
            f"The embedding model changes from {earlier.embedding_model} to {wanted}, "
            "so everything is embedded again."
        )


def _collect(order: Order, earlier: Manifest, watcher: ForgeWatcher) -> Collected:
    raw, done = raw_folder(order.out, earlier.agent_name), count(1)
    with watcher.phase("Collecting", "files") as progress:
        collected = collect(
            order.sources,
            raw,
            out=order.out,
            max_pages=order.max_pages,
            progress=lambda _source: progress(next(done), 0),
        )
    for each in collected.skipped:
        watcher.notice(f"{_LEADS.get(each.kind, '')}{each.source}: {each.reason}")
    if not collected.cards and next(iter(collected.documents), None) is None:
        raise InputError(
            "Nothing could be read from the sources, so nothing was forged. "
            "Give folders or files of Markdown, text, code or PDF, a card, a repository or a URL."
        )
    if raw.is_dir() and not (renamed := raw_folder(order.out, order.name)).exists():
        raw.rename(renamed)
    return collected


def _unused_layers(cartridge: Cartridge, stock: Stock) -> Iterator[str]:
    written = {line.file for lines in stock.values() for line in lines}
    for layer in RETRIEVED:
        if f"{layer}.jsonl" in written and (fix := how_to_use_own(cartridge, layer)):
            yield f"Its own {layer} records are not in use. {fix}"


def _lacks_a_persona(cartridge: Cartridge) -> bool:
    manifest = cartridge.manifest
    has_one = cartridge.persona or cartridge.persona_records or "persona" in manifest.borrow
    return not has_one and "persona" in manifest.layers
