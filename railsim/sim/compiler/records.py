"""Records that Python and compiled code share, declared as annotated classes."""

from functools import cache
from typing import Any, cast, get_type_hints

import numpy as np
import numpy.typing as npt

Table = npt.NDArray[Any]
"""An array of records: `table[i].name` reads a field, and `table["name"]` a column."""
Floats = npt.NDArray[np.float64]

_FIELD_TYPES = {float: np.float64, int: np.int32, bool: np.bool_}


@cache
def dtype_of(layout: type) -> np.dtype[Any]:
    fields = [(name, _FIELD_TYPES[kind]) for name, kind in get_type_hints(layout).items()]
    fields.sort(key=lambda field: -np.dtype(field[1]).itemsize)  # no padding between fields
    return np.dtype((np.record, fields), align=True)


@cache
def _defaults_of(layout: type) -> dict[str, Any]:
    return {name: vars(layout)[name] for name in layout.__annotations__.keys() & vars(layout)}


def new_table(layout: type, shape: int | tuple[int, ...], **columns: Any) -> Table:
    table = np.zeros(shape, dtype_of(layout))
    for name, column in (_defaults_of(layout) | columns).items():
        table[name] = column
    return table


def new_record[RecordType](layout: type[RecordType], **fields: Any) -> RecordType:
    return cast(RecordType, new_table(layout, 1, **fields)[0])


def as_dict(record: Any) -> dict[str, Any]:
    """Python's own numbers, which are quicker than NumPy's one at a time."""
    return dict(zip(record.dtype.names, record.item(), strict=True))
