"""Worlds that HashLife holds."""

import pytest

from ndlife import World

GLIDER = ".#.\n..#\n###"


@pytest.mark.parametrize("engine", ["auto", "hashlife"])
def test_a_glider_goes_far(engine):
    world = World.parse(GLIDER, engine=engine).step(2**50)
    assert world.engine == "hashlife"
    assert (world.cells() - 2**48).tolist() == World.parse(GLIDER).cells().tolist()


@pytest.mark.parametrize("name", ["a.mc", "a.ndl"])
def test_a_huge_square_is_saved_and_drawn_but_not_listed(tmp_path, name):
    world = World([(0, 0)], rule="B12345678/S012345678").step(2**40)
    world.save(tmp_path / name)
    world.save(tmp_path / "a.png")
    loaded = World.load(tmp_path / name)
    assert loaded.population == (2**41 + 1) ** 2
    assert loaded.digest is None
    assert str(loaded.population) in repr(loaded).replace(",", "")
    with pytest.raises((MemoryError, OverflowError)):
        loaded.cells()
