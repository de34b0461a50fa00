"""What a plot draws, read back from its artists and its pixels."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex

import strandline
from samples import THIN, box, calibration, plain_campaign, thickness, two_outcomes, wafer_array

BLUE, ORANGE, WHITE = "#2680be", "#ec9414", "#ffffff"


def colour_at(ax, across, up):
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())
    column, row = ax.transData.transform((across, up)).astype(int)
    return to_hex(pixels[-row - 1, column] / 255)


def dots_and_crosses(ax):
    return [{tuple(site) for site in one.get_offsets().tolist()} for one in ax.collections[1:]]


def test_a_wafer_is_round_with_x_across_whatever_the_order_of_its_axes(lab):
    campaign = lab.create("lot $7$ \\oops", prior=wafer_array(), **THIN)
    campaign.run(thickness)
    ax = campaign.plot()
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_aspect()) == ("x (mm)", "y (mm)", 1)
    colours = [colour_at(ax, *site) for site in [(44, 4), (-44, 4), (4, 64), (64, 64)]]
    assert colours == [BLUE, ORANGE, ORANGE, WHITE]
    assert dots_and_crosses(ax)[0] == {(r.point.x, r.point.y) for r in campaign.observations()}

    _, own = pyplot.subplots()
    assert campaign.plot("mean", ax=own) is own
    truth = wafer_array().sortby("y")
    np.testing.assert_allclose(own.collections[0].get_array().filled(np.nan), truth, atol=0.5)
    with pytest.raises(strandline.Invalid, match="no 'men'"):
        campaign.plot("men")


def test_one_axis_is_a_curve_with_its_threshold_readings_and_limits(lab):
    campaign = plain_campaign(lab, "x", unit="V")
    campaign.tell([{"x": x} for x in (0, 4, 7, 10)], ["<= 2", 4, 7, ">9"])
    ax = campaign.plot()
    curve, threshold, *marks = ax.lines
    np.testing.assert_array_equal(curve.get_ydata(), campaign.map()["mean"])
    assert (ax.get_ylabel(), list(threshold.get_ydata())) == ("mean (V)", [5, 5])
    drawn = {line.get_marker(): line.get_xydata().tolist() for line in marks}
    assert drawn == {"v": [[0, 2]], "o": [[4, 4], [7, 7]], "^": [[10, 9]]}


def test_scattered_sites_are_drawn_where_they_lie(lab):
    sites = pd.DataFrame(np.random.default_rng(1).uniform(0, 10, (30, 2)), columns=["x", "y"])
    ax = plain_campaign(lab, domain=None, candidates=sites).plot("probability")
    assert sorted(ax.collections[0].get_offsets().tolist()) == sorted(sites.to_numpy().tolist())


def test_a_third_axis_is_held_and_only_its_readings_show(lab):
    campaign = plain_campaign(lab, "x", "y", "z")
    campaign.tell([{"x": 1, "y": 2, "z": 5}, {"x": 3, "y": 4, "z": 9}], [1, 9])
    middle, cut = campaign.plot(), campaign.plot(slice={"x": 3})
    assert (middle.get_title(), dots_and_crosses(middle)[0]) == ("z = 5", {(1, 2)})
    assert (cut.get_xlabel(), cut.get_ylabel(), dots_and_crosses(cut)[0]) == ("y", "z", {(4, 9)})


def test_many_continuous_axes_give_a_plane(lab):
    ax = plain_campaign(lab, domain=box(*"abcdefgh", step=None)).plot()
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_title().count("=")) == ("a", "b", 6)
    assert not ax.collections[0].get_array().mask.any()


def test_a_calibration_of_three_parameters_is_projected(lab):
    experiments = [{"name": "sums", "observed": [3, 5, 4], "sd": 0.5}]
    campaign = calibration(lab, domain=box(*"abc", step=None), experiments=experiments)
    campaign.run(lambda a, b, c: [a + b, b + c, a + c], count=15)
    ax = campaign.plot(whole=True)
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_title()) == ("a", "b", "")
    assert colour_at(ax, 8.3, 8.6) == BLUE


def test_passes_are_dots_and_fails_are_crosses(lab):
    campaign = plain_campaign(lab, type="pass_fail", threshold=None)
    campaign.tell([{"x": 1, "y": 2}, {"x": 8, "y": 9}], [False, True])
    assert dots_and_crosses(campaign.plot()) == [{(8, 9)}, {(1, 2)}]
    assert campaign.plot(slice={"y": 2}).get_ylabel() == "chance of a pass"


def test_several_outcomes_show_together_alone_and_by_which_limits(lab):
    campaign = two_outcomes(lab)
    campaign.run(lambda x, y: {"lead": x + 0.5, "zinc": y + 0.5})
    sites = [(2.4, 2.4), (9.4, 2.4), (2.4, 9.4)]
    joint, lead, limiting = (
        campaign.plot(),
        campaign.plot(outcome="lead"),
        campaign.plot("limiting"),
    )
    assert [colour_at(joint, *site) for site in sites] == [ORANGE, BLUE, BLUE]
    assert [colour_at(lead, *site) for site in sites] == [ORANGE, BLUE, ORANGE]
    assert len({colour_at(limiting, *site) for site in sites}) == 3
    legend = campaign.plot(slice={"y": 2}).get_legend().texts
    assert [entry.get_text() for entry in legend] == ["all", "lead", "zinc", "readings"]


def test_categories_are_named_along_their_axis(lab):
    axes = [*box("x")["axes"], {"name": "solvent", "values": ["water", "ethanol"]}]
    campaign = plain_campaign(lab, domain={"axes": axes})
    campaign.tell({"x": 3, "solvent": "ethanol"}, 1)
    ax = campaign.plot()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["water", "ethanol"]
    assert dots_and_crosses(ax)[0] == {(3, 1)}
