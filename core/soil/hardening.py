"""Time hardening: under a new stress, a soil goes on from the cycle at which that stress would have brought it here."""

from collections.abc import Callable

import numpy as np

from core.arrays import Array

_LOG_CYCLES = np.r_[-300, -100, -30, np.linspace(-12, 30, 169), 100, 300]


def equivalent_cycles(curve: Callable[[Array], Array], strain: Array, origin: float = 0) -> Array:
    """The cycles past `origin` at which a rising curve reaches `strain`.

    `curve` maps cycles, on a last axis, to strains. Interpolation is between logarithms, so a power law is exact.
    """
    with np.errstate(all="ignore"):
        table = np.log(np.nan_to_num(curve(origin + np.exp(_LOG_CYCLES)), nan=0).clip(1e-300, 1e300))
        level = np.log(np.maximum(strain, 1e-300))[..., None]
        table = np.broadcast_to(table, np.broadcast_shapes(table.shape, level.shape))
        above = (table < level).sum(axis=-1, keepdims=True).clip(1, len(_LOG_CYCLES) - 1)
        low, high = (np.take_along_axis(table, index, axis=-1) for index in (above - 1, above))
        share = np.nan_to_num((level - low) / (high - low)).clip(0, 1)
    return np.exp(_LOG_CYCLES[above - 1] + share * np.diff(_LOG_CYCLES)[above - 1])[..., 0]
