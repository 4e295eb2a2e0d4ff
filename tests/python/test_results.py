"""The package's answers, against SciPy's convolution and against the program."""

import copy
import pickle

import numpy as np
import pytest
from scipy import ndimage

import ndlife
from ndlife import World


def convolve_life(grid, born, survives, generations, reach=1):
    """The grid grows by `reach` on every side each generation."""
    kernel = np.ones((2 * reach + 1,) * grid.ndim, int)
    for _ in range(generations):
        grid = np.pad(grid, reach)
        neighbours = ndimage.convolve(grid.astype(int), kernel, mode="constant") - grid
        grid = np.where(grid, np.isin(neighbours, survives), np.isin(neighbours, born))
    return grid


def assert_holds(world, grid, margin):
    cells = np.argwhere(grid)[:, ::-1] - margin
    assert len(cells) > 0
    assert world.population == len(cells)
    np.testing.assert_array_equal(world.cells(), cells)
    assert world.bounds == (tuple(cells.min(axis=0)), tuple(cells.max(axis=0)))
    box = [-margin] * grid.ndim, [side - 1 - margin for side in grid.shape[::-1]]
    np.testing.assert_array_equal(world.to_dense(box), grid)


@pytest.mark.parametrize("engine", ["auto", "cpu-hash", "cpu-brick", "cpu-tile", "cl-sort", "cl-brick", "cl-tile"])
@pytest.mark.parametrize(
    ("shape", "rule", "born", "survives", "generations"),
    [
        ((40, 70), "B3/S23", [3], [2, 3], 20),
        ((7, 12, 9), "B5/S45", [5], [4, 5], 4),
        ((2, 3, 4, 5), "B3/S23", [3], [2, 3], 3),
    ],
)
def test_engines_agree_with_a_convolution(engine, shape, rule, born, survives, generations):
    if engine.startswith("cl-") and not ndlife.devices():
        pytest.skip("no OpenCL device")
    start = np.random.default_rng(len(shape)).random(shape) < 0.3
    world = World.from_dense(start, rule, engine=engine).step(generations)
    assert_holds(world, convolve_life(start, born, survives, generations), generations)
    assert (world.generation, world.dims, world.rule) == (generations, len(shape), rule)
    assert engine in ("auto", world.engine)
    assert (world.device in [device.name for device in ndlife.devices()]) == world.engine.startswith("cl-")


def test_one_dimension_and_a_longer_range_agree_with_a_convolution():
    line, plane = (np.random.default_rng(5).random(shape) < 0.4 for shape in (50, (20, 30)))
    assert_holds(World.from_dense(line, "B1/S1").step(9), convolve_life(line, [1], [1], 9), 9)
    expected = convolve_life(plane, [7, 8], [6, 7, 8, 9], 5, reach=2)
    assert_holds(World.from_dense(plane, "R2,C2,S6-9,B7-8,NM").step(5), expected, 10)


def test_a_flat_start_is_padded_with_zeros(glider):
    start = World(glider).to_dense().reshape(1, 1, 3, 3)
    world = World(glider, rule="B3/S23", dims=4, engine="auto").step(6)
    assert world.population == 848
    assert_holds(world, convolve_life(start, [3], [2, 3], 6), 6)


def test_dense_grids_are_indexed_last_axis_first():
    grid = np.zeros((2, 3, 4), bool)
    grid[1, 2, 3] = True
    assert World.from_dense(grid).cells().tolist() == [[3, 2, 1]]
    assert World.from_dense(grid.T, origin=(10, -20, 2**62)).cells().tolist() == [[11, -18, 2**62 + 3]]
    assert World.from_dense([[0, 1], [0, 0]], dims=3).cells().tolist() == [[1, 0, 0]]
    np.testing.assert_array_equal(World([(3, 2, 1), (9, 9, 9)]).to_dense(((0, 0, 0), (3, 2, 1))), grid)


def test_worlds_of_many_batches_come_back_whole():
    grid = np.random.default_rng(1).random((900, 1100)) < 0.5
    world = World.from_dense(grid)
    assert_holds(world, grid, 0)
    assert World(world.cells()).digest == world.digest


def test_the_summary_is_the_programs(program, data):
    soup = "--soup", "9x8x7", "--density", 0.3, "--seed", 2**64 - 1, "--copies", 3, "--spread", 50, "-r", "B5/S45"
    for world, start in [
        (World.soup((9, 8, 7), 0.3, 2**64 - 1, copies=3, spread=50, rule="B5/S45"), soup),
        (World.soup((30, 20)), ("--soup", "30x20")),
        (World.load(data / "bays-glider.txt"), [data / "bays-glider.txt"]),
        (World.load(str(data / "acorn.rle"), "3D5..7/6"), [data / "acorn.rle", "-r", "3D5..7/6"]),
    ]:
        summary = program("run", *start, "-g", 3)
        world.step(3)
        for field in ("dims", "rule", "generation", "population", "digest"):
            assert getattr(world, field) == summary[field]
        assert world.bounds == (summary["min"] and (tuple(summary["min"]), tuple(summary["max"])))


@pytest.mark.parametrize("name", ["a.txt", "a.rle.gz", "a.ndl", "caf\N{LATIN SMALL LETTER E WITH ACUTE}.txt"])
def test_files_keep_the_world(glider, tmp_path, name):
    world = World(glider, "B36/S23").step(5)
    world.save(tmp_path / name)
    loaded = World.load(tmp_path / name)
    assert (loaded.digest, loaded.generation, loaded.rule) == (world.digest, 5, "B36/S23")


def test_boxes_cut_cells_and_files(glider, tmp_path):
    world, box = World(glider), ((1, 1), (2, 2))
    assert world.cells(box).tolist() == [[2, 1], [1, 2], [2, 2]]
    assert world.cells(((5, 5), (6, 6))).shape == (0, 2)
    world.save(tmp_path / "part", box, format="npy")
    np.testing.assert_array_equal(np.load(tmp_path / "part"), world.cells(box))
    assert world.clear(box).add([(7,)]).cells().tolist() == [[1, 0], [7, 0], [0, 2]]
    assert world.clear().population == 0


def test_identify_names_each_kind(glider, data):
    world = World(glider).step(3)
    assert world.identify() == ndlife.Identity("spaceship", 4, (1, 1), 3)
    assert world.generation == 3
    assert World([(0, 0), (1, 0), (2, 0)]).identify() == ndlife.Identity("oscillator", 2, (0, 0), 0)
    assert World([(0, 0), (1, 0), (0, 1)]).identify() == ndlife.Identity("still life", 1, (0, 0), 1)
    assert World([(0, 0)]).identify() == ndlife.Identity("extinct", None, None, 1)
    assert World.load(data / "acorn.rle").identify(limit=50) == ndlife.Identity("unknown", None, None, None)


def test_pictures_are_the_programs(program, data, tmp_path):
    start = "run", data / "glider.txt", "-d", 4, "-g", 3, "-o", tmp_path / "theirs.png"
    world = World.load(data / "glider.txt", dims=4).step(3)
    program(*start)
    assert world._repr_png_() == (tmp_path / "theirs.png").read_bytes()
    for arguments, options in [
        (("--view", "cubes", "--axes", "w,x,y"), {"view": "cubes", "axes": (3, 0, 1)}),
        (("--view", "cubes", "--angle", "10.5,60"), {"view": "cubes", "angle": (10.5, 60)}),
        (("--size", "400x300", "--caption", "A glider"), {"size": (400, 300), "caption": "A glider"}),
        (("--bare", "--window", "x=0:2,y=0:3,z=0,w=-1:1"), {"bare": True, "box": ((0, 0, 0, -1), (2, 3, 0, 1))}),
    ]:
        program(*start, *arguments)
        world.save(tmp_path / "ours.png", **options)
        assert (tmp_path / "ours.png").read_bytes() == (tmp_path / "theirs.png").read_bytes()


@pytest.mark.parametrize("dims", [1, 2, 3, 7])
def test_any_world_shows_itself(dims):
    for world in (World(dims=dims), World([(-(2**63),), (0,), (2**63 - 1,)], dims=dims)):
        assert world._repr_png_().startswith(b"\x89PNG")


def test_a_folded_world_is_counted_but_not_listed(glider):
    world = World(glider, dims=30).step(6)
    assert (world.engine, world.population, world.digest) == ("fold", 178561635755646517248, None)
    assert world.copy().population == world.population
    assert world._repr_png_() is None
    for too_much in (world.cells, world.to_dense):
        with pytest.raises(MemoryError, match="smaller box"):
            too_much()
    low, high = (corner[:2] + (0,) * 27 + (1,) for corner in world.bounds)
    assert world.to_dense((low, high)).sum() == len(world.cells((low, high)))


@pytest.mark.parametrize("duplicate", [World.copy, copy.copy, copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))])
def test_copies_are_independent(glider, duplicate):
    world = World(glider, dims=4, engine="cpu-hash").step(2)
    twin = duplicate(world).step(4)
    assert (twin.generation, twin.population, twin.engine) == (6, 848, "cpu-hash")
    assert repr(world) == "<ndlife.World 4D B3/S23, generation 2, 60 cells>"
