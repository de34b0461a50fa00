"""What `run` hands to a function, and what it makes of the result."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial
from subprocess import PIPE, Popen
from threading import Barrier

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import strandline
from samples import plain_campaign, two_outcomes


def only_reading(campaign, measure):
    campaign.run(measure, count=1)
    (reading,) = campaign.observations()
    return reading


def apart(lab, first, second):
    """A campaign whose axes cannot be mistaken for each other."""
    axes = [{"name": first, "values": [1, 2]}, {"name": second, "values": [300, 400]}]
    return plain_campaign(lab, domain={"axes": axes})


@pytest.mark.parametrize(
    ("first", "second", "measure"),
    [
        ("x", "y", lambda x, y: y - x),
        ("x", "y", lambda y, x: y - x),
        ("x", "y", lambda y, x, /: y - x),
        ("x", "y", lambda *, y, x, gain=1: gain * y - x),
        ("x", "y", lambda y=0, x=0, /: y - x),
        ("x", "y", partial(lambda gain, y, x: gain * y - x, 1)),
        ("x", "y", lambda site: site["y"] - site["x"]),
        ("X (mm)", "Y [mm]", lambda y, x: y - x),
        ("x_m", "y_m", lambda y, x: y - x),
        ("Flow rate", "lambda", lambda lambda_, flow_rate: lambda_ - flow_rate),
        ("t (s)", "T (K)", lambda t_k, t_s: t_k - t_s),
        ("a/b", "°C", lambda **point: point["°C"] - point["a/b"]),
    ],
)
def test_axes_reach_parameters_by_name(lab, first, second, measure):
    reading = only_reading(apart(lab, first, second), measure)
    assert reading.value == reading.point[second] - reading.point[first]


@pytest.mark.parametrize("measure", [lambda a, b: 0, lambda y, z: 0, lambda x: 0, lambda *xy: 0])
def test_parameters_that_would_have_to_be_guessed_are_refused_before_any_ask(lab, measure):
    campaign = plain_campaign(lab)
    with pytest.raises(strandline.Invalid, match=r"the axes are \['x', 'y'\]"):
        campaign.run(measure)
    assert len(campaign.suggestions()) == 0


def test_a_parameter_that_fits_two_axes_is_refused(lab):
    with pytest.raises(strandline.Invalid, match="name its parameters"):
        apart(lab, "t (s)", "T (K)").run(lambda t, T: 0)


@pytest.mark.parametrize("measure", [lambda v: v + 0.5, lambda point: point["volts"] + 0.5])
def test_one_axis_needs_no_name(lab, measure):
    reading = only_reading(plain_campaign(lab, "volts"), measure)
    assert reading.value == reading.point.volts + 0.5


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        (np.float64(0.1) + 0.2, 0.30000000000000004),
        (np.float32(0.1), 0.10000000149011612),
        (np.longdouble(2.5), 2.5),
        (np.int16(7), 7),
        (np.array(2.5), 2.5),
        (np.array([2.5]), 2.5),
        (xr.DataArray(2.5), 2.5),
        (Decimal("2.5"), 2.5),
        (0, 0),
        ("<5", "<5"),
        ({"value": np.float64(2.5), "sd": 0.1, "metadata": {"trace": np.arange(3)}}, 2.5),
    ],
)
def test_readings_of_every_type_arrive_exactly(lab, given, stored):
    assert only_reading(plain_campaign(lab), lambda x, y: given).value == stored


@pytest.mark.parametrize(("given", "stored"), [(np.True_, True), (np.False_, False), ("F", False)])
def test_a_fail_is_a_reading(lab, given, stored):
    campaign = plain_campaign(lab, type="pass_fail", threshold=None)
    assert only_reading(campaign, lambda x, y: given).value is stored


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_several_outcomes_may_lack_some(lab, kind):
    reading = only_reading(two_outcomes(lab), lambda x, y: kind({"lead": "<1", "zinc": np.nan}))
    assert reading["values"] == {"lead": "<1"}


@pytest.mark.parametrize("gap", [None, np.nan, np.float32("nan"), pd.NA, np.ma.masked])
def test_no_value_is_a_failure_and_the_run_goes_on_elsewhere(lab, gap):
    campaign, values = plain_campaign(lab), iter([gap, 1.5])
    result = campaign.run(lambda x, y: next(values), count=1)
    failed, answered = campaign.suggestions(all=True)
    assert (result.readings, result.failures, result.reason) == (1, 1, "count")
    assert (failed.state, answered.state) == ("retry", "answered")
    assert failed.point != answered.point


def test_a_broken_instrument_ends_the_run(lab):
    campaign = two_outcomes(lab)
    with pytest.raises(strandline.TooManyFailures, match="3 measurements in a row"):
        campaign.run(lambda x, y: {"lead": None, "zinc": np.nan}, max_failures=3)
    assert campaign.suggestions(all=True)["state"].tolist() == ["retry"] * 3


def test_a_run_ends_although_some_points_can_never_be_measured(lab):
    campaign = plain_campaign(lab, "x")
    result = campaign.run(lambda x: {"failed": "unreachable"} if x < 2 else x)
    assert (result.readings, result.failures, result.reason) == (9, 2, "exhausted")


@pytest.mark.parametrize("value", [np.inf, (81.4, 0.3), "81,4 ms", {"led": 1}, 1 + 2j])
def test_a_value_that_is_refused_is_on_the_exception_and_can_be_put_right(lab, value):
    campaign = plain_campaign(lab)
    with pytest.raises(strandline.Invalid) as refused:
        campaign.run(lambda x, y: value)
    (reading,) = refused.value.readings
    assert reading.value is value and repr(value) in refused.value.__notes__[0]
    campaign.tell(reading.where, 81.4)
    assert campaign.observations()["suggestion"].tolist() == [reading.where.id]


def test_after_an_exception_a_later_run_takes_up_the_same_point(lab):
    campaign = plain_campaign(lab)
    with pytest.raises(ZeroDivisionError):
        campaign.run(lambda x, y: 1 / 0)
    (left_open,) = campaign.suggestions()
    reading = only_reading(lab.campaign(campaign.id), lambda x, y: 1)
    assert reading.suggestion == left_open.id


def test_a_reading_is_stored_although_its_lease_has_lapsed(lab):
    campaign = plain_campaign(lab, lease_seconds=1, budget=1)

    def slow(x, y):
        while len(campaign.suggestions()):
            time.sleep(0.1)
        campaign.tell(campaign.ask(), 1.5)
        return 2.5

    assert campaign.run(slow).reason == "budget"
    assert campaign.observations()["value"].tolist() == [1.5, 2.5]


def test_threads_measure_different_points(lab):
    campaign, both = plain_campaign(lab), Barrier(2, timeout=60)

    def measure(x, y):
        both.wait()
        return x

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda _: campaign.run(measure, count=3), range(2)))
    assert len({tuple(reading.point.values()) for reading in campaign.observations()}) == 6


SCRIPT = """
import json, sys, strandline
def measure(point):
    print(json.dumps(point), flush=True)
    return float(input())
strandline.connect(sys.argv[1]).campaign(sys.argv[2]).run(measure, progress=False)
"""


def test_scripts_measure_different_points_and_a_killed_ones_point_comes_back(lab):
    campaign, measured = plain_campaign(lab), []
    command = [sys.executable, "-c", SCRIPT, lab.url, campaign.id]
    with Popen(command, stdin=PIPE, stdout=PIPE) as other:
        held = json.loads(other.stdout.readline())
        campaign.run(lambda point: measured.append(point) or 1.0, count=1)
        other.kill()
    campaign.run(lambda point: measured.append(point) or 2.0, count=1)
    assert measured[0] != held and measured[1] == held


def test_a_run_does_not_wait_for_points_that_others_hold(lab):
    campaign = plain_campaign(lab, budget=2)
    campaign.ask()
    result = campaign.run(lambda x, y: x)
    assert (result.readings, result.reason, result.recommended) == (1, "all_open", False)


def test_the_progress_bar_counts_readings_and_can_be_turned_off(lab, capsys):
    campaign = plain_campaign(lab, name="lot 7", budget=4)
    campaign.run(lambda x, y: x, count=1, progress=False)
    assert capsys.readouterr().err == ""
    campaign.run(lambda x, y: x)
    last = capsys.readouterr().err.splitlines()[-1]
    assert "lot 7: 3 readings" in last and "ended: budget" in last
