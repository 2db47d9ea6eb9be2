"""`fgo update` against a server of its own on 127.0.0.1."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from filelock import FileLock

from longgame import fgo
from longgame.fgo.gamedata.cache import cache_folder
from tests.fgo import made_up


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, name = self.server.site, self.path.removeprefix("/")
        site.requests.append(name)
        body = site.bodies.get(name, b"<html>Sorry</html>")
        self.send_response(200 if name in site.bodies else 503)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if name == site.cut else body)

    def log_message(self, *arguments):
        pass


class Site:
    def __init__(self, url):
        self.url, self.requests, self.cut = url, [], None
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


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("LONGGAME_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.site = Site(f"http://127.0.0.1:{server.server_port}")
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server.site
        server.shutdown()
        thread.join()


def first_servant():
    return fgo.load_data().look_up("servant", 1).name


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_downloads_only_what_is_needed_and_has_changed(longgame, site):
    outcome = longgame("fgo", "update", "--url", site.url)
    assert (outcome.status, first_servant()) == (0, "Alpha")
    assert "2026-01-02" in outcome.out
    assert "Downloading baseSkills.json" in outcome.err
    assert "events.1.json" not in site.requests

    site.publish("Beta")
    site.requests.clear()
    assert fgo.update(site.url).downloaded_files == 1
    assert (site.requests, first_servant()) == (["version.json", "servants.1.json"], "Beta")
    assert len(list((cache_folder() / "sets").iterdir())) == 1


def wrong_hash(site):
    site.bodies["servants.1.json"] = site.bodies["servants.1.json"].replace(b"Beta", b"Zeta")
    return "wrong hash"


def cut_connection(site):
    site.cut = "servants.1.json"
    return "cut short"


def error_status(site):
    del site.bodies["servants.1.json"]
    return "503"


def error_page_for_a_file(site):
    site.bodies["servants.1.json"] = b"<html>Sign in</html>" * 1000
    return "wrong hash"


def error_page_for_the_list(site):
    site.bodies["version.json"] = b"<html>Sign in</html>"
    return "not a list of data files"


def name_that_leaves_the_folder(site):
    site.files["servants.1.json"]["filename"] = "../../escaped.json"
    site.bodies["../../escaped.json"] = site.bodies["servants.1.json"]
    site.relist()
    return "unsafe file name '../../escaped.json'"


def incomplete_list(site):
    del site.files["baseSkills.json"]
    site.relist()
    return "lists no baseSkills file"


def unreadable_data(site):
    site.publish("Beta", constData=b'{"new": "layout"}')
    return "cannot read"


@pytest.mark.parametrize(
    "fault",
    [
        wrong_hash,
        cut_connection,
        error_status,
        error_page_for_a_file,
        error_page_for_the_list,
        name_that_leaves_the_folder,
        incomplete_list,
        unreadable_data,
    ],
)
def test_a_failure_keeps_the_old_data_whole(longgame, site, tmp_path, fault):
    fgo.update(site.url)
    before = contents(tmp_path)
    site.publish("Beta")
    cause = fault(site)
    outcome = longgame("fgo", "update", "--url", site.url)
    assert (outcome.status, len(outcome.errors)) == (2, 1)
    assert cause in outcome.errors[0]
    assert contents(tmp_path) == before
    assert first_servant() == "Alpha"


def test_two_updates_do_not_meet(longgame, site):
    fgo.update(site.url)
    with FileLock(cache_folder() / "update.lock"):
        assert "another update" in longgame("fgo", "update", "--url", site.url).errors[0]
