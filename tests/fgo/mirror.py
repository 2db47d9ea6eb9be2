"""A mirror of made-up game data, on 127.0.0.1."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.fgo import made_up


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, name = self.server.site, self.path.removeprefix("/")
        site.requests.append(name)
        body = site.bodies.get(name, b"<html>Sorry</html>")
        time.sleep(site.delay_seconds)
        with suppress(ConnectionError):  # the client may have been killed
            self.send_response(200 if name in site.bodies else 503)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if name == site.cut else body)

    def log_message(self, *arguments):
        pass


class Site:
    def __init__(self, url):
        self.url, self.requests, self.cut = url, [], None
        self.delay_seconds = 0
        self.publish("Alpha")

    def publish(self, servant_name, **replaced):
        servants, waves = [made_up.servant(servant_name)], [[made_up.enemy()]]
        self.bodies = made_up.files(servants, waves, layout=2026) | {"events.1.json": b"[]"}
        self.bodies |= {f"{key}.json": body for key, body in replaced.items()}
        self.files = {
            name: {
                "key": name.split(".")[0],
                "filename": name,
                "size": len(body),
                "hash": hashlib.md5(body).hexdigest()[:6],
            }
            for name, body in self.bodies.items()
        }
        self.relist()

    def relist(self):
        self.bodies["version.json"] = json.dumps(
            {"utc": "2026-01-02", "files": self.files}
        ).encode()


@contextmanager
def serving():
    """Yield a Site that is served while the block runs."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.site = Site(f"http://127.0.0.1:{server.server_port}")
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server.site
        finally:
            server.shutdown()
            thread.join()
