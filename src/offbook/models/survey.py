"""What a server that speaks OpenAI's protocol will say of itself without a chat request."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from offbook.errors import ModelError
from offbook.models.ollama import find_model
from offbook.models.pack import ModelPack
from offbook.models.transport import Transport, count_at, dig, list_at, text_at

# Set when llama.cpp starts, and not by Offbook's requests, yet they change its replies.
_LLAMA_CPP_SETTINGS = (
    *("repeat_penalty", "repeat_last_n", "presence_penalty", "frequency_penalty"),
    *("dry_multiplier", "xtc_probability", "typical_p", "top_n_sigma", "dynatemp_range"),
    *("mirostat", "samplers", "lora"),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Survey:
    name: str
    program: str = ""
    """Empty if the server is none that Offbook knows."""
    fingerprint: tuple[object, ...] = ()
    """Whatever the server tells of its weights and template."""
    weights_known: bool = False
    context_tokens: int | None = None
    template: str = ""
    details: dict[str, str] = field(default_factory=dict)
    models: tuple[object, ...] = ()
    """The server's list of them."""
    is_ollamas: bool = False


def survey(transport: Transport, api: str, pack: ModelPack, owner: str = "") -> Survey:
    """`api` is the path of the OpenAI routes, such as /v1; a program's own lie beside it.

    Each program gives its models an `owner` of its own. Passing one says which program it is.
    """
    root, name = api.removesuffix("/v1"), pack.model_name
    listing = transport.look_up(f"{api}/models")
    if listing.status == 503 and "loading" in listing.message.lower():
        raise ModelError(f"{transport.endpoint.url} is still loading its model. Try again shortly.")
    entries = list_at(listing.data, "data")
    named = [entry for entry in entries if text_at(entry, "id") in (name, f"{name}:latest")]
    # A server with one model often answers to any name.
    entry = named[0] if named else entries[0] if len(entries) == 1 else None
    found = Survey(
        name=text_at(entry, "id") or name,
        fingerprint=(text_at(entry, "root"),),
        context_tokens=count_at(entry, "max_model_len")
        or count_at(entry, "context_length")
        or count_at(entry, "context_window"),
        models=tuple(entries),
    )
    match owner or text_at(entry, "owned_by"):
        case "vllm":
            return replace(found, program="vLLM", details={"weights": text_at(entry, "root")})
        case "koboldcpp":
            size = transport.look_up(f"{root}/api/extra/true_max_context_length").data
            return replace(found, program="KoboldCpp", context_tokens=count_at(size, "value"))
        case "library":
            return _ollama(transport, root, found)
        case "organization_owner":
            return _lm_studio(transport, root, found)
        # Outside its own library, Ollama's owner is the OWNER of [HOST/]OWNER/MODEL:TAG.
        case publisher if found.name.split("/")[-2:-1] == [publisher] and ":" in found.name:
            if (in_ollama := _ollama(transport, root, found)).program:
                # Its evidence and calibrations are stored under its name, so it keeps that.
                return replace(found, context_tokens=in_ollama.context_tokens, is_ollamas=True)
    if listing.fault == "timeout":
        return found
    props = transport.look_up(f"{root}/props").data
    if not dig(props, "default_generation_settings"):
        return found
    if text_at(props, "role") == "router":
        # It lists a model's size only once that is loaded, so the name must do as an identity.
        return _behind_router(transport, root, _llama_cpp(props, None, found, local=False), pack)
    found = _llama_cpp(props, dig(entry, "meta"), found, transport.endpoint.is_local)
    return _with_adapters(transport, root, found, pack)


def lm_studio_models(transport: Transport, root: str) -> list[object]:
    return list_at(transport.look_up(f"{root}/api/v1/models").data, "models")


def _llama_cpp(props: object, meta: object, found: Survey, local: bool) -> Survey:
    settings = dig(props, "default_generation_settings")
    path, template = text_at(props, "model_path"), text_at(props, "chat_template")
    size = count_at(meta, "size")
    return replace(
        found,
        program="llama.cpp",
        fingerprint=(
            path,
            _changed_at(path) if local else None,
            [count_at(meta, key) for key in ("size", "n_params", "n_vocab", "n_embd")],
            template,
            [str(dig(settings, "params", key)) for key in _LLAMA_CPP_SETTINGS],
        ),
        weights_known=bool(path and size),
        # One slot's share, unless the slots draw on one context together.
        context_tokens=count_at(settings, "n_ctx") or found.context_tokens,
        template=template,
        details={
            "build": text_at(props, "build_info"),
            "weights": PureWindowsPath(path).name,  # It splits at either kind of slash.
            "size": f"{size:,} bytes" if size else "",
            "slots": str(count_at(props, "total_slots") or ""),
        },
    )


def _behind_router(transport: Transport, root: str, found: Survey, pack: ModelPack) -> Survey:
    """A router describes only itself, unless it is asked of one model, which it then loads."""
    endpoint = transport.endpoint
    url = endpoint.url.with_path(f"{root}/props").with_query(endpoint.query)
    asking = transport.exchange(url.update_query(model=pack.model_name), None, pack.timeout_seconds)
    response = transport.start(asking).result()
    if not dig(response.data, "default_generation_settings"):
        names = transport.tidy(", ".join(text_at(entry, "id") for entry in found.models))
        raise ModelError(
            f"llama.cpp at {endpoint.url} did not load '{pack.model_name}' "
            f"({response.message.rstrip('.')}). It lists: {names}."
        )
    own = _llama_cpp(response.data, None, found, local=False)
    return replace(own, fingerprint=found.fingerprint)


def _with_adapters(transport: Transport, root: str, found: Survey, pack: ModelPack) -> Survey:
    """/props is the same with a LoRA adapter as without."""
    # This route waits its turn behind whatever batch the server is working on.
    listed = list_at(
        transport.send(f"{root}/lora-adapters", None, pack.timeout_seconds).result().data
    )
    applied = [(text_at(each, "path"), dig(each, "scale")) for each in listed if dig(each, "scale")]
    if not applied:
        return found
    is_local = transport.endpoint.is_local
    adapters = [(path, scale, _changed_at(path) if is_local else None) for path, scale in applied]
    names = ", ".join(PureWindowsPath(path).name for path, _ in applied)
    return replace(
        found,
        fingerprint=(*found.fingerprint, adapters),
        details=found.details | {"adapters": names},
    )


def _changed_at(path: str) -> int | None:
    """A fine-tune saved over the last one has the same name and size."""
    # A path that begins with two slashes would reach over the network on Windows.
    if Path(path).is_absolute() and not path.replace("\\", "/").startswith("//"):
        with suppress(OSError, ValueError):
            return Path(path).stat().st_mtime_ns
    return None


def _ollama(transport: Transport, root: str, found: Survey) -> Survey:
    stored = find_model(transport.look_up(f"{root}/api/tags").data, found.name)
    if not (weights := text_at(stored, "digest")):
        return found
    loaded = find_model(transport.look_up(f"{root}/api/ps").data, found.name)
    return replace(
        found,
        program="Ollama",
        is_ollamas=True,
        fingerprint=(weights,),
        # A cloud model's digest is only that of a pointer to it.
        weights_known=not dig(stored, "remote_host"),
        context_tokens=count_at(loaded, "context_length"),
        details={
            "digest": weights,
            "quantisation": text_at(stored, "details", "quantization_level"),
        },
    )


def _lm_studio(transport: Transport, root: str, found: Survey) -> Survey:
    for model in lm_studio_models(transport, root):
        for instance in list_at(model, "loaded_instances"):
            if text_at(instance, "id") == found.name:
                quantisation = text_at(model, "quantization", "name")
                return replace(
                    found,
                    program="LM Studio",
                    fingerprint=(quantisation,),
                    context_tokens=count_at(instance, "config", "context_length"),
                    details={"quantisation": quantisation},
                )
    return found
