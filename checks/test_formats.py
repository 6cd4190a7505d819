"""Exports of Chinese Wordnet against the DTD, the package wn and CwnGraph."""

import subprocess

import pytest
import wn
import wn.lmf
import wn.validate

import cwn
from process import ciyi


@pytest.fixture
def images(tmp_path, monkeypatch):
    """CwnGraph's class. The package downloads a list of images, unless the home folder has one."""
    (tmp_path / ".cwn_graph").mkdir()
    (tmp_path / ".cwn_graph" / "manifest.json").write_text('{"images": [{"tag": "none"}]}')
    monkeypatch.setenv("HOME", str(tmp_path))
    from CwnGraph import CwnImage

    return CwnImage


@pytest.fixture(scope="module")
def reviewed(data, tmp_path_factory):
    """A workspace with CWN, and the links that were accepted in it."""
    workspace = tmp_path_factory.mktemp("formats")
    ciyi(workspace, "wordnet", "import", data / "cwn")
    senses = {}
    for sense in cwn.senses(data):
        if sense["pos"] == "Na" and not sense["relations"]:
            senses.setdefault(sense["lemma"], sense["cwn_id"])
    words = [word for word in senses if len(word) == 2 and word[1] in senses][:8]
    links = [(senses[word], senses[word[1]]) for word in words]
    assert len(links) == 8
    for link in links:
        ciyi(workspace, "relations", "accept", *link)
    return workspace, links


def assert_valid(xml, data):
    dtd = data / "wn-lmf" / "WN-LMF-1.4.dtd"
    subprocess.run(["xmllint", "--noout", "--nonet", "--dtdvalid", dtd, xml], check=True)


def test_wn_lmf_is_valid_and_has_the_accepted_links(reviewed, images, data, tmp_path):
    workspace, links = reviewed
    xml = tmp_path / "cwn.xml"
    ciyi(workspace, "wordnet", "export", xml)
    assert_valid(xml, data)

    resource = wn.lmf.load(xml, progress_handler=None)
    report = wn.validate.validate(resource["lexicons"][0], select=["E"], progress_handler=None)
    assert report
    assert {code: check["items"] for code, check in report.items() if check["items"]} == {}
    wn.config.data_directory = tmp_path / "wn"
    wn.add_lexical_resource(resource, progress_handler=None)
    for lower, upper in links:
        assert wn.sense(f"cwn-{upper}").synset() in wn.sense(f"cwn-{lower}").synset().hypernyms()

    def every_sense(workspace):
        image = tmp_path / "again.pyobj"
        ciyi(workspace, "wordnet", "export", image, "--force")
        return {id: node for id, node in images.load(str(image)).V.items() if "def" in node}

    ciyi(tmp_path / "back", "wordnet", "import", xml)
    assert every_sense(tmp_path / "back") == every_sense(workspace)


def test_the_formats_own_example_stays_valid_and_whole(workspace, data, tmp_path):
    example, out = data / "wn-lmf" / "example.xml", tmp_path / "out.xml"
    ciyi(workspace, "wordnet", "import", example)
    ciyi(workspace, "wordnet", "export", out)
    assert_valid(out, data)
    before, after = (wn.lmf.load(path, progress_handler=None) for path in (example, out))
    assert after["lexicons"] == before["lexicons"]


def test_cwngraph_loads_the_image(reviewed, images, tmp_path):
    workspace, links = reviewed
    ciyi(workspace, "wordnet", "export", tmp_path / "cwn.pyobj")
    image = images.load(str(tmp_path / "cwn.pyobj"))
    for lower, upper in links:
        assert upper in [sense.id for sense in image.from_sense_id(lower).hypernym]


def test_an_image_that_cwngraph_wrote_imports(workspace, images, tmp_path):
    nodes = {
        "000001": {"node_type": "lemma", "lemma": "琴", "lemma_sno": 1, "zhuyin": "ㄑㄧㄣˊ"},
        "00000101": {"node_type": "sense", "pos": "Na", "def": "樂器。", "examples": ""},
        "0000010101": {"node_type": "facet", "def": "實體。", "examples": ["搬<琴>。"]},
    }
    edges = {
        ("000001", "00000101"): {"edge_type": "has_sense"},
        ("00000101", "0000010101"): {"edge_type": "has_facet"},
    }
    images(nodes, edges, {}).save(str(tmp_path / "small.pyobj"))
    ciyi(workspace, "wordnet", "import", tmp_path / "small.pyobj")
    [sense] = ciyi(workspace, "wordnet", "show", "琴", "--json").json()[0]["senses"]
    assert (sense["id"], sense["examples"]) == ("00000101", ["搬<琴>。"])


def test_written_senses_go_out_validly(workspace, data, tmp_path):
    out = tmp_path / "out.xml"
    ciyi(workspace, "wordnet", "import", data / "wn-lmf" / "example.xml")
    [old] = ciyi(workspace, "wordnet", "show", "grandfather", "--json").json()[0]["senses"]
    ciyi(workspace, "wordnet", "define", "外公", "--definition=母亲的父亲", "--hypernym", old["id"])
    ciyi(workspace, "wordnet", "define", "--sense", old["id"], "--example=my grandfather")
    ciyi(workspace, "wordnet", "export", out)
    assert_valid(out, data)
    assert "外公" in out.read_text(encoding="utf-8")


def test_cwngraph_sees_the_synsets(reviewed, images, tmp_path):
    workspace, _ = reviewed
    ciyi(workspace, "wordnet", "export", tmp_path / "cwn.pyobj")
    synset = images.load(str(tmp_path / "cwn.pyobj")).from_sense_id("06654601").synset
    assert {"06654601", "06584001"} <= {sense.id for sense in synset.senses}
