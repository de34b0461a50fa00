"""Finding, changing and deleting campaigns, and asking and telling by hand."""

from pathlib import Path

import numpy as np
import pytest

import strandline
from samples import THIN, box, plain_campaign, wafer_array, wafer_frame


def test_lists_are_narrowed_by_name_tag_and_series_over_all_pages(monkeypatch):
    monkeypatch.setattr("strandline._connection.PAGE", 2)
    with strandline.local() as lab:
        first = plain_campaign(lab, name="Lot 7 & 8?", tags=["etch", "fab 2"])
        second = plain_campaign(lab, name="lot 7", tags=["etch"])
        series = lab.create_series("line", domain=box("x"), tags=["fab 2"], **THIN)
        third = series.next("slot 1")
        assert lab.campaigns() == [first, second, third]
        assert lab.campaigns(name="7 & 8?") == lab.campaigns(tag=["etch", "fab 2"]) == [first]
        assert lab.campaigns(series=series) == lab.campaigns(series="line") == [third]
        assert lab.all_series(tag="fab 2") == [series] and lab.all_series(tag="etch") == []
        assert lab.campaign("lot 7") == lab.campaign(second.id) == second


def test_a_name_must_belong_to_exactly_one(lab):
    twins = [plain_campaign(lab, name="twin") for _ in range(2)]
    with pytest.raises(strandline.Conflict, match=twins[1].id):
        lab.campaign("twin")
    with pytest.raises(strandline.NotFound, match="twi"):
        lab.campaign("twi")


def test_a_change_keeps_the_readings_and_none_restores_a_default(lab):
    campaign = plain_campaign(lab, budget=9)
    campaign.tell({"x": 1, "y": 1}, 3)
    campaign.change(name="renamed", threshold=np.float32(2), budget=None)
    info = lab.campaign("renamed").info
    assert (info.threshold, info.budget, info.observation_count) == (2, None, 1)


def test_priors_of_each_kind_are_added_and_removed(lab):
    wafer_frame().to_csv("last.csv", index=False)
    earlier = lab.create(prior="last.csv", **THIN)
    assert earlier.name == "last"
    earlier.tell_table(wafer_array()[::3, ::3])
    campaign = lab.create(prior=[earlier, wafer_array(), wafer_frame()], **THIN)
    added = campaign.add_prior("last.csv", where={"x": 0}, axes=["x", "y"], name="a cut")
    assert (added.name, added.count) == ("a cut", 15)
    assert campaign.priors()["layout"].tolist() == ["surface", "grid", "scattered", "scattered"]
    campaign.remove_prior(campaign.priors()[0])
    assert campaign.priors()["layout"].tolist() == ["grid", "scattered", "scattered"]


def test_a_batch_is_stored_whole_or_not_at_all(lab):
    campaign = plain_campaign(lab)
    batch = campaign.ask(3)
    with pytest.raises(strandline.Invalid, match="/observations/1") as refused:
        campaign.tell(batch, [1.5, "ND", 3.5])
    assert [reading.value for reading in refused.value.readings] == [1.5, "ND", 3.5]
    with pytest.raises(strandline.Invalid, match="3 points and 2 values"):
        campaign.tell(batch, [1.5, 2.5])
    assert len(campaign.observations()) == 0
    campaign.tell(batch, np.array([1.5, np.nan, 3.5]))
    assert campaign.suggestions(all=True)["state"].tolist() == ["answered", "retry", "answered"]


def test_a_second_answer_is_a_conflict_unless_it_is_meant(lab):
    campaign = plain_campaign(lab)
    suggestion = campaign.ask()
    campaign.tell(suggestion, 1.5)
    with pytest.raises(strandline.Conflict) as refused:
        campaign.tell(suggestion.id, 2.5)
    assert refused.value.problem["conflicts"][0]["old"] == 1.5
    campaign.tell(suggestion, 2.5, changed="correct")
    assert campaign.observations()["value"].tolist() == [2.5]


def test_a_row_of_open_suggestions_can_be_answered(lab):
    campaign = plain_campaign(lab)
    campaign.ask(2)
    first, second = campaign.suggestions()
    campaign.tell(first, 1.5)
    assert campaign.suggestions()["id"].tolist() == [second.id]


def test_a_failure_can_be_taken_back(lab):
    campaign = plain_campaign(lab, "x", domain=box("x", high=1))
    first, second = campaign.ask(2)
    campaign.tell([first, second], [{"failed": "unreachable"}, 1])
    with pytest.raises(strandline.NoPoint, match="exhausted"):
        campaign.ask()
    assert campaign.ask(2) == []
    campaign.tell(first, {"failed": "undo"})
    assert campaign.suggestions()["id"].tolist() == [first.id]


def test_a_work_list_replaces_no_file_and_opens_nothing_that_it_cannot_write(lab):
    campaign = plain_campaign(lab)
    Path("list.csv").write_text("a day's readings")
    with pytest.raises(FileExistsError):
        campaign.work_list("list.csv", 4)
    with pytest.raises(FileNotFoundError):
        campaign.work_list("no such folder/list.csv", 4)
    assert Path("list.csv").read_text() == "a day's readings"
    assert len(campaign.suggestions()) == 0
    with pytest.raises(strandline.Invalid):
        campaign.work_list("new.csv", 0)
    assert not Path("new.csv").exists()


def test_an_id_cannot_lead_to_another_route(lab):
    campaign = plain_campaign(lab)
    with pytest.raises(strandline.Invalid, match="expected an id"):
        campaign.retract("..")
    assert lab.campaign(campaign.id) == campaign
