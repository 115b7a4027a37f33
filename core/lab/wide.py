"""Wide tables, with a column for each specimen, as one sheet for each specimen."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from core.errors import InputError
from core.lab.headers import column_named, recognise, split_unit
from core.lab.mapping import Choices, find_header
from core.lab.numbers import to_numbers
from core.lab.sheets import Sheet
from core.quantities import AXIAL_STRAIN, CLAY, CYCLES, DEFORMATION, MODULUS, SILT, SPECIMEN, STRAIN, quantity


def unfold(sheet: Sheet, choices: Choices) -> list[Sheet]:
    """The sheet itself, unless it has a cycle counter and then several rising columns that could only be strains."""
    headers = list(sheet.cells.columns)
    told = {column_named(name): find_header(headers, header) for name, header in choices.columns.items()}
    meanings = {header: m.name if (m := recognise(re.sub(r" #\d+$", "", header))) else None for header in headers}
    meanings = {header: None if name in (CLAY, SILT) else name for header, name in meanings.items()}  # specimens' names
    meanings |= {header: name for name, header in told.items() if header}
    names = list(meanings.values())
    if CYCLES not in names or STRAIN in told or {SPECIMEN, AXIAL_STRAIN, DEFORMATION, MODULUS} & set(names):
        return [sheet]
    counter, curves = headers[names.index(CYCLES)], {}
    for header, name in meanings.items():
        counter = header if name == CYCLES else counter
        if name == (STRAIN if STRAIN in names else None) and _rises(sheet, counter, header):
            curves[header] = counter
    if len(curves) < 2:
        return [sheet]
    shared = [header for header, name in meanings.items() if name not in (None, CYCLES, STRAIN)]
    parts = [_specimen(sheet, header, counter, shared, meanings[header] is None) for header, counter in curves.items()]
    notes = [*sheet.notes, f"{sheet.place}: read as a wide table, with the permanent strain of {len(parts)} specimens."]
    if others := [header for header, name in meanings.items() if name is None and header not in curves]:
        notes.append(f"{sheet.place}: left out {', '.join(others)}, which cannot be a specimen's strain.")
    return [replace(parts[0], notes=notes), *parts[1:]]


def _rises(sheet: Sheet, counter: str, header: str) -> bool:
    if split_unit(header)[1] not in (None, *quantity(STRAIN).units):
        return False
    sample = sheet.cells.iloc[:: max(1, len(sheet.cells) // 2000)]
    try:
        cycles, values = (to_numbers(sample[name], sheet.decimal_mark or ".")[0] for name in (counter, header))
    except InputError:
        return True  # the doubt is reported when the column is read
    ranks = pd.DataFrame({"n": cycles, "value": np.abs(values)}).dropna().rank()
    return len(ranks) > 1 and ranks.nunique().min() > 1 and ranks["n"].corr(ranks["value"]) > -0.3


def _specimen(sheet: Sheet, header: str, counter: str, shared: list[str], named: bool) -> Sheet:
    position, left = (sheet.cells.columns.get_loc(name) for name in (header, counter))
    name, unit = split_unit(re.sub(r" #\d+$", "", header))
    details = [
        [match[1].strip(), match[2]]
        for match in re.finditer(r"([^\s,;=]+)\s*=\s*([\d.]+(?:,\d+)?\s*[^\s,;=\d]*)", header)
    ]
    for row in sheet.titles:
        meaning = recognise(row[left]) if row[left] else None
        if meaning and row[position]:
            details.append([row[left], row[position]])
        elif not named and (row[position] or row[left]) and sum(map(bool, row)) > 1:
            name, named = row[position] or row[left], True
        else:
            details.append(row)
        said = (recognise(cell) for cell in row if cell)
        unit = unit or next((m.unit for m in said if m and m.name == STRAIN), None)
    cells = sheet.cells[[*shared, counter, header]]
    cells = cells[cells[header].notna() & (cells[header] != "")]
    cells.columns = [
        *shared,
        re.sub(r" #\d+$", "", counter),
        f"Permanent strain ({unit})" if unit else "Permanent strain",
    ]
    name = header if "=" in header else name if named else f"Column {position + 1}"
    return replace(sheet, name=name, place=f"{sheet.place}, {name}", cells=cells, titles=details, notes=[])
