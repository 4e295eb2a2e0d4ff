"""The page that `-o run.html` writes, opened as a file with the browser offline."""

import json

import pytest
from program import DATA, GLIDER, cells_after, ndlife, write_cells
from selenium.webdriver.common.keys import Keys


@pytest.fixture
def record(page, tmp_path):
    """Opens the recording of a run. The file itself must be all that the page asks for."""
    path = tmp_path / "run.html"

    def set_offline(is_offline):
        speeds = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        page.devtools("Network.emulateNetworkConditions", offline=is_offline, **speeds)

    def requests():
        events = [json.loads(entry["message"])["message"] for entry in page.driver.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
        return [url for url in urls if not url.startswith("data:")]

    def open_run(*arguments):
        ndlife("run", *arguments, "-o", path)
        page.open(path.as_uri())

    requests()
    set_offline(True)
    yield open_run
    set_offline(False)
    assert requests() == [path.as_uri()]


def test_it_steps_seeks_and_plays(page, record):
    start = DATA / "r-pentomino.rle"
    record(start, "-g", 20, "--every", 2, "--fps", 50)
    assert "11 frames" in page.text("recording")
    assert "densities" not in page.text("recording") + page.text("notes")
    assert not page.element("rule").is_displayed()
    for action, generation in [
        (lambda: page.click("step"), 2),
        (lambda: page.click("play"), 20),
        (lambda: page.click("back"), 18),
        (lambda: page.send("frame", Keys.ARROW_LEFT), 16),
        (lambda: page.click("rewind"), 0),
    ]:
        action()
        page.assert_shows(generation, start)


def test_it_slices_4d(page, record):
    soup = ["--soup", "6x6x6x6", "--density", 0.3]
    record(*soup, "-g", 0, "--axes", "w,x")
    page.enter("slice-y", 1)
    page.enter("slice-z", 2)
    assert page.cells() == {(w, x) for x, _, _, w in cells_after(0, *soup, "--window", "y=1,z=2")}
    page.enter("slice-z", 99)
    page.click("find")
    window = f"y={page.value('slice-y')},z={page.value('slice-z')}"
    assert page.cells() == {(w, x) for x, _, _, w in cells_after(0, *soup, "--window", window)} != set()


def test_cells_at_both_ends_of_the_lattice_stay_exact(page, record, tmp_path):
    x = 0x4123456789ABCDEF
    far = {(x, 5), (x + 2, 6)}
    record(write_cells(tmp_path / "in", {(-(2**63), 0), *far}), "-g", 0)
    page.enter("centre", f"{x}, 0")
    assert page.cells() == far


def test_it_says_when_it_shows_densities(page, record):
    record("--soup", "1600x1600", "-g", 1)
    assert "1 of them show densities" in page.text("recording")
    assert "densities" in page.text("notes")
    assert page.picture()["area"] > 10000


def test_a_caption_stays_text(page, record):
    caption = '</script><img src=x onerror=alert(1)><!-- "é\\'
    record(GLIDER, "-g", 1, "--caption", caption)
    assert page.text("title") == caption
    assert page.driver.find_elements("tag name", "img") == []


def test_it_says_what_it_left_out(page, record):
    record("--soup", "20x20x20x20x20", "-g", 0, "--window", "x=1:")
    assert "only a window" in page.text("recording")
    assert not page.element("slider-x4").is_enabled()
    page.choose("axis-2", "x4")
    assert "projected along x4" in page.text("notes")
