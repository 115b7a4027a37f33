import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import floats

from core.errors import InputError
from core.soil import gradation, stress


@given(floats(0.01, 1), floats(1, 500), floats(0, 200), floats(5, 60))
def test_ssr_to_deviator_stress_and_back(ssr, confining, cohesion, friction):
    deviator = stress.deviator_stress(ssr, confining, cohesion, friction)
    assert stress.shear_stress_ratio(deviator, confining, cohesion, friction) == pytest.approx(ssr)


def test_ssr_is_one_on_the_mohr_coulomb_line():
    passive = np.tan(np.radians(45 + 35 / 2))
    assert stress.deviator_stress(1, 100, 20, 35) == pytest.approx(100 * passive**2 + 2 * 20 * passive - 100)


@given(floats(0.5, 8))
def test_a_ratio_to_its_grading_curve_and_back(ratio):
    passing = gradation.grading_curve(ratio)
    assert gradation.gravel_sand_ratio_from_sieves(gradation.SIEVES_MM, passing) == pytest.approx(ratio, rel=1e-5)


def test_ratio_from_sieves_in_any_order():
    assert gradation.gravel_sand_ratio_from_sieves([19, 4.75, 0.075], [100, 40, 10]) == 2


@pytest.mark.parametrize(
    ("sizes", "passing", "cause"),
    [([0.075, 4.75], [50, 40], "must not fall"), ([0.6, 4.75], [20, 40], "span"), ([0.075, 4.75], [5, 5], "no sand")],
)
def test_impossible_sieve_analyses(sizes, passing, cause):
    with pytest.raises(InputError, match=cause):
        gradation.gravel_sand_ratio_from_sieves(sizes, passing)
