"""A map along one axis, as a curve."""

import re
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .._errors import Invalid
from .scene import BLUE, ORANGE, Scene, text

MARKERS = {"<": "v", "≤": "v", "＜": "v", ">": "^", "≥": "^", "＞": "^"}


def draw_line(scene: Scene, layer: str | None, ax: Axes) -> None:
    (axis,) = scene.axes
    order = np.argsort(scene.map.places(axis))
    along = scene.positions(axis, scene.map.points[axis][order])
    layer = layer or ("probability" if scene.joined else "mean")
    if scene.column(layer).dtype == object:
        raise Invalid(f"along one axis, draw a column of numbers and not {layer!r}")
    ax.plot(along, scene.column(layer)[order], color=BLUE, label="all" if scene.joined else layer)
    for outcome in scene.joined if layer == "probability" else []:
        ax.plot(along, scene.map[f"{outcome}.probability"][order], ":", label=text(outcome))
    if layer == "mean" and not scene.is_calibration:
        lower, upper = _band(scene)
        ax.fill_between(along, lower[order], upper[order], color=BLUE, alpha=0.2, linewidth=0)
        for number, threshold in enumerate(np.atleast_1d(scene.rule.threshold)):
            ax.axhline(threshold, color=ORANGE, label=None if number else "threshold")
        _mark_values(scene, ax)
        if scene.rule.get("value_scale") == "log":
            ax.set_yscale("log")
    else:
        sites = scene.sites(axis)
        rug = ax.get_xaxis_transform()
        ax.plot(sites, np.full_like(sites, 0.02), "k|", transform=rug, label="readings")
    scene.label_axes(ax)
    ax.set_ylabel(scene.heading(layer))
    ax.legend()


def _band(scene: Scene) -> tuple[NDArray[Any], NDArray[Any]]:
    """The band that decides a cell."""
    if scene.has("lower"):
        return scene.column("lower"), scene.column("upper")
    reach = scene.map.campaign.beta * scene.column("sd")
    return scene.column("mean") - reach, scene.column("mean") + reach


def _mark_values(scene: Scene, ax: Axes) -> None:
    """Numbers are dots, and a limit is a triangle that points to where the value lies."""
    marks: dict[str, list[tuple[float, float]]] = {}
    for site, reading in zip(scene.sites(scene.axes[0]), scene.readings, strict=True):
        value, marker = scene.value(reading), "o"
        if isinstance(value, str):
            value, marker = re.sub(r"^.=?", "", value), MARKERS[value[0]]
        marks.setdefault(marker, []).append((site, float(value)))
    for marker, points in marks.items():
        label = "readings" if marker == "o" else None
        ax.plot(*zip(*points, strict=True), f"k{marker}", markersize=4, label=label)
