import matplotlib
import pytest
from matplotlib import pyplot

import strandline
from relay import Relay

matplotlib.use("agg")


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    with strandline.local(tmp_path_factory.mktemp("lab") / "lab.db") as lab:
        yield lab


@pytest.fixture
def relay(lab):
    with Relay(lab.url) as relay:
        yield relay


@pytest.fixture(autouse=True)
def clean_slate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("STRANDLINE_URL", "STRANDLINE_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    yield
    pyplot.close("all")
