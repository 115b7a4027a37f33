"""Li and Dafalias's state-dependent sand model (Géotechnique 50(4), 2000), in drained triaxial compression."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Number
from core.soil.stress import ATMOSPHERE_KPA as PA
from core.soil.triaxial import POINTS


@dataclass(frozen=True)
class Sand:
    shear: Number
    """G0."""
    critical_ratio: Number
    """M."""
    critical_void: Number
    """eΓ."""
    compression: Number
    """λc, with the exponent ξ = 0.7."""
    dilatancy: Number
    """d0."""
    hardening: Number
    """h."""
    m: Number = 1.5
    n: Number = 1.6
    poisson: Number = 0.2


def drained_test(sand: Sand, confining: Array, void_ratio: Array, substeps: int = 40) -> tuple[Array, Array]:
    """Deviator stress and volumetric strain at `POINTS`, a row for each specimen."""
    step, big_m = POINTS[0] / 100 / substeps, sand.critical_ratio
    q, volume, readings = 1e-3 * confining, 0 * confining, []
    for _ in POINTS:
        for _ in range(substeps):
            p, e = confining + q / 3, void_ratio - (1 + void_ratio) * volume
            ratio, state = q / p, e - sand.critical_void + sand.compression * (p / PA) ** 0.7
            shear = sand.shear * (2.97 - e) ** 2 / (1 + e) * np.sqrt(p * PA)
            bulk = shear * 2 * (1 + sand.poisson) / (3 * (1 - 2 * sand.poisson))
            flow = sand.dilatancy * (np.exp(sand.m * state) - ratio / big_m)
            modulus = sand.hardening * shear * (big_m - ratio * np.exp(sand.n * state)) / ratio
            # The axial step is the elastic strain of dq, with dp = dq/3, plus the plastic strain that it causes.
            stress_per_slip = modulus / (1 - ratio / 3)
            slip = step / (stress_per_slip * (1 / (3 * shear) + 1 / (9 * bulk)) + 1 + flow / 3)
            q, volume = q + slip * stress_per_slip, volume + slip * (stress_per_slip / (3 * bulk) + flow)
        readings.append((q, 100 * volume))
    deviator, volumetric = np.moveaxis(np.array(readings), 0, -1)
    return deviator, volumetric
