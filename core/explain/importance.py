"""One importance for each input, by any of the three methods."""

from typing import Literal

import pandas as pd

from core.errors import InputError
from core.explain.garson import Form, garson
from core.explain.grey import grey_grades
from core.explain.shapley import shap_values
from core.models.model import Model

Method = Literal["shap", "garson", "grey"]


def importance(
    model: Model, method: Method = "shap", cases: pd.DataFrame | None = None, form: Form = "paper"
) -> pd.DataFrame:
    """`input` and `importance`, largest first.

    Garson's are shares of 1; SHAP's are mean absolute values in the output's unit; grey grades run from 0 to 1, and
    relate the inputs to the cases' own output column if they have one, and to the predictions if not.
    """
    if method == "garson":
        values = garson(model, form)
    elif method == "shap":
        values = shap_values(model, cases).importance
    elif method == "grey":
        cases = pd.DataFrame(model.sample()) if cases is None else cases
        columns, flags = model.prepare(cases)
        target = cases[model.output] if model.output in cases else model.predict(cases)["prediction"]
        values = grey_grades(pd.DataFrame(columns, index=cases.index), target.mask(flags.withheld))
    else:
        raise InputError(f"There is no method '{method}'. Use shap, garson or grey.")
    if values.isna().all():
        raise InputError(f"{model.name} has no answer to any of these cases, so there is nothing to explain.")
    return values.sort_values(ascending=False, kind="stable").rename_axis("input").reset_index(name="importance")
