"""Rows from the server, which need no pandas until you ask for it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from ._extras import require
from ._html import table
from ._json import Record

if TYPE_CHECKING:
    import pandas

ROWS_SHOWN = 20


class Table:
    """`table["x"]` is a column as an array, and `table[0]` a row as the server gave it.

    Among the columns, a row's `point` has one for each axis and its `values` one for each outcome.
    """

    def __init__(self, rows: Iterable[Mapping[str, Any]], details: Record | None = None) -> None:
        self._rows = [Record(row) for row in rows]
        self.details = details or Record()
        """What the server said of the table as a whole."""

    @cached_property
    def columns(self) -> dict[str, NDArray[Any]]:
        names = dict.fromkeys(name for row in self._rows for name in row)
        columns = {name: [row.get(name) for row in self._rows] for name in names}
        points, values = (_spread(columns.pop(name, [])) for name in ("point", "values"))
        return side_by_side(points, _apart(values, columns, "values.") | columns)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Record]:
        return iter(self._rows)

    @overload
    def __getitem__(self, key: str) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, key: int) -> Record: ...
    @overload
    def __getitem__(self, key: slice) -> list[Record]: ...
    def __getitem__(self, key: str | int | slice) -> NDArray[Any] | Record | list[Record]:
        if isinstance(key, str):
            return self.columns[key] if self._rows else np.array([])
        return self._rows[key]

    def to_pandas(self) -> "pandas.DataFrame":
        return frame_of(self.columns)

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self.columns)}>"

    def _repr_html_(self) -> str:
        return html_of(self.columns, f"{len(self):,} rows")


def side_by_side(
    points: Mapping[str, Sequence[Any]], others: Mapping[str, Sequence[Any]]
) -> dict[str, NDArray[Any]]:
    """The axes and then the other columns. An axis named like one of those is `point.NAME`."""
    columns = _apart(points, others, "point.") | dict(others)
    return {name: array_of(column) for name, column in columns.items()}


def array_of(column: Sequence[Any]) -> NDArray[Any]:
    """Numbers get NaN for a gap. Text and mixtures, such as 7.1 beside "<5", stay as they are."""
    kinds = set(map(type, column))
    if kinds in ({bool}, {int}):
        return np.array(column)
    if kinds <= {int, float, type(None)}:
        return np.array(column, dtype=float)
    return np.fromiter(column, dtype=object, count=len(column))


def frame_of(columns: Mapping[str, NDArray[Any]]) -> "pandas.DataFrame":
    require("pandas")
    import pandas

    return pandas.DataFrame(dict(columns))


def html_of(columns: Mapping[str, NDArray[Any]], caption: str) -> str:
    rows = zip(*(column[:ROWS_SHOWN] for column in columns.values()), strict=True)
    return table(caption, rows, headings=columns)


def _spread(objects: Sequence[Mapping[str, Any] | None]) -> dict[str, list[Any]]:
    filled = [item or {} for item in objects]
    names = dict.fromkeys(name for item in filled for name in item)
    return {name: [item.get(name) for item in filled] for name in names}


def _apart(columns: Mapping[str, Any], taken: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    return {prefix + name if name in taken else name: one for name, one in columns.items()}
