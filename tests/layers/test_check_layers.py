"""Shows that each rule of check_layers.py can fail."""

import tempfile
import unittest
from pathlib import Path

from check_layers import check

SOUND_TREE = {
    "host/include/ndlife.h": "",
    "host/apps/cli/main.c": "#include <ndlife.h>\n#include <stdio.h>",
    "host/apps/mpi/slab.c": '#include "world/world.h"',
    "host/world/world.h": '#include "engines/engine.h"',
    "host/world/world.c": '#include "world/world.h"\n#include "world/query.h"',
    "host/world/query.h": "",
    "host/engines/engine.h": '#include "common/hash.h"',
    "host/engines/tile/store.h": '#include "tile/step.h"',
    "kernels/common/hash.h": "",
    "kernels/tile/step.h": '#include "common/hash.h"',
}


def faults_with(files: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name, text in (SOUND_TREE | files).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        return "\n".join(check(root))


class Rules(unittest.TestCase):
    def test_a_sound_tree_passes(self) -> None:
        self.assertEqual(faults_with({}), "")

    def test_each_fault_is_named(self) -> None:
        for source, header, expected in (
            (
                "host/base/box.c",
                "world/world.h",
                "host/base/box.c:1: includes host/world/world.h, which is in a higher",
            ),
            ("host/base/box.c", "../world/world.h", "higher layer"),
            ("kernels/tile/edit.h", "engines/engine.h", "higher layer"),
            ("host/apps/bench/table.c", "world/world.h", "only ndlife.h and util"),
            ("host/apps/cli/run.c", "common/hash.h", "only ndlife.h and util"),
            ("host/world/step.c", "engines/tile/store.h", "an engine's own"),
            ("host/apps/mpi/rounds.c", "tile/step.h", "an engine's own"),
            ("kernels/common/words.h", "tile/step.h", "an engine's own"),
            ("host/world/query.c", "world/world.h", "a cycle of modules"),
            ("host/misc/stray.c", "stdio.h", "is in no layer"),
        ):
            with self.subTest(source=source, header=header):
                self.assertIn(expected, faults_with({source: f'#include "{header}"'}))


if __name__ == "__main__":
    unittest.main()
