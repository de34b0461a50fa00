"""A simulator's outputs, and the posterior."""

import arviz
import numpy as np
import pandas as pd
import pytest

from samples import TIMES, calibration, decay


def test_a_decay_is_calibrated_and_arviz_reads_the_draws(lab):
    campaign = calibration(lab, budget=40)
    assert campaign.run(decay).reason == "converged"
    posterior = campaign.posterior()
    stats = arviz.summary(posterior.to_xarray(), kind="stats", round_to="none")

    # By linearising: the covariance is sd² (JᵀJ)⁻¹, with J the outputs' slopes at the truth.
    slopes = np.stack([-TIMES * decay(0.5, 2), decay(0.5, 1)], axis=1)
    expected_sd = 0.05 * np.sqrt(np.diag(np.linalg.inv(slopes.T @ slopes)))
    np.testing.assert_allclose(stats.loc[["k", "c0"], "mean"], [0.5, 2], atol=0.02)
    np.testing.assert_allclose(stats.loc[["k", "c0"], "sd"], expected_sd, rtol=0.25)
    assert posterior.to_pandas().k.mean() == pytest.approx(stats.loc["k", "mean"])
    assert "<td>c0</td>" in posterior._repr_html_() and "k = 0.5" in repr(posterior)

    ax = campaign.plot()
    assert ax.get_xscale() == "log" and 0.2 < ax.get_xlim()[0] < 0.5 < ax.get_xlim()[1] < 1.2


@pytest.mark.parametrize(
    "outputs",
    [(4, 3, 2, 1), pd.Series([4, 3, 2, 1], TIMES), {"decay": np.arange(4, 0, -1, np.float32)}],
)
def test_outputs_may_come_in_any_sequence(lab, outputs):
    campaign = calibration(lab)
    campaign.tell(campaign.ask(), outputs)
    assert campaign.observations()[0].outputs == {"decay": [4, 3, 2, 1]}


def test_a_bare_number_is_the_only_output_or_else_a_discrepancy(lab):
    single = calibration(lab, experiments=[{"name": "value", "observed": [3]}])
    several = calibration(lab)
    for campaign in single, several:
        campaign.run(lambda k, c0: np.float64(5), count=1)
    assert single.observations()[0].outputs == {"value": [5]}
    assert single.observations()[0].value == (5 - 3) ** 2
    assert several.observations()[0].value == 5


@pytest.mark.parametrize("outputs", [None, [4, 3, np.nan, np.nan], [4, 1e300, np.inf, np.inf]])
def test_a_simulator_that_breaks_down_is_a_failure(lab, outputs):
    campaign = calibration(lab)
    campaign.tell(campaign.ask(), outputs)
    assert campaign.suggestions(all=True)["state"].tolist() == ["retry"]


def test_gaps_in_the_data_and_earlier_runs_from_a_frame(lab):
    campaign = calibration(lab, experiments=[{"name": "decay", "observed": np.array([2, np.nan])}])
    campaign.tell_table(pd.DataFrame({"k": [1], "c0": [2], "decay[1]": [2.5], "decay[2]": [0.7]}))
    assert campaign.info.experiments[0].observed == [2, None]
    assert campaign.observations()[0].outputs == {"decay": [2.5, 0.7]}
