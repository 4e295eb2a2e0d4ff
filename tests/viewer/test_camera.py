"""What the page draws, and the ways to look at it."""

import pytest
from program import DATA, GLIDER, GLIDER_CELLS, cells_after, wait_for, write_cells
from selenium.webdriver.common.keys import Keys


def test_a_flat_pattern_is_drawn_where_its_cells_are(page):
    page.view(GLIDER)
    assert page.cells() == GLIDER_CELLS
    assert (page.number("generation"), page.number("population")) == (0, 5)
    assert page.text("engine").startswith("cpu-")

    screen, (width, height) = page.driver.get_screenshot_as_base64(), page.window_size()
    places = map(page.place_of, [(1, 0), (2, 1), (1, 1)])
    live, also_live, dead = (page.probe("colourIn", screen, [x / width, y / height]) for x, y in places)
    assert live == also_live != dead


def test_an_empty_world_draws_nothing(page):
    page.view(GLIDER, "-r", "B/S")
    assert page.picture()["area"] > 0
    page.click("step")
    page.reach(1)
    assert page.picture()["area"] == 0
    assert "extinct" in page.text("notes")


def test_mouse_finger_and_keys_orbit(page):
    page.view(DATA / "bays-glider.txt")
    centre, pictures = page.value("centre"), [page.picture()]
    for orbit in [
        lambda: page.drag(page.middle(), page.middle(40, 0)),
        lambda: page.touch([page.middle()], [page.middle(0, 40)]),
        lambda: page.press(Keys.ARROW_LEFT),
        lambda: page.press(Keys.ARROW_UP),
    ]:
        orbit()
        pictures.append(page.picture())
    assert len({picture["area"] for picture in pictures}) == len(pictures)  # which a pan would keep
    assert page.value("centre") == centre


@pytest.mark.parametrize("start, button", [(GLIDER, "left"), (DATA / "bays-glider.txt", "right")], ids=["2D", "3D"])
def test_mouse_fingers_and_keys_pan(page, start, button):
    page.view(start)
    page.click("zoom-out")
    fingers = [page.middle(-50, 0), page.middle(50, 0)]
    for pan, shift in [
        (lambda: page.drag(page.middle(), page.middle(30, -20), button=button), (30, -20)),
        (lambda: page.touch(fingers, [(x - 40, y + 30) for x, y in fingers]), (-40, 30)),
        (lambda: page.press(Keys.SHIFT, Keys.ARROW_LEFT), (48, 0)),
    ]:
        before = page.picture()
        pan()
        after = page.picture()
        assert (after["x"] - before["x"], after["y"] - before["y"]) == pytest.approx(shift, abs=3)
        assert after["width"] == pytest.approx(before["width"], abs=2)


@pytest.mark.parametrize("start", [GLIDER, DATA / "bays-glider.txt"], ids=["2D", "3D"])
def test_wheel_pinch_and_keys_zoom_and_fit_undoes_them(page, start):
    page.view(start)
    first = page.picture()
    for zoom, factor in [
        (lambda: page.wheel(page.middle(), 300), 0.5),
        (lambda: page.touch([page.middle(-30), page.middle(30)], [page.middle(-90), page.middle(90)]), 3),
        (lambda: page.press("-"), 1 / 1.5),
        (lambda: page.click("zoom-in"), 1.5),
    ]:
        before = page.picture()["width"]
        zoom()
        assert page.picture()["width"] == pytest.approx(factor * before, rel=0.1)
    page.press("f")
    assert page.picture() == first


def test_a_plane_cuts_away_one_side(page, tmp_path):
    """Seen along y, the side at low x has one cube, and the other three."""
    page.view(write_cells(tmp_path / "in", [(0, 0, 0), (9, 0, 0), (9, 0, 2), (9, 0, 4)]), "--angle", "0,0")
    whole = page.picture()

    def cubes():
        return round(4 * page.picture()["area"] / whole["area"])

    page.choose("cut", "across x")
    sides = [cubes()]
    page.click("cut-flip")
    assert sorted([*sides, cubes()]) == [1, 3]
    page.send("cut-place", Keys.HOME)
    assert cubes() == 0
    page.send("cut-place", Keys.END)
    assert cubes() == 4
    page.choose("cut", "facing you")
    page.send("cut-place", Keys.HOME)
    assert cubes() == 0
    page.choose("cut", "none")
    assert page.picture() == whole


def test_colourings_change_the_colours_and_the_key(page):
    page.view(DATA / "pyroclastic.txt", "-g", 3)
    page.reach(3)
    pictures = []
    for colouring in "state", "distance", "x", "z":
        page.choose("colour", colouring)
        assert page.text("key-title") == colouring
        pictures.append(page.picture())
    assert len({picture["hash"] for picture in pictures}) == 4
    assert len({picture["area"] for picture in pictures}) == 1
    heights = [cell[2] for cell in cells_after(3, DATA / "pyroclastic.txt")]
    assert (page.number("key-low"), page.number("key-high")) == (min(heights), max(heights))


def test_slices_of_4d_show_what_a_window_holds(page):
    soup = ["--soup", "6x6x6x6", "--density", 0.15]

    def window(axes, text):
        return {(cell[axes[0]], cell[axes[1]]) for cell in cells_after(0, *soup, "--window", text)}

    page.view(*soup)
    page.enter("slice-w", 1)
    cubes = page.picture()
    page.send("slider-w", Keys.ARROW_LEFT)
    assert page.value("slice-w") == "0"
    assert page.picture()["area"] not in (0, cubes["area"])
    page.press("]")
    assert page.picture() == cubes

    page.click("flat")
    page.enter("slice-z", 2)
    assert page.cells() == window((0, 1), "z=2,w=1")
    page.send("slider-w", Keys.ARROW_RIGHT)
    assert page.cells() == window((0, 1), "z=2,w=2")
    page.click("all-w")
    assert page.cells() == window((0, 1), "z=2")
    page.choose("axis-0", "w")
    page.enter("slice-x", 0)
    assert page.cells() == window((3, 1), "x=0,z=2")
    page.choose("axis-0", "y")
    assert page.cells() == window((1, 3), "x=0,z=2")
    page.enter("slice-x", 99)
    assert page.cells() == set()
    assert "no cells here" in page.text("notes")


def test_an_empty_slice_moves_to_cells_unless_it_was_chosen(page):
    page.view(GLIDER, "-d", 40, "-g", 4)
    page.reach(4)
    wait_for(lambda: page.picture()["area"] > 0)
    page.enter("slice-w", "1e2")
    assert "w = 100" in page.text("notes") and "no cells here" in page.text("notes")
    page.click("find")
    assert page.picture()["area"] > 0
    assert not page.element("find").is_displayed()


def test_a_view_that_is_refused_does_not_pass_for_an_empty_one(page):
    page.view(GLIDER, "-d", 12, "-g", 3)
    page.reach(3)
    page.driver.execute_script("for (const box of document.querySelectorAll('[id^=all-]')) box.click()")
    page.settle()
    assert page.text("notes") == "this view cannot be shown"
    assert "too many cells" in page.text("message-text")
    assert all("status of 400" in error for error in page.console_errors())


def test_a_slice_stops_at_the_end_of_the_lattice(page):
    page.view(GLIDER, "-d", 4)
    page.enter("slice-w", 2**63 - 1)
    page.press("]")
    assert page.value("slice-w") == str(2**63 - 1)


def test_a_far_view_shows_densities_and_a_near_one_cells(page):
    soup = ["--soup", "2000x2000", "--density", 0.3]
    page.view(*soup)
    assert "densities" in page.text("notes")
    assert page.picture()["area"] > 10000
    page.enter("centre", "700, 900")
    wait_for(lambda: "densities" in page.text("notes"), False)
    page.settle()
    near = {(x, y) for x, y in page.cells() if 690 <= x <= 710 and 890 <= y <= 910}
    assert near == cells_after(0, *soup, "--window", "x=690:710,y=890:910") != set()
    page.click("fit")
    wait_for(lambda: "densities" in page.text("notes"))
