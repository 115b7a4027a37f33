"""Rebuild the models in artifacts/: `make artifacts`, or `python -m core.learning.shipped`."""

from collections.abc import Callable
from pathlib import Path

from core.learning import published
from core.models.files import SHIPPED, to_json
from core.models.model import Model

BUILDERS: dict[str, Callable[[], Model]] = {
    "limestone-published-ann": published.limestone_network,
    "limestone-uiuc": published.limestone_uiuc,
    "silt-monismith": published.silt_monismith,
}

if __name__ == "__main__":
    for name, build in BUILDERS.items():
        Path(str(SHIPPED / f"{name}.json")).write_text(to_json(build()), encoding="utf-8")
