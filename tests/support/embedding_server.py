"""A scripted /v1/embeddings on loopback. Its vectors count words, and know no meanings."""

import json
import re
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "text-embedding-3-small"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers.get("Authorization"), body))
        rows = [{"index": n, "embedding": server.vector(t)} for n, t in enumerate(body["input"])]
        scripted = server.script.pop(0) if server.script else None
        status, answer = scripted or (200, {"data": rows[::-1]})
        data = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.script = []
        """(status, body) for the next requests; None answers as usual."""
        self.weights = "first"
        """Changing it puts another model behind the same name."""

    def vector(self, text):
        counts = [0.01] * 64
        for word in re.findall(r"\w+", text.lower()):
            counts[zlib.adler32(f"{self.weights}{word}".encode()) % 61] += 1
        return counts

    @property
    def texts(self):
        return [text for _, _, body in self.requests for text in body["input"]]


@contextmanager
def embedding_server(monkeypatch):
    with _Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setenv("OFFBOOK_EMBEDDING_URL", server.url)
        try:
            yield server
        finally:
            server.shutdown()
