"""The arithmetic of a model, apart from its checks, flags and intervals."""

from abc import abstractmethod

from core.arrays import Array, Columns
from core.models.parts import Part


class Predictor(Part):
    @abstractmethod
    def __call__(self, columns: Columns) -> Array:
        """The output, in the shape to which the columns broadcast."""

    def widening(self, columns: Columns, usual: Array) -> Array:
        """How many times wider the interval is for these cases, given what their distance from the tests calls for."""
        return usual
