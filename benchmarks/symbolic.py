"""Symbolic regression on ten made-up formulas, beside gplearn in the same time (`--peers`, if it is installed)."""

import sys
import time

import numpy as np
import pandas as pd

import core
from core.lab.dataset import Dataset

FORMULAS = [
    lambda x: 3 * x[0] * x[1] + 2 * x[2],
    lambda x: x[3] ** 2 / (1 + x[5]) + x[7],
    lambda x: 5 * np.sqrt(x[0]) * np.exp(-0.5 * x[4]),
    lambda x: np.log(x[2] * x[9]) + 0.5 * x[11] ** 2,
    lambda x: 2 * x[1] ** 1.5 * x[6] ** -0.7,
    lambda x: (x[0] - x[8]) / (x[3] + x[12]),
    lambda x: 10 / (1 + np.exp(-3 * (x[10] - 2))) + x[14],
    lambda x: x[0] * x[1] * x[2] / 4 - x[15] * x[16],
    lambda x: np.hypot(x[4], 2 * x[13]) + 1 / x[5],
    lambda x: 20 * x[6] + 15 / (x[7] + 0.3) - x[8] * x[9] ** 2 + 8 * np.log(x[10]),
]
NAMES = [f"x{i}" for i in range(17)]


def table(formula, rows, seed):
    generator = np.random.default_rng(seed)
    x = generator.uniform(0.5, 3.5, (17, rows))
    exact = formula(x)
    return pd.DataFrame(x.T, columns=NAMES).assign(y=exact + 0.1 * exact.std() * generator.normal(size=rows)), exact


def r2(predicted, measured):
    return 1 - np.mean((predicted - measured) ** 2) / np.var(measured)


def gplearn(known, fresh, seconds):
    from gplearn.genetic import SymbolicRegressor

    functions = ("add", "sub", "mul", "div", "sqrt", "log")
    learner = SymbolicRegressor(
        population_size=2000, generations=1, function_set=functions, n_jobs=2, warm_start=True, random_state=0
    )
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        learner.fit(known[NAMES].to_numpy(), known["y"].to_numpy())
        learner.generations += 1
    return r2(learner.predict(fresh[NAMES].to_numpy()), fresh["y"])


if __name__ == "__main__":
    rows = []
    for number, formula in enumerate(FORMULAS):
        (known, _), (fresh, exact) = table(formula, 779, number), table(formula, 5000, 100 + number)
        start = time.perf_counter()
        model = core.train(Dataset("made", known, "simulated"), "symbolic", target="y")
        spent, ceiling = time.perf_counter() - start, r2(exact, fresh["y"])
        ours = ceiling - r2(model.evaluate({name: fresh[name].to_numpy() for name in model.names}), fresh["y"])
        rows.append((spent, ours, ceiling - gplearn(known, fresh, spent) if "--peers" in sys.argv else np.nan))
        print(
            "Formula {}: {:.0f} s, R² below the noise ceiling by {:.4f}; gplearn {:.4f}".format(number + 1, *rows[-1]),
            flush=True,
        )
    print("Median: {:.0f} s, {:.4f}; gplearn {:.4f}".format(*np.median(rows, axis=0)))
