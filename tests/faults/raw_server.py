"""A server that answers chat requests with any bytes at all, at any pace."""

import socketserver
import threading
from contextlib import suppress

STALL = object()
"""Among the bytes: nothing more is sent, and the connection stays open."""

_NO_ROUTE = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
_CHAT_ROUTES = (b"/chat", b"/messages", b"enerateContent")


def head(*headers, status="200 OK"):
    lines = (f"HTTP/1.1 {status}", "Connection: close", *headers, "", "")
    return "\r\n".join(lines).encode("latin-1")


class RawServer(socketserver.ThreadingTCPServer):
    """`answer()` gives the parts to send; a number among them is a pause in seconds."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, answer=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.root = f"http://127.0.0.1:{self.server_address[1]}"
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            route, length = self.rfile.readline(), 0
            while (line := self.rfile.readline().lower()).strip():
                if line.startswith(b"content-length:"):
                    length = int(line.partition(b":")[2])
            self.rfile.read(length)
            is_chat = any(chat in route for chat in _CHAT_ROUTES)
            for part in self.server.answer() if is_chat else [_NO_ROUTE]:
                if isinstance(part, bytes):
                    self.wfile.write(part)
                elif self.server.closing.wait(None if part is STALL else part):
                    return
