"""Runs the main commands in one process, and prints every address that they tried to reach.

Whatever is not a server that was named here is blocked before it is looked up or connected to.
"""

import json
import os
import signal
import socket
import sys
import threading
import time
import urllib.request
from contextlib import redirect_stdout, suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"
_CONNECTS = ("socket.connect", "socket.sendto", "socket.sendmsg")
_LOOKS_UP = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")


class Watch:
    def __init__(self):
        self.named_ports = set()
        self.blocked = []
        self.allowed = 0
        sys.addaudithook(self._hear)

    def _hear(self, event, arguments):
        if event in _LOOKS_UP:
            address, is_named = arguments[0], arguments[0] == LOOPBACK
        elif event in _CONNECTS and (address := arguments[1]):
            is_named = address[0] == LOOPBACK and address[1] in self.named_ports
            self.allowed += is_named
        else:
            return
        if not is_named:
            self.blocked.append(str(address))
            raise PermissionError(f"nobody named {address}")


def _offbook(*arguments):
    from offbook.cli import offbook

    try:
        with redirect_stdout(sys.stderr):
            offbook(list(map(str, arguments)))
    except SystemExit as ending:
        # Any verdict will do, but the command must have run.
        assert ending.code in (0, 1, 3, None), arguments


def _serving(watch, arguments, route, body=None):
    """Asks a server one thing, and then stops it as Ctrl-C does."""
    with socket.create_server((LOOPBACK, 0)) as spare:
        port = spare.getsockname()[1]
    watch.named_ports.add(port)
    request = urllib.request.Request(
        f"http://{LOOPBACK}:{port}{route}",
        body and json.dumps(body).encode(),
        {"Content-Type": "application/json"},
    )
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    answers, deadline = [], time.monotonic() + 120

    def ask():
        while not answers and time.monotonic() < deadline:
            time.sleep(0.1)
            with suppress(OSError), direct.open(request) as answer:
                answers.append(answer.read())
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=ask, daemon=True).start()
    _offbook(*arguments, "--port", port)
    assert answers, arguments


def main(folder):
    watch = Watch()
    from tests.support.benches import write_corpus
    from tests.support.cartridges import write_handbook
    from tests.support.panels import Reviewers, tiers
    from tests.support.scripted_server import ScriptedServer
    from tests.support.workbench import Workbench, fading

    os.chdir(folder)
    with ScriptedServer(fading) as server, ScriptedServer() as unnamed, ScriptedServer() as hub:
        watch.named_ports |= {int(each.root.rpartition(":")[2]) for each in (server, hub)}
        # A proxy is not for a server on this machine, and no collector is to hear of anything.
        for name in ("http_proxy", "https_proxy", "OTEL_EXPORTER_OTLP_ENDPOINT"):
            os.environ[name] = unnamed.root
        os.environ["HF_ENDPOINT"] = hub.root
        bench = Workbench(folder, server)
        card, model, small = bench.card, bench.model, ("--repeats", 1, "--depths", 0)

        _offbook("test", card, *model, *small, "--html", "report.html")
        _offbook("gate", card, "--against", card, *model, *small)
        _offbook("check", card, *model)
        _offbook("bench", "run", "--corpus", write_corpus("corpus"), *model)
        _offbook("forge", write_handbook(Path("book")), "--out", "orla", "--name", "Orla")
        _offbook("search", "orla", "tolls")
        chat = {"model": "orla", "messages": [{"role": "user", "content": "What is the toll?"}]}
        _serving(watch, ("serve", "orla", *model), "/v1/chat/completions", chat)
        _serving(watch, ("studio", "--no-open", *model), "/")
        server.script = Reviewers()
        _offbook("panel", card, *tiers(bench), "--as", "text", "--only", "--persona", "newcomer")

        from tests.support.tiny_models import write_tiny_model

        bench.edit(bench.suite, "max_words: 5", "consistent: true")
        tiny = write_tiny_model(folder / "tiny")
        _offbook(
            "test", card, "--model", f"hf:{tiny}", *small, "--max-tokens", 2, "--probe", "address"
        )
        _offbook("test", card, *model, *small, "--probe", "short")

        seen = {"blocked": list(watch.blocked), "hub": hub.calls, "allowed": watch.allowed}
        seen["telemetry"] = not sys.modules["huggingface_hub"].constants.HF_HUB_DISABLE_TELEMETRY
        with suppress(PermissionError):
            socket.create_connection((LOOPBACK, int(unnamed.root.rpartition(":")[2])))
        seen["blocked when tried"] = len(watch.blocked) - len(seen["blocked"])
    print(json.dumps(seen))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
