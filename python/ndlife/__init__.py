"""Life-like automata on an N-dimensional lattice.

>>> import ndlife
>>> ndlife.World([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], dims=4).step(6).population
848
"""

from ._context import Device, NdlifeWarning, devices
from ._native import VERSION
from ._objects import Census, CountedObject, PlacedObject
from ._pictures import Animation, Page
from ._rules import NamedRule, rules
from ._search import FoundObject, Search, SearchResult, family, read_rules, survey
from ._world import Identity, World

__all__ = ["Animation", "Device", "Identity", "NamedRule", "NdlifeWarning", "Page", "World", "devices", "rules"]
__all__ += ["Census", "CountedObject", "PlacedObject"]
__all__ += ["FoundObject", "Search", "SearchResult", "family", "read_rules", "survey"]
__version__ = VERSION
