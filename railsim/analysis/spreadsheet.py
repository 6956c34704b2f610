"""CSV files that spreadsheets open as they were meant."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from railsim.files.writing import write_atomically

_FORMULA_SIGNS = ("=", "+", "-", "@")


def write_csv(
    path: Path, rows: Iterable[Mapping[str, object]], columns: Sequence[str] = ()
) -> None:
    """One line for each row. The columns default to every key, in order of first appearance."""
    listed = list(rows)
    columns = columns or list(dict.fromkeys(key for row in listed for key in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in listed)
    write_atomically(path, text.getvalue().encode("utf-8-sig"))  # Excel needs the mark for accents


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_SIGNS):
        return f"'{value}"
    if isinstance(value, float):
        if abs(value) < 0.001:
            return float(f"{value:.4g}") + 0.0  # six decimals would give a small p as 0
        return round(value, 6) if math.isfinite(value) else None
    return value
