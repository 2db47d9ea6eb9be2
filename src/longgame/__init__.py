"""longgame learns long-horizon decisions in games.

The public API is what this package and those of its games (`sc2`, `pendragon`, `fgo`) list in
`__all__`.
"""

import os

from longgame.core.errors import LonggameError

# ONNX Runtime reports its use to Microsoft unless this is set before it loads. A review must work
# offline and tell nobody.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = ["LonggameError"]
