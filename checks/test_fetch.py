"""Downloads from a local mirror, which puts the pinned checksums to the real files."""

from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from process import RunError, ciyi


@pytest.fixture(scope="module")
def mirror(data: Path) -> Iterator[str]:
    handler = partial(SimpleHTTPRequestHandler, directory=str(data))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_cwn_needs_consent_and_is_usable_at_once(workspace: Path, mirror: str) -> None:
    with pytest.raises(RunError, match="--accept-terms"):
        ciyi(workspace, "fetch", "cwn", "--mirror", mirror)
    assert not list(workspace.glob("downloads/cwn/*.json"))
    ciyi(workspace, "fetch", "cwn", "--accept-terms", "--mirror", mirror)
    assert "06613601" in ciyi(workspace, "wordnet", "show", "電腦").stdout


def test_benchmarks_arrive_whole(workspace: Path, mirror: str, data: Path) -> None:
    ciyi(workspace, "fetch", "benchmarks", "--mirror", mirror)
    files = list(workspace.glob("downloads/benchmarks/*.txt"))
    assert len(files) == 5
    for file in files:
        assert file.read_bytes() == (data / "benchmarks" / file.name).read_bytes()
