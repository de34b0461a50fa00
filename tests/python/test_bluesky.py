"""The plan, on a real RunEngine with simulated devices."""

import pytest
from bluesky import RunEngine
from bluesky.utils import RunEngineInterrupted
from ophyd.sim import SynAxis, SynSignal

import strandline
from samples import THIN, thickness, wafer_array
from strandline.bluesky import scan


class Beamline:
    def __init__(self):
        x, y = SynAxis(name="stage_x"), SynAxis(name="stage_y")
        self.motors = {"x": x, "y": y}
        self.gauge = SynSignal(lambda: thickness(x.position, y.position), name="gauge")
        self.engine, self.documents = RunEngine(call_returns_result=True), []
        self.engine.subscribe(lambda *document: self.documents.append(document))

    def scan(self, campaign, value="gauge", **options):
        return self.engine(scan(campaign, [self.gauge], self.motors, value, **options))

    def all(self, kind):
        return [document for name, document in self.documents if name == kind]

    def measured(self):
        data = [event["data"] for event in self.all("event")]
        return [(one["stage_x"], one["stage_y"], one["gauge"]) for one in data]


@pytest.fixture
def beamline():
    return Beamline()


def told(campaign):
    return [(one.point.x, one.point.y, one.value) for one in campaign.observations()]


def test_the_plan_maps_a_wafer_in_one_run(lab, beamline):
    campaign = lab.create(prior=wafer_array() + 1, **THIN)
    result = beamline.scan(campaign, md={"sample": "lot 7"}).plan_result
    ((start,), (stop,)) = beamline.all("start"), beamline.all("stop")
    assert (start["strandline"]["campaign"], start["sample"]) == (campaign.id, "lot 7")
    assert stop["exit_status"] == "success" and result.recommended
    assert told(campaign) == beamline.measured() and result.readings == len(told(campaign))
    assert all(value == thickness(x, y) for x, y, value in told(campaign))


def test_a_function_makes_the_reading_from_the_event(lab, beamline):
    campaign = lab.create(prior=wafer_array(), type="pass_fail")
    beamline.scan(campaign, lambda data: data["gauge"] > 95, count=3)
    assert told(campaign) == [(x, y, gauge > 95) for x, y, gauge in beamline.measured()]
    assert len(told(campaign)) == 3


def test_motors_must_be_those_of_the_axes(lab, beamline):
    campaign = lab.create(prior=wafer_array().rename(y="z"), **THIN)
    with pytest.raises(strandline.Invalid, match="the motors are for"):
        beamline.scan(campaign)
    assert beamline.documents == []


@pytest.mark.parametrize(("ending", "readings"), [("resume", 3), ("abort", 1)])
def test_a_pause_during_a_tell_neither_loses_nor_repeats_a_reading(
    relay, beamline, ending, readings
):
    campaign = strandline.connect(relay.url).create(prior=wafer_array(), **THIN)
    relay.spoil("/tell", beamline.engine.request_pause)
    with pytest.raises(RunEngineInterrupted):
        beamline.scan(campaign, count=3)
    getattr(beamline.engine, ending)()
    assert told(campaign) == beamline.measured() and len(told(campaign)) == readings


def test_a_tell_that_fails_ends_the_run_and_keeps_the_reading(relay, beamline):
    campaign = strandline.connect(relay.url, patience=0).create(prior=wafer_array(), **THIN)
    relay.spoil("/tell", 503)
    with pytest.raises(strandline.Unavailable):
        beamline.scan(campaign)
    assert beamline.all("stop")[0]["exit_status"] == "fail"
    assert [one.value for one in campaign.untold] == [gauge for *_, gauge in beamline.measured()]
