"""What a plot shows, and what plots on one axis and on two have in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .._errors import Invalid
from .._json import Record
from .._map import Map

# Okabe and Ito's hues, as on the dashboard: orange is the target set, and blue the rest.
BLUE, ORANGE = "#2680be", "#ec9414"
PALE_BLUE, PALE_ORANGE = "#b3d3e8", "#f8d9ad"
UPRIGHT = {"y", "row", "lat", "latitude", "north", "northing"}


class Scene:
    """A map on one axis or two, with its readings; of one outcome, or of all together."""

    def __init__(self, shown: Map, readings: Sequence[Record], outcome: str | None) -> None:
        outcomes = [one.name for one in shown.campaign.get("outcomes", [])]
        if outcome not in (None, shown.campaign.get("outcome"), *outcomes):
            raise Invalid(f"outcome= takes one of {outcomes}, not {outcome!r}")
        self.map = shown
        self.outcome = outcome if outcomes else None
        self.joined = [] if outcome else outcomes
        """The outcomes that are shown together."""
        self.rule = shown.rule(outcome)
        self.is_calibration = shown.campaign.kind == "calibration"
        self.is_pass_fail = self.rule.get("type") == "pass_fail"
        self.axes = free_axes(shown)[:2] or list(shown.points)[:1]
        if self.axes[0].lower() in UPRIGHT and self.axes[-1].lower() != "z":
            self.axes.reverse()
        self.readings = [one for one in readings if not self.outcome or self.value(one) is not None]

    def value(self, reading: Record) -> Any:
        return reading["values"].get(self.outcome) if self.outcome else reading.get("value")

    def has(self, layer: str) -> bool:
        return self._name(layer) in self.map.columns

    def column(self, layer: str) -> NDArray[Any]:
        if not self.has(layer):
            raise Invalid(f"the map has no {self._name(layer)!r}, only {list(self.map.columns)}")
        return self.map[self._name(layer)]

    def heading(self, layer: str) -> str:
        if layer == "probability":
            return "probability of being in the target set"
        if layer == "mean" and (self.is_calibration or self.is_pass_fail):
            return "implausibility" if self.is_calibration else "chance of a pass"
        return _with_unit(layer, self.map.unit(self._name(layer)))

    def positions(self, axis: str, coordinates: Any) -> NDArray[np.float64]:
        """Where coordinates are drawn. Categories stand at 0, 1 and so on."""
        if self.map.points[axis].dtype != object:
            return np.array(coordinates, dtype=float)
        index = {label: place for place, label in enumerate(self.map.levels(axis))}
        return np.array([index.get(label, np.nan) for label in coordinates], dtype=float)

    def sites(self, axis: str) -> NDArray[np.float64]:
        return self.positions(axis, [reading.point[axis] for reading in self.readings])

    def spec(self, axis: str) -> Record:
        specs: list[Record] = self.map.campaign.domain.axes
        return next(spec for spec in specs if spec.name == axis)

    def label_axes(self, ax: Axes) -> None:
        for axis, side in zip(self.axes, "xy", strict=False):
            settings: dict[str, Any] = {"label": _with_unit(axis, self.map.unit(axis))}
            if self.spec(axis).get("scale") == "log":
                settings["scale"] = "log"
            if self.map.points[axis].dtype == object:
                labels = [text(label) for label in self.map.levels(axis)]
                settings |= {"ticks": range(len(labels)), "ticklabels": labels}
            ax.set(**{side + name: setting for name, setting in settings.items()})

    def _name(self, layer: str) -> str:
        return f"{self.outcome}.{layer}" if self.outcome else layer


def free_axes(shown: Map) -> list[str]:
    """Those on which the cells differ."""
    return [axis for axis in shown.points if len(shown.levels(axis)) > 1]


def text(words: str) -> str:
    """A user's words, which matplotlib must not read as mathematics."""
    return words.replace("$", r"\$")


def _with_unit(name: str, unit: str | None) -> str:
    return text(f"{name} ({unit})" if unit else name)
