"""What is taken exactly, and what is refused."""

import warnings

import numpy as np
import pytest

import ndlife
from ndlife import World

LEAST, MOST = -(2**63), 2**63 - 1


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4", ">i8", object])
@pytest.mark.parametrize("arrange", [np.asarray, np.asfortranarray, lambda cells: cells.repeat(2, axis=1)[::-1, ::2]])
def test_any_integer_dtype_and_order_is_exact(glider, dtype, arrange):
    cells = World(arrange(np.array(glider, dtype))).cells()
    assert cells.dtype == np.int64
    assert cells.tolist() == [list(cell) for cell in glider]


def test_any_collection_of_tuples_will_do(glider):
    digests = {World(cells).digest for cells in (glider * 2, set(glider), iter(glider), list(np.array(glider)))}
    assert digests == {World(glider).digest}


def test_the_ends_of_int64_are_exact():
    world = World([(np.uint64(MOST), -1), (LEAST, np.int8(1))])
    assert world.cells().tolist() == [[MOST, -1], [LEAST, 1]]
    assert world.to_dense(((MOST - 1, -1), (MOST, -1))).tolist() == [[False, True]]
    assert world.to_dense(((LEAST, 1), (LEAST + 1, 1))).tolist() == [[True, False]]


@pytest.mark.parametrize(
    ("world", "dims"),
    [(World(), 2), (World([], dims=4), 4), (World(np.empty((0, 3), int)), 3), (World([], "3D5..7/6"), 3)],
)
def test_an_empty_start_works(world, dims):
    assert (world.dims, world.population, world.bounds, world.digest) == (dims, 0, None, "0" * 16)
    assert world.cells().shape == (0, dims)
    assert world.to_dense().shape == (0,) * dims
    assert world.step(2**64 - 1).generation == 2**64 - 1


@pytest.mark.parametrize(
    ("cells", "error", "words"),
    [
        (np.ones((3, 2)), TypeError, "not float64"),
        (np.ones((3, 2), bool), TypeError, "from_dense"),
        (np.ones((3, 2), "m8[s]"), TypeError, "not timedelta64"),
        (np.ma.array([[1, 2]], mask=[[0, 1]]), TypeError, "masked"),
        ([(1, 2.0)], TypeError, "not float"),
        ([(1, True)], TypeError, "not bool"),
        ([np.array([1, 2]), np.array([True, False])], TypeError, "not bool"),
        ([("1", "2")], TypeError, "not str"),
        ([(1, None)], TypeError, "not NoneType"),
        ("glider.rle", TypeError, "not str"),
        (5, TypeError, "not int"),
        ({(1, 2): True, (3, 4): False}, TypeError, "not dict"),
        (np.nonzero(np.eye(3)), TypeError, "np.nonzero"),
        (np.array([[2**63, 0]], np.uint64), OverflowError, "9223372036854775808"),
        ([(2**63, -1)], OverflowError, "9223372036854775808"),
        ([(LEAST - 1, 0)], OverflowError, "-9223372036854775809"),
        ([(1, 2), (3,)], ValueError, "differ in length"),
        ([(1, 2), 3], ValueError, "differ in length"),
        ([1, 2], ValueError, r"not \(2,\)"),
        ([()], ValueError, r"not \(1, 0\)"),
        (np.ones((2, 2, 2), int), ValueError, r"not \(2, 2, 2\)"),
        (np.ones((2, 100), int), ValueError, "dimensions, not 100"),
    ],
)
def test_bad_cells_are_refused(cells, error, words):
    with pytest.raises(error, match=words):
        World(cells)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: World.from_dense(np.ones((2, 2))), TypeError, "not float64"),
        (lambda: World.from_dense([[0, 2]]), ValueError, "only 0 and 1"),
        (lambda: World.from_dense([[0, 1], [1]]), ValueError, "differ in length"),
        (lambda: World.from_dense(np.True_), ValueError, "at least one axis"),
        (lambda: World.from_dense([[1]], origin=(0,)), ValueError, "2 axes"),
        (lambda: World.from_dense([[1, 1]], origin=(MOST, 0)), OverflowError, "int64"),
        (lambda: World([(1, 2, 3)], dims=2), ValueError, "3 axes"),
        (lambda: World().add([(1, 2, 3)]), ValueError, "3 axes"),
        (lambda: World(dims=0), ValueError, "dims"),
        (lambda: World(dims=2**32 + 2), ValueError, "dims"),
        (lambda: World(dims=2.5), TypeError, "dims"),
        (lambda: World(thread=2), TypeError, "'thread'"),
        (lambda: World(threads=0), ValueError, "threads"),
        (lambda: World().step(-1), ValueError, "generations"),
        (lambda: World().step(2**64), ValueError, "generations"),
        (lambda: World().step(1.5), TypeError, "generations must be a whole number, not 1.5"),
        (lambda: World().step(float("inf")), TypeError, "not inf"),
        (lambda: World().step(float("nan")), TypeError, "not nan"),
        (lambda: World().step(1e20), ValueError, "below 2"),
        (lambda: World().step(True), TypeError, "generations"),
        (lambda: World().cells(((0, 0, 0), (1, 1, 1))), ValueError, "2 coordinates"),
        (lambda: World().to_dense(((0, 0), (1.5, 1))), TypeError, "not float"),
        (lambda: World().to_dense(((0, 5), (9, 4))), ValueError, "passes its max"),
        (lambda: World.soup((8, 8.5)), TypeError, "side"),
        (lambda: World.soup("64x64"), TypeError, "a tuple of integers"),
        (lambda: World([(0, 0)], 4), TypeError, "rule must be a string"),
        (lambda: World.soup((8, 8), seed=-1), ValueError, "seed"),
        (lambda: World.load("no such file"), FileNotFoundError, "no such file"),
        (lambda: World().save("/dev/null", format="png", size=(99,)), ValueError, "two numbers"),
        (lambda: World().save("/dev/null", format="png", axes="xy"), TypeError, "axes"),
        (lambda: World().save("/dev/null", format="png", angle=("1", "2")), TypeError, "str"),
        # The rest are in the library's words.
        (lambda: World.soup(()), ValueError, "0 axes"),
        (lambda: World.soup((8, 8), density=float("nan")), ValueError, "density must be from 0 to 1"),
        (lambda: World(rule="B03/S23"), ValueError, "B0"),
        (lambda: World().save("/dev/null", format="png", view="round"), ValueError, "'round'"),
        (lambda: World(engine="quick"), ValueError, "'quick'"),
        (lambda: World(kernel_shape="round"), ValueError, "a kernel shape is cpu or gpu"),
        (lambda: World([(0, 0)], engine="cl-sort", device="no such"), (ValueError, RuntimeError), "no such|no OpenCL"),
        (lambda: World.soup((4000, 4000), memory=1 << 20), MemoryError, "the limit is 1.0 MiB"),
        (lambda: World([(MOST, y) for y in range(3)]).step(), OverflowError, "last finished generation is 0"),
        (lambda: World([(0, 0)]).save("/dev/full", format="txt"), OSError, "/dev/full: cannot write"),
    ],
)
def test_bad_calls_raise(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_bad_file_is_named_with_its_line(tmp_path):
    (tmp_path / "bad.txt").write_text("1 2\n3 4\n5 6 7\n")
    with pytest.raises(ValueError, match=r"bad\.txt:3: "):
        World.load(tmp_path / "bad.txt")


def test_arrays_that_cannot_fit_are_refused():
    with pytest.raises(MemoryError, match="18446744073709551616 x 1 places"):
        World([(LEAST, 0), (MOST, 0)]).to_dense()
    world = World.soup((2000, 2000), engine="cpu-tile", threads=2, memory=24 << 20)
    for box in (None, world.bounds):
        with pytest.raises(MemoryError, match="are free"):
            world.cells(box)
    assert world.step().to_dense().sum() == world.population


def test_warnings_point_at_the_caller(glider):
    with pytest.warns(ndlife.NdlifeWarning, match="B12/S13") as caught:
        World(glider, "B12/S13", dims=3)
    assert [warning.filename for warning in caught] == [__file__]


def test_a_warning_made_an_error_writes_no_file(glider, tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(ndlife.NdlifeWarning, match="drops the rule"):
            World(glider).step().save(tmp_path / "glider.npy")
    assert not list(tmp_path.iterdir())


def test_counts_may_be_whole_floats() -> None:
    assert World().step(1e18).generation == 10**18
    soup = World.soup((1e1, 10), copies=1e2, spread=np.float32(1e3), memory=1e9)
    assert soup == World.soup((10, 10), copies=100, spread=1000)
    assert World.swarm([(0, 0)], 1e3, 1e12).population == 1000
    assert soup.density_grid(1e4).tolist() == [[soup.population]]
    assert soup.trace(2e1, every=1e1, stop_above=1e6)["generation"].tolist() == [0, 10, 20]
