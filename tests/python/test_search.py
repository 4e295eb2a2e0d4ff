"""Searches and surveys."""

from __future__ import annotations

import pickle
from pathlib import Path

import pytest

import ndlife
from ndlife import Search, World

SAMPLE = Path(__file__).parents[1] / "data" / "version-1-search.json"


def test_parts_add_up_to_the_whole(tmp_path: Path) -> None:
    whole = Search((8, 8)).run((1, 40)).result
    assert (whole.soups, whole.seeds) == (40, [(1, 40)])
    Search((8, 8)).run(range(11, 31)).save(tmp_path / "a.json")
    assert Search.load(tmp_path / "a.json").run((1, 40)).result == whole
    first = pickle.loads(pickle.dumps(Search((8, 8)).run((1, 10))))
    assert first.merge(Search((8, 8)).run((11, 40))).result == whole
    with pytest.raises(ValueError, match="5:6 would be counted twice"):
        first.merge(Search((8, 8)).run((5, 6)))
    assert first.result == whole
    assert Search((8, 8)).run((1, 40), checkpoint=tmp_path / "a.json", resume=True).result == whole
    assert Search.load(tmp_path / "a.json").result == whole


def test_a_search_resumes_from_its_own_checkpoint(tmp_path: Path) -> None:
    path = tmp_path / "a.json"
    search = Search((8, 8)).run((1, 10), checkpoint=path).run((1, 20), checkpoint=path, resume=True)
    Search((8, 8)).run((1, 30), checkpoint=path, resume=True)
    search.run((1, 35), checkpoint=path, resume=True).run((36, 40), checkpoint=path, resume=True)
    assert search.result == Search.load(path).result == Search((8, 8)).run((1, 40)).result
    with pytest.raises(ValueError, match="differ in density"):
        Search((8, 8), 0.4).run((1, 40)).run((1, 40), checkpoint=path, resume=True)
    with pytest.raises(ValueError, match="0 or more, not nan"):
        search.run((1, 50), checkpoint=path, resume=True, checkpoint_every=float("nan"))


def test_a_survey_checks_every_rule_before_it_runs_any() -> None:
    with pytest.raises(ValueError, match="twisted"):
        ndlife.survey(iter(["B3/S23", "B3/S23:K9*,9"]), (8, 8), (1, 1e15))


def test_a_saved_search_and_its_sheet(tmp_path: Path) -> None:
    with SAMPLE.open() as file:
        search = Search.load(file)
    assert search.result.spaceships == ["xq4_153"]
    assert search.soup(7) == World.soup((16, 16), seed=7)
    search.save_sheet(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes() == search._repr_png_()


def test_a_survey(tmp_path: Path) -> None:
    (tmp_path / "rules").write_text("B8/S\nLife  # Conway's\nB2/S\n")
    results = ndlife.survey(ndlife.read_rules(tmp_path / "rules"), (12, 12), (1, 20))
    assert [result.verdict for result in results] == ["dies", "settles", "explodes"]
    assert "xq4_153" in results[1].spaceships
    assert ndlife.family("intervals:B5/S45") == ["B5/S4", "B5/S45", "B5/S5"]
