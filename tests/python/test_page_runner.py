"""The runner of the docs' examples must be able to fail."""

import pathlib
import subprocess
import sys

import pytest

RUNNER = pathlib.Path(__file__).parents[1] / "pages" / "run_page.py"
GOOD = "```console\n$ echo a \\\n  b >f; cat f\na ...\n```\n```python\nx = 2\nprint(x)  # 2\n```\n```sh\nfalse\n```\n"


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("```python\n>>> x + 1\n3\n```\n", "0 of 3"),
        ("```python\n>>> x + 1\n4\n```\n", "1 of 3"),
        ("```python\nprint(x)  # 3\n```\n", "1 of 3"),
        ("```python\n>>> y\n...\n```\n", "NameError"),
        ("```console\n$ echo warning >&2\n```\n", "1 of 3"),
        ("```console\n$ false | cat\n...\n```\n", "exit status 1"),
        ("![](page/a.png)\n", "that the examples make"),
    ],
)
def test_each_kind_of_example_is_checked(more, words, tmp_path):
    (tmp_path / "page.md").write_text(GOOD + more)
    done = subprocess.run([sys.executable, RUNNER, tmp_path, tmp_path / "page.md"], capture_output=True, check=False)
    assert words in done.stdout.decode()
    assert done.returncode == (words != "0 of 3")
