"""`rutlab models`, `predict` and `explain`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from core.cli.common import ModelName, Reading, reads_files, show, tell
from core.errors import InputError


def models() -> None:
    """List the built-in models."""
    import pandas as pd

    from core.models.files import built_in_models

    rows = [
        (m.name, m.title, " ".join(m.names), m.output, m.evidence.kind, m.evidence.count, m.method, m.source)
        for m in built_in_models().values()
    ]
    show(pd.DataFrame(rows, columns=["name", "title", "inputs", "output", "data", "specimens", "method", "source"]))


@reads_files
def predict(
    model: ModelName,
    reading: Reading,
    file: Annotated[Path, typer.Argument(help="A table with a row for each case.")],
) -> None:
    """Add a prediction, its 90 % interval and any flags to each row of a file."""
    from core.lab.tidy import read_cases
    from core.models.batch import lacking, summary, with_predictions
    from core.models.files import load_model

    loaded = load_model(model)
    table = read_cases(file, loaded.accepted, reading.choices())
    tell(table.notes + lacking(loaded, table))
    results = with_predictions(loaded, table)
    show(results)
    tell([summary(loaded, results), f"{loaded.output}, from {loaded.evidence.kind} data. {loaded.interval_basis}"])


@reads_files
def explain(
    model: ModelName,
    reading: Reading,
    file: Annotated[
        Path | None, typer.Argument(help="The cases to explain. By default, the model's own tests.")
    ] = None,
    method: Annotated[Literal["shap", "garson", "grey"], typer.Option(help="How to measure importance.")] = "shap",
    form: Annotated[
        Literal["paper", "classic"], typer.Option(help="Garson: the paper's Eq. 13, or classic.")
    ] = "paper",
    per_row: Annotated[bool, typer.Option("--per-row", help="SHAP: each case's values, not their mean size.")] = False,
) -> None:
    """Say how much each input matters to a model."""
    import pandas as pd

    from core.explain.garson import FORMS
    from core.explain.importance import importance
    from core.explain.shapley import shap_values
    from core.lab.tidy import read_cases
    from core.models.files import load_model

    if per_row and method != "shap":
        raise InputError("--per-row goes with --method shap.")
    loaded, cases = load_model(model), None
    if file is not None:
        wanted = loaded.accepted + [loaded.output] * (method == "grey")
        table = read_cases(file, wanted, reading.choices())
        cases = table.frame
        empty = int(loaded.predict(cases)["prediction"].isna().sum())
        tell(table.notes + [f"{empty:,} of {len(cases):,} cases have no answer, and are not explained."] * (empty > 0))
    if per_row:
        found = shap_values(loaded, cases)
        results = loaded.predict(found.cases if cases is None else cases).drop(columns=["lower", "upper"])
        show(pd.concat([found.cases, found.values.add_prefix("shap_").assign(base=found.base), results], axis=1))
        return
    show(importance(loaded, method, cases, form))
    units = {"garson": f"{FORMS[form]}: shares of 1.", "grey": "Deng's grey relational grades, ρ = 0.5."}
    tell([units.get(method, f"Mean absolute SHAP values, in the unit of {loaded.output}.")])
