"""What a campaign has found."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._errors import Invalid, Unavailable
from ._extras import is_a, require
from ._files import PathLike
from ._json import Record, plain, rows_of
from ._map import Map
from ._posterior import Posterior
from ._resource import Resource
from ._table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAP_ROUTES = {
    **{f".{kind}": f"map.{kind}" for kind in ("csv", "png", "svg", "tif")},
    ".geojson": "regions",
}


class Results(Resource):
    """The half of a campaign that only reads. Each result reflects every tell before it."""

    _collection = "campaigns"

    @property
    def summary(self) -> Record:
        """The answer so far, and the advice on whether to `stop`."""
        # Unlike the campaign's own route, this one waits for the fit.
        self._connection.get(f"{self._path}/observations", limit=1)
        info = self.info
        if info.fit_error:
            raise Unavailable(f"the fit failed: {info.fit_error}")
        summary: Record = info.summary
        return summary

    def observations(self, **options: Any) -> Table:
        """The readings, each with what the others `expected`. `all=True` adds retracted ones."""
        return Table(self._connection.items(f"{self._path}/observations", **options))

    def progress(self) -> Table:
        """The summaries of past fits."""
        fits = self._connection.items(f"{self._path}/progress")
        return Table(fit | fit.pop("summary") for fit in fits)

    def map(self, **options: Any) -> Map:
        """The estimate at every cell. It takes `slice={"z": 5}`, `resolution` and `confidence`."""
        if options.get("fields"):
            options["fields"] = ["points", options["fields"]]
        return Map(self._connection.get(f"{self._path}/map", **options), self.info)

    def predict(self, points: Any, **options: Any) -> Map:
        """The estimate at any points: a list of dicts, a dict of columns, or a DataFrame."""
        if is_a(points, "pandas", "DataFrame"):
            points = points.reset_index(drop=points.index.names == [None])[self.axes]
            points = points.to_dict("records")
        rows = rows_of(points) if isinstance(points, dict) else list(points)
        answer = self._connection.post(f"{self._path}/predict", {"points": rows}, **options)
        answer["points"] = {axis: plain([row[axis] for row in rows]) for axis in self.axes}
        return Map(answer, self.info)

    def boundary(self, along: str | None = None, **options: Any) -> Table:
        """Where the threshold is crossed along one axis, for each setting of the others."""
        found = self._connection.get(f"{self._path}/boundary", along=along, **options)
        columns = {name: column for name, column in found.items() if isinstance(column, list)}
        points = rows_of(found.points) or [{} for _ in found.crossing]
        return Table({"point": at} | row for at, row in zip(points, rows_of(columns), strict=True))

    def regions(self, **options: Any) -> Record:
        """The target set as GeoJSON polygons, or all that has some `probability` of being in it."""
        return self._connection.get(f"{self._path}/regions", **options)

    def contour(self, **options: Any) -> Record:
        """The boundary as GeoJSON lines."""
        return self._connection.get(f"{self._path}/contour", **options)

    def posterior(self, **options: Any) -> Posterior:
        """A calibration's answer, from all the data or only that of one `experiment`."""
        return Posterior(self._connection.get(f"{self._path}/posterior", **options))

    def plot(
        self,
        layer: str | None = None,
        *,
        outcome: str | None = None,
        ax: "Axes | None" = None,
        **options: Any,
    ) -> "Axes":
        """Draws a column of the map with the readings. Other options are those of `map`.

        Axes beyond two that `slice` leaves free are held near their middle, or in a calibration
        projected out.
        """
        require("matplotlib")
        from ._plot import draw, section

        shown, held = section(self.map, options)
        return draw(shown, self.observations(), held, layer, outcome, ax)

    def report(self, path: PathLike, **options: Any) -> None:
        """Writes the report, as one HTML file."""
        self._download("report.html", path, **options)

    def save_map(self, path: PathLike, **options: Any) -> None:
        """Writes the map as the server makes it: .csv, .png, .svg, .tif or .geojson."""
        route = MAP_ROUTES.get(Path(path).suffix.lower())
        if route is None:
            raise Invalid(f"the name of a map must end in one of {', '.join(MAP_ROUTES)}")
        self._download(route, path, **options)

    def _facts(self) -> dict[str, Any]:
        summary, known = self.summary, self._known
        waiting = " ".join(obstacle.detail for obstacle in summary.stop.waiting_for)
        return {
            "Axes": ", ".join(known.axes),
            "Tags": ", ".join(known.get("tags", [])) or None,
            "Readings": known.observation_count,
            "In the target set": _share(summary),
            "Verdict": summary.get("verdict"),
            "Least discrepancy": summary.get("best_discrepancy"),
            "Advice": f"Stop: {summary.stop.reason}" if summary.stop.recommended else waiting,
        }


def _share(summary: Record) -> str | None:
    if not (interval := summary.get("target_share_interval")):
        return None
    return f"{summary.target_share:.1%} (90% interval {interval[0]:.1%} to {interval[1]:.1%})"
