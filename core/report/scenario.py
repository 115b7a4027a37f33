"""One case of one model, as a user sets it with sliders."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.models.model import Model
from core.quantities import STRAIN, THICKNESS, quantity
from core.report.live import Slider


@dataclass(frozen=True)
class Scenario:
    model: Model
    values: Mapping[str, float]
    """The model's inputs and, where its output is a strain, the layer's thickness."""

    @classmethod
    def of(cls, model: Model, values: Mapping[str, float], thickness: float = 200) -> "Scenario":
        """The model's defaults, under those of `values` that it has a use for."""
        defaults = model.defaults | ({THICKNESS: thickness} if model.output == STRAIN else {})
        return cls(model, {name: values.get(name, default) for name, default in defaults.items()})

    def sliders(self, us: bool = False) -> list[Slider]:
        return [Slider.of(item, self.values[item.name], us) for item in self.model.inputs]


def conditions_text(values: Mapping[str, float], us: bool = False) -> str:
    return ", ".join(f"{quantity(name).short} {quantity(name).text(value, us)}" for name, value in values.items())
