"""A fit's estimates at some points, as numpy, pandas or xarray."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._extras import require
from ._json import Record
from ._table import array_of, frame_of, html_of, side_by_side

if TYPE_CHECKING:
    import pandas
    import xarray

# Points lie on a grid if they fill at least this share of it, as a mixture's do.
LEAST_FILL = 0.02
IN_THE_VALUES_UNIT = {"mean", "sd", "lower", "upper", "prior"}


class Map:
    """`map["mean"]` is a column with an entry for each cell, and `map["x"]` a coordinate.

    With several outcomes, each one's own columns are named like `lead.mean`.
    """

    def __init__(self, answer: Record, campaign: Record) -> None:
        self.campaign = campaign
        """The campaign's settings at the time."""
        self.revision: int = answer["revision"]
        self.is_sampled: bool = answer.get("sampled", False)
        """Whether the cells are a sample of a domain that is too large to list."""
        self.points = {axis: array_of(at) for axis, at in answer.get("points", {}).items()}
        estimates = {k: v for k, v in answer.items() if isinstance(v, list) and k != "shape"}
        for outcome, own in answer.get("outcomes", {}).items():
            estimates |= {f"{outcome}.{name}": column for name, column in own.items()}
        self.columns = side_by_side(answer.get("points", {}), estimates)
        self._axes = {axis["name"]: axis for axis in campaign["domain"]["axes"]}

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.columns:
            raise KeyError(f"the map has no {name!r}, only {list(self.columns)}")
        return self.columns[name]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def levels(self, axis: str) -> NDArray[Any]:
        """The coordinates that occur on an axis: numbers ascending, categories in their order."""
        if self.points[axis].dtype != object:
            return np.unique(self.points[axis])
        present = set(self.points[axis])
        return array_of([label for label in self._axes[axis]["values"] if label in present])

    def places(self, axis: str) -> NDArray[np.intp]:
        """Each cell's index among the `levels`."""
        index = {level: place for place, level in enumerate(self.levels(axis).tolist())}
        return np.array([index[at] for at in self.points[axis].tolist()], dtype=np.intp)

    def is_grid(self, *axes: str) -> bool:
        """Whether the cells share their levels on these axes, or on all, and none is repeated."""
        places = [self.places(axis) for axis in axes or self.points]
        sizes = [int(own.max()) + 1 for own in places]
        share_levels = sum(size > 1 for size in sizes) < 2 or 2 * max(sizes) <= len(self)
        if not (places and share_levels and len(self) >= LEAST_FILL * math.prod(sizes)):
            return False
        return len(np.unique(np.ravel_multi_index(places, sizes))) == len(self)

    def unit(self, name: str) -> str | None:
        """The unit of an axis or a column, if it has one."""
        if name in self.points:
            return self._axes[name].get("unit")  # type: ignore[no-any-return]
        outcome, _, column = name.rpartition(".")
        return self.rule(outcome).get("unit") if column in IN_THE_VALUES_UNIT else None

    def rule(self, outcome: str | None) -> Record:
        """The threshold and other settings of one of several outcomes, or else the campaign's."""
        outcomes: list[Record] = self.campaign.get("outcomes", [])
        return next((one for one in outcomes if one.name == outcome), self.campaign)

    def to_numpy(self, column: str = "mean") -> NDArray[Any]:
        """A column as an array with a dimension for each axis, and NaN where there is no cell.

        Scattered cells stay in one dimension.
        """
        return self._gridded([self[column]])[0] if self.is_grid() else self[column]

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each cell."""
        return frame_of(self.columns)

    def to_xarray(self) -> "xarray.Dataset":
        """A variable for each column, as `to_numpy` gives it. Scattered cells lie along `cell`."""
        require("xarray")
        import xarray

        names = dict(zip(self.points, self.columns, strict=False))
        estimates = list(self.columns)[len(names) :]
        arrays = [self[name] for name in estimates]
        if self.is_grid():
            dimensions, arrays = list(names.values()), self._gridded(arrays)
            axes = {names[axis]: ([names[axis]], self.levels(axis), axis) for axis in names}
        else:
            dimensions = ["cell"]
            axes = {names[axis]: (dimensions, at, axis) for axis, at in self.points.items()}

        def variable(along: list[str], data: NDArray[Any], name: str) -> Any:
            return along, data, {"units": unit} if (unit := self.unit(name)) else {}

        return xarray.Dataset(
            {n: variable(dimensions, a, n) for n, a in zip(estimates, arrays, strict=True)},
            {name: variable(*axis) for name, axis in axes.items()},
            {"campaign": self.campaign.id, "revision": self.revision},
        )

    def _gridded(self, columns: list[NDArray[Any]]) -> list[NDArray[Any]]:
        """Where there is no cell, text is empty and all else is NaN."""
        places = tuple(self.places(axis) for axis in self.points)
        shape = [own.max() + 1 for own in places]
        grids = []
        for column in columns:
            is_text = column.dtype == object
            grid = np.full(shape, "" if is_text else np.nan, dtype=object if is_text else float)
            grid[places] = column
            grids.append(grid)
        return grids

    def __repr__(self) -> str:
        return f"<Map of {len(self):,} cells: {', '.join(self.columns)}>"

    def _repr_html_(self) -> str:
        return html_of(self.columns, f"A map of {len(self):,} cells")
