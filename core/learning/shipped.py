"""Rebuild the models in artifacts/: `make artifacts`, or `python -m core.learning.shipped [NAME]...`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from core.lab.examples import example
from core.learning import published
from core.learning.training import train
from core.models.files import SHIPPED, to_json
from core.models.model import Input, Model
from core.quantities import CONFINING, MOISTURE

Builder = Callable[[bool], Model]
"""Takes whether to validate. Validation fills in the card, and does not change the predictions."""


def _trained(name: str, title: str, data: str, inputs: list[Input], method: str = "auto", **settings: Any) -> Builder:
    def build(validate: bool) -> Model:
        model = train(example(data), method, validate, inputs=[i.name for i in inputs], **settings)
        declared = [own.model_copy(update={"default": i.default}) for own, i in zip(model.inputs, inputs, strict=True)]
        return model.model_copy(update={"name": name, "title": title, "inputs": declared})

    return build


_SILT = {MOISTURE: 1, CONFINING: -1}  # the silt paper's findings, which its eight tests alone cannot show
BUILDERS: dict[str, Builder] = {
    "limestone": _trained("limestone", "Limestone, recommended", "limestone", published.LIMESTONE_INPUTS),
    "limestone-published-ann": lambda _: published.limestone_network(),
    "limestone-uiuc": lambda _: published.limestone_uiuc(),
    "ltpp-k-equations": lambda _: published.ltpp_equations(),
    "silt": _trained("silt", "Silt, recommended", "silt", published.SILT_INPUTS, directions=_SILT),
    "silt-monismith": lambda _: published.silt_monismith(),
    "silt-pso-bp": _trained(
        "silt-pso-bp", "Silt, PSO-BP network", "silt", published.SILT_INPUTS, "pso-bp", directions=_SILT
    ),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or BUILDERS:
        Path(str(SHIPPED / f"{name}.json")).write_text(to_json(BUILDERS[name](True)), encoding="utf-8")
