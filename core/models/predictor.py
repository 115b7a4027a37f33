"""The arithmetic of a model, apart from its checks, flags and intervals."""

from abc import abstractmethod

from core.arrays import Array, Columns
from core.models.parts import Part


class Predictor(Part):
    @abstractmethod
    def __call__(self, columns: Columns) -> Array:
        """The output, in the shape to which the columns broadcast."""

    def spread(self, columns: Columns) -> Array | float:
        """How unsure the predictor is here, on any scale: the model's interval is a calibrated multiple of it."""
        return 1.0
