"""The rules that have names."""

from __future__ import annotations

from dataclasses import dataclass

from ._context import warn
from ._native import Handle


@dataclass(frozen=True)
class NamedRule:
    """A name that serves as a world's `rule`, and a start that shows it well:

    World.soup([side] * dims, density, rule=name + grid).step(generations)
    """

    name: str
    rule: str
    dims: int
    grid: str
    side: int
    density: float
    generations: int


def rules() -> list[NamedRule]:
    """A rule for 2D and one for 3D may share a name; the world's dimension then decides."""
    return [NamedRule(*fields) for fields in Handle(warn).named_rules()]
