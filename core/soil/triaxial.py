"""Drained triaxial compression: the coarse-soil paper's 50 points, and strength and stiffness from the curves.

Strains are in %, with compression positive. Curves lie along the last axis.
"""

import numpy as np

from core.arrays import Array, Number
from core.errors import InputError

POINTS = np.round(0.3 * np.arange(1, 51), 1)
"""Axial strains."""


def resampled(axial: Array, values: Array) -> Array:
    """One sorted curve at `POINTS`; NaN where the test did not reach. Before its first reading it runs to the origin."""
    start = int(0 < axial[0] <= 1)
    return np.interp(POINTS, np.r_[[0.0] * start, axial], np.r_[[0.0] * start, values], left=np.nan, right=np.nan)


def friction_angle(deviator: Number, confining: Number) -> Array:
    """In degrees, with no cohesion."""
    return np.asarray(np.degrees(np.arcsin(deviator / (deviator + 2 * confining))))


def envelope(confining: Array, peaks: Array) -> tuple[float, float]:
    """Cohesion and friction angle of the line that best touches the Mohr circles at failure. Cohesion is never negative."""
    centre, radius = confining + peaks / 2, peaks / 2
    slope, intercept = np.polyfit(centre, radius, 1) if np.ptp(confining) > 0.1 * confining.mean() else (0.0, -1.0)
    if intercept < 0:
        slope, intercept = centre @ radius / (centre @ centre), 0.0
    if not 0 <= slope < 1:
        raise InputError("These tests give no failure line: their strength does not rise with the confining pressure.")
    return float(intercept / np.sqrt(1 - slope**2)), float(np.degrees(np.arcsin(slope)))


def half_peak_strain(axial: Array, deviator: Array) -> Array:
    """The axial strain at which σd first reaches half its peak."""
    x, q = np.r_[0, axial], np.concatenate([0 * deviator[..., :1], deviator], axis=-1)
    half = q.max(axis=-1, keepdims=True) / 2
    after = (q >= half).argmax(axis=-1, keepdims=True).clip(min=1)
    low, high = (np.take_along_axis(q, i, axis=-1) for i in (after - 1, after))
    return (x[after - 1] + (half - low) / (high - low) * (x[after] - x[after - 1]))[..., 0]


def secant_modulus(axial: Array, deviator: Array) -> Array:
    """E50, in MPa."""
    return deviator.max(axis=-1) / 2 / half_peak_strain(axial, deviator) / 10


def poisson_ratio(axial: Array, volumetric: Array) -> Array:
    """The secant value over the first 0.3 % of axial strain."""
    return (1 - _at(axial, volumetric, POINTS[:1])[..., 0] / POINTS[0]) / 2


def dilatancy_angle(axial: Array, volumetric: Array) -> Array:
    """The greatest, in degrees, over any 1.2 % of axial strain: sin ψ = -r/(2 - r), with r = dεv/dεa."""
    marks = np.arange(0, axial[-1] + 1e-9, 0.3)
    values = _at(axial, volumetric, marks)
    if len(marks) < 5:
        return values[..., 0] * np.nan
    rate = ((values[..., 4:] - values[..., :-4]) / 1.2).min(axis=-1)
    return np.degrees(np.arcsin(-rate / (2 - rate)))


def _at(axial: Array, values: Array, marks: Array) -> Array:
    x, y = np.r_[0, axial], np.concatenate([0 * values[..., :1], values], axis=-1)
    position = np.interp(marks, x, np.arange(len(x)))
    left = position.astype(int).clip(max=len(x) - 2)
    return y[..., left] * (left + 1 - position) + y[..., left + 1] * (position - left)
