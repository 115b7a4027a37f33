"""Rutting models calibrated on roads."""

import numpy as np

from core.arrays import Array, Number


def mepdg_ratio(cycles: Number, moisture_pct: float) -> Array:
    """Permanent over resilient vertical strain, before the calibration factor: 0.15 at one cycle and 20 at 1e9."""
    beta = 10 ** (-0.61119 - 0.017638 * moisture_pct)
    rho_beta = 1e9**beta * np.log(0.15 / 20) / (1 - 1e9**beta)
    ratio = (0.15 * np.exp(rho_beta) + 20 * np.exp(rho_beta / 1e9**beta)) / 2
    return np.asarray(ratio * np.exp(-rho_beta / np.power(cycles, beta)))


def subgrade_life(vertical_strain: Number) -> Array:
    """The Asphalt Institute's allowable cycles, for the strain at the top of the subgrade as a fraction."""
    return np.asarray(1.365e-9 * np.maximum(vertical_strain, 1e-12) ** -4.477)
