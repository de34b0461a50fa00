"""Runs a campaign of each kind through the client that openapi-python-client generates."""

import os

from generated import AuthenticatedClient, models
from generated.api.campaigns import change_campaign, create_campaign, get_campaign, list_campaigns
from generated.api.maps import get_map, get_posterior, list_progress
from generated.api.measuring import ask, list_observations, tell

client = AuthenticatedClient(os.environ["STRANDLINE_URL"], os.environ["STRANDLINE_TOKEN"])


def run(draft, measure, count):
    campaign = create_campaign.sync(client=client, body=draft).id
    for _ in range(count):
        [offer] = ask.sync(campaign, client=client).suggestions
        entry = models.TellEntry(suggestion=offer.id, **measure(offer.point["x"]))
        assert isinstance(tell.sync(campaign, client=client, body=entry), models.Told)
    assert len(list_observations.sync(campaign, client=client).items) == count
    return campaign


def axis(**more):
    return {"axes": [{"name": "x", "min": 0, "max": 10, **more}]}


# Of the whole numbers from 0 to 10, four are above 6.5.
ramp = {"domain": axis(step=1), "threshold": 6.5, "side": "above", "beta": 3}
campaign = run(models.LevelSetDraft.from_dict(ramp), lambda x: {"value": x}, 8)
assert sum(mean > 6.5 for mean in get_map.sync(campaign, client=client).mean) == 4
assert abs(get_campaign.sync(campaign, client=client).summary.target_share - 4 / 11) < 0.05
assert list_progress.sync(campaign, client=client).items[-1].observation_count == 8
changed = change_campaign.sync(campaign, client=client, body=models.LevelSetDraft(name="ramp"))
assert (changed.name, changed.beta) == ("ramp", 3)

# The data are the line x t at t = 1, 2 and 3, for x = 4.
experiment = {"name": "line", "observed": [4, 8, 12], "sd": 0.1}
line = {"kind": "calibration", "domain": axis(), "experiments": [experiment]}
outputs = models.TellEntryOutputsType0.from_dict
draft = models.CalibrationDraft.from_dict(line)
campaign = run(draft, lambda x: {"outputs": outputs({"line": [x, 2 * x, 3 * x]})}, 10)
assert abs(get_posterior.sync(campaign, client=client).parameters["x"].mean - 4) < 0.1

kinds = [type(campaign) for campaign in list_campaigns.sync(client=client).items]
assert kinds == [models.CampaignLevelSet, models.CampaignCalibration], kinds
