"""longgame learns long-horizon decisions in games.

The public API is what this package, `longgame.sc2` and `longgame.pendragon` list in `__all__`.
"""

from longgame.core.errors import LonggameError

__all__ = ["LonggameError"]
