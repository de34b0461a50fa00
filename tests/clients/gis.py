"""Reads the polygons and the GeoTIFF with shapely and rasterio, as a GIS user would."""

import json
import math
import os
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any
from urllib.request import Request, urlopen

import rasterio
import shapely
from rasterio.features import geometry_mask
from shapely.geometry import mapping, shape

Json = dict[str, Any]

# With so little noise, readings at every cell are the map.
EXACT = {"side": "above", "noise_sd": 0.001, "unit": "µg/kg"}


def call(path: str, body: Json | None = None) -> Any:
    request = Request(
        f"{os.environ['STRANDLINE_URL']}/v1/campaigns{path}",
        data=None if body is None else json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {os.environ['STRANDLINE_TOKEN']}"},
    )
    with urlopen(request) as reply:
        return json.load(reply) if "json" in reply.headers["Content-Type"] else reply.read()


def survey(domain: Json, threshold: float, surface: Callable[..., float]) -> str:
    """The path of a new campaign that has a reading at each of its cells."""
    campaign = "/" + call("", {"domain": domain, "threshold": threshold, **EXACT})["id"]
    columns = call(f"{campaign}/map")["points"]
    cells = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    call(
        f"{campaign}/tell",
        {"observations": [{"point": at, "value": surface(**at)} for at in cells]},
    )
    return campaign


def regions(campaign: str, query: str = "") -> shapely.MultiPolygon:
    """The polygons, which must be closed, valid and wound rightly, and have the areas they state."""
    collection = call(f"{campaign}/regions{query}")
    polygons = [shape(feature["geometry"]) for feature in collection["features"]]
    for polygon, feature in zip(polygons, collection["features"], strict=True):
        assert all(ring[0] == ring[-1] for ring in feature["geometry"]["coordinates"])
        assert polygon.exterior.is_ccw and not any(hole.is_ccw for hole in polygon.interiors)
        assert math.isclose(polygon.area, feature["properties"]["area"], rel_tol=1e-6)
    whole = shapely.MultiPolygon(polygons)
    assert whole.is_valid, shapely.is_valid_reason(whole)
    assert math.isclose(whole.area, collection["area"], rel_tol=1e-6)
    if not query:
        assert math.isclose(whole.area, call(campaign)["summary"]["target_area"], rel_tol=1e-6)
    return whole


@contextmanager
def raster(campaign: str) -> Iterator[Any]:
    with rasterio.MemoryFile(call(f"{campaign}/map.tif")) as file, file.open() as image:
        yield image


def axis(name: str, low: float, high: float, step: float, unit: str) -> Json:
    return {"name": name, "min": low, "max": high, "step": step, "unit": unit}


def check_a_site_on_the_dutch_grid() -> None:
    """A plot of 117 by 76 m with a shed of 20 by 20 m, in which the value rises to the east."""
    east, north = 155_000, 463_000
    shed = shapely.box(east + 75, north + 15, east + 95, north + 35)
    site = shapely.box(east + 1, north + 2, east + 118, north + 78).difference(shed)
    domain = {
        "axes": [axis("y", north, north + 80, 10, "m"), axis("x", east, east + 120, 10, "m")],
        "region": {"geojson": mapping(site)},
        "crs": "EPSG:28992",
    }
    campaign = survey(domain, 55, lambda x, y: x - east + (y - north) / 100)

    # From halfway between the columns at 50 and 60 m to the fence, less the shed.
    found = regions(campaign)
    assert found.bounds == (east + 55, north + 2, east + 118, north + 78)
    assert found.area == 63 * 76 - 20 * 20
    assert shapely.Polygon(found.geoms[0].interiors[0]).equals(shed)
    assert regions(campaign, "?probability=0").equals(site)
    assert call(f"{campaign}/regions")["crs"]["properties"]["name"].endswith("EPSG::28992")

    with raster(campaign) as image:
        assert image.crs.to_epsg() == 28992
        assert (image.res, image.shape) == ((10, 10), (7, 11))
        assert image.bounds == (east + 5, north + 5, east + 115, north + 75)
        assert image.descriptions == ("mean", "sd", "probability", "target", "area")
        assert image.units == ("µg/kg", "µg/kg", None, None, "m²")
        mean, _, probability, target, area = image.read(masked=True)
        assert math.isclose(mean[image.index(east + 30, north + 70)], 30.7, abs_tol=0.05)
        assert probability[image.index(east + 110, north + 10)] > 0.99
        assert mean.mask.sum() == 4 and mean.mask[image.index(east + 80, north + 20)]
        assert math.isclose((target * area).sum(), 63 * 76 - 20 * 20)
        inside = geometry_mask([found], image.shape, image.transform, invert=True)
        assert (inside == (target.filled(0) == 1)).all()


def check_longitude_comes_first() -> None:
    axes = [axis("lat", 50, 54, 1, "°"), axis("lon", 3, 8, 0.5, "°")]
    campaign = survey({"axes": axes, "crs": "EPSG:4326"}, 52.5, lambda lat, lon: lat)
    assert regions(campaign).equals(shapely.box(2.75, 52.5, 8.25, 54.5))
    line = shape(call(f"{campaign}/contour")["features"][0]["geometry"])
    assert line.hausdorff_distance(shapely.LineString([(3, 52.5), (8, 52.5)])) < 0.01
    with raster(campaign) as image:
        assert image.crs.to_epsg() == 4326 and image.bounds == (2.75, 49.5, 8.25, 54.5)
        assert image.read(1)[:, 0].round(1).tolist() == [54, 53, 52, 51, 50]


def check_cells_that_touch_at_corners() -> None:
    """Noise makes every awkward case: holes that touch, and islands in holes."""
    rng = random.Random(1)
    values = {cell: float(rng.random() < 0.6) for cell in product(range(14), repeat=2)}
    domain = {"axes": [axis("x", 0, 13, 1, "mm"), axis("y", 0, 13, 1, "mm")]}
    campaign = survey(domain, 0.5, lambda x, y: values[x, y])
    dies = [shapely.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5) for x, y in values if values[x, y]]
    assert regions(campaign).equals(shapely.union_all(dies))


def check_scattered_cells() -> None:
    """Against the Voronoi tiles and the hull that GEOS finds."""
    rng = random.Random(2)
    sites = shapely.MultiPoint([(rng.uniform(0, 300), rng.uniform(0, 100)) for _ in range(150)])
    domain = {"candidates": [{"x": site.x, "y": site.y} for site in sites.geoms]}
    campaign = survey(domain, 0, lambda x, y: math.copysign(1, math.sin(x / 20) + y / 100 - 0.5))
    tiles = zip(shapely.voronoi_polygons(sites, ordered=True).geoms, sites.geoms, strict=True)
    chosen = [tile for tile, site in tiles if math.sin(site.x / 20) + site.y / 100 > 0.5]
    expected = shapely.union_all(chosen).intersection(sites.convex_hull)
    assert regions(campaign).symmetric_difference(expected).area < 1e-4


check_a_site_on_the_dutch_grid()
check_longitude_comes_first()
check_cells_that_touch_at_corners()
check_scattered_cells()
