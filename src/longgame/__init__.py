"""longgame learns long-horizon decisions in games.

The public API is what `longgame.sc2` and `longgame.pendragon` list in `__all__`, and the error below.
"""

from longgame.core.errors import LonggameError

__all__ = ["LonggameError"]
