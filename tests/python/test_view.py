import base64
import io
import json
import re
from html.parser import HTMLParser

import pytest

from ndlife import Page, World

CAPTION = """"></iframe></script><b id='x'>&amp; é"""


def frames_of(page):
    """The header of each recorded view."""
    views = re.findall(rb'<script type="text/plain" class="view">([^<]*)</script>', page.data)
    return [json.loads(base64.b64decode(view + b"==").partition(b"\n")[0]) for view in views]


def elements_of(page):
    """The tags and attributes that a notebook is given."""
    elements, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: elements.append((tag, dict(attributes)))
    parser.feed(page._repr_html_())
    return elements


def test_a_page_is_that_of_the_program(program, data, tmp_path):
    options = "-e cpu-hash --every 2 --angle 10,40 --colour distance --dark --fps 5 --caption <b>"
    program("run", data / "445.txt", "-g", 5, "-o", tmp_path / "a.html", *options.split())
    world = World.load(data / "445.txt", engine="cpu-hash")
    page = world.view(5, every=2, angle=(10, 40), colour="distance", dark=True, fps=5, caption="<b>")
    assert page.data == (tmp_path / "a.html").read_bytes()


def test_each_generation_is_recorded_and_the_world_stays(glider):
    world = World(glider, dims=3).step(2)
    before = world.copy()
    frames = frames_of(world.view(4))
    assert [(frame["generation"], frame["population"]) for frame in frames] == [
        (str(2 + n), str(before.copy().step(n).population)) for n in range(5)
    ]
    assert (world, world.generation) == (before, 2)
    assert len(frames_of(World(glider).view(250))) == 251
    assert len(frames_of(World(glider).view(250, every=None))) == 51


def test_a_still_is_not_copied_and_keeps_to_its_box(glider, monkeypatch):
    monkeypatch.delattr(World, "copy")
    (frame,) = frames_of(World(glider).view(box=((0, 2), None)))
    assert frame["layout"]["bounds"] == {"min": ["0", "2"], "max": ["2", "2"]}


def test_save_and_animate_write_pages(glider, tmp_path):
    world = World(glider, engine="cpu-hash").step()
    still, run = world.view(), world.view(3)
    run.save(tmp_path / "a.html")
    world.save(tmp_path / "still.html")
    world.animate(3, tmp_path / "b.html")
    assert (tmp_path / "still.html").read_bytes() == still.data != run.data
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes() == run.data
    assert world.generation == 4
    with pytest.raises(ValueError, match="a Page is HTML"):
        run.save(tmp_path / "a.gif")


def test_a_page_can_be_text(glider):
    world, file = World(glider), io.StringIO()
    world.save(file, format="html")
    assert file.getvalue() == world.to_text("html") == world.view().data.decode()


def test_a_notebook_gets_one_sandboxed_frame(glider):
    page = World(glider).view(caption=CAPTION)
    ((tag, attributes),) = elements_of(page)
    assert (tag, attributes["srcdoc"]) == ("iframe", page.data.decode())
    assert set(attributes["sandbox"].split()) == {"allow-scripts", "allow-forms", "allow-downloads"}
    assert isinstance(page, Page) and re.fullmatch(r"<ndlife.Page, HTML of [\d,]+ bytes>", repr(page))


@pytest.mark.parametrize(
    ("size", "width", "height"), [(None, "100%", "560px"), (4e2, "400px", "400px"), ((800, 300), "800px", "300px")]
)
def test_size_is_that_of_the_frame(size, width, height, glider):
    ((_, attributes),) = elements_of(World(glider).view(size=size))
    assert {f"width: {width}", f"height: {height}"} <= set(attributes["style"].split("; "))


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"n": -1}, ValueError, "at least 0"),
        ({"n": "run.html"}, TypeError, "number of generations"),
        ({"n": 10**6}, ValueError, "every 100 or more"),
        ({"every": 0}, ValueError, "at least 1"),
        ({"size": ('1"', 2)}, TypeError, "size"),
        ({"colour": "z"}, ValueError, "no axis z"),
        ({"background": "black"}, TypeError, "a picture takes size, view"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, words, glider):
    with pytest.raises(error, match=words):
        World(glider).view(**arguments)
