"""Names for the kinds of NumPy column."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Indexes = NDArray[np.intp]
Floats = NDArray[np.float32]
CodePoints = NDArray[np.uint32]
