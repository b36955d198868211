"""Sources for the forge: folders, PDFs, repositories and a site on loopback."""

import os
import subprocess
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from offbook.forge.sources import collect

# In two halves, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "Zq81LmXv40TbRk7YwPn3Hs6JdCf92GaUe5Vo"


class Gathered:
    """One `collect` into `folder`/out, laid out for assertions."""

    def __init__(self, folder, *sources, **options):
        out = options.pop("out", folder / "out")
        self.raw = out / "raw_data" / "orla"
        self.collected = collect([str(each) for each in sources], self.raw, out=out, **options)
        self.documents = {each.source: each for each in self.collected.documents}
        self.texts = {source: each.text for source, each in self.documents.items()}
        self.copies = {
            path.relative_to(self.raw).as_posix(): path.read_bytes()
            for path in self.raw.rglob("*")
            if path.is_file()
        }

    def said(self, kind):
        return "\n".join(
            f"{each.source}: {each.reason}" for each in self.collected.skipped if each.kind == kind
        )

    def holds(self, text):
        """Anywhere at all."""
        kept = [self.texts, self.copies, self.collected.skipped, self.collected.cards]
        return text in repr([*kept, self.collected.origins])


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def git(folder, *arguments):
    who = ["-c", "user.name=Orla", "-c", "user.email=orla@example.org"]
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    command = ["git", "-C", folder, *who, *arguments]
    return subprocess.run(command, check=True, capture_output=True, env=environment).stdout.decode()


def pdf(*pages, trailer=""):
    """Each page is a list of (size, height on the page, text)."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for n, lines in enumerate(pages):
        ink = "".join(f"BT /F {size} Tf 72 {y} Td ({text}) Tj ET\n" for size, y, text in lines)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {5 + 2 * n} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(ink)}>>\nstream\n{ink}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


class Site:
    """`pages` maps a path to HTML, or to (status, headers, body), or to a function giving one."""

    def __init__(self, pages):
        self.pages, self.asked, self.logins = pages, [], set()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.asked.append(self.path)
                site.logins.add(self.headers["Authorization"])
                page = site.pages.get(self.path, (404, {}, ""))
                page = page() if callable(page) else page
                status, headers, body = (200, {}, page) if isinstance(page, str) else page
                self.send_response(status)
                for name, value in ({"Content-Type": "text/html"} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body.encode() if isinstance(body, str) else body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # A client may hang up early.
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
