import base64
import re

import pytest

from ndlife import World


def test_an_animation_is_that_of_the_program(program, data, tmp_path):
    options = "--every 2 --size 220 --angle 10,40 --turntable 6 --colour distance --dark --fps 5 --caption <b>"
    summary = program("run", data / "445.txt", "-g", 5, "-o", tmp_path / "a.gif", *options.split())
    world = World.load(data / "445.txt")
    animation = world.animate(
        5, every=2, size=220, angle=(10, 40), turntable=6, colour="distance", dark=True, fps=5, caption="<b>"
    )
    assert animation.data == (tmp_path / "a.gif").read_bytes()
    assert (world.generation, world.digest) == (5, summary["digest"])
    page = re.fullmatch('<img alt="[^"<>]*" src="data:image/gif;base64,(.*)">', animation._repr_html_())
    assert base64.b64decode(page[1]) == animation.data
    animation.save(tmp_path / "b.gif")
    assert (tmp_path / "b.gif").read_bytes() == animation.data
    with pytest.raises(ValueError, match="is a GIF"):
        animation.save(tmp_path / "b.mp4")


def test_frames_go_to_numbered_files(glider, tmp_path):
    assert World(glider).animate(250, tmp_path / "%03d.png", box=((0, 0), (9, 9)), size=(20, 30)) is None
    assert len(list(tmp_path.iterdir())) == 51


def test_an_axis_to_colour_by_is_a_name_or_a_number(glider):
    drawn = [World(glider).animate(size=30, **by).data for by in ({"colour": "y"}, {"color": 1}, {"colour": 0}, {})]
    assert drawn[0] == drawn[1] and len(set(drawn)) == 3


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"n": -1}, ValueError, "at least 0"),
        ({"n": 10**6, "every": 7}, ValueError, "every 100 or more"),
        ({"every": 0}, ValueError, "at least 1"),
        ({"path": "a.png"}, ValueError, "holds one frame"),
        ({"colour": "red"}, ValueError, "cannot colour by 'red'"),
        ({"colour": 1.5}, TypeError, "colour must be"),
        ({"colour": "z"}, ValueError, "no axis z"),
        ({"turntable": 9}, ValueError, "too few axes"),
        ({"turntable": True}, TypeError, "must be an integer"),
        ({"fps": 0}, ValueError, "from 0.01 to 50"),
        ({"background": "black"}, TypeError, "a picture takes size, view"),
    ],
)
def test_bad_arguments_are_refused_before_stepping(arguments, error, words, glider, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world = World(glider)
    with pytest.raises(error, match=words):
        world.animate(**{"n": 5, **arguments})
    assert world.generation == 0 and not list(tmp_path.iterdir())
