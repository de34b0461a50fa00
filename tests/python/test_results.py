"""Maps and tables as numpy, pandas, xarray, files and HTML."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import strandline
from samples import THIN, plain_campaign, thickness, two_outcomes, wafer_array, wafer_frame


@pytest.fixture(scope="module")
def wafer(lab):
    campaign = lab.create("wafer", prior=wafer_array() + 1, **THIN)
    campaign.run(thickness)
    return campaign


def test_the_first_example_maps_a_wafer():
    last_wafer, measure = wafer_frame(), lambda x, y: thickness(x, y) - 1

    with strandline.local("lab.db") as lab:
        campaign = lab.create(prior=last_wafer, threshold=95, side="below")
        campaign.run(lambda x, y: measure(x, y))
        frame, summary = campaign.map().to_pandas(), campaign.summary

    truth = measure(frame.x, frame.y) < 95
    assert ((frame["mean"] < 95) == truth).mean() > 0.95
    assert summary.stop.recommended
    assert summary["target_share"] == pytest.approx(truth.mean(), abs=0.05)


def test_a_round_wafer_comes_back_as_the_array_that_it_was(wafer):
    data, truth = wafer.map(confidence=0.9).to_xarray(), wafer_array().sortby("y")
    assert data["mean"].dims == ("y", "x")
    assert (data["mean"].units, data.x.units) == ("nm", "mm")
    assert "units" not in data.probability.attrs
    np.testing.assert_allclose(data["mean"], truth, atol=0.5)
    np.testing.assert_array_equal(data.y, truth.y)
    np.testing.assert_array_equal(data["class"] == "", truth.isnull())
    np.testing.assert_array_equal(data.certain.isnull(), truth.isnull())
    np.testing.assert_array_equal(wafer.map().to_numpy(), data["mean"])


def test_a_frame_holds_what_the_servers_own_table_does(wafer):
    wafer.save_map("map.csv")
    theirs = pd.read_csv("map.csv")
    pd.testing.assert_frame_equal(wafer.map().to_pandas(), theirs, False, check_exact=True)


def test_scattered_cells_lie_along_one_dimension(lab):
    sites = pd.DataFrame(np.random.default_rng(1).uniform(0, 10, (30, 2)), columns=["x", "y"])
    data = plain_campaign(lab, domain=None, candidates=sites).map().to_xarray()
    assert dict(data.sizes) == {"cell": 30}
    assert sorted(data.x.values) == sorted(sites.x)


def test_categories_keep_their_order_and_an_axis_may_be_named_like_a_column(lab):
    axes = [{"name": "solvent", "values": ["water", "ethanol"]}, {"name": "mean", "values": [7, 8]}]
    shown = plain_campaign(lab, domain={"axes": axes}).map()
    data = shown.to_xarray()
    assert data.solvent.values.tolist() == ["water", "ethanol"]
    assert data["point.mean"].values.tolist() == [7, 8]
    assert data["mean"].dims == ("solvent", "point.mean")


def test_each_outcome_has_its_columns(lab):
    campaign = two_outcomes(lab, "x")
    campaign.run(lambda x: {"lead": x, "zinc": 10 - x})
    frame = campaign.map().to_pandas()
    np.testing.assert_allclose(frame["zinc.mean"], 10 - frame.x, atol=0.1)
    assert frame.limiting.tolist()[::10] == ["zinc", "lead"]
    readings = campaign.observations().to_pandas()
    assert (readings.lead + readings.zinc == 10).all()


@pytest.mark.parametrize(
    "points",
    [
        [{"x": 3, "y": -41.5}, {"x": np.float32(20), "y": 0}],
        {"x": np.array([3, 20]), "y": [-41.5, 0]},
        pd.DataFrame({"y": [-41.5, 0], "x": [3, 20], "note": "spare"}).set_index("y"),
    ],
)
def test_predictions_are_in_the_order_of_their_points(wafer, points):
    predicted = wafer.predict(points)
    assert predicted["x"].tolist() == [3, 20]
    np.testing.assert_allclose(predicted["mean"], [thickness(3, -41.5), 101], atol=0.5)


def test_the_boundary_of_one_axis_is_one_row(lab):
    campaign = plain_campaign(lab, "x", threshold=4.5)
    campaign.run(lambda x: x)
    (row,) = campaign.boundary()
    assert (row.crossing, row.target) == (pytest.approx(4.5, abs=0.1), "above")


def test_the_summary_reflects_the_last_tell(lab):
    campaign = plain_campaign(lab, budget=1)
    assert not campaign.summary.stop.recommended and campaign.observations()["value"].size == 0
    campaign.tell({"x": 1, "y": 1}, 3)
    assert campaign.summary.stop.reason == "budget"
    assert campaign.progress()[-1].stop.reason == "budget"


def test_files_to_hand_over(wafer):
    openings = {"m.png": b"\x89PNG", "m.svg": b"<svg", "m.tif": b"II*", "m.geojson": b"{"}
    for name, opening in openings.items():
        wafer.save_map(name)
        assert Path(name).read_bytes().startswith(opening)
    assert json.loads(Path("m.geojson").read_text()) == wafer.regions()
    assert wafer.regions().area == pytest.approx(wafer.summary.target_area)
    (lines,) = wafer.contour().features
    across, up = np.concatenate(lines.geometry.coordinates).T
    np.testing.assert_allclose(thickness(across, up), 95, atol=0.5)
    wafer.report(Path("report.html"))
    assert wafer.id in Path("report.html").read_text()


def test_a_refused_download_leaves_the_old_file(wafer):
    Path("m.png").write_text("kept")
    with pytest.raises(strandline.Invalid, match="layer"):
        wafer.save_map("m.png", layer="nothing")
    assert Path("m.png").read_text() == "kept"


def test_users_text_is_escaped_in_a_notebook(lab):
    text = "<img src=x>"
    axes = [{"name": text, "values": [text, "b"]}]
    settings = {"domain": {"axes": axes}, "tags": [text], "threshold": 1, "side": "above"}
    campaign, series = lab.create(text, **settings), lab.create_series(text, **settings)
    campaign.tell({text: text}, "<5")
    for thing in campaign, series, campaign.map(), campaign.observations():
        assert "&lt;img src=x&gt;" in thing._repr_html_()
        assert "<img" not in thing._repr_html_()


def test_a_campaign_of_a_closed_lab_still_shows_itself():
    with strandline.local() as lab:
        campaign = plain_campaign(lab, name="lot 7")
    assert repr(campaign) == "<Campaign 'lot 7' on x, y>"
    assert "this lab is closed" in campaign._repr_html_()
