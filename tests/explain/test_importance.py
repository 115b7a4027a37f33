import numpy as np
import pandas as pd
import pytest
import shap

import core
from core.explain.grey import grey_grades
from core.explain.shapley import shapley


def reference(function, cases, background):
    names = list(cases)
    masker = shap.maskers.Independent(pd.DataFrame(background).to_numpy(), max_samples=1000)
    explainer = shap.ExactExplainer(lambda x: function(dict(zip(names, x.T, strict=True))), masker)
    return explainer(pd.DataFrame(cases).to_numpy(), silent=True)


@pytest.mark.parametrize("name", ["limestone-published-ann", "limestone-uiuc", "silt-monismith"])
def test_exact_values_match_the_shap_package(name):
    model = core.load_model(name)
    cases = {key: values[::9] for key, values in model.sample(200).items()}
    found, expected = core.shap_values(model, cases), reference(model.evaluate, cases, model.background)
    assert found.values.to_numpy() == pytest.approx(expected.values, abs=1e-9)
    assert found.base == pytest.approx(expected.base_values[0])


def test_sampled_values_are_close_to_exact_and_add_up():
    generator = np.random.default_rng(0)
    cases, background = ({f"x{i}": generator.normal(size=n) for i in range(10)} for n in (6, 20))

    def function(x):
        return np.tanh(sum(x[f"x{i}"] * (i - 4) / 10 for i in range(10))) + x["x0"] * x["x1"]

    base, values = shapley(function, cases, background)
    exact = reference(function, cases, background).values
    assert np.linalg.norm(values - exact) < 0.05 * np.linalg.norm(exact)
    assert base + values.sum(axis=1) == pytest.approx(function(cases))


def test_grouped_inputs_share_one_value():
    cases, background = dict.fromkeys("abc", np.array([1.0])), dict.fromkeys("abc", np.array([0.0]))
    _, values = shapley(lambda x: x["a"] * x["b"] * x["c"], cases, background, groups=[["a", "b"], ["c"]])
    assert values[0] == pytest.approx([0.5, 0.5])


def test_a_case_with_no_answer_has_no_explanation():
    model = core.load_model("limestone-published-ann")
    values = core.shap_values(model, model.defaults | {"cycles": [1e4, 1e7]}).values
    assert values.isna().all(axis=1).tolist() == [False, True]


def test_grey_grades_by_hand():
    """Scaled gaps are 0, 0, 0 and 1, 0, 1, so the coefficients are 1, 1, 1 and 1/3, 1, 1/3."""
    grades = grey_grades(pd.DataFrame({"same": [1, 2, 3], "opposite": [3, 2, 1]}), pd.Series([10, 20, 30]))
    assert grades.tolist() == pytest.approx([1, 5 / 9])


@pytest.mark.parametrize("name", ["limestone", "silt", "karlsruhe-sand"])
def test_a_background_that_repeats_its_conditions_gives_what_single_rows_do(name):
    model = core.load_model(name)
    for present in ([], *([one] for one in model.names)):
        mixed = {n: x[:3, None] if n in present else x[None] for n, x in model.background.items()}
        rows = dict(zip(mixed, (x.ravel() for x in np.broadcast_arrays(*mixed.values())), strict=True))
        assert model.evaluate(mixed).ravel() == pytest.approx(model.evaluate(rows), rel=1e-7, abs=1e-9)
