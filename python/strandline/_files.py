"""Paths, tables and bare arrays, as files for the server's reader. It says which column is what."""

import csv
import io
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ._connection import Part
from ._errors import Invalid
from ._extras import is_a
from ._json import encode, pairs, plain, spell
from ._labelled import are_numbers
from ._table import Table

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class File:
    content: bytes
    name: str | None = None
    options: Mapping[str, str | None] = field(default_factory=dict)
    """What is known of how it was written, so that the reader need not work it out."""

    def parts(self, field: str, prefix: str = "") -> list[Part]:
        """Itself in a form's `field`, and its options under `prefix`."""
        options = {prefix + name: option for name, option in self.options.items()}
        return [(field, (self.name, self.content)), *fields(options)]

    def form(self, options: Mapping[str, Any]) -> list[Part]:
        """The form of a route that takes one file."""
        return self.parts("file") + fields(options)


def fields(options: Mapping[str, Any]) -> list[Part]:
    return [(name, (None, text.encode())) for name, text in pairs(options)]


def file_of(source: Any) -> File:
    if isinstance(source, str | os.PathLike):
        return File(Path(source).read_bytes(), Path(source).name)
    if is_a(source, "pandas", "DataFrame"):
        return _of_frame(source)
    if isinstance(source, Table):
        return _of_columns(source.columns.items())
    if isinstance(source, np.ndarray):
        return _of_array(source)
    if isinstance(source, Mapping):
        return _of_columns(source.items())
    if isinstance(source, list) and source and all(isinstance(row, Mapping) for row in source):
        return file_of(Table(source))
    raise Invalid(f"expected a path, a DataFrame, an array or a dict of columns: {source!r:.60}")


def outline_of(source: Any) -> File:
    """A site's outline from a path, from GeoJSON, or from a shape such as Shapely's."""
    if isinstance(source, str | os.PathLike):
        return file_of(source)
    return File(encode(getattr(source, "__geo_interface__", source)))


def _of_frame(frame: Any) -> File:
    if frame.columns.nlevels > 1:
        raise Invalid("name the index and the levels of the columns, with rename_axis()")
    has_bare_index = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    if frame.index.nlevels == 1 and are_numbers(frame.columns):
        # A frame that was made from an array has a numbering that says nothing.
        if has_bare_index and list(frame.columns) == list(range(len(frame.columns))):
            return _of_array(frame.to_numpy())
        if has_bare_index and len(frame.columns) <= 3:
            raise Invalid(
                "name the columns of points, or both sides of a matrix with rename_axis()"
            )
        return _of_wide_frame(frame)
    # Bare integers only number the rows, as they do after a filter.
    return _of_columns(frame.reset_index(drop=has_bare_index).items())


def _of_wide_frame(frame: Any) -> File:
    """The reader says whether it is a labelled matrix or a plate."""
    corner = f"{frame.index.name or 'row'}\\{frame.columns.name or 'column'}"
    return _of_columns([(corner, frame.index), *frame.items()], layout=None)


def _of_array(array: Any) -> File:
    if array.dtype.names:
        return _of_columns((name, array[name]) for name in array.dtype.names)
    if array.dtype.kind not in "biuf":
        raise Invalid("an array must hold numbers; for limits and words use pandas or xarray")
    content = io.BytesIO()
    np.save(content, np.ma.filled(array.astype(float), np.nan))
    return File(content.getvalue())


def _of_columns(columns: Iterable[tuple[Any, Any]], layout: str | None = "table") -> File:
    named = [(name, plain(column)) for name, column in columns]
    if not all(isinstance(column, list) and len(column) == len(named[0][1]) for _, column in named):
        raise Invalid("a table's columns must be lists or arrays of one length")
    text = io.StringIO()
    rows = zip(*([name, *column] for name, column in named), strict=True)
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    options = {"layout": layout, "delimiter": "comma", "decimal": "point"}
    return File(text.getvalue().encode(), options=options)


def _cell(value: Any) -> str:
    if isinstance(value, dict | list):
        return encode(value).decode()
    return "" if value is None else spell(value)
