"""Exports, read back by small readers that share nothing with the writers."""

import collections
import itertools
import struct
from xml.etree import ElementTree

import numpy as np
import pytest

from ndlife import NdlifeWarning, World


def states_of(world, box=None):
    """By position, padded to three axes."""
    padding = (0,) * max(0, 3 - world.dims)
    return {(*cell, *padding): state for cell, state in zip(world.cells(box).tolist(), world.cell_states(box).tolist())}


def from_corner(states):
    corner = [min(values) for values in zip(*states)]
    return {tuple(value - low for value, low in zip(cell, corner)): state for cell, state in states.items()}


def vox_chunks(data):
    assert struct.unpack_from("<4si4sii", data) == (b"VOX ", 150, b"MAIN", 0, len(data) - 20)
    chunks, at = collections.defaultdict(list), 20
    while at < len(data):
        name, size, children = struct.unpack_from("<4sii", data, at)
        assert children == 0
        chunks[name].append(data[at + 12 : at + 12 + size])
        at += 12 + size
    assert at == len(data)
    return chunks


def read_vox(path):
    chunks = vox_chunks(path.read_bytes())
    sizes = [np.frombuffer(size, "<i4") for size in chunks[b"SIZE"]]
    corners = [0] * len(sizes)
    shapes = {words[0]: words[3] for words in (struct.unpack("<5i", shape) for shape in chunks[b"nSHP"])}
    for group in chunks[b"nGRP"]:
        transforms = {struct.unpack_from("<i", node)[0]: node for node in chunks[b"nTRN"]}
        assert struct.unpack_from("<3i", transforms[0])[2] == struct.unpack_from("<i", group)[0]
        for child in np.frombuffer(group, "<i4")[3:]:
            _, _, shape, _, _, _, _, _, key, length = struct.unpack_from("<8i2si", transforms[child])
            assert key == b"_t" and len(transforms[child]) == 38 + length
            corners[shapes[shape]] = np.array(transforms[child][38:].split(), int) - sizes[shapes[shape]] // 2
    states = {}
    for size, corner, content in zip(sizes, corners, chunks[b"XYZI"]):
        voxels = np.frombuffer(content, np.uint8)[4:].reshape(-1, 4).astype(int)
        assert len(voxels) == struct.unpack_from("<i", content)[0]
        assert size.min() >= 1 and size.max() <= 256 and (voxels[:, :3] < size).all()
        states.update(zip(map(tuple, (voxels[:, :3] + corner).tolist()), voxels[:, 3].tolist()))
    return states, sizes, np.frombuffer(chunks[b"RGBA"][0], "<u4")


def read_vti(path):
    head, _, rest = path.read_bytes().partition(b'<AppendedData encoding="raw">\n_')
    size = struct.unpack_from("<Q", rest)[0]
    image = ElementTree.fromstring(head + b"<AppendedData>" + rest[8 + size :]).find("ImageData")
    assert image.get("WholeExtent") == image.find("Piece").get("Extent")
    sides = [max(0, int(word)) for word in image.get("WholeExtent").split()[1::2]]
    grid = np.frombuffer(rest[8 : 8 + size], np.uint8).reshape(sides[::-1])
    places = np.argwhere(grid)[:, ::-1] + np.array(image.get("Origin").split(), int)
    return dict(zip(map(tuple, places.tolist()), grid[grid > 0].tolist())), sides


def read_obj(path):
    """Each face as the cell behind it, its normal and its state."""
    vertices, faces, state, used = [], [], 1, set()
    for kind, *words in map(str.split, path.read_text().splitlines()):
        if kind == "v":
            vertices.append(tuple(map(int, words)))
        elif kind == "usemtl":
            state = int(words[0].removeprefix("state"))
        elif kind == "f":
            used.update(words)
            a, b, c, d = corners = np.array([vertices[int(word) - 1] for word in words])
            assert (a + c == b + d).all()
            normal = np.cross(b - a, c - b)
            faces.append((tuple(corners.min(axis=0) - (normal > 0)), tuple(normal), state))
    assert len(set(vertices)) == len(vertices) == len(used)
    return sorted(faces)


def exposed_faces(states):
    normals = [normal for normal in itertools.product((-1, 0, 1), repeat=3) if sum(map(abs, normal)) == 1]
    pairs = itertools.product(states, normals)
    return sorted((cell, way, states[cell]) for cell, way in pairs if tuple(np.add(cell, way)) not in states)


WORLDS = {
    "1D": lambda: World([(-3,), (-2,), (300,)]),
    "2D": lambda: World.soup((300, 3)).step(),
    "dense": lambda: World.soup((7, 6, 5), 0.9),
    "states": lambda: World.soup((6, 6, 6), 0.3, rule="445").step(3),
    "torus": lambda: World.soup((4, 4, 4), 0.4, rule="445:T9,8,7").step(2),
    "long": lambda: World.soup((2, 260, 2), 0.4, rule="445").step(),
    "at a model's edge": lambda: World([(0, 0, 0), (255, 0, 1), (256, 0, 1), (0, 0, 3)]),
}
SCATTERED = {"scattered": lambda: World.soup((2, 2, 2), copies=60, spread=2000)}


@pytest.mark.parametrize("name", WORLDS | SCATTERED)
def test_vox_and_obj_hold_the_cells(name, tmp_path):
    world = (WORLDS | SCATTERED)[name]()
    world.save(tmp_path / "a.vox")
    world.save(tmp_path / "a.obj")
    voxels, _, palette = read_vox(tmp_path / "a.vox")
    assert from_corner(voxels) == from_corner(states_of(world))
    assert len(set(palette[: len(world.states)])) == len(world.states)
    assert read_obj(tmp_path / "a.obj") == exposed_faces(states_of(world))


@pytest.mark.filterwarnings("ignore:.*drops the rule")
@pytest.mark.parametrize("name", WORLDS)
def test_dense_files_hold_the_cells(name, tmp_path):
    world = WORLDS[name]()
    world.save(tmp_path / "a.vti")
    world.save(tmp_path / "a.npy", format="npy-grid")
    assert read_vti(tmp_path / "a.vti")[0] == states_of(world)
    grid = np.load(tmp_path / "a.npy")
    assert grid.dtype == world.to_dense().dtype and np.array_equal(grid, world.to_dense())
    assert World.load(tmp_path / "a.npy", world.rule).digest == world.digest


def test_a_flat_grid_of_states_is_not_taken_for_coordinates(tmp_path):
    world = World([(2**63 - 3, -(2**63)), (2**63 - 1, 1 - 2**63)], "Brian's Brain", states=[2, 1])
    with pytest.warns(NdlifeWarning, match="drops the rule"):
        world.save(tmp_path / "a.npy", format="npy-grid")
    assert np.load(tmp_path / "a.npy").tolist() == [[2, 0, 0], [0, 0, 1]]
    assert World.load(tmp_path / "a.npy", world.rule).digest == world.digest
    data = (tmp_path / "a.npy").read_bytes()
    for old, new, words in (b"5805,", b"5806,", "passes the range"), (b"5805,", b"58x5,", "origin"):
        (tmp_path / "a.npy").write_bytes(data.replace(old, new))
        with pytest.raises(ValueError, match=words):
            World.load(tmp_path / "a.npy", world.rule)


def test_a_box_sets_the_extent_and_pins_axes(glider, tmp_path):
    world = World(glider, dims=4).step(3)
    box = (-9, 1, -9, -2), (9, 1, 10, 2)
    expected = {(x, z, w): state for (x, _, z, w), state in states_of(world, box).items()}
    for name in "a.vox", "a.vti", "a.obj":
        with pytest.raises(ValueError, match="up to 3 dimensions, not 4"):
            world.save(tmp_path / name)
        world.save(tmp_path / name, box)
    assert read_vti(tmp_path / "a.vti") == (expected, [19, 20, 5])
    assert read_obj(tmp_path / "a.obj") == exposed_faces(expected)
    voxels, sizes, _ = read_vox(tmp_path / "a.vox")
    assert voxels == {(x + 9, y + 9, z + 2): state for (x, y, z), state in expected.items()}
    assert np.array_equal(sizes, [(19, 20, 5)])


def test_an_extinct_world_gives_empty_files(tmp_path):
    for name in "a.vox", "a.vti", "a.obj":
        World(dims=3).save(tmp_path / name)
    World(dims=3).save(tmp_path / "a.npy", format="npy-grid")
    assert not (read_vox(tmp_path / "a.vox")[0] or read_vti(tmp_path / "a.vti")[0] or read_obj(tmp_path / "a.obj"))
    assert np.load(tmp_path / "a.npy").shape == (0, 0, 0)
    assert World.load(tmp_path / "a.npy").dims == 3


def test_a_mesh_reaches_the_edge_of_the_lattice(tmp_path):
    with pytest.warns(NdlifeWarning, match="beyond 2\\^24"):
        World([(2**63 - 1, -(2**63), 0)]).save(tmp_path / "a.obj")
    assert f"v {2**63} {-(2**63)} 1\n" in (tmp_path / "a.obj").read_text()


def test_the_program_writes_the_same_bytes(program, data, tmp_path):
    names = ["a.vox", "a.vti", "a.obj", "a.npy"]
    program("run", data / "445.txt", "-g", 5, "--format", "npy-grid", *(f"-o{tmp_path / name}" for name in names))
    world = World.load(data / "445.txt").step(5)
    for name in names[:3]:
        world.save(tmp_path / f"b{name}")
        assert (tmp_path / f"b{name}").read_bytes() == (tmp_path / name).read_bytes()
    assert np.array_equal(np.load(tmp_path / "a.npy"), world.to_dense())


def test_numbered_exports_follow_a_run(glider, tmp_path):
    World(glider).animate(4, tmp_path / "f%d.vti", every=3)
    assert [read_vti(path)[0] for path in sorted(tmp_path.iterdir())] == [
        states_of(World(glider).step(n)) for n in (0, 3, 4)
    ]
