"""Each task of docs/guide.md, done from Python."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import strandline

GUIDE = Path(__file__).parents[2] / "docs" / "guide.md"


def steps(name, low, high, step, **more):
    return {"name": name, "min": low, "max": high, "step": step, **more}


def test_every_task_has_a_test():
    tasks = re.findall(r"^## (.*)", GUIDE.read_text(), re.MULTILINE)
    assert tasks and {"test_" + task.lower().replace(" ", "_") for task in tasks} <= set(globals())


def test_map_a_wafer(lab):
    grid = pd.MultiIndex.from_product([range(-70, 71, 5)] * 2, names=["x", "y"]).to_frame(False)
    wafers = grid.query("x * x + y * y <= 4900").copy()
    for w in range(1, 21):
        squared = (wafers.x - 9 * np.sin(2 * w)) ** 2 + (wafers.y - 9 * np.sin(3 * w)) ** 2
        wafers[f"wafer{w}"] = 101.5 + np.sin(w) - squared / (400 + 30 * np.sin(5 * w))

    def measure(x, y):
        return 101 - ((x - 8) ** 2 + y**2) / 380

    goal = {"threshold": 95, "side": "below", "target_f1": 0.9, "budget": 60, "seed": 1}
    lot = lab.create_series(history=wafers, **goal)
    wafer = lot.next("lot 7 slot 3")
    result = wafer.run(measure, client="ellipsometer")
    shown = wafer.map()
    assert result.reason == "target_f1"
    assert np.mean((shown["mean"] < 95) == (measure(shown["x"], shown["y"]) < 95)) > 0.95

    last = lot.samples()[-1]
    assert (last.name, last.readings, last.unusual) == ("lot 7 slot 3", result.readings, False)
    savings, plan = lot.savings(), lot.plan(13)
    assert savings["series"][5] < savings["no_prior"][5] and savings.details.samples == 12
    assert len(plan.to_pandas().merge(wafers)) == 13 and plan.details.wrong_share < 0.1
    lot.change(travel={"speed": {"x": 5, "y": 5}, "reading_seconds": 2})
    assert lot.next().info.travel.reading_seconds == 2


def test_shmoo_a_chip(lab):
    volts, mhz = np.arange(60, 131, 2) / 100, np.arange(100, 1001, 50)
    last_chip = pd.DataFrame(volts[:, None] > 0.66 + mhz**2 / 2e6, volts, mhz)
    chip = lab.create(
        prior=last_chip.rename_axis(index="volts", columns="mhz"),
        type="pass_fail",
        monotonic={"volts": "increasing", "mhz": "decreasing"},
        budget=150,
        seed=1,
    )
    chip.run(lambda volts, mhz: volts > 0.71 + mhz**2 / 2.2e6)
    least = chip.boundary("volts").to_pandas()
    assert least.mhz.tolist() == mhz.tolist()
    np.testing.assert_allclose(least.crossing, 0.71 + mhz**2 / 2.2e6, atol=0.06)


def test_survey_soil_for_two_metals(lab):
    rule = {"side": "below", "value_scale": "log", "unit": "mg/kg"}
    soil = lab.create(
        outcomes=[
            {"name": "lead", "threshold": 200} | rule,
            {"name": "zinc", "threshold": 300} | rule,
        ],
        domain={"axes": [steps("x", 0, 200, 10, unit="m"), steps("y", 0, 120, 10, unit="m")]},
        seed=1,
    )
    for visit in range(3):
        soil.work_list(f"bags{visit}.csv", 16)
        bags = pd.read_csv(f"bags{visit}.csv")
        lead = 4 + 900 * np.exp(-((bags.x - 50) ** 2 + (bags.y - 60) ** 2) / 1200)
        bags["lead"] = ["<10" if value < 10 else value for value in lead]
        assert soil.tell_table(bags).stored == 16
        bags["zinc"] = 60 * np.exp(bags.x / 100)
        assert soil.tell_table(bags).corrected == 16

    assert "<10" in soil.observations()["lead"]
    limiting = soil.map().to_xarray().limiting.sel(y=60)
    assert (limiting.sel(x=50), limiting.sel(x=200)) == ("lead", "zinc")
    # Zinc holds up to x = 100 ln 5, and lead outside a disc with r² = 1200 ln(900 / 196).
    area = 165 * 130 - np.pi * 1200 * np.log(900 / 196)
    assert soil.summary.target_area == pytest.approx(area, rel=0.1)


def test_screen_a_formulation(lab):
    parts = [steps("binder", 0.1, 0.6, 0.05), steps("pigment", 0.1, 0.4, 0.05)]
    parts.append(steps("thinner", 0.1, 0.8, 0.05))
    ink = lab.create(
        "ink",
        threshold=(40, 60),
        side="between",
        value_scale="log",
        budget=96,
        seed=1,
        domain={
            "axes": [*parts, {"name": "solvent", "values": ["water", "ethanol"]}],
            "constraints": [{"terms": {part["name"]: 1 for part in parts}, "equals": 1}],
        },
    )

    def viscosity(recipe):
        return 10 * np.exp(4 * recipe.binder + recipe.pigment)

    for _ in range(4):
        batch = ink.ask(8)
        ink.tell(batch, [viscosity(suggestion.point) for suggestion in batch])

    certain = ink.map(confidence=0.95).to_pandas().query("certain")
    assert len(certain) > 10 and viscosity(certain).between(40, 60).all()
    ax = ink.plot(slice={"solvent": "water"})
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("binder", "pigment")


def test_go_round_a_circle(lab):
    axes = [steps("azimuth", 0, 360, 5), steps("elevation", 0, 60, 5)]
    antenna = lab.create(threshold=3, side="above", domain={"axes": axes}, period={"azimuth": 360})
    antenna.tell({"azimuth": -10, "elevation": 20}, 4.2)
    assert antenna.observations()[0].point == {"azimuth": 350, "elevation": 20}


@pytest.fixture
def oven(lab):
    axes = [steps("temperature", 120, 200, 10), steps("minutes", 5, 60, 5)]
    oven = lab.create(threshold=80, side="above", domain={"axes": axes}, seed=1)
    oven.work_list("list.csv", 12)
    return oven


def filled(rows):
    sheet = pd.read_csv("list.csv")
    sheet["value"] = (20 + sheet.temperature / 4 + sheet.minutes / 2)[:rows]
    return sheet


def test_work_by_hand_from_a_spreadsheet(oven):
    filled(8).to_csv("filled.csv", index=False)
    told = oven.tell_table("filled.csv")
    assert (told.stored, told.already_stored, told.skipped) == (8, 0, 4)
    oven.work_list("open.csv")
    assert pd.read_csv("open.csv").suggestion.tolist() == filled(8).suggestion[8:].tolist()
    told = oven.tell_table(filled(12))
    assert (told.stored, told.already_stored, told.skipped) == (4, 8, 0)


def test_fix_a_mistake(lab, oven):
    oven.tell_table(filled(12))
    oven.tell({"temperature": 160, "minutes": 30}, 750)
    (slip,) = [reading for reading in oven.observations() if reading.suspect]
    corrected = oven.correct(slip, value=75)
    assert (corrected.value, corrected.history[0].value) == (75, 750)
    oven.retract(slip)
    assert (len(oven.observations()), len(oven.observations(all=True))) == (12, 13)

    edited = filled(12)
    edited.loc[0, "value"] += 0.5
    with pytest.raises(strandline.Conflict):
        oven.tell_table(edited)
    assert oven.tell_table(edited, changed="correct").corrected == 1

    oven.export("oven.json")
    oven.change(threshold=85)
    copy = lab.import_campaign("oven.json")
    assert [(one.info.threshold, len(one.observations())) for one in (oven, copy)] == [
        (85, 12),
        (80, 12),
    ]
