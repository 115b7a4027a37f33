"""Boussinesq's solution for a uniform circular load, at any point, as an integral round the load's rim."""

import numpy as np

from core.arrays import Array


def panels(edges: Array, order: int) -> tuple[Array, Array]:
    """Gauss-Legendre nodes and weights over consecutive intervals."""
    nodes, weights = np.polynomial.legendre.leggauss(order)
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + nodes)).ravel(), (half * weights).ravel()


# Crowded towards the near side of the rim, where the integrand peaks for a shallow point close to it.
_ANGLES, _WEIGHTS = panels(np.r_[0, np.pi * np.geomspace(1e-9, 1, 20)], 8)


def halfspace(radius: float, r: Array, z: Array, poisson: float) -> Array:
    """Rows of σz, σr, σt and E·w under a unit pressure."""
    r, z, bend = r[:, None], z[:, None], 2 * np.sin(_ANGLES / 2) ** 2
    squared = (radius - r) ** 2 + 2 * radius * r * bend
    turn = (
        radius * (radius - r + r * bend) / squared * _WEIGHTS / np.pi
    )  # the angle that the rim sweeps, seen from the point
    reach = np.sqrt(squared + z**2)
    c, double = z / reach, 1 - 2 * (radius * np.sin(_ANGLES)) ** 2 / squared
    both = 2 - 3 * c + c**3 - (1 - 2 * poisson) * (1 - c)
    apart = (2 - 3 * c + c**3 - (1 - 2 * poisson) * (2 * np.log((reach + z) / radius) - 1 + c)) * double
    settle = (1 + poisson) * (2 * (1 - poisson) * (reach - z) + z * (1 - c))
    return (np.stack([1 - c**3, (both + apart) / 2, (both - apart) / 2, settle]) * turn).sum(axis=-1)
