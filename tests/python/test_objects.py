"""The census, checked against the engines: objects must repeat alone, and add up to the world."""

import base64
import math
import random
from collections import Counter

import numpy as np
import pytest

from ndlife import World

PULSAR = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"
QUEEN_BEE_SHUTTLE = "xp30_w33z8kqrqk8zzzw33"
SQUARE = ["y,-x", "y,x", "-x,y"]

# A rule, a soup's size and density, the generations to run, and turns that are symmetries of the rule and its grid.
SOUPS = [
    ("B3/S23", (40, 40), 0.4, 600, SQUARE),
    ("B36/S125", (40, 40), 0.4, 200, SQUARE),
    ("B2-a/S12", (40, 40), 0.2, 100, SQUARE),
    ("B2/S34H", (40, 40), 0.3, 200, ["y,x", "-x,-y"]),
    ("B3/S012V", (14, 14), 0.5, 50, SQUARE),
    ("B3/S23/4", (40, 40), 0.4, 200, SQUARE),
    ("B2/S/3", (4, 4), 0.4, 12, SQUARE),
    ("R2,C2,S5-9,B7-8", (40, 40), 0.35, 100, SQUARE),
    ("B3/S23:T24,24", (24, 24), 0.4, 500, SQUARE),
    ("B3/S23:T7,9", (7, 9), 0.4, 100, ["-x,y"]),
    ("B3/S234:T12,12", (12, 12), 0.2, 300, []),
    ("B3/S23:P21,21", (21, 21), 0.4, 400, SQUARE),
    ("B5/S45", (30, 30, 30), 0.2, 100, ["z,-x,y", "y,x,z"]),
    ("B6/S567:T16,16,16", (16, 16, 16), 0.25, 100, ["z,x,y"]),
    ("B3/S1234V", (7, 7, 7, 7), 0.04, 20, ["w,-z,x,y"]),
    ("B2/S1", (40,), 0.5, 20, ["-x"]),
]


def cells_of(world):
    return {(*cell, state) for cell, state in zip(world.cells().tolist(), world.cell_states().tolist())}


def check_objects(world, turns):
    """Gives the number of objects."""
    census, objects = world.census(), world.objects()
    assert Counter(found.code for found in objects) == +Counter({**census.counts, None: census.unsettled})
    pieces = [World(found.cells, world.rule, states=found.states) for found in objects]
    assert sum(piece.population for piece in pieces) == world.population
    assert set().union(*map(cells_of, pieces)) == cells_of(world)
    for found, piece in {(found.code, found.shift): (found, piece) for found, piece in zip(objects, pieces)}.values():
        if not found.code:
            continue
        identity = piece.identify(found.period)
        assert (identity.kind, identity.period, identity.first_generation) == (found.kind, found.period, 0), found
        assert identity.shift == found.shift or any(world.grid), found
        assert piece.copy().step(1).census().counts == {found.code: 1}
        if ":P" not in world.rule:
            drawn = World.parse(found.code, world.rule, world.dims)
            (again,) = drawn.census().objects
            assert (again.code, again.count) == (found.code, 1)
            assert again.shift == drawn.identify().shift or any(world.grid)
    if not census.unsettled:
        assert set().union(*(cells_of(piece.step(3)) for piece in pieces)) == cells_of(world.copy().step(3))
    for turn in turns:
        assert world.turned(turn).census().counts == census.counts, turn
    if ":T" in world.rule:
        assert world.moved([5] * world.dims).census() == census
    return census.total


@pytest.mark.parametrize(("rule", "size", "density", "generations", "turns"), SOUPS, ids=[row[0] for row in SOUPS])
def test_the_objects_of_soups_repeat_alone_and_add_up(rule, size, density, generations, turns):
    worlds = (World.soup(size, density, seed, rule=rule, engine="cpu", threads=1) for seed in range(4))
    assert sum(check_objects(world.step(generations), turns) for world in worlds)


def test_the_census_is_the_programs(program, data):
    census = World.load(data / "r-pentomino.rle").step(2000).census()
    printed = program("census", data / "r-pentomino.rle", "-g", 2000)
    assert [{**vars(found), "shift": list(found.shift)} for found in census.objects] == printed["objects"]
    assert (census.total, census.unsettled) == (printed["total"], printed["unsettled"]) == (25, 0)


@pytest.mark.parametrize("code", [PULSAR, QUEEN_BEE_SHUTTLE, "xp15_4r4z4r4", "xp8_gk2gb3z11", "xq4_27deee6"])
def test_an_object_in_several_pieces_is_one_in_every_phase(code):
    world = World.parse(code).place(World.parse("xp2_7"), (-7, -7)).place(World.parse("xq4_153"), (-40, 0))
    on_torus = World.parse(code, "B3/S23:T29,27")
    for _ in range(int(code[2 : code.index("_")])):
        assert world.step(1).census().counts == {code: 1, "xp2_7": 1, "xq4_153": 1}
        assert on_torus.step(1).census().counts == {code: 1}


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [
        ("2ob2o$2ob2o!", {"xs4_33": 2}),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", {"xp2_7": 4}),
        ("o2bo$4o2$4o$o2bo!", {"xs12_raar": 1}),
        ("2o$2o2$4o$o2bo!", {"xs10_32qr": 1}),
        ("bo2bo$o$o3bo$4o4$4o$o3bo$o$bo2bo!", {"xq4_6frc": 2}),
    ],
)
def test_neighbours_are_separate_unless_they_need_each_other(drawing, expected):
    world = World.parse(f"x = 0, y = 0\n{drawing}")
    for _ in range(4):
        assert world.step(1).census().counts == expected


def test_objects_that_meet_within_a_period_are_unsettled():
    world = World([(0, 0), (0, 1), (0, 2), (3, 0), (3, 1), (3, 2)])
    assert world.identify().first_generation > 0
    assert (world.census().total, world.census().unsettled) == (0, 1)


def test_a_gun_is_an_oscillator_with_an_eater_and_unsettled_without(data):
    gun = World.load(data / "gosper-gun.rle")
    assert gun.census().unsettled
    gun.add([(x + 41, y + 27) for x, y in [(0, 0), (1, 0), (0, 1), (2, 1), (2, 2), (2, 3), (3, 3)]]).step(300)
    assert gun.identify().period == 30
    ((code, count),) = gun.census().counts.items()
    assert (code[:5], count) == ("xp30_", 1)
    assert gun.step(7).census().counts == {code: 1}


@pytest.mark.parametrize(("dims", "rule"), [(3, "B6/S567"), (4, "B12,/S11,15"), (5, "B24,/S23,31"), (6, "B48,/S47,63")])
def test_a_code_is_the_same_for_every_phase_and_orientation(glider, dims, rule):
    thick = [(*cell, *rest) for cell in glider for rest in np.ndindex((2,) * (dims - 2))]
    world = World.swarm(World(thick, rule), 12, 10**9, orient="random")
    (found,) = world.census().objects
    assert (found.count, found.period, found.speed, found.population) == (12, 4, "c/4 diagonal", len(thick))
    assert world.step(1).census().objects == [found]
    drawn = World.parse(found.code, rule)
    assert (drawn.dims, drawn.identify().shift) == (dims, found.shift)


@pytest.mark.parametrize("dims", [3, 4, 6])
def test_shapes_share_a_code_only_if_one_is_a_turn_of_the_other(dims):
    rule, draw = f"B/S0-{3**dims - 1}", random.Random(dims)
    for _ in range(25):
        world = World([tuple(draw.choices((0, 1), k=dims)) for _ in range(draw.randrange(1, 9))], rule)
        turn = ",".join(
            draw.choice(["", "-"]) + axis for axis in draw.sample(["x", "y", "z", "w", "x4", "x5"][:dims], dims)
        )
        (code,) = world.census().counts
        assert world.turned(turn).census().counts == {code: 1}
        drawn = World.parse(code, rule)
        assert (drawn.dims, drawn.population) == (dims, world.population)
        distances = [sorted(math.dist(a, b) for a in each.cells() for b in each.cells()) for each in (drawn, world)]
        assert distances[0] == distances[1]


def test_only_the_symmetries_of_the_rule_count():
    def codes(rule, *shapes):
        return [code for shape in shapes for code in World(shape, rule).census().counts]

    across, down, diagonal = [(0, 0), (1, 0)], [(0, 0), (0, 1)], [(0, 0), (1, 1)]
    assert codes("B/S1", across, down, diagonal) == ["xs2_3", "xs2_3", "xs2_12"]
    assert codes("B/S1H", across, down, diagonal) == ["xs2_3"] * 3
    assert len(set(codes("3D1/12H", [(0, 0, 0), (1, 0, 0)], [(0, 0, 0), (0, 1, -1)]))) == 1
    # A cell dies only if all its neighbours but the one above are live, so just the mirror in x is a symmetry.
    table = np.packbits([bool(arrangement & 16) and arrangement != 511 - 128 for arrangement in range(512)])
    rule = "MAP" + base64.b64encode(table.tobytes()).decode().rstrip("=")
    assert codes(rule, across, down) == ["xs2_11", "xs2_3"]
    assert codes(rule, [*down, (1, 0)], [*down, (-1, 0)], [*down, (1, 1)]) == ["xs3_13", "xs3_13", "xs3_23"]


def test_dying_states_are_further_planes():
    ship = World([(0, 0), (0, 1), (1, 0), (1, 1)], "B2/S/3", states=[1, 1, 2, 2])
    assert ship.census().counts == {"xq1_03_3": 1}
    assert World.parse("xq1_3_03/g3b2s") == ship
    with pytest.raises(ValueError, match="none of the 3 states"):
        World.parse("xq1_3_03_03", "B2/S/3")


def test_objects_have_their_places(glider):
    world = World([(x + 8, y + 8) for x, y in glider] + [(0, 0)], "B3/S23:T20,20")
    ship, lone = world.objects()
    assert (ship.name, ship.shift, ship.bounds, ship.population) == ("glider", (1, 1), ((8, 8), (10, 10)), 5)
    assert ship.cells.tolist() == [[x + 8, y + 8] for x, y in glider]
    assert (lone.code, lone.kind, lone.period, lone.cells.tolist()) == (None, "unknown", None, [[0, 0]])
    assert world.census(((-1, -1), (1, 1))).unsettled == 1


def test_an_object_may_go_round_a_torus_or_lean_on_a_wall():
    stripes = World([(x, y) for x in range(-4, 4) for y in range(-3, 3, 2)], "B3/S23:T8,6")
    assert stripes.census().counts == {"xs24_llllllll": 1}
    assert World([(0, 0), (0, 1)], "B2/S1:P1,9").census().counts == {"xs2_3": 1}
    assert World([(0, 0), (0, 1)], "B2/S1").census().unsettled == 1


def test_the_period_has_a_limit():
    world = World.parse("xp15_4r4z4r4")
    assert (world.census(max_period=15).total, world.census(max_period=14).total) == (1, 0)


def test_many_slabs_and_the_ends_of_the_lattice_make_no_difference():
    ash = World.soup((48, 48), seed=3).step(3000).cropped(((-20, -20), (67, 67)))
    census, field = ash.census(), World(threads=2)
    corners = [(200 * x, 200 * y + x) for x in range(24) for y in range(50)]
    field.add((ash.cells()[None] + np.array(corners)[:, None]).reshape(-1, 2))
    assert field.population > 2**17
    assert field.census().counts == {code: count * len(corners) for code, count in census.counts.items()}
    blinkers = [(x, y + i) for x in (-(2**63), 2**63 - 1) for y in (-(2**63), 2**63 - 3) for i in range(3)]
    assert World(blinkers).census().counts == {"xp2_7": 4}
