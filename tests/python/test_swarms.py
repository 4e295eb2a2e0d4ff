import pytest

from ndlife import World


def test_a_swarm_is_the_programs(program, data):
    path = data / "bays-glider.txt"
    for orient, flags in [(None, []), ("random", ["--orient", "random"]), ("z,-x,y", ["--orient", "z,-x,y"])]:
        world = World.swarm(World.load(path), 200, 70, 5, orient=orient).step(4)
        summary = program("run", path, "--copies", 200, "--spread", 70, "--seed", 5, *flags, "-g", 4)
        assert (world.digest, world.rule) == (summary["digest"], "B5/S45")


def test_cells_are_padded_before_they_are_turned(program, data, glider):
    summary = program("info", data / "glider.txt", "-d", 3, "--copies", 30, "--spread", 99, "--orient", "random")
    for pattern in (glider, World(glider)):
        assert World.swarm(pattern, 30, 99, orient="random", dims=3).digest == summary["digest"]


def test_a_world_gives_its_generation_and_rule(glider):
    pattern = World(glider, "B36/S23").step(7)
    world = World.swarm(pattern, 3, 10**9)
    assert (world.generation, world.rule, world.population) == (7, "B36/S23", 15)
    assert World.swarm(pattern, 3, 10**9, rule="B3/S23").rule == "B3/S23"
    assert World.swarm([], 3, 10).population == 0


def test_bad_swarms_are_refused(glider):
    with pytest.raises(ValueError, match="spread must be at least 1"):
        World.swarm(glider, 3, 0)
    with pytest.raises(ValueError, match="orient must be"):
        World.swarm(glider, 3, 9, orient=True)
    with pytest.raises(ValueError, match="int64"):
        World.swarm(glider, 3, 2**63)
    with pytest.raises(MemoryError):
        World.swarm(World(glider, dims=40).step(6), 2, 1)
