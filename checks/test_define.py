"""Writing and correcting senses in the browser."""

import shutil

import pytest
from browsing import overflow, watched_page
from playwright.sync_api import expect
from reviewing import hypernyms, log, open_as

from process import ciyi
from server import running


@pytest.fixture
def workspace(sense_workspace, tmp_path):
    return shutil.copytree(sense_workspace, tmp_path / "workspace")


@pytest.fixture
def server(workspace):
    with running(workspace, "serve") as server:
        yield server


@pytest.fixture
def other(browser, server):
    """A second browser, whose requests may be refused."""
    with watched_page(browser, server.url, is_refused=True) as page:
        yield page


def senses(workspace, word):
    return ciyi(workspace, "wordnet", "show", word, "--json").json()[0]["senses"]


def save(form):
    form.get_by_role("button", name="Accept").click()


def test_a_missing_word_is_defined_and_corrected(page, workspace):
    open_as(page, "安", "/discover")
    assert page.locator("#missing a").count() > 100
    page.goto("/discover?word=足球队")
    form = page.locator("form.define").first
    form.locator("[name=definition]").fill("踢足球的队伍。")
    form.locator("[name=hypernym][value='']").check()
    tags = form.locator("[name=pos]").input_value()
    form.get_by_role("button").dblclick()
    expect(page.locator(".sense .definition")).to_have_text("踢足球的隊伍。")
    page.get_by_role("link", name="Edit").click()
    page.locator("[name=definition]").fill("一起踢足球的人。")
    save(page)
    expect(page.locator(".sense .definition")).to_have_text("一起踢足球的人。")
    assert [decision["verdict"] for decision in log(workspace)] == ["define", "correct"]
    assert senses(workspace, "足球隊")[0]["pos"] == [tags] != [""]


def test_a_word_that_the_corpus_lacks_gets_a_form(page, workspace):
    open_as(page, "安", "/?q=冰壶球")
    page.get_by_role("link", name="Add this word").click()
    page.locator("[name=definition]").fill("一种冰上运动。")
    save(page)
    expect(page.locator(".sense .definition")).to_have_text("一種冰上運動。")


def test_a_spelling_of_two_lemmas_asks_which(page, workspace):
    for lemma in ("發", "髮"):
        ciyi(workspace, "wordnet", "define", lemma, f"--definition={lemma}的意思。")
    open_as(page, "安", "/define?word=发")
    page.locator("[name=lemma][value=髮]").check()
    page.locator("[name=definition]").fill("很小的长度。")
    save(page)
    expect(page.locator(".sense:target .definition")).to_have_text("很小的長度。")
    assert log(workspace)[-1]["word"] == "髮"


def test_edit_shows_the_links_and_finds_a_hypernym_by_word(page, workspace):
    ciyi(workspace, "relations", "accept", "s119", "s025")
    page.set_viewport_size({"width": 390, "height": 800})
    open_as(page, "安", "/define?sense=s119")
    expect(page.locator(".links")).to_contain_text("s025")
    page.locator("[name=find]").fill("球")
    page.locator(".found [value=s027]").check()
    assert overflow(page) == 0
    save(page)
    expect(page.locator(".sense:target")).to_be_visible()
    assert hypernyms(workspace, "足球") == [["s119", "s025"], ["s119", "s027"]]


def test_two_editors_keep_each_others_work(page, other, workspace):
    open_as(page, "安", "/define?sense=s119")
    open_as(other, "博", "/define?sense=s119")
    page.locator("[name=definition]").fill("安的釋義。")
    save(page)
    expect(page.locator(".sense:target")).to_be_visible()
    examples = other.locator("[name=examples]")
    examples.fill(examples.input_value() + "\n他買了足球。")
    save(other)
    expect(other.locator(".sense:target .definition")).to_have_text("安的釋義。")
    assert senses(workspace, "足球")[0]["examples"][-1] == "他買了<足球>。"


def test_a_clash_is_shown_before_it_replaces_anything(other, workspace):
    open_as(other, "博", "/define?sense=s119")
    ciyi(workspace, "wordnet", "define", "--sense=s119", "--definition=安的釋義。")
    other.locator("[name=definition]").fill("博的釋義。")
    save(other)
    expect(other.locator(".notice")).to_contain_text("安的釋義。")
    assert len(log(workspace)) == 1
    save(other)
    expect(other.locator(".sense:target .definition")).to_have_text("博的釋義。")


def test_going_back_to_a_form_can_restore_the_old_text(page):
    open_as(page, "安", "/define?sense=s119")
    old = page.locator("[name=definition]").input_value()
    for text in ("錯的。", old):
        page.locator("[name=definition]").fill(text)
        save(page)
        expect(page.locator(".sense:target .definition")).to_have_text(text)
        page.go_back()


def test_each_of_two_forms_keeps_its_text_and_choices(other, workspace):
    open_as(other, "安", "/discover")
    for link in other.locator("#missing a").evaluate_all("links => links.map(a => a.href)"):
        other.goto(link)
        if other.locator("form.define").count() > 1:
            break
    forms = other.locator("form.define")
    count = forms.count()
    assert count > 1
    choices = forms.first.locator("[name=hypernym]").count()
    assert choices > 1
    forms.last.locator("[name=definition]").fill("後一個。")
    forms.first.locator("[name=definition]").fill("前一個。")
    forms.first.locator("[name=hypernym][value='']").check()
    forms.first.locator("[name=pos]").fill("名词")
    save(forms.first)
    expect(forms.first).to_contain_text("no part-of-speech tag")
    expect(forms.first.locator("[name=hypernym]")).to_have_count(choices)
    forms.first.locator("[name=pos]").fill("Na")
    save(forms.first)
    expect(other.locator(".sense .definition")).to_have_text("前一個。")
    expect(forms).to_have_count(count - 1)
    expect(forms.last.locator("[name=definition]")).to_have_value("後一個。")


def test_a_senses_page_has_its_history_and_its_undo(page, workspace):
    before = senses(workspace, "足球")[0]["definition"]
    ciyi(workspace, "wordnet", "define", "--sense=s119", "--definition=<b>球", "--reviewer=安")
    ciyi(workspace, "relations", "accept", "s119", "s025", "--reviewer=博")
    open_as(page, "安", "/?q=足球")
    page.locator("#sense-s119").get_by_role("link", name="History").click()
    expect(page.locator("#history li strong")).to_have_text(["博", "安"])
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".notice")).to_contain_text("Taken back")
    expect(page.locator(".sense .definition")).to_have_text(before)
    page.get_by_role("button", name="Redo").click()
    expect(page.locator(".sense .definition")).to_have_text("<b>球")


def test_a_card_grows_with_the_senses_and_not_with_their_pairs(server, workspace, tmp_path):
    def page_bytes(senses):
        rows = [
            f"{word}{number},{word},Na,第{number}個意思。,"
            for word in ("甲乙", "乙")
            for number in range(senses)
        ]
        table = tmp_path / "table.csv"
        table.write_text("\n".join(["id,lemma,pos,definition,examples", *rows]), encoding="utf-8")
        ciyi(workspace, "wordnet", "import", table, "--force")
        ciyi(workspace, "senses", "build")
        status, page = server.get("/review", word="甲乙", head="乙")
        assert (status, page.decode().count('<option value="乙')) == (200, senses)
        return len(page)

    assert page_bytes(200) < 2 * page_bytes(100) < 300_000
