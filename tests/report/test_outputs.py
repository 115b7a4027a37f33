import io

import formulas
import openpyxl
import pandas as pd
import plotly.graph_objects as go
import pytest

import core
from core.report import what_if
from core.report.live import at_row, sweep_rows
from core.report.network_sheet import network_workbook
from core.report.scenario import Scenario
from core.report.tables import csv_bytes, excel_bytes

MODELS = core.built_in_models()
FORMULAS = ["=1+1", "@SUM(A1)", "-2+cmd|x", "{=A1}", "https://example.org"]


def test_text_never_becomes_a_formula():
    frame = pd.DataFrame({"=name": [*FORMULAS, "-0.5"], "value": -1.5})
    sheet = openpyxl.load_workbook(io.BytesIO(excel_bytes({"Cases": frame}))).active
    assert [(c.value, c.data_type, c.hyperlink) for c in sheet["A"]] == [
        (t, "s", None) for t in ["=name", *frame["=name"]]
    ]
    again = pd.read_csv(io.BytesIO(csv_bytes(frame)))
    assert again["'=name"].tolist() == ["'=1+1", "'@SUM(A1)", "'-2+cmd|x", *FORMULAS[3:], "-0.5"]
    assert (again["value"] == -1.5).all()


@pytest.mark.parametrize("model", MODELS.values(), ids=list(MODELS))
@pytest.mark.parametrize(("us", "log"), [(False, True), (True, False)])
def test_every_row_of_a_scene_is_what_the_model_gives(model, us, log):
    scenario = Scenario.of(model, {})
    scene = what_if.scene(scenario, what_if.companions(model, MODELS.values()), {"A": scenario}, us, log)
    expected = model.predict(sweep_rows(scenario.sliders(us)))
    out = core.quantities.quantity(model.output)
    assert list(scene["outputs"][0]["text"].rows)[: len(expected)] == [
        out.result(x, us) for x in expected["prediction"]
    ]
    for chart in at_row(scene, 7)["charts"]:
        assert go.Figure(chart["figure"]).data  # Plotly's own schema accepts it


@pytest.mark.parametrize("name", ["ssr", "gravel_sand_ratio", "cycles", "confining_pressure_kpa", "thickness_mm"])
@pytest.mark.parametrize("value", [-1.0, 0.0, 1e300])
def test_an_impossible_typed_value_still_gives_a_scene(name, value):
    scene = at_row(what_if.scene(Scenario.of(MODELS["limestone-uiuc"], {name: value}), [], {}))
    if (name, value) != ("confining_pressure_kpa", 0):
        assert scene["outputs"][1]["text"] == "–"


@pytest.mark.parametrize("name", ["limestone-published-ann", "silt-pso-bp"])
def test_the_excel_sheet_calculates_what_the_network_does(name, tmp_path):
    model = MODELS[name]
    book = openpyxl.load_workbook(io.BytesIO(network_workbook(model)))
    case = {item.name: item.low + 0.7 * item.span for item in model.inputs}
    for column, input_name in enumerate(model.predictor.inputs, 2):
        book.active.cell(6, column).value = case[input_name]
    book.save(tmp_path / "n.xlsx")
    cells = formulas.ExcelModel().loads(str(tmp_path / "n.xlsx")).finish().calculate()
    assert cells["'[n.xlsx]NETWORK'!B3"].value[0, 0] == pytest.approx(model.predict_one(**case).prediction)
