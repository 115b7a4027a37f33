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


def mixed(cycles: Array, curves: Array, shares: Array, traffic: Array) -> Array:
    """The strain after `traffic` cycles of loads that are mixed in `shares`, each with its curve against `cycles`.

    Each load adds strain at the rate that its own curve has at the strain so far. For curves A·N^b that is the exact
    sum (Σ n·A^(1/b))^b. A curve counts as flat where it has no value, and below its first point it goes on as a power.
    """
    t = np.r_[np.log(cycles[0]) - 40, np.log(cycles)]
    logs = np.log(np.fmax.accumulate(curves, axis=1).clip(min=1e-200)) + 1e-12 * t[1:]
    logs = np.c_[logs[:, 0] - 40 * np.maximum((logs[:, 1] - logs[:, 0]) / (t[2] - t[1]), 0.01), logs]
    if len(curves) == 1:
        return np.exp(np.interp(np.log(traffic), t, logs[0]))
    levels = np.unique(logs)
    needed = np.exp([np.interp(levels, row, t, right=600) for row in logs])
    gaps = np.where(needed > 1e200, np.inf, np.diff(needed, axis=1, prepend=0).clip(min=1e-200))
    gaps[levels <= logs[:, :1]] = 1e-200
    total = np.cumsum(1 / (shares @ (1 / gaps)).clip(min=1e-200))
    return np.exp(np.interp(np.log(traffic), np.log(total), levels))
