"""Runs ciyi's web server, and asks it things."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import psutil

from process import RunError, ciyi_command


class Client:
    """One connection, kept alive."""

    def __init__(self, url: str) -> None:
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=60)

    def send(self, path: str, **params: object) -> None:
        self.connection.request("GET", f"{path}?{urlencode(params)}")

    def get(self, path: str, **params: object) -> tuple[int, bytes]:
        self.send(path, **params)
        response = self.connection.getresponse()
        return response.status, response.read()

    def post(self, path: str, body: object) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/json"}
        self.connection.request("POST", path, json.dumps(body), headers)
        response = self.connection.getresponse()
        return response.status, response.read()

    def json(self, path: str, **params: object) -> Any:
        status, body = self.get(path, **params)
        if status != 200:
            raise RunError(f"{path} {params} gave {status}: {body.decode()}")
        return json.loads(body)

    def close(self) -> None:
        self.connection.close()


class Server(Client):
    """A running server, and a first connection to it."""

    def __init__(self, links: Any, pid: int) -> None:
        super().__init__(links["url"])
        self.links = links
        self.url: str = links["url"]
        self.pid = pid

    def resident_bytes(self) -> int:
        return int(psutil.Process(self.pid).memory_info().rss)


@contextmanager
def running(workspace: Path, *args: object) -> Iterator[Server]:
    """Runs `serve` or `demo`, with its options, on a free port."""
    command = ciyi_command(workspace, *args, "--port=0", "--json")
    env = {key: value for key, value in os.environ.items() if key != "CIYI_TOKEN"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            line = process.stdout.readline()
            if not line:
                raise RunError(f"`{' '.join(command)}` did not start")
            with closing(Server(json.loads(line), process.pid)) as server:
                yield server
        finally:
            process.kill()
