"""Running, editing, replacing and saving the world of a live page."""

import base64
import shlex

import pytest
from program import DATA, GLIDER, GLIDER_CELLS, cells_after, report, wait_for, write_cells
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

MARKUP = "</script><img src=x onerror=alert(1)>"


def test_step_advance_and_rewind_follow_the_program(page):
    start = DATA / "r-pentomino.rle"
    page.view(start)
    for action, generation in [
        (lambda: page.click("step"), 1),
        (lambda: page.press("."), 2),
        (lambda: page.enter("jump", "2^5"), 34),
        (lambda: page.click("rewind"), 0),
    ]:
        action()
        page.assert_shows(generation, start)


def test_it_plays_at_the_chosen_speed_until_it_is_paused(page):
    start = DATA / "gosper-gun.rle"
    server = page.view(start, "--fps", 0.01)
    page.element("play").click()  # a world that plays does not settle
    wait_for(lambda: page.number("generation"), 1)  # at this speed, the wait for more would time out
    Select(page.element("speed")).select_by_value("20")
    wait_for(lambda: page.number("generation") > 4)
    page.click("play")
    assert (server.status()["speed"], server.status()["running"]) == (20, False)
    page.reach(server.generation())
    assert page.number("population") == report("run", start, "-g", server.generation())["population"]
    assert len(page.element("plot-line").get_attribute("points").split()) > 2


def test_the_run_outlasts_the_tab(page):
    server = page.view(GLIDER, "--fps", 50)
    page.element("play").click()
    wait_for(lambda: server.status()["running"])
    page.driver.get("about:blank")
    generation = server.generation()
    wait_for(lambda: server.generation() > generation + 3)


@pytest.mark.parametrize("corner", [0, 2**62 + 1, -(2**62) - 7])
def test_drawing_toggles_exactly_the_cells_of_the_slice(page, tmp_path, corner):
    def at(*offsets):
        return tuple(corner + offset for offset in offsets)

    cells = {at(x, y, z) for x, y in GLIDER_CELLS for z in (0, 1, 2)}
    server = page.view(write_cells(tmp_path / "in", cells))
    page.click("draw")
    page.enter("slice-z", corner + 2)
    for stroke, toggled in [
        ([(1, 1)], [(1, 1)]),
        ([(1, 0)], [(1, 0)]),
        ([(0, 3), (2, 3)], [(0, 3), (1, 3), (2, 3)]),
    ]:
        page.drag(*(page.place_of(at(*end)) for end in stroke))
        cells ^= {at(x, y, 2) for x, y in toggled}
        wait_for(server.cells, cells)
        wait_for(page.cells, {(x, y) for x, y, z in cells if z == corner + 2})


def test_a_stroke_goes_on_past_cells_that_are_refused(page):
    server = page.view(GLIDER, "-r", "B3/S23:P8,8")
    before = server.cells()
    page.click("draw")
    page.click("zoom-out")
    page.drag(page.place_of((-5, -4)), page.place_of((-3, -4)))
    wait_for(server.cells, before | {(-4, -4), (-3, -4)})
    assert "grid" in page.refusal()


def test_keys_work_after_a_click(page):
    server = page.view(GLIDER, "-d", 4, "--fps", 0.01)
    for generation, control in enumerate(["dark", "slider-w"], 1):
        page.click(control)
        page.driver.switch_to.active_element.send_keys(".")
        page.reach(generation)
    page.click("zoom-in")
    page.driver.switch_to.active_element.send_keys(" ")
    wait_for(lambda: server.status()["running"])


def test_the_axes_of_the_command_line_are_only_for_its_world(page):
    server = page.view(GLIDER, "-d", 4, "--axes", "x,y,w", "--colour", "w")
    server.post("/pattern", "##.#")
    page.open(server.url)
    assert page.cells() == {(0, 0), (1, 0), (3, 0)}


def test_a_bad_rule_shows_the_cause_and_a_good_one_is_run(page):
    server = page.view(GLIDER)
    before = server.status()
    page.enter("rule", "B9/S23")
    assert "8 neighbours" in page.refusal()
    assert server.status() == before
    assert (page.text("title"), page.cells()) == ("B3/S23", GLIDER_CELLS)

    page.enter("rule", "B2/S")
    assert (page.text("title"), page.text("message-text")) == ("B2/S", "")
    page.click("step")
    page.reach(1)
    assert page.cells() == cells_after(1, GLIDER, "-r", "B2/S")


def test_a_named_rule_comes_with_its_start(page):
    server = page.view(GLIDER)
    [named] = (rule for rule in report("rules")["rules"] if rule["name"] == "445")
    start = shlex.split(named["arguments"])[:-2]  # all but its -g
    expected = report("info", *start)
    page.choose("named", "445")
    wait_for(lambda: page.number("population"), expected["population"])
    assert server.cells() == cells_after(0, *start)
    assert (page.text("title"), page.text("subtitle")) == (expected["rule"], "3D")
    assert page.picture()["area"] > 0


def test_a_pattern_is_typed_pasted_or_opened(page):
    server = page.view(GLIDER, "-r", "B36/S23")
    page.click("keep")
    page.send("pattern", "##.#")
    page.click("load")
    assert (page.text("title"), page.cells()) == ("B36/S23", {(0, 0), (1, 0), (3, 0)})

    page.click("keep")
    page.probe("paste", (DATA / "acorn.rle").read_text())
    assert len(server.cells()) == 3
    page.driver.switch_to.active_element.send_keys(Keys.ENTER)
    wait_for(page.cells, cells_after(0, DATA / "acorn.rle"))
    assert page.text("title") == "B3/S23"

    page.send("file", str(DATA / "glider-4d.txt"))
    wait_for(lambda: page.text("subtitle"), "4D")
    assert server.cells() == cells_after(0, DATA / "glider-4d.txt")
    assert page.element("slider-w").is_displayed()


def test_the_objects_are_listed_and_found(page, tmp_path):
    blocks = {(x + left, y) for x in (0, 1) for y in (0, 1) for left in (100, 200)}
    page.view(write_cells(tmp_path / "in", GLIDER_CELLS | blocks))
    page.click("census")
    rows = page.element("objects").find_elements("tag name", "tr")
    assert [row.text.split()[:2] for row in rows] == [["2", "block"], ["1", "glider"]]
    rows[1].find_element("tag name", "button").click()
    wait_for(page.cells, GLIDER_CELLS)


def test_the_saved_world_reads_back_the_same(page):
    start = [DATA / "pyroclastic.txt", "-g", 4]
    page.view(*start)
    page.reach(4)
    expected = report("run", *start)
    for extension, option in ("ndl", ".ndl, a snapshot"), ("txt", ".txt, coordinates"):
        page.choose("format", option)
        saved = report("info", page.download("save-world", f"world.{extension}"))
        assert (saved["digest"], saved["generation"]) == (expected["digest"], 4)


def test_the_saved_picture_shows_the_cells(page):
    page.view(GLIDER)
    png = base64.b64encode(page.download("save-picture", "generation-0.png").read_bytes()).decode()
    box = page.element("cubes").rect
    live, also_live, dead = (
        page.probe("colourIn", png, [(x - box["x"]) / box["width"], (y - box["y"]) / box["height"]])
        for x, y in map(page.place_of, [(1, 0), (2, 1), (1, 1)])
    )
    assert live == also_live != dead


def test_markup_stays_text(page, tmp_path):
    page.view(GLIDER, "--caption", MARKUP)
    assert page.text("title") == MARKUP
    page.enter("rule", MARKUP)
    assert MARKUP in page.refusal()
    file = tmp_path / "<img src=x onerror=alert(1)>.rle"
    file.write_text("x = 1, y = 1, rule = <img>\no!\n")
    page.send("file", str(file))
    message = page.refusal()
    assert message.startswith(file.name) and "<img>" in message
    assert page.driver.find_elements("tag name", "img") == []


def test_a_wrong_token_gets_no_page(page, serve):
    server = serve(GLIDER)
    page.driver.get(server.url.replace(server.token, "0" * len(server.token)))
    assert "the token is wrong" in page.driver.find_element("tag name", "body").text
    assert page.driver.find_elements("tag name", "canvas") == []
    assert all("status of 403" in error for error in page.console_errors())


def test_the_page_says_when_the_server_has_stopped(page):
    page.view(GLIDER).stop()
    wait_for(lambda: "does not answer" in page.text("message-text"))
    assert page.cells() == GLIDER_CELLS
    page.choose("detail", "low")  # which needs a new view
    assert page.cells() == GLIDER_CELLS
    page.driver.get("about:blank")
    assert all("Failed to load resource" in error for error in page.console_errors())
