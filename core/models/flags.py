"""The reasons for doubting or withholding the answer to each case."""

import numpy as np
import pandas as pd

from core.arrays import Array

REFUSED = "Refused"
NO_ANSWER = "No answer"


class Flags:
    """Messages by case. A million cases share a handful of texts, so each case holds only a code."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.withheld = np.zeros(shape, dtype=bool)
        self.refused = np.zeros(shape, dtype=bool)
        self._found: list[tuple[Array, str, bool]] = []

    def refuse(self, cases: Array, cause: str) -> None:
        """The input is impossible."""
        self.refused = self.refused | cases
        self._withhold(cases, f"{REFUSED}: {cause}")

    def no_answer(self, cases: Array, cause: str, also: bool = False) -> None:
        """The input is possible, but the model has nothing worth giving. Only the first cause is kept, unless `also`."""
        self._withhold(cases & ~(self.refused if also else self.withheld), f"{NO_ANSWER}: {cause}")

    def caution(self, cases: Array, cause: str, also: bool = False) -> None:
        """The answer stands, with a doubt. With `also`, the doubt is named even where there is no answer."""
        if np.any(cases):
            self._found.append((cases, cause, not also))

    def _withhold(self, cases: Array, message: str) -> None:
        if np.any(cases):
            self.withheld |= cases
            self._found.append((cases, message, False))

    def texts(self) -> pd.Categorical:
        """Each case's messages, joined by semicolons, in a flat array."""
        codes, texts = np.zeros(self.withheld.shape, dtype=np.intp), [""]
        for cases, message, caution in self._found:
            pairs = 2 * codes + (cases & ~self.withheld if caution else cases)
            present = np.bincount(pairs.ravel()) > 0
            codes = (np.cumsum(present) - 1)[pairs]
            texts = [_joined(texts[pair // 2], message * (pair % 2)) for pair in np.flatnonzero(present)]
        unique, renumber = np.unique(texts, return_inverse=True)
        return pd.Categorical.from_codes(renumber[codes.ravel()], unique.tolist())


def _joined(earlier: str, message: str) -> str:
    message = message.removeprefix(f"{NO_ANSWER}: ") if earlier.startswith(NO_ANSWER) else message
    return "; ".join(filter(None, [earlier, message]))
