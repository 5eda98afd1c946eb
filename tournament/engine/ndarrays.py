"""Names for the kinds of NumPy array, so that a signature says what it holds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]
Records = NDArray[np.void]  # Each item has named fields.
Names = NDArray[np.object_]
