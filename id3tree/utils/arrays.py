"""Names for the array types. The compiler reads a kernel's signature from them."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Form(NamedTuple):
    """An array's element type and shape, as the compiler needs to know them."""

    dtype: Any
    ndim: int = 1
    readonly: bool = False


Array = NDArray[Any]
Mask = NDArray[np.bool_]
Ints = Annotated[Array, Form(np.int32)]
Longs = Annotated[Array, Form(np.int64)]
Floats = Annotated[Array, Form(np.float64)]
Hashes = Annotated[Array, Form(np.uint64)]
IntGrid = Annotated[Array, Form(np.int32, 2)]
LongGrid = Annotated[Array, Form(np.int64, 2)]
FloatGrid = Annotated[Array, Form(np.float64, 2)]

# A view of the user's own data, which nothing may write to.
UserFloats = Annotated[Array, Form(np.float64, readonly=True)]

# One element of a structured array.
Record = Any


def top(values: Array, most: int) -> Array:
    """The places of the `most` greatest values, in their own order.

    >>> top(np.array([5, 1, 9, 5]), 2).tolist()
    [0, 2]
    """
    return np.sort(np.argsort(-values, kind="stable")[:most])
