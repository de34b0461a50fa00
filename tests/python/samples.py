"""Made-up samples, whose truth is known."""

import numpy as np
import pandas as pd
import xarray as xr

THIN = {"threshold": 95, "side": "below", "seed": 1}


def thickness(x, y):
    """Off centre along x alone, so that swapped axes show."""
    return 101 - ((x - 20) ** 2 + y**2) / 380


def wafer_array():
    """A round wafer as an image: y first and descending, and NaN outside."""
    x = xr.DataArray(np.arange(-70.0, 71, 10), dims="x", attrs={"units": "mm"})
    y = xr.DataArray(np.arange(70.0, -71, -10), dims="y", attrs={"units": "mm"})
    array = thickness(x, y).where(x**2 + y**2 <= 4900).assign_coords(x=x, y=y).transpose("y", "x")
    array.attrs = {"units": "nm"}
    return array.rename("thickness")


def wafer_frame():
    sites = [
        (x, y) for x in range(-70, 71, 10) for y in range(-70, 71, 10) if x * x + y * y <= 4900
    ]
    return pd.DataFrame(
        [(x, y, thickness(x, y)) for x, y in sites], columns=["x", "y", "thickness"]
    )


def box(*names, high=10, step=1):
    return {"axes": [{"name": name, "min": 0, "max": high, "step": step} for name in names]}


def plain_campaign(lab, *axes, **settings):
    usual = {"domain": box(*(axes or "xy")), "threshold": 5, "side": "above", "seed": 1}
    return lab.create(**usual | settings)


def two_outcomes(lab, *axes, **settings):
    outcomes = [{"name": name, "threshold": 6, "side": "below"} for name in ("lead", "zinc")]
    return lab.create(domain=box(*(axes or "xy")), outcomes=outcomes, seed=1, **settings)


TIMES = np.array([0.0, 1, 2, 3])


def decay(k, c0):
    return c0 * np.exp(-k * TIMES)


def calibration(lab, **settings):
    """Its data come from k = 0.5 and c0 = 2."""
    axes = [
        {"name": "k", "min": 0.05, "max": 5, "scale": "log"},
        {"name": "c0", "min": 0, "max": 5},
    ]
    experiments = [{"name": "decay", "observed": decay(0.5, 2), "sd": 0.05}]
    usual = {"domain": {"axes": axes}, "experiments": experiments, "seed": 1}
    return lab.create(kind="calibration", **usual | settings)
