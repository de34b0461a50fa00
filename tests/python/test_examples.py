"""The manual's code, the examples and the notebook all run, and find what they should."""

import json
import re
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

import nbformat
import pytest
from nbclient import execute

CHECKOUT = Path(__file__).parents[2]
EXAMPLES = CHECKOUT / "examples"


def python_blocks(page):
    text = (CHECKOUT / page).read_text()
    return re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def example(lab, monkeypatch):
    monkeypatch.setenv("STRANDLINE_URL", lab.url)
    return lambda name, *more: subprocess.check_output(
        [sys.executable, EXAMPLES / name, *more], text=True
    )


def test_the_readmes_loop_maps_a_wafer():
    (block,) = python_blocks("README.md")
    sites = [(x, y) for x in range(-70, 71, 10) for y in range(-70, 71, 10)]
    rows = [f"{x},{y},{100 - (x * x + y * y) / 400}" for x, y in sites]
    Path("last_wafer.csv").write_text("\n".join(["x,y,thickness", *rows]))
    names = {"measure": lambda x, y: 101 - (x * x + y * y) / 400}
    exec(block, names)  # noqa: S102
    found = names["frame"]
    # The film is thinner than 95 beyond a radius of √2400.
    assert ((found["mean"] < 95) == (found.x**2 + found.y**2 > 2400)).mean() > 0.95


def test_the_manuals_blocks_run_in_order(lab, monkeypatch):
    monkeypatch.setenv("STRANDLINE_URL", lab.url)
    names = {}
    for block in python_blocks("docs/python.md"):
        exec(block, names)  # noqa: S102
    assert names["frame"]["class"].nunique() > 1
    assert names["slot"].summary.stop.recommended
    assert names["posterior"].parameters.k.mean == pytest.approx(0.5, abs=0.05)
    assert len(names["beamline"].observations()) == 10
    names["lab"].close()


def test_the_instrument_maps_its_film(lab, example):
    campaign = lab.create(**json.loads((EXAMPLES / "wafer.json").read_text()))
    printed = example("instrument.py", campaign.id)
    assert printed == f"{len(campaign.observations())} readings\n"
    # The film is thicker than 104 nm within sqrt(800 ln 2) mm of (10, -5).
    frame = campaign.map().to_pandas()
    truth, guess = frame.eval("(x - 10)**2 + (y + 5)**2 < 800 * log(2)"), frame["mean"] > 104
    assert 2 * (truth & guess).sum() / (truth.sum() + guess.sum()) > 0.95


def test_an_earlier_model_helps_to_assure_the_final_one(example):
    _, scratch, prior = map(float, re.findall(r"F1 (\S+)", example("model_assurance.py")))
    assert prior >= 0.85 and prior > scratch


def test_the_notebook_has_no_stored_output_and_draws_a_good_map():
    notebook = nbformat.read(EXAMPLES / "wafer.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    outputs = [one for cell in execute(notebook).cells for one in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    printed = "".join(output.get("text", "") for output in outputs)
    assert float(re.search(r"([\d.]+)% of the map is wrong", printed)[1]) < 5
    assert "Warning" not in printed


def test_the_wheel_holds_its_licences_and_says_that_it_is_typed():
    names = [file.name for file in files("strandline")]
    assert {"LICENSE-APACHE", "LICENSE-MIT", "LICENSE", "py.typed"} <= set(names)
