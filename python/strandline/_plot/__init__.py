"""A map and its readings, drawn with matplotlib."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes

from .._errors import Invalid
from .._map import Map
from .._table import Table
from .line import draw_line
from .plane import draw_plane
from .scene import Scene, free_axes, text


def section(fetch: Callable[..., Map], options: Mapping[str, Any]) -> tuple[Map, dict[str, Any]]:
    """A map in which two axes at most tell the cells apart, and the axes that are held in it."""
    options = dict(options)
    held = options.pop("slice", None) or {}
    if not isinstance(held, Mapping):
        raise Invalid('slice takes a dict, such as {"temperature": 90}')
    while True:
        shown = fetch(slice=held, **options)
        free = free_axes(shown)
        if len(free) <= 2:
            return shown, dict(held)
        if shown.campaign.kind == "calibration" and "project" not in options:
            return fetch(slice=held, project=free[2:], **options), dict(held)
        # The other axes may follow from two, as a mixture's last part does.
        sites = set(
            zip(shown.places(free[0]).tolist(), shown.places(free[1]).tolist(), strict=True)
        )
        if len(sites) == len(shown) and not shown.is_sampled:
            return shown, dict(held)
        held = {**held, free[-1]: _middle(shown, free[-1])}


def _middle(shown: Map, axis: str) -> Any:
    return shown.levels(axis).tolist()[np.sort(shown.places(axis))[(len(shown) - 1) // 2]]


def draw(
    shown: Map,
    observations: Table,
    held: Mapping[str, Any],
    layer: str | None,
    outcome: str | None,
    ax: Axes | None,
) -> Axes:
    in_section = [
        reading
        for reading in observations
        if reading.used and all(reading.point.get(axis) == at for axis, at in held.items())
    ]
    scene = Scene(shown, in_section, outcome)
    if layer:
        scene.column(layer)
    if ax is None:
        _, ax = pyplot.subplots(layout="constrained")
    (draw_line if len(scene.axes) == 1 else draw_plane)(scene, layer, ax)
    where = [
        f"{axis} = {at:g}" if isinstance(at, float) else f"{axis} = {at}"
        for axis, at in held.items()
    ]
    ax.set_title(text(", ".join(filter(None, [shown.campaign.get("name"), outcome, *where]))))
    return ax
