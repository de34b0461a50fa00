"""Data whose axes have names: xarray's arrays, and pandas' series and pivoted frames.

They go as JSON, so their axes are matched by name and nothing about them is guessed.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Invalid
from ._extras import is_a
from ._json import plain, rows_of, spell

Columns = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Labelled:
    """Values at points. On a grid each axis lists its levels, and otherwise each point's."""

    axes: Columns
    values: Columns
    """One quantity, whose name does not matter, or else several outcomes."""
    is_grid: bool = False
    axis_units: Mapping[str, str] = field(default_factory=dict)
    unit: str | None = None

    def as_prior(self) -> dict[str, Any]:
        if not self.is_grid or len(self.values) > 1:
            return {"points": self.as_readings()}
        (values,) = self.values.values()
        axes = [{"name": name, "values": levels} for name, levels in self.axes.items()]
        return {"grid": {"axes": axes, "values": values}}

    def as_readings(self) -> list[dict[str, Any]]:
        """One for each point that has a value."""
        columns: Any = self.axes.values()
        if self.is_grid:
            columns = [grid.ravel() for grid in np.meshgrid(*columns, indexing="ij")]
        points = rows_of(dict(zip(self.axes, columns, strict=True)))
        found = rows_of({name: values.ravel() for name, values in self.values.items()})
        first = next(iter(self.values))
        return [
            {"point": point} | ({"values": row} if len(row) > 1 else {"value": row[first]})
            for point, row in zip(points, found, strict=True)
            if any(value is not None for value in row.values())
        ]

    def samples(self, along: str) -> Iterator[tuple[str, "Labelled"]]:
        """Each sample by name, in the order in which they come along that axis."""
        if along not in self.axes:
            raise Invalid(f"sample= takes one of {list(self.axes)}, not {along!r}")
        names = np.array([spell(level) for level in plain(self.axes[along])])
        others = {name: levels for name, levels in self.axes.items() if name != along}
        place = list(self.axes).index(along)
        for index, name in enumerate(names if self.is_grid else dict.fromkeys(names)):
            if self.is_grid:
                values = {key: array.take(index, place) for key, array in self.values.items()}
                yield str(name), replace(self, axes=others, values=values)
            else:
                own = names == name
                axes = {key: column[own] for key, column in others.items()}
                values = {key: column[own] for key, column in self.values.items()}
                yield str(name), replace(self, axes=axes, values=values)


def labelled(source: Any, value: str | None = None) -> Labelled | None:
    """`source`, or its one `value`, at points; or None if it does not say what its axes are."""
    if is_a(source, "xarray", "DataArray"):
        return _of_xarray({"value": source})
    if is_a(source, "xarray", "Dataset"):
        return _of_xarray(_chosen(source.data_vars, value))
    if is_a(source, "pandas", "Series"):
        return _of_indexed(source.to_frame("value"), None)
    if is_a(source, "pandas", "DataFrame") and None not in source.index.names:
        if levels := [name for name in source.columns.names if name is not None]:
            return _of_pivoted(source, levels, value)
        if len(source.columns) == 1:
            return _of_indexed(source, value)
    return None


def are_numbers(headings: Iterable[Any]) -> bool:
    return all(re.fullmatch(r"[-+]?\d*\.?\d+(e[-+]?\d+)?", str(heading)) for heading in headings)


def _of_xarray(variables: Mapping[Any, Any]) -> Labelled:
    if len({frozenset(array.dims) for array in variables.values()}) != 1:
        raise Invalid(f"choose variables that have the same dimensions, among {list(variables)}")
    first = next(iter(variables.values()))
    arrays = {str(name): array.transpose(*first.dims) for name, array in variables.items()}
    names = [name for dimension in first.dims for name in _axes_along(first, dimension)]
    is_grid = names == list(first.dims)
    coordinates = {str(name): first[name] for name in names}
    units = {name: axis.attrs.get("units") for name, axis in coordinates.items()}
    if not is_grid:
        coordinates = {name: axis.broadcast_like(first) for name, axis in coordinates.items()}
    return Labelled(
        {name: axis.to_numpy().ravel() for name, axis in coordinates.items()},
        {name: a.to_numpy() if is_grid else a.to_numpy().ravel() for name, a in arrays.items()},
        is_grid,
        {name: str(unit) for name, unit in units.items() if unit},
        first.attrs.get("units") if len(arrays) == 1 else None,
    )


def _axes_along(array: Any, dimension: str) -> list[str]:
    """The dimension itself, unless it only counts sites whose coordinates are others."""
    if dimension in array.indexes:
        return list(array.indexes[dimension].names)
    others = [name for name, axis in array.coords.items() if dimension in axis.dims]
    return others or [dimension]


def _of_pivoted(frame: Any, levels: list[Any], value: str | None) -> Labelled:
    """A frame in which those levels of the columns are axes too."""
    # Headings that came from a file are text, and would make an axis of categories.
    if frame.columns.inferred_type == "string" and are_numbers(frame.columns):
        frame = frame.rename(columns=lambda text: int(text) if text.isdecimal() else float(text))
    if frame.index.nlevels == frame.columns.nlevels == 1:
        axes = {str(side.name): side.to_numpy() for side in frame.axes}
        return Labelled(axes, {"value": frame.to_numpy()}, is_grid=True)
    stacked = frame.stack(levels, future_stack=True)
    return _of_indexed(stacked.to_frame("value") if stacked.ndim == 1 else stacked, value)


def _of_indexed(frame: Any, value: str | None) -> Labelled:
    if None in frame.index.names:
        raise Invalid("name each level of the index after its axis, with rename_axis()")
    axes = {str(name): frame.index.get_level_values(name).to_numpy() for name in frame.index.names}
    columns = _chosen(dict(frame.items()), value)
    return Labelled(axes, {str(name): column.to_numpy() for name, column in columns.items()})


def _chosen(quantities: Mapping[Any, Any], value: str | None) -> Mapping[Any, Any]:
    if value is not None and value not in quantities:
        raise Invalid(f"value= takes one of {list(quantities)}, not {value!r}")
    return quantities if value is None else {value: quantities[value]}
