"""Choosing the model and the app profile, for as long as the studio runs."""

from aiohttp import web

from offbook.config.file import read_config
from offbook.config.options import Options, checked
from offbook.errors import InputError
from offbook.logs.sending import is_loopback
from offbook.models.endpoint import read_endpoint
from offbook.studio.visit import Route, Visit

_SERVERS = {
    "ollama": ("Ollama", "http://127.0.0.1:11434"),
    "lmstudio": ("LM Studio", "http://127.0.0.1:1234/v1"),
    "koboldcpp": ("KoboldCpp", "http://127.0.0.1:5001/v1"),
    "openai": ("llama.cpp, or another OpenAI-compatible server", "http://127.0.0.1:8080/v1"),
}


def show(visit: Visit) -> web.Response:
    given, now = visit.studio.given, visit.studio.options
    config, model = read_config(now.get("config")), now.get("model")
    is_given = (model, now.get("base_url")) == (given.get("model"), given.get("base_url"))
    chosen = "given" if is_given else f"pack:{model}" if model in config.packs else "server"
    backend, _, name = (model or "").partition(":") if chosen == "server" else ("", "", "")
    return visit.page(
        "model.html",
        config=config,
        chosen=chosen,
        servers=_SERVERS,
        backend=backend,
        name=name,
        address=now.get("base_url") if backend else "",
    )


def choose(visit: Visit) -> web.Response:
    studio = visit.studio
    config = read_config(studio.given.get("config"))
    chosen: Options = {
        "app": visit.text("app"),
        "context_tokens": visit.number("context_tokens"),
        "max_tokens": visit.number("max_tokens"),
    }
    checked(chosen)
    kind, _, pack = visit.text("model").partition(":")
    if kind == "server":
        chosen |= _on_this_machine(visit)
    elif kind == "pack" and pack in config.packs:
        chosen |= {"model": pack, "base_url": None}
    elif kind != "given":
        raise InputError("Choose one of the models listed.")
    if kind != "given":
        chosen["quantisation"] = None
    studio.choose(chosen)
    back = visit.link("/card") if visit.text("card") else "/"
    return visit.go(back, f"Tests and chats now use {studio.model_name}.")


def _on_this_machine(visit: Visit) -> Options:
    """A page may not send cards or keys elsewhere, nor load weights from a path."""
    backend, name = visit.text("backend"), visit.text("name").strip()
    if backend not in _SERVERS or not name:
        raise InputError("Choose the program that serves the model, and type the model's name.")
    address = visit.text("address").strip() or _SERVERS[backend][1]
    url = read_endpoint(address, "The address", None).url
    if not is_loopback(url.host or ""):
        raise InputError(
            "That address is not on this machine. For another, add a pack to offbook.toml, or "
            "use --model and --base-url."
        )
    return {"model": f"{backend}:{name}", "base_url": str(url)}


ROUTES = (Route("GET", "/model", show), Route("POST", "/model", choose))
