"""Delimited text to a grid of cells."""

import csv
import io
import math
import re
from collections import Counter

import charset_normalizer
import clevercsv
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
MAX_COLUMNS = 5000
_SAMPLE_LINES = 300


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text in the named encoding, or in the likeliest of `ENCODINGS`."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(f"it cannot be read in the encoding {encoding}.") from error
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, enable_fallback=False)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)  # 'σ3' scores as noise
    if match is None or "\0" in str(match):
        raise InputError("it is not text, Excel or Parquet. If it is text, name its encoding.", "--encoding NAME")
    return str(match)


def text_grid(text: str, max_cells: int) -> tuple[pd.DataFrame, str]:
    """The cells of delimited text, and its separator. Rows may differ in length."""
    text = re.sub(r"\A\"?sep=.\"?(?=[\r\n])", "", text)
    lines = [line for line in text[:1_000_000].splitlines()[:_SAMPLE_LINES] if line.strip()]
    if not lines:
        raise InputError("it is empty.")
    separator = _separator(lines)
    if separator == " ":
        text = _tabbed(text)
        lines = [_tabbed(line) for line in lines]
    try:
        return _cells(text, lines, "\t" if separator == " " else separator, max_cells), separator
    except (csv.Error, pa.ArrowException) as error:
        raise InputError("it is not a table: a quote is left open, or a line is far too long.") from error


def _separator(lines: list[str]) -> str:
    """Judged on the rows of numbers and the line above them, since titles follow no rule."""
    rows = [i for i, line in enumerate(lines) if not line.startswith("#") and re.search(r"\d.*[,;\t| ].*\d", line)]
    chosen = lines[max(0, rows[0] - 1) : rows[-1] + 1] if rows else lines
    sample = "\n".join(re.sub(r" +", " ", line[:2000].strip(" ")) for line in chosen[-30:])
    sample = re.sub(r" ?([;\t|]) ?|(,) ", lambda m: m[1] or m[2], sample)
    for mark in "\t;":  # these never stand inside a number, as commas and spaces do
        if 2 * sum(mark in line for line in sample.splitlines()) > sample.count("\n") + 1:
            return mark
    dialect = clevercsv.Detector().detect(sample, delimiters=list(",;\t| "))
    return (dialect and dialect.delimiter) or ","


def _tabbed(text: str) -> str:
    """Columns lined up with spaces, as tab-separated text. A bracketed unit stays with its name."""
    lines = pc.utf8_trim_whitespace(pa.array(text.splitlines(), pa.large_string()))
    numeric = pc.match_substring_regex(lines, r"(^|\s)[-+]?[\d.]")
    wide = pc.and_not(pc.match_substring(lines, "  "), numeric)  # 'Void ratio   q' has two headers
    named = pc.replace_substring_regex(lines, r"([^\s)\]]) ([(\[])", "\\1\u00a0\\2")
    split = pc.if_else(
        wide, pc.replace_substring_regex(lines, r"\s{2,}|\t", "\t"), pc.replace_substring_regex(named, r"\s+", "\t")
    )
    return "\n".join(split.to_pylist())


def _cells(text: str, sample: list[str], separator: str, max_cells: int) -> pd.DataFrame:
    """Arrow splits the rows of the usual width; the few others (titles, footers) are split one by one."""
    width = Counter(len(row) for row in csv.reader(sample, delimiter=separator)).most_common(1)[0][0]
    _check_shape(width, max(text.count("\n"), text.count("\r")), max_cells)
    odd: dict[int, list[str]] = {}

    def set_aside(row: pa.csv.InvalidRow) -> str:
        odd[row.number] = next(csv.reader(io.StringIO(row.text), delimiter=separator, skipinitialspace=True), [])
        return "skip"

    names = [str(i) for i in range(width)]
    table = pa.csv.read_csv(
        pa.BufferReader((text + "\n").encode(errors="replace")),
        pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**22),
        pa.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    cells = table.to_pandas().set_axis(range(width), axis=1)
    cells.index = pd.RangeIndex(1, len(cells) + len(odd) + 1).difference(list(odd))
    if odd:
        _check_shape(max(map(len, odd.values())), len(cells) + len(odd), max_cells)
        cells = pd.concat(
            [cells, pd.DataFrame([dict(enumerate(row)) for row in odd.values()], index=list(odd), dtype="str")]
        ).sort_index()
    return cells.apply(lambda column: column.astype("str").fillna("").str.strip())


def _check_shape(columns: int, rows: int, max_cells: int) -> None:
    if columns > MAX_COLUMNS or columns * rows > max_cells:
        raise InputError(f"it has more than the limit of {MAX_COLUMNS:,} columns or {max_cells:,} cells.")
