"""Runs the ndlife program, and talks to `ndlife view`."""

import http.client
import json
import os
import signal
import subprocess
import time
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

PROGRAM = os.environ["NDLIFE_PROGRAM"]
DATA = Path(__file__).resolve().parents[2] / "data"
GLIDER = DATA / "glider.txt"
GLIDER_CELLS = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
PATIENCE = 60  # seconds


def ndlife(*arguments):
    return subprocess.run([PROGRAM, *map(str, arguments)], stdout=subprocess.PIPE, text=True, check=True).stdout


def report(*arguments):
    return json.loads(ndlife(*arguments, "--json"))


def cells_after(generations, *arguments):
    """The rows that `ndlife run` writes: coordinates, and a state if the rule has more than two."""
    lines = ndlife("run", *arguments, "-g", generations, "-o", "-").splitlines()
    return {tuple(map(int, line.split())) for line in lines if not line.startswith("#")}


def write_cells(path, cells):
    path.write_text("".join(" ".join(map(str, cell)) + "\n" for cell in cells))
    return path


def wait_for(read, expected=True):
    end = time.monotonic() + PATIENCE
    while (found := read()) != expected and time.monotonic() < end:
        time.sleep(0.01)
    assert found == expected


class Server:
    def __init__(self, folder, *arguments):
        command = [PROGRAM, "view", "--engine", "cpu", *map(str, arguments)]
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)

    def read_url(self):
        self.printed = self.process.stdout.readline()
        self.url = json.loads(self.printed)["url"] if self.printed.startswith("{") else self.printed.strip()
        self.port = urlsplit(self.url).port
        [self.token] = parse_qs(urlsplit(self.url).query)["token"]

    def stop(self):
        """Presses Ctrl-C, and returns the exit status."""
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
        return self.process.returncode

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def target(self, path, **parameters):
        """A parameter of None is left out."""
        query = {name: value for name, value in {"token": self.token, **parameters}.items() if value is not None}
        return f"{path}?{urlencode(query)}"

    def request(self, method, path, body=None, headers=(), **parameters):
        connection = self.connect()
        try:
            connection.request(method, self.target(path, **parameters), body, dict(headers))
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def get(self, path, **parameters):
        code, reply = self.request("GET", path, **parameters)
        assert code == 200, reply
        return reply

    def post(self, path, body=None, **parameters):
        assert self.request("POST", path, body, **parameters) == (200, b"")

    def status(self):
        return json.loads(self.get("/status"))

    def generation(self):
        return int(self.status()["world"]["generation"])

    def cells(self):
        lines = self.get("/file", format="txt").decode().splitlines()
        return {tuple(map(int, line.split())) for line in lines if not line.startswith("#")}
