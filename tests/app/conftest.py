"""The app's server, started as a user starts it, on loopback."""

import http.client
import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import splendor_sim
from tests.browser import browser  # noqa: F401

RECORDS = Path(__file__).parents[2] / "examples/records"
BLIND_BOT = """
def choose(game):
    legal = game.legal()
    return next((each for each in legal if "top card of deck 3" in game.describe(each)), legal[0])
"""


class Server:
    def __init__(self, folder, *arguments):
        self.folder, self._arguments = folder, [str(each) for each in arguments]
        self._start(0)

    def _start(self, port):
        command = [sys.executable, "-m", "splendor_sim", "serve", "--no-browser", "--jobs", "1"]
        self.process = subprocess.Popen(
            [*command, "--seed", "1", "--port", str(port), *self._arguments],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self.link = self.process.stdout.readline().strip()
        self.port = urlsplit(self.link).port
        self.address = f"http://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        return self.process.communicate()[0]

    def kill_and_restart(self):
        self.kill()
        self._start(self.port)

    def send(self, path, body=None, **headers):
        """Makes one request, and gives its response with the `text` read."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        method = "GET" if body is None else "POST"
        connection.request(method, path, content, {"Content-Type": "application/json"} | named)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def ask(self, path, body=None, status=200):
        """Asks until the answer is ready, as a page does."""
        while (response := self.send(f"/api/{path}", body)).status == 202:
            assert json.loads(response.text)["text"]
        assert response.status == status, response.text
        return json.loads(response.text)

    def saved(self, address):
        return self.folder / f"runs/games/game-{address.rpartition('/')[2]}.json"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "blind.py").write_text(BLIND_BOT)
    source = shutil.copytree(RECORDS, folder / "mine")
    noted = next(splendor_sim.records(source / "duel.txt")) | {"table": {"seat": 0}}
    (source / "saved.json").write_text(json.dumps(noted))
    started = Server(folder, source, "--against", "blind.py", "--judge", "master:think=100")
    yield started
    started.kill()
