import dataclasses
import shlex

import ndlife


def test_the_list_is_the_programs(program):
    listed = program("rules")["rules"]
    assert [
        dataclasses.asdict(named) | {"arguments": row["arguments"]} for named, row in zip(ndlife.rules(), listed)
    ] == listed


def test_the_printed_arguments_give_the_same_run(program):
    for named, row in zip(ndlife.rules(), program("rules")["rules"]):
        if named.name in ("Brian's Brain", "Coral", "Day & Night", "445"):
            world = ndlife.World.soup([named.side] * named.dims, named.density, rule=named.name + named.grid)
            assert world.step(named.generations).digest == program("run", *shlex.split(row["arguments"]))["digest"]
