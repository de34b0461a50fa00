"""A series' history in each form, and what is done with its samples."""

import pandas as pd
import pytest
import xarray as xr

import strandline
from samples import THIN, box, wafer_array, wafer_frame

NAMES = ["slot3", "slot1", "slot2"]


def lot():
    wafers = [wafer_array() + offset for offset in range(3)]
    return xr.concat(wafers, pd.Index(NAMES, name="wafer")).assign_attrs(units="nm")


def files():
    for name, wafer in zip(NAMES, lot(), strict=True):
        wafer.drop_vars("wafer").to_dataframe().dropna().to_csv(f"{name}.csv")
    return (f"{name}.csv" for name in NAMES)


FORMS = {
    "array": lambda: (lot().transpose("y", "wafer", "x"), {"sample": "wafer"}),
    "series": lambda: (lot().to_series(), {"sample": "wafer"}),
    "long": lambda: (lot().to_dataframe().reset_index(), {"sample": "wafer"}),
    "pivoted": lambda: (lot().to_series().unstack("wafer")[NAMES], {"sample": "wafer"}),
    "a column each": lambda: (lot().to_dataset("wafer").to_dataframe().reset_index(), {}),
    "files": lambda: (files(), {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_history_in_any_form_gives_each_sample_its_own_readings(lab, form):
    history, options = FORMS[form]()
    series = lab.create_series(history=history, **THIN, **options)
    assert series.samples()["name"].tolist() == NAMES
    last = series.readings(series.samples()[-1]).to_pandas().set_index(["x", "y"])["value"]
    assert last.to_dict() == (wafer_frame().set_index(["x", "y"]).thickness + 2).to_dict()


def test_a_dimension_of_samples_is_not_taken_for_an_axis_on_a_guess(lab):
    with pytest.raises(strandline.Invalid, match="sample="):
        lab.create_series(history=lot(), **THIN)
    series = lab.create_series(history=[wafer_array(), wafer_array() + 1], **THIN)
    assert (series.axes, len(series.samples())) == (["y", "x"], 2)


def test_samples_of_several_outcomes_are_named_by_their_dates(lab):
    days = pd.to_datetime(["2026-03-01", "2026-03-02"]).as_unit("ns")
    surveys = xr.Dataset(
        {"lead": (("day", "x"), [[1, 2], [3, None]]), "zinc": (("x", "day"), [[5, 7], [6, 8]])},
        {"day": days, "x": [0, 10]},
    )
    outcomes = [{"name": name, "threshold": 6, "side": "below"} for name in ("lead", "zinc")]
    series = lab.create_series(history=surveys, sample="day", domain=box("x"), outcomes=outcomes)
    second = series.samples()[1]
    assert second.name.startswith("2026-03-02")
    assert [row["values"] for row in series.readings(second)] == [
        {"lead": 3, "zinc": 7},
        {"lead": None, "zinc": 8},
    ]


def test_samples_are_added_excluded_and_removed_and_the_series_moves(lab):
    series = lab.create_series(history=lot(), sample="wafer", **THIN)
    (array,) = series.add(wafer_array(), name="an array")
    series.add(wafer_frame(), name="a frame")
    first, second = series.samples()[:2]
    for sample in first, second:
        series.exclude(sample)
    series.include(second)
    series.remove(array)
    under_way = series.next("slot4")
    assert series.campaigns(under_way=True) == [under_way]

    series.export("series.json")
    series.delete()
    samples = lab.import_series("series.json").samples()
    assert samples["name"].tolist() == [*NAMES, "a frame"]
    assert samples["excluded"].tolist() == [True, False, False, False]
    with pytest.raises(strandline.NotFound):
        lab.series(series.id)
