"""The JSON API against its OpenAPI description, and its maps against scikit-learn's."""

import json
from pathlib import Path
from typing import Any

import jsonschema
import pytest
from conftest import DRINKS
from gensim.models import KeyedVectors
from sklearn.manifold import Isomap

import isomap
import served
from server import Server, running


@pytest.fixture(scope="module")
def vectors(small_workspace: Path, tmp_path_factory: pytest.TempPathFactory) -> KeyedVectors:
    return served.export(small_workspace, tmp_path_factory.mktemp("api"))[1]


def assert_is_isomap(answer: Any, vectors: KeyedVectors) -> None:
    peer = Isomap(n_neighbors=answer["graph_neighbours"], n_components=answer["dimensions"])
    assert isomap.error(answer, peer.fit_transform(isomap.unit_vectors(answer, vectors))) < 1e-4


@pytest.mark.parametrize("dimensions", [2, 3, 4])
@pytest.mark.parametrize(("query", "n"), [("中国", 100), ("数学", 6), ("北京 + 美国 - 中国", 40)])
def test_a_map_is_scikit_learns(
    server: Server, vectors: KeyedVectors, query: str, n: int, dimensions: int
) -> None:
    assert_is_isomap(server.json("/api/map", q=query, n=n, dimensions=dimensions), vectors)


@pytest.mark.filterwarnings("ignore:Changing the sparsity structure")
def test_so_is_a_disconnected_one(server: Server, vectors: KeyedVectors) -> None:
    far = [word for word, _ in vectors.most_similar("中国", topn=12)]
    answer = server.json("/api/map", q="啤酒", only=" ".join(DRINKS + far))
    with pytest.warns(UserWarning, match="connected components"):
        assert_is_isomap(answer, vectors)


def test_a_map_has_at_most_300_words(server: Server) -> None:
    assert len(server.json("/api/map", q="中国", n=300)["points"]) == 300
    assert server.get("/api/map", q="中国", n=301)[0] == 400


def test_every_path_answers_as_described(sense_workspace: Path) -> None:
    with running(sense_workspace, "serve") as server:
        paths = server.json("/api/openapi.json")["paths"]
        readable = {path: methods["get"] for path, methods in paths.items() if "get" in methods}
        assert readable
        for path, method in readable.items():
            status, body = server.get(path.format(name="word"), q="啤酒")
            assert status == 200, path
            [(kind, content)] = method["responses"]["200"]["content"].items()
            answer = json.loads(body) if kind == "application/json" else body.decode()
            assert answer, path
            jsonschema.validate(answer, content["schema"])


def test_a_stranger_gets_no_sentences_and_no_senses(sense_workspace: Path) -> None:
    private = ["/api/concordance", "/api/tag", "/tag", "/discover", "/define", "/review", "/report"]
    with running(sense_workspace, "serve", "--token=a-token-for-tests") as server:
        assert [server.get(path, q="啤酒")[0] for path in private] == [401] * len(private)
        status, page = server.get("/", q="啤酒", by_sense="true")
        assert (status, b'id="sentences"' in page) == (200, False)
        assert server.post("/api/senses", {"reviewer": "a", "word": "茶"})[0] == 401


def test_sums_and_failures_are_as_described(server: Server) -> None:
    description = server.json("/api/openapi.json")
    for path in ("/api/near", "/api/map"):
        for query, status, response in [
            ("北京 + 美国 - 中国", 200, description["paths"][path]["get"]["responses"]["200"]),
            ("啤酒咖啡", 404, description["components"]["responses"]["Failure"]),
            ("", 400, description["components"]["responses"]["Failure"]),
        ]:
            answered, body = server.get(path, q=query)
            assert answered == status
            jsonschema.validate(json.loads(body), response["content"]["application/json"]["schema"])
