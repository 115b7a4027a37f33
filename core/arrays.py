"""Array types and helpers that every layer shares."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Number: TypeAlias = Array | float
Columns: TypeAlias = Mapping[str, Array]
"""Values by column name. The arrays need only broadcast: cases down one axis and cycles along another give curves."""


def blocks(count: int, size: int) -> Iterator[slice]:
    """Slices that cover `count` rows, so that work on a large table fits in the processor's cache."""
    size = max(1, size)
    return (slice(start, start + size) for start in range(0, count, size))


def in_blocks(function: Callable[[Columns], Number], columns: Columns, size: int = 8192) -> Array:
    """An elementwise function of columns that broadcast, about `size` elements at a time."""
    shape = np.broadcast_shapes(*map(np.shape, columns.values()))
    result = np.empty(shape or (1,))
    long = {name for name, x in columns.items() if np.ndim(x) == result.ndim and len(x) > 1}
    with np.errstate(all="ignore"):
        for rows in blocks(len(result), size * len(result) // max(1, result.size)):
            result[rows] = function({name: x[rows] if name in long else x for name, x in columns.items()})
    return result.reshape(shape)


def stacked(columns: Columns, names: list[str]) -> Array:
    """The named columns, broadcast and side by side on a last axis."""
    return np.stack(np.broadcast_arrays(*(columns[name] for name in names)), axis=-1)


def significant(values: Number, digits: int) -> Array:
    """Round to significant digits."""
    values = np.asarray(values, dtype=float)
    with np.errstate(all="ignore"):
        places = np.nan_to_num(digits - 1 - np.floor(np.log10(np.abs(values))), posinf=0, neginf=0).clip(-22, 300)
        up, down = 10.0 ** places.clip(min=0), 10.0 ** (-places).clip(min=0)
        return np.round(values * up / down) * down / up
