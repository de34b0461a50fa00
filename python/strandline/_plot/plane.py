"""A map on two axes, in colours."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import NDArray

from .scene import BLUE, ORANGE, PALE_BLUE, PALE_ORANGE, Scene, text

HUES = ["#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999", "#332288"]
# Axes are drawn to one scale unless one is this many times as long as the other.
MOST_STRETCH = 4


def draw_plane(scene: Scene, layer: str | None, ax: Axes) -> None:
    layer = layer or "class"
    if layer in ("class", "limiting"):
        values, legend = _classes(scene) if layer == "class" else _limiting(scene)
        colours = ListedColormap([colour for _, colour in legend])
        painted = _paint(scene, values, ax, cmap=colours, vmin=-0.5, vmax=len(legend) - 0.5)
        bar = ax.figure.colorbar(painted, ax=ax)
        bar.set_ticks(range(len(legend)), labels=[text(name) for name, _ in legend])
    else:
        is_chance = layer == "probability" or (layer == "mean" and scene.is_pass_fail)
        style = {"cmap": "cividis", "vmin": 0, "vmax": 1} if is_chance else {}
        painted = _paint(scene, scene.column(layer).astype(float), ax, **style)
        ax.figure.colorbar(painted, ax=ax, label=scene.heading(layer))
    scene.label_axes(ax)
    if scene.is_calibration:
        ax.autoscale_view()
        ax.set_autoscale_on(False)  # Early runs lie far outside the box around the posterior.
    _mark_readings(scene, ax)
    if _is_to_scale(scene):
        ax.set_aspect("equal")
    if scene.spec(scene.axes[1]).get("letters"):
        ax.yaxis.set_inverted(True)


def _classes(scene: Scene) -> tuple[NDArray[Any], list[tuple[str, str]]]:
    if scene.is_calibration:
        return 1 - scene.column("ruled_out"), [("ruled out", BLUE), ("plausible", ORANGE)]
    is_inside, is_open = scene.column("probability") > 0.5, scene.column("class") == "undecided"
    legend = [
        ("outside", BLUE),
        ("likely outside", PALE_BLUE),
        ("likely in the target set", PALE_ORANGE),
        ("in the target set", ORANGE),
    ]
    return np.where(is_inside, 3 - is_open, is_open), legend


def _limiting(scene: Scene) -> tuple[NDArray[Any], list[tuple[str, str]]]:
    places = np.array([scene.joined.index(name) + 1 for name in scene.column("limiting")])
    legend = [("all hold", ORANGE), *zip(scene.joined, HUES, strict=False)]
    return np.where(scene.column("probability") > 0.5, 0, places), legend


def _paint(scene: Scene, values: NDArray[Any], ax: Axes, **style: Any) -> Any:
    shown, (across, up) = scene.map, scene.axes
    if not shown.is_grid(across, up):
        cells = [scene.positions(axis, shown.points[axis]) for axis in scene.axes]
        size = np.clip(20_000 / len(shown), 1, 80)
        return ax.scatter(cells[0], cells[1], c=values, s=size, linewidths=0, **style)
    grid = np.full((len(shown.levels(up)), len(shown.levels(across))), np.nan)
    grid[shown.places(up), shown.places(across)] = values
    return ax.pcolormesh(_edges(scene, across), _edges(scene, up), grid, rasterized=True, **style)


def _edges(scene: Scene, axis: str) -> NDArray[Any]:
    """Each cell reaches halfway to the next, which on a log scale is by ratio."""
    levels = scene.positions(axis, scene.map.levels(axis))
    is_log = scene.spec(axis).get("scale") == "log"
    padded = np.pad(np.log(levels) if is_log else levels, 1, "reflect", reflect_type="odd")
    edges: NDArray[Any] = (padded[1:] + padded[:-1]) / 2
    return np.exp(edges) if is_log else edges


def _mark_readings(scene: Scene, ax: Axes) -> None:
    """Each is a dot, and a fail is a cross."""
    across, up = map(scene.sites, scene.axes)
    has_failed = np.array([scene.value(one) is False for one in scene.readings], dtype=bool)
    for own, marker, size in [(~has_failed, "o", 18), (has_failed, "X", 36)]:
        ax.scatter(across[own], up[own], size, "k", marker=marker, edgecolors="w", linewidths=0.6)


def _is_to_scale(scene: Scene) -> bool:
    """Whether the axes seem to be lengths of one kind, so that a round wafer should be round."""
    columns = [scene.map.points[axis] for axis in scene.axes]
    kinds = {(scene.map.unit(a), scene.spec(a).get("scale") or "linear") for a in scene.axes}
    if len(kinds) > 1 or scene.is_calibration or any(one.dtype == object for one in columns):
        return False
    shorter, longer = sorted(np.ptp(column) for column in columns)
    return bool(longer <= MOST_STRETCH * shorter)
