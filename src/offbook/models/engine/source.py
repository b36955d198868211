"""A model's files: in a folder of the user's, or in the Hugging Face cache."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from offbook.errors import ModelError
from offbook.hashing import digest
from offbook.models.engine.quiet import first_line, library_call, no_progress_bars

_WEIGHTS = "model*.safetensors"
_WEIGHTS_INDEX = "model.safetensors.index.json"
_SAMPLES = 4096
_SAMPLE_BYTES = 4096
_SETTINGS = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "chat_template.jinja",
)


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    folder: Path
    revision: str
    """The hub's commit, or a hash of the folder's files."""
    from_hub: bool

    def settings(self, file: str) -> dict[str, Any]:
        """What a JSON file holds; nothing if the model has no such file."""
        path = self.folder / file
        if not path.exists():
            return {}
        with library_call(f"{path}: cannot read it", "Copy or download the model again."):
            return {**json.loads(path.read_bytes())}

    def fetch_weights(self) -> None:
        if self.from_hub and not self._has_weights():
            _download(self.name, [_WEIGHTS, _WEIGHTS_INDEX], self.revision)
        if not self._has_weights():
            fix = "Check the network" if self.from_hub else "Copy them again"
            raise ModelError(
                f"{self.name}: its safetensors weights are missing or incomplete. {fix}. If it "
                "has only another format, serve it and use openai:NAME or ollama:NAME."
            )

    def fingerprint(self) -> str:
        """Like `revision`, but a copy of a folder has the same one."""
        if self.from_hub:
            return self.revision
        weights = {path.name: _hash_samples(path) for path in self.folder.glob(_WEIGHTS)}
        return digest(weights, _hash_settings(self.folder))

    def _has_weights(self) -> bool:
        shards = self.settings(_WEIGHTS_INDEX).get("weight_map", {}).values()
        return all((self.folder / file).is_file() for file in {*shards} or {"model.safetensors"})


def find_source(name: str) -> Source:
    with library_call(f"{name}: cannot read the model's files", "Check the path."):
        path = Path(name).expanduser()
        if path.is_dir():
            source = Source(name, path.resolve(), _hash_folder(path), from_hub=False)
        elif path.exists():
            raise ModelError(
                f"{name} is a file, and hf: takes the folder that holds config.json. "
                "For a GGUF file, serve it and use openai:NAME or ollama:NAME."
            )
        else:
            snapshot = _snapshot(name)
            source = Source(name, snapshot, snapshot.name, from_hub=True)
    for needed in ("config.json", "tokenizer.json"):
        if not (source.folder / needed).is_file():
            raise ModelError(
                f"{name}: it has no {needed}. hf: takes a chat model as transformers saves it; "
                "serve any other kind, and use openai:NAME or ollama:NAME."
            )
    if not source.from_hub:
        source.fetch_weights()
    return source


def _hash_folder(folder: Path) -> str:
    # Weights are known by size and time, since reading gigabytes would make opening slow.
    weights = {path.name: path.stat() for path in folder.glob(_WEIGHTS)}
    return digest(
        {file: (status.st_size, status.st_mtime_ns) for file, status in weights.items()},
        _hash_settings(folder),
    )


def _hash_settings(folder: Path) -> dict[str, str]:
    settings = [folder / file for file in (*_SETTINGS, _WEIGHTS_INDEX) if (folder / file).exists()]
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in settings}


def _hash_samples(path: Path) -> str:
    """Evenly spaced pages, enough of them to meet a fine-tune of only a few matrices."""
    hashed = hashlib.sha256()
    failure = f"{path}: cannot read it"
    with library_call(failure, "Copy the model again."), path.open("rb") as file:
        size = path.stat().st_size
        for start in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
            file.seek(start)
            hashed.update(file.read(_SAMPLE_BYTES))
    return hashed.hexdigest()


def _snapshot(name: str) -> Path:
    """The cached copy if there is one, so that a model never changes under stored evidence."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError

    try:
        cached = Path(snapshot_download(name, allow_patterns=[*_SETTINGS], local_files_only=True))
        if (cached / "config.json").exists() and (cached / "tokenizer.json").exists():
            return cached
    except HFValidationError as cause:
        raise ModelError(
            f"{name}: there is no such folder, and it is not a Hugging Face name such as "
            "HuggingFaceTB/SmolLM2-360M-Instruct. Check the path."
        ) from cause
    except FileNotFoundError:
        pass
    with no_progress_bars():
        return _download(name, [*_SETTINGS], revision=None)


def _download(name: str, files: list[str], revision: str | None) -> Path:
    with library_call(f"{name}: cannot download it", "Check the network and the free disk space."):
        from huggingface_hub import errors, snapshot_download

        try:
            return Path(snapshot_download(name, allow_patterns=files, revision=revision))
        except errors.GatedRepoError as cause:
            raise ModelError(
                f"{name} is a gated model. Accept its terms on its Hugging Face page, then set "
                "HF_TOKEN."
            ) from cause
        except errors.RepositoryNotFoundError as cause:
            raise ModelError(
                f"{name}: there is no such folder, and no such model on Hugging Face. Check the "
                "spelling; for a private model, set HF_TOKEN."
            ) from cause
        except errors.LocalEntryNotFoundError as cause:
            raise ModelError(
                f"{name} is not on this machine, and Hugging Face did not supply it "
                f"({first_line(cause.__cause__ or cause)}). Check the name and the network, or "
                "give a folder: hf:PATH."
            ) from cause
