"""Every form of data gives the prior that it holds, bit for bit."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import strandline
from samples import THIN, box, plain_campaign, two_outcomes, wafer_array, wafer_frame


def stored_prior(campaign):
    """The value at each (x, y), as the campaign's export has it."""
    campaign.export("export.json")
    (prior,) = json.loads(Path("export.json").read_text())["priors"]
    axes = {axis["name"]: np.take(axis["levels"], axis["rows"]) for axis in prior["table"]["axes"]}
    return dict(zip(zip(axes["x"], axes["y"], strict=True), prior["table"]["values"], strict=True))


def saved(frame, name, **options):
    frame.to_csv(name, index=False, **options)
    return name


def pivoted():
    return wafer_frame().pivot(index="y", columns="x", values="thickness")


def sites():
    frame = wafer_frame()
    coordinates = {axis: ("site", frame[axis]) for axis in "xy"}
    return xr.DataArray(frame.thickness.to_numpy(), coordinates, "site")


FORMS = {
    "long": lambda: (wafer_frame(), {}),
    "shuffled": lambda: (wafer_frame().sample(frac=1, random_state=1), {}),
    "with gaps": lambda: (wafer_array().to_dataframe().reset_index(), {}),
    "nullable": lambda: (wafer_array().to_dataframe().reset_index().convert_dtypes(), {}),
    "spare columns": lambda: (wafer_frame().assign(lot="A7", n=1), {"value": "thickness"}),
    "indexed by one axis": lambda: (wafer_frame().set_index("x"), {}),
    "multi-index": lambda: (wafer_frame().set_index(["x", "y"]), {}),
    "series": lambda: (wafer_array().to_series(), {}),
    "pivoted": lambda: (pivoted(), {}),
    "pivoted, all values": lambda: (wafer_frame().pivot(index="y", columns="x"), {}),
    "pivoted, text headings": lambda: (pivoted().rename(columns=str), {}),
    "wide, unnamed": lambda: (
        pivoted().rename_axis(index=None, columns=None),
        {"axes": ["y", "x"]},
    ),
    "data array": lambda: (wafer_array(), {}),
    "transposed": lambda: (wafer_array().T, {}),
    "one of a lot": lambda: (wafer_array().expand_dims(slot=[3]).sel(slot=3), {}),
    "stacked": lambda: (wafer_array().stack(site=["x", "y"]), {}),
    "sites": lambda: (sites(), {}),
    "dataset": lambda: (wafer_array().to_dataset().assign(fit=1), {"value": "thickness"}),
    "image": lambda: (
        np.ma.masked_invalid(wafer_array().to_numpy()),
        {"axes": ["y", "x"], "extent": {"y": (70, -70), "x": (-70, 70)}},
    ),
    "rows": lambda: (wafer_frame().to_numpy(), {"layout": "table"}),
    "structured": lambda: (wafer_frame().to_records(index=False), {}),
    "columns": lambda: ({name: one.to_numpy() for name, one in wafer_frame().items()}, {}),
    "path": lambda: (Path(saved(wafer_frame(), 'last "wafer" é.csv')), {}),
    "path with options": lambda: (
        saved(
            wafer_array().fillna(-999).to_dataframe().reset_index(), "w.txt", sep=";", decimal=","
        ),
        {"missing": [-999, -888], "decimal": "comma"},
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_round_wafer_in_any_form_gives_its_own_sites_and_values(lab, form):
    prior, options = FORMS[form]()
    campaign = lab.create(prior=prior, **THIN, **options)
    expected = {(x, y): value for x, y, value in wafer_frame().itertuples(index=False)}
    assert stored_prior(campaign) == expected
    assert set(campaign.map().to_pandas().set_index(["x", "y"]).index) == set(expected)


@pytest.mark.parametrize("indexed", [False, True])
def test_floats_go_and_come_bit_for_bit(lab, indexed):
    random = np.random.default_rng(1)
    values = random.normal(size=50) * 10.0 ** random.integers(-20, 20, 50)
    frame = pd.DataFrame({"x": random.uniform(0, 10, 50), "value": values})
    campaign = plain_campaign(lab, "x")
    campaign.tell_table(frame.set_index("x") if indexed else frame)
    back = campaign.observations().to_pandas()[["x", "value"]]
    pd.testing.assert_frame_equal(back, frame, check_exact=True)


def test_units_come_from_an_array_unless_they_are_given(lab):
    info = lab.create(prior=wafer_array(), **THIN).info
    assert (info.unit, [axis.unit for axis in info.domain.axes]) == ("nm", ["mm", "mm"])
    info = lab.create(prior=wafer_array(), unit="Å", axis_units={"x": "cm"}, **THIN).info
    assert (info.unit, [axis.get("unit") for axis in info.domain.axes]) == ("Å", [None, "cm"])


@pytest.mark.parametrize("prior", [wafer_array(), pivoted(), wafer_frame()])
def test_axes_of_other_names_are_never_paired_on_a_guess(lab, prior):
    with pytest.raises(strandline.Invalid, match="east"):
        lab.create(prior=prior, domain=box("east", "north"), **THIN)


def test_an_unclear_table_is_refused_with_the_choices(lab):
    frame = wafer_frame().assign(roughness=lambda f: f.thickness / 7)
    with pytest.raises(strandline.Invalid, match="several columns could be the value") as refused:
        lab.create(prior=frame, **THIN)
    assert {choice["parameter"] for choice in refused.value.problem["choices"]} == {"value"}
    assert lab.inspect(frame, value="roughness", axes=["x", "y"]).count == len(frame)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"prior": wafer_array(), "missing": -999}, "only a path"),
        ({"prior": [wafer_frame(), wafer_array()]}, "put paths and plain tables after"),
        ({"prior": pd.Series([1.0, 2.0])}, "rename_axis"),
        ({"prior": wafer_frame().set_axis([0, 1, 2], axis="columns")}, "layout="),
        ({"prior": wafer_frame().set_axis([0, 1, 5], axis="columns")}, "name the columns"),
        ({"prior": {"x": [1, 2], "value": "12"}}, "lists or arrays of one length"),
        ({"prior": 7}, "expected a path"),
        ({"prior": wafer_frame(), "treshold": 1}, "treshold"),
    ],
)
def test_what_cannot_be_honoured_is_refused(lab, settings, cause):
    with pytest.raises(strandline.Invalid, match=cause):
        lab.create(**THIN, **settings)


@pytest.mark.parametrize("shape", [lambda f: f, lambda f: f.set_index(["x", "y"]).to_xarray()])
def test_columns_and_variables_are_outcomes(lab, shape):
    frame = pd.DataFrame([(x, y, x + 1.0, y + 2.0) for x in range(11) for y in range(11)])
    frame.columns = ["x", "y", "lead", "zinc"]
    shown = two_outcomes(lab, prior=shape(frame)).map(fields="prior")
    np.testing.assert_allclose(shown["lead.prior"], shown["x"] + 1, atol=0.01)
    np.testing.assert_allclose(shown["zinc.prior"], shown["y"] + 2, atol=0.01)


def test_an_array_can_be_the_prior_of_one_outcome(lab):
    array = xr.DataArray(np.eye(11), dims=["x", "y"])
    campaign = two_outcomes(lab, prior=array, outcome="zinc")
    campaign.add_prior(array, outcome="lead", name="2019")
    assert [(p.name, p.outcomes) for p in campaign.priors()] == [
        (None, ["zinc"]),
        ("2019", ["lead"]),
    ]


def test_limits_passes_and_categories_keep_their_meaning(lab):
    frame = pd.DataFrame({"solvent": ["a, b", 'c "d"'] * 2, "x": [1, 1, 2, 2]})
    seen = lab.inspect(frame.assign(value=["<5", 7.5, None, 9]))
    assert [(row.point.solvent, row.value) for row in seen.preview] == [
        ("a, b", "<5"),
        ('c "d"', 7.5),
        ('c "d"', 9),
    ]
    assert lab.inspect(frame.assign(boots=[True, False, True, True])).type == "pass_fail"


def test_a_plate_keeps_its_lettered_rows(lab):
    plate = pd.DataFrame(np.arange(96.0).reshape(8, 12), list("ABCDEFGH"), range(1, 13))
    shown = lab.create(prior=plate, threshold=50, side="above").map(fields="prior")
    np.testing.assert_allclose(shown.to_numpy("prior"), plate)
    assert shown.campaign.domain.axes[0].letters


def test_candidates_and_an_outline_limit_the_domain(lab):
    candidates = pd.DataFrame({"x": [1, 2, 9], "y": [1, 3, 9]})
    triangle = {"type": "Polygon", "coordinates": [[(0, 0), (8, 0), (0, 8), (0, 0)]]}
    campaign = plain_campaign(lab, candidates=candidates, region=triangle)
    assert sorted(tuple(one.point.values()) for one in campaign.ask(5)) == [(1, 1), (2, 3)]
