"""The type of an array of approximate numbers. mypy keeps it apart from an `ExactArray`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.floating[Any]]
