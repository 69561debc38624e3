"""The pages, in a real browser."""

import shutil

import pytest
from conftest import need
from test_class_kit import CHATTY, CRASH, GOOD, TYPO, Course, command, lay_out, zipped

MARKUP = "</script></td><img src=x onerror=alert(1)><script>alert(1)</script>{{ 7*7 }}"
NAME = '<img src=x onerror=alert(1)>"#?%'


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    work = {"Ann.py": GOOD, "Bo.py": TYPO, "Cy.py": TYPO, "Fay.py": CHATTY, "Zoë J.py": CRASH}
    work |= {f"{NAME}.py": f"{GOOD}print({MARKUP!r})  # \u202e", "Di.pdf": "%PDF-"}
    course = Course(tmp_path_factory.mktemp("html"), {})
    course.source = lay_out(course.root, {"export.zip": zipped(work)}) / "export.zip"
    course.grade()
    return course


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    need(chromium, "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, course):
    """The class's page. Whatever a test does, nothing may be fetched, thrown or alerted."""
    page, trouble = browser.new_page(offline=True), []
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda what: trouble.append(what))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request))
    page.goto((course.out / "index.html").as_uri())
    yield page
    page.close()
    assert trouble == []


def column(page, number):
    return page.locator(f"#students tbody tr:visible td:nth-child({number})").all_inner_texts()


def test_the_table_sorts_by_number_with_no_grade_last(page):
    page.get_by_role("button", name="Score").click()
    assert column(page, 3) == ["0", "90", "90", "100", "100", "100", ""]
    page.get_by_role("button", name="Score").press("Enter")
    assert column(page, 3) == ["100", "100", "100", "90", "90", "0", ""]


def test_the_table_is_searched_by_name_code_and_need(page):
    for words, names in [("zoe", ["Zoë J"]), ("J", ["Bo", "Cy"]), ("J cy", ["Cy"])]:
        page.fill("#search", words)
        assert column(page, 1) == names
    page.fill("#search", "")
    page.check("#attention")
    assert column(page, 1) == [NAME, "Di", "Fay", "Zoë J"]


def test_the_distribution_and_the_codes_are_given_in_figures(page):
    assert page.locator(".bands b").all_inner_texts() == ["1", *[""] * 8, "2", "3"]
    assert page.locator("#codes .code").all_inner_texts() == ["C", "F?", "J"]
    assert page.locator("#codes .number").all_inner_texts() == ["1", "2", "2"]


def test_a_mistake_leads_to_its_students_diff_and_source(page):
    mistake = page.locator(".mistake").first
    assert "2 students print hello, Ann! for Hello, Ann!" in mistake.inner_text()
    mistake.locator("summary").click()
    mistake.get_by_role("link", name="Cy").click()
    expected, actual = page.locator(".finding .expected"), page.locator(".finding .actual")
    assert (expected.inner_text(), actual.inner_text()) == ("Hello, Ann!", "hello, Ann!")
    assert actual.locator("mark").inner_text() == "h"
    assert expected.bounding_box()["y"] == actual.bounding_box()["y"]
    page.get_by_role("link", name="line 2").click()
    assert page.locator("li:target").inner_text() == TYPO.splitlines()[1]


def test_markup_stays_text(page):
    assert MARKUP in page.text_content("#mistakes")
    assert page.locator("img, script").count() == 1
    for link in (page.locator("#students a").first, page.get_by_text("What the student sees")):
        link.click()
        assert page.inner_text("h1") == NAME
        assert MARKUP in page.inner_text(".finding .actual")
        assert page.inner_text(".source").endswith(r"# \u202e")
        assert page.locator("img, script").count() == 0


def test_light_and_dark_and_a_narrow_screen(page):
    reds = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        reds.append(int(colour.removeprefix("rgb(").split(",")[0]))
    assert reds[0] > 200 > 50 > reds[1]
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 380


def test_one_submission_gets_the_same_page(page, course, tmp_path):
    program, report = lay_out(tmp_path, {"greet.py": TYPO}) / "greet.py", tmp_path / "report.html"
    assert command(program, "--spec", course.spec, "--format", "html", "-o", report).status == 1
    page.goto(report.as_uri())
    assert page.inner_text(".score") == "90 / 100"
    assert page.inner_text(".finding .actual") == "hello, Ann!"
