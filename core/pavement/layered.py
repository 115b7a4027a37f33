"""Burmister's bonded elastic layers under circular loads.

Each layer's solution is written with decaying exponentials only, and the layers are joined from the bottom up. In the
top layer the half-space's part is taken out of the integral and added in closed form, so the surface is exact too.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import j0, j1

from core.arrays import Array
from core.errors import InputError
from core.pavement.halfspace import halfspace, panels

MOST_PANELS = 20_000


@dataclass(frozen=True)
class Response:
    stress: Array
    """Rows of σx, σy and σz, in kPa."""
    strain: Array
    """Likewise, as fractions."""
    deflection: Array


class Layered:
    """All that depends on geometry alone is worked out once, so that moduli can be iterated cheaply.

    A point on an interface belongs to the upper layer.
    """

    def __init__(self, thicknesses: Array, poisson: Array, radius: float, wheels: Array, points: Array) -> None:
        self.poisson, tops, z = poisson, np.r_[0, np.cumsum(thicknesses)], points[:, 2]
        self.layer = np.searchsorted(tops[1:], z - 1e-9)
        offset = points[:, None, :2] - wheels
        r = np.hypot(offset[..., 0], offset[..., 1])
        along_x = np.where(r > 0, offset[..., 0] ** 2 / np.maximum(r, 1e-100) ** 2, 1)
        top = self.layer == 0
        m, weight = _wavenumbers(tops, radius + r.max(), np.where(top, 2 * tops[min(1, len(thicknesses))] - z, z))

        heights = np.r_[thicknesses, 0.0][:, None] * m
        self.rising = [_rising(poisson[:, None], x) for x in (heights, 0 * heights)]  # at each layer's top and bottom
        self.falling = [_falling(poisson[:, None], x) for x in (0 * heights, heights)]
        nu, below = poisson[self.layer, None], (z - tops[self.layer])[:, None] * m
        above = np.maximum(np.r_[tops[1:], 0][self.layer] - z, 0)[:, None] * m
        self.surface = np.c_[2 * poisson[:1], [1.0]] * top[:, None]  # the half-space's own two constants

        terms = np.concatenate([_rising(nu, above), _falling(nu, below)], axis=-1)
        spread = 2 * nu[..., None] * np.stack([0 * above, np.exp(-above), 0 * below, -np.exp(-below)], axis=-1)
        mr, load = r[..., None] * m, radius * j1(m * radius) * weight
        first, second = j0(mr) * load, np.where(mr > 0, j1(mr) / np.maximum(mr, 1e-100), 0.5) * load
        whole, twist = (
            first.sum(axis=1)[..., None],
            ((first - second) * along_x[..., None] + second * (1 - along_x[..., None])).sum(axis=1)[..., None],
        )
        outward = terms[..., 3, :]
        self.kernel = np.stack([
            -twist * outward - whole * spread, -(whole - twist) * outward - whole * spread,
            whole * terms[..., 0, :], whole * terms[..., 2, :] * (1 + nu[..., None]) / m[:, None],
        ]).reshape(4, len(z), -1)  # fmt: skip

        self.direct = np.zeros((4, len(z)))
        if top.any():
            count = len(wheels)
            sz, sr, st, w = halfspace(radius, r[top].ravel(), np.repeat(z[top], count), poisson[0]).reshape(
                4, -1, count
            )
            share = along_x[top]
            self.direct[:, top] = np.stack([sr * share + st * (1 - share), st * share + sr * (1 - share), sz, w]).sum(
                axis=-1
            )

    def solve(self, moduli_mpa: Array, pressure_kpa: float) -> Response:
        moduli, count = 1000 * moduli_mpa, len(moduli_mpa)
        constants = np.zeros((count, self.rising[0].shape[1], 4))
        if count > 1:
            compliance = (1 + self.poisson) / moduli
            state, links = self.falling[0][-1], []
            for i in reversed(range(count - 1)):
                ratio = compliance[i + 1] / compliance[i]
                matrix = np.concatenate([self.rising[1][i], state * -np.array([1, 1, ratio, ratio])[:, None]], axis=-1)
                links.append(np.linalg.solve(matrix, -self.falling[1][i]))
                state = self.rising[0][i] @ links[-1][:, :2] + self.falling[0][i]
            downward = np.linalg.inv(state[:, :2])[..., :1]  # unit pressure and no shear on the surface
            for i, link in enumerate(reversed(links)):
                found = link @ downward
                constants[i], downward = np.concatenate([found[:, :2], downward], axis=1)[..., 0], found[:, 2:]
            constants[-1, :, 2:] = downward[..., 0]
        own = constants[self.layer]
        own[..., 2:] -= self.surface[:, None] * (count > 1)
        total = pressure_kpa * (np.einsum("kpm,pm->kp", self.kernel, own.reshape(len(own), -1)) + self.direct)
        stress, nu, modulus = total[:3], self.poisson[self.layer], moduli[self.layer]
        return Response(stress, ((1 + nu) * stress - nu * stress.sum(axis=0)) / modulus, total[3] / modulus)


def _wavenumbers(tops: Array, reach: float, decays: Array) -> tuple[Array, Array]:
    """Panels that grow from the longest waves that matter, and then span one period of the Bessel functions each."""
    if len(tops) == 1:
        return np.ones(1), np.zeros(1)
    end, period = 15 / decays.min(), 2 * np.pi / reach
    start = min(0.02 / max(tops[-1], decays.max()), period / 4)
    if end / period > MOST_PANELS:
        raise InputError("The top layer is too thin for points this far from the load.")
    bend = min(period, end)
    graded = np.geomspace(start, bend, 2 + int(np.log(bend / start) / np.log(3)))
    return panels(np.r_[0, graded, np.arange(2, end / period + 1) * period], 7)


def _rising(nu: Array, x: Array) -> Array:
    """σz, τ, w and u (rows) of the two solutions (columns) that die away upwards, at m times the height above the base."""
    one = np.ones_like(x)
    rows = [[one, -(1 - 2 * nu + x)], [one, 2 * nu - x], [-one, 2 - 4 * nu + x], [one, 1 - x]]
    return np.moveaxis(np.array(rows) * np.exp(-x), (0, 1), (-2, -1))


def _falling(nu: Array, x: Array) -> Array:
    """The same for those that die away downwards, at m times the depth below the top."""
    one = np.ones_like(x)
    rows = [[one, 1 - 2 * nu + x], [-one, 2 * nu - x], [one, 2 - 4 * nu + x], [one, x - 1]]
    return np.moveaxis(np.array(rows) * np.exp(-x), (0, 1), (-2, -1))
