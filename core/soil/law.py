"""What a law is: a formula, and a table that says how to search for its coefficients."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Columns
from core.quantities import CYCLES, STRAIN


@dataclass(frozen=True)
class Coefficient:
    """A coefficient with `starts` is searched for from each of them. One without enters the formula linearly."""

    name: str
    unit: str = ""
    starts: tuple[float, ...] = ()
    low: float = -math.inf
    high: float = math.inf

    @property
    def linear(self) -> bool:
        return not self.starts


@dataclass(frozen=True)
class Law:
    name: str
    title: str
    latex: str
    source: str
    formula: Callable[..., Array]
    """Takes the input columns, then each coefficient. All of them broadcast."""
    coefficients: tuple[Coefficient, ...]
    inputs: tuple[str, ...] = (CYCLES,)
    output: str = STRAIN
    first_cycle: float = 1
    """The law holds from this cycle on."""
    convention: str = ""
    """Units and reference values without which the coefficients mean nothing."""
    published: Callable[..., tuple[Array, ...]] | None = None
    """From the coefficients as searched to those of the formula, where another form is easier to fit."""

    @property
    def names(self) -> list[str]:
        return [coefficient.name for coefficient in self.coefficients]

    @property
    def single_curve(self) -> bool:
        """Whether it describes one curve. The others depend on stress, and are fitted across tests."""
        return self.inputs == (CYCLES,)

    def __call__(self, columns: Columns, values: "Sequence[Array | float] | Array") -> Array:
        with np.errstate(all="ignore"):
            return self.formula(columns, *values)
