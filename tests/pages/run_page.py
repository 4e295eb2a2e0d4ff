#!/usr/bin/env python3
"""Runs the examples in a page of the docs, in order, in an empty folder that has `data`, and checks what they print.

| fence | runs | must print |
| `console` | each line that starts with `$ `, with those that a backslash joins to it | the lines below it |
| `python` with `>>>` | as doctest does | the lines below each statement |
| `python` without | the whole block | the comment that ends each line that starts with `print(` |

Other fences are skipped. In what is printed, `...` matches anything. Standard error and warnings count as printed. The
Python blocks share their variables. A picture in a folder that is named after the page must be made by the examples.
"""

import argparse
import contextlib
import doctest
import io
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator

DATA = pathlib.Path(__file__).resolve().parents[2] / "data"
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PRINTED = re.compile(r"^print\(.*\) +# (.*\n)", re.MULTILINE)

Result = tuple[str, str, str]  # the source, what it should print, and what it printed


def run_console(block: str) -> Iterator[Result]:
    if not block.startswith("$ "):
        yield block, "a command that starts with '$ '\n", "none\n"
    for command, wanted in COMMAND.findall(block):
        shell = ["bash", "-o", "pipefail", "-ec", command]
        done = subprocess.run(shell, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        if done.returncode:
            yield command, "exit status 0\n", f"{done.stdout}exit status {done.returncode}\n"
        else:
            yield command, wanted, done.stdout


def run_python(source: str, wanted: str, mode: str, variables: dict[str, object]) -> Result:
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            exec(compile(source, "<page>", mode), variables)
    except Exception:
        return source, "no exception\n", traceback.format_exc()
    return source, wanted, printed.getvalue()


def run_examples(text: str) -> Iterator[Result]:
    variables: dict[str, object] = {}
    for language, block in FENCE.findall(text):
        if language == "console":
            yield from run_console(block)
        elif language == "python" and block.startswith(">>>"):
            for example in doctest.DocTestParser().get_examples(block):
                yield run_python(example.source, example.want, "single", variables)
        elif language == "python":
            yield run_python(block, "".join(PRINTED.findall(block)), "exec", variables)


def check_pictures(page: pathlib.Path, must_update: bool) -> Iterator[Result]:
    for link in re.findall(r"!\[[^]]*\]\(([^)]*)\)", page.read_text()):
        shown = page.parent / link
        is_made = shown.parent.name == page.stem
        if is_made and not os.path.exists(shown.name):
            yield link, "a picture that the examples make\n", "none\n"
        elif is_made and must_update:
            shown.parent.mkdir(exist_ok=True)
            shutil.copyfile(shown.name, shown)
        elif not shown.exists():
            yield link, "a picture\n", "no such file\n"


def count_failures(page: pathlib.Path, must_update: bool) -> int:
    results = list(run_examples(page.read_text()))
    if not results:
        results.append((page.name, "examples\n", "none\n"))
    results += check_pictures(page, must_update)
    matches = doctest.OutputChecker().check_output
    failures = [result for result in results if not matches(*result[1:], doctest.ELLIPSIS)]
    for source, wanted, printed in failures:
        print(f"{page.name}: {source.rstrip()}\n--- expected\n{wanted}--- got\n{printed}")
    print(f"{page.name}: {len(failures)} of {len(results)} checks failed")
    return len(failures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "build", type=pathlib.Path, help="the folder that holds the program, and the package in python/"
    )
    parser.add_argument("page", type=pathlib.Path)
    parser.add_argument("--update", action="store_true", help="replace the page's pictures by those that it makes")
    arguments = parser.parse_args()
    build, page = arguments.build.resolve(), arguments.page.resolve()
    os.environ["PATH"] = f"{build}{os.pathsep}{os.environ['PATH']}"
    sys.path.insert(0, str(build / "python"))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.symlink(DATA, "data")
        return 1 if count_failures(page, arguments.update) else 0


if __name__ == "__main__":
    sys.exit(main())
