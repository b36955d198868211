"""A real OCI registry on loopback, and a scripted front for it that hands out tokens."""

import base64
import json
import shutil
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

USER, PASSWORD = "keeper", "test-password-71c4"
LOGIN = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
START_SECONDS = 90

_BCRYPT = "$2b$04$rikKCQEsbW6TlTtJtu00Ne0LgGGNtEynXra.kECRm2w6uc4BPvCcW"


def free_ports(count):
    with ExitStack() as held:
        listeners = [
            held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [listener.getsockname()[1] for listener in listeners]


def find_program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


@contextmanager
def running(command, folder, is_ready):
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError((folder / "log").read_text(errors="replace")[-3000:])
            time.sleep(0.1)
        yield
    finally:
        process.kill()
        process.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def registry(folder):
    """Yields HOST:PORT. It wants USER and PASSWORD, and keeps its blobs under `folder`."""
    program, (port,) = find_program("docker-registry"), free_ports(1)
    (folder / "htpasswd").write_text(f"{USER}:{_BCRYPT}\n")
    settings = {
        "version": "0.1",
        "storage": {"filesystem": {"rootdirectory": str(folder)}},
        "http": {"addr": f"127.0.0.1:{port}"},
        "auth": {"htpasswd": {"realm": "test", "path": str(folder / "htpasswd")}},
    }
    (folder / "config.yml").write_text(json.dumps(settings))
    with running([program, "serve", "config.yml"], folder, lambda: is_listening(port)):
        yield f"127.0.0.1:{port}"


class TokenFront(ThreadingHTTPServer):
    """Signs in as hosted registries do, and passes the rest to the real one."""

    def __init__(self, behind):
        super().__init__(("127.0.0.1", 0), _Front)
        self.behind, self.host = behind, f"127.0.0.1:{self.server_port}"
        self.realm = f"http://{self.host}/token"
        self.blobs_at = None
        """A server to which downloads are redirected."""
        self.cut = False
        """Whether a download stops half way."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Front(BaseHTTPRequestHandler):
    def respond(self):
        front, given = self.server, self.headers["Authorization"]
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        is_download = self.command == "GET" and "/blobs/" in self.path
        if self.path.startswith("/token"):
            granted = given == f"Basic {LOGIN}"
            self.send(200 if granted else 401, {}, b'{"token": "granted"}' if granted else b"")
        elif given != "Bearer granted":
            self.send(401, {"WWW-Authenticate": f'Bearer realm="{front.realm}",service="test"'})
        elif is_download and front.blobs_at:
            self.send(307, {"Location": f"{front.blobs_at}/blob"})
        else:
            behind = HTTPConnection(front.behind)
            headers = dict(self.headers) | {"Authorization": f"Basic {LOGIN}"}
            behind.request(self.command, self.path, body, headers)
            answer = behind.getresponse()
            data = answer.read()
            behind.close()
            cut = len(data) // 2 if is_download and front.cut else None
            self.send(answer.status, dict(answer.headers), data[:cut])

    do_GET = do_POST = do_PUT = respond  # noqa: N815

    def send(self, status, headers, data=b""):
        self.send_response(status)
        for name, value in ({"Content-Length": len(data)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *message):
        pass
