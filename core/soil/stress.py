"""Triaxial stress states against the Mohr-Coulomb failure line (aggregate paper, Eqs. 3-6)."""

import numpy as np

from core.arrays import Array, Number

ATMOSPHERE_KPA = 101.325


def shear_stress_ratio(deviator: Number, confining: Number, cohesion: Number, friction_deg: Number) -> Array:
    """Shear stress on the failure plane over the shear strength there. It is 1 at failure."""
    phi = np.radians(friction_deg)
    normal = confining + deviator * (1 - np.sin(phi)) / 2
    return deviator * np.cos(phi) / 2 / (cohesion + normal * np.tan(phi))


def deviator_stress(ssr: Number, confining: Number, cohesion: Number, friction_deg: Number) -> Array:
    """The deviator stress that gives a shear stress ratio: the inverse of `shear_stress_ratio`."""
    phi = np.radians(friction_deg)
    return 2 * ssr * (cohesion + confining * np.tan(phi)) / (np.cos(phi) - ssr * (1 - np.sin(phi)) * np.tan(phi))


def shear_strength(normal: Number, cohesion: Number, friction_deg: Number) -> Array:
    """The failure line: τ = c + σ·tan φ."""
    return cohesion + normal * np.tan(np.radians(friction_deg))


def mohr_circle(deviator: Array, confining: Array, points: int = 25) -> tuple[Array, Array]:
    """Normal and shear stress round the upper half of each circle, on a new last axis."""
    angle = np.linspace(0, np.pi, points)
    radius = deviator[..., None] / 2
    return confining[..., None] + radius * (1 - np.cos(angle)), radius * np.sin(angle)


def layer_deformation(strain_pct: Number, thickness: Number) -> Array:
    """Shortening of a layer that has the same strain throughout, in the unit of `thickness`."""
    return np.multiply(strain_pct, thickness) / 100
