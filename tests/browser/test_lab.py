import pandas as pd
import pytest
from playwright.sync_api import expect

import core
from tests.browser.harness import choose, hold, press, upload, visit


def test_from_a_file_with_no_units_to_a_saved_law(page, address, write):
    table = core.example("silt").frame.drop(columns="specimen")
    table["permanent_strain_pct"] /= 100
    visit(page, f"{address}/data")
    upload(page, write(table.set_axis(["σ3 (kPa)", "σd (kPa)", "w (%)", "N", "strain"], axis=1), "**my silt**.csv"))
    expect(page.get_by_text("strain in fraction")).to_be_visible()
    press(page, "Yes, use these units")
    press(page, "Load this data")
    expect(page.get_by_text("Measured data: 8 specimens")).to_be_visible()

    press(page, "Quality report", "tab")
    choose(page, "Excluded specimens", "σ3=60")
    page.keyboard.press("Escape")
    expect(page.get_by_text("1 excluded")).to_be_visible()

    visit(page, f"{address}/fit-laws")
    with page.expect_download() as download:
        press(page, "Coefficients as CSV")
    fits = pd.read_csv(download.value.path()).query("law == 'monismith'")
    assert len(fits) == 7
    assert fits["a"].iloc[0] == pytest.approx(1.5194)

    press(page, "Across stresses", "tab")
    choose(page, "Law, the best", "Guimarães")
    press(page, "Save as a model")
    expect(page.get_by_text("Saved as **my silt**, Guimarães.")).to_be_visible()
    page.get_by_test_id("stPageLink").get_by_text("What-if").first.click()
    expect(page.locator(".rl-live").first.locator("input[name=deviator_stress_kpa]")).to_be_visible()

    visit(page, f"{address}/data?part=Quality+report")
    page.get_by_role("button", name="Clear all").click()
    expect(page.get_by_text("1 excluded")).to_be_hidden()


def test_the_forecast_follows_its_slider(page, address):
    visit(page, f"{address}/fit-laws?task=Forecast")
    choose(page, "Dataset", "Silt (built in")
    hold(page, page.locator("input[name=cycles]"), 1)
    expected = core.forecast(core.example("silt"), 1e7)["prediction"][0]
    expect(page.locator("output").first).to_have_text(f"{expected:.2f} %")


@pytest.mark.parametrize(("path", "charts"), [("data?part=Statistics", 2), ("data", 1), ("fit-laws?task=Shakedown", 2)])
def test_pages_open_on_an_example(page, address, path, charts):
    visit(page, f"{address}/{path}")
    expect(page.locator(".js-plotly-plot")).to_have_count(charts)
