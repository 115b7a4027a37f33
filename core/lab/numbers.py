"""Cells to numbers, whichever way their decimals and thousands are marked."""

import re
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Array
from core.errors import InputError
from core.units import unit_named

_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
_PLAIN = rf"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+){_EXPONENT}"
_GROUPED = {
    ",": r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?",
    ".": r"[-+]?[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]*)?",
}
_FITS = {
    ".": rf"(?:{_PLAIN}|{_GROUPED[',']})",
    ",": rf"(?:[-+]?(?:[0-9]+,?[0-9]*|,[0-9]+){_EXPONENT}|{_GROUPED['.']})",
}
_EITHER = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
_WITH_UNIT = re.compile(rf"([-+]?[.,]?\d[\d.,]*{_EXPONENT})\s*(.*)", re.DOTALL)


def split_number(cell: str) -> tuple[str, str | None] | None:
    """The digits of a cell and the unit typed beside them; None if it is not a number."""
    text = unicodedata.normalize("NFKC", cell[:60]).replace("−", "-")
    match = _WITH_UNIT.fullmatch(re.sub(r"(?<=\d)[ '’](?=\d{3}(?!\d))", "", text))
    if not match or not any(re.fullmatch(pattern, match[1]) for pattern in _FITS.values()):
        return None
    unit = unit_named(match[2])
    return (match[1], unit) if unit or not match[2] else None


def decimal_marks(cells: pd.Series) -> set[str]:
    """The decimal marks that these cells show beyond doubt: 0,5 does, and 1,234 does not."""
    if cells.dtype.kind in "iuf":
        return set()
    digits = _digits(cells.iloc[:: max(1, len(cells) // 2000)])[0]
    point, comma = (digits.str.fullmatch(_FITS[mark]) for mark in ".,")
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def to_numbers(cells: pd.Series, mark: str | None, whole: bool = False) -> tuple[Array, pd.Series]:
    """The values of a column, NaN where a cell has none, and the units typed in its cells.

    `mark` is the file's decimal mark, for cells such as 1,234 that the column itself does not settle.
    `whole` says that the column counts something, which makes such a cell a thousand and more.
    """
    no_units = cells.iloc[:0].astype("str")
    if cells.dtype.kind in "iuf":
        return cells.to_numpy(float, na_value=np.nan), no_units
    own = decimal_marks(cells)
    mark = next(iter(own)) if len(own) == 1 else None if own else mark
    if mark == "." and not cells.str.contains(",", regex=False).any():
        try:
            return _cast(cells), no_units
        except pa.ArrowInvalid:
            pass
    digits, units = _digits(cells)
    comma = digits.str.fullmatch(_FITS[","]) & ~digits.str.fullmatch(_FITS["."])
    either = digits.str.fullmatch(_EITHER)
    if whole and mark is None and not digits[either].str.fullmatch(r"\d\.000").all():
        comma |= either & digits.str.contains(".", regex=False)
    elif mark is None and either.any():
        row = either.idxmax()
        raise InputError(
            f"row {row} has {cells[row]}, where the mark may be a decimal or a thousands mark. Name the decimal mark.",
            "--decimal point, or --decimal comma",
        )
    elif mark == ",":
        comma |= either
    swapped = digits.str.replace(".", "", regex=False).str.replace(",", ".", regex=False)
    digits = swapped.where(comma, digits.str.replace(",", "", regex=False))
    return _cast(digits.where(digits.str.fullmatch(_PLAIN), "")), units


def _cast(cells: pd.Series) -> Array:
    text = pa.array(cells)
    return np.array(pc.cast(pc.if_else(pc.equal(text, ""), None, text), pa.float64()), dtype=float)


def _digits(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each cell's digits and marks, or '' if it is no number; and the unit of each cell that has one."""
    odd = ~cells.str.fullmatch(f"{_FITS['.']}|{_FITS[',']}|")
    if not odd.any():
        return cells, cells.iloc[:0]
    parts = {cell: split_number(cell) or ("", None) for cell in cells[odd].unique()}
    units = cells[odd].map({cell: unit for cell, (_, unit) in parts.items() if unit}).dropna()
    return cells.mask(odd, cells[odd].map({cell: digits for cell, (digits, _) in parts.items()})), units
