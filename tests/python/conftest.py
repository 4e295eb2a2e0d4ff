import json
import os
import pathlib
import subprocess

import pytest


@pytest.fixture
def glider():
    return [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


@pytest.fixture
def data():
    return pathlib.Path(__file__).parents[2] / "data"


@pytest.fixture
def program():
    """Runs the ndlife command, and returns its --json."""

    def run(*arguments):
        command = [os.environ.get("NDLIFE_PROGRAM", "ndlife"), *map(str, arguments), "--json"]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    return run
