"""How far a case lies from the conditions that were tested."""

import numpy as np

from core.arrays import Array, blocks


class Support:
    """Distances are taken after whitening, which makes a step across the line of two correlated conditions (wet, yet
    heavily loaded) a long one. They are scaled so that 1 is the usual gap between neighbouring tests."""

    def __init__(self, points: Array) -> None:
        distinct, self._first = np.unique(points, axis=0, return_index=True)
        self.low, self.high, self._centre = distinct.min(axis=0), distinct.max(axis=0), distinct.mean(axis=0)
        fixed = self.low == self.high
        self._span = np.where(fixed, np.abs(self.high) + (self.high == 0), self.high - self.low)
        deviation = np.where(fixed, self._span / 10, distinct.std(axis=0))
        scaled = (distinct - self._centre) / deviation
        variances, axes = np.linalg.eigh(scaled.T @ scaled / len(scaled))
        matrix = axes / np.sqrt(np.maximum(variances, 0.05)) / deviation[:, None]
        white = (distinct - self._centre) @ matrix
        sample = white[:: max(1, len(white) // 60)]
        gaps = np.sort(np.linalg.norm(sample[:, None] - white, axis=-1), axis=1)[:, min(1, len(white) - 1)]
        reach = max(1.25, 1.2 * float(np.median(gaps)))
        self._matrix, self._tests = matrix / reach, white / reach

    def nearest(self, cases: Array) -> tuple[Array, Array]:
        """For conditions on a last axis, the index of the nearest test and its distance: above 1 is far."""
        flat, tests = (cases.reshape(-1, cases.shape[-1]) - self._centre) @ self._matrix, self._tests
        index = np.empty(len(flat), dtype=int)
        for rows in blocks(len(flat), 200_000 // len(tests)):
            index[rows] = (flat[rows] @ tests.T - (tests**2).sum(axis=1) / 2).argmax(axis=1)
        distance = np.linalg.norm(flat - tests[index], axis=1)
        return self._first[index].reshape(cases.shape[:-1]), distance.reshape(cases.shape[:-1])

    def overshoot(self, cases: Array) -> Array:
        """How far outside its tested range each condition lies, in ranges. The first hundredth does not count."""
        return np.maximum(np.maximum(cases - self.high, self.low - cases) / self._span - 0.01, 0)

    def widening(self, cases: Array, distance: Array | None = None) -> Array:
        """How many times wider an interval is here than among the tests."""
        distance = self.nearest(cases)[1] if distance is None else distance
        return np.sqrt(np.maximum(distance, 1) + 2 * self.overshoot(cases).sum(axis=-1))
