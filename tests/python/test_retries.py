"""Requests through a relay that loses, cuts and refuses them."""

import signal
import socket
import threading

import pytest

import strandline
from samples import THIN, plain_campaign, wafer_frame


@pytest.mark.parametrize("fault", ["lose", "cut", 408, 429, 502, 503, 504])
def test_a_tell_is_repeated_under_one_key_and_stored_once(relay, fault):
    campaign = plain_campaign(strandline.connect(relay.url))
    relay.spoil("/tell", fault, fault)
    campaign.tell({"x": 1, "y": 2}, 3.5)
    assert len(relay.keys) == 3 and len(set(relay.keys)) == 1
    assert campaign.observations()["value"].tolist() == [3.5]


def test_the_same_reading_told_twice_is_two_readings(lab):
    campaign = plain_campaign(lab)
    for _ in range(2):
        campaign.tell({"x": 1, "y": 2}, 3.5)
    assert len(campaign.observations()) == 2


def test_lost_answers_make_one_campaign_one_suggestion_and_no_error_on_deleting(relay):
    lab = strandline.connect(relay.url)
    relay.spoil("/campaigns", "lose")
    campaign = lab.create("made once", prior=wafer_frame(), **THIN)
    assert lab.campaigns(name="made once") == [campaign]
    relay.spoil("/ask", "lose")
    assert [campaign.ask().id] == campaign.suggestions()["id"].tolist()
    relay.spoil(campaign.id, "lose")
    campaign.delete()
    with pytest.raises(strandline.NotFound):
        campaign.delete()


def test_a_pause_is_as_long_as_the_server_asks(relay, monkeypatch):
    campaign, pauses = plain_campaign(strandline.connect(relay.url)), []
    monkeypatch.setattr("time.sleep", pauses.append)
    relay.retry_after = 7
    relay.spoil("/tell", 429, 503)
    campaign.tell({"x": 1, "y": 2}, 3.5)
    assert pauses == [7, 7]


def test_a_refusal_is_not_repeated_and_gives_the_cause(relay):
    campaign = plain_campaign(strandline.connect(relay.url))
    relay.spoil("/tell")
    with pytest.raises(strandline.Invalid, match="sd must be 0 or more") as refused:
        campaign.tell({"x": 1, "y": 2}, {"value": 3.5, "sd": -1})
    assert (refused.value.status, refused.value.problem["pointer"]) == (422, "/sd")
    assert len(relay.keys) == 1


def test_a_run_that_cannot_tell_hands_the_value_over_and_tells_it_next_time(relay):
    campaign = plain_campaign(strandline.connect(relay.url, patience=0))
    relay.spoil("/tell", 503)
    with pytest.raises(strandline.Unavailable, match="7.125") as down:
        campaign.run(lambda x, y: 7.125)
    assert [reading.value for reading in down.value.readings] == [7.125]
    assert [reading.value for reading in campaign.untold] == [7.125]

    campaign.run(lambda x, y: 1.5, count=1)
    assert campaign.observations()["value"].tolist() == [7.125, 1.5]
    assert campaign.untold == []


def ctrl_c():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


@pytest.fixture
def interruptible():
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, usual)


def test_ctrl_c_during_a_tell_still_stores_the_value(relay, interruptible):
    campaign = plain_campaign(strandline.connect(relay.url))
    relay.spoil("/tell", ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        campaign.run(lambda x, y: 7.125)
    assert campaign.observations()["value"].tolist() == [7.125]
    assert campaign.untold == []


def test_a_second_ctrl_c_gives_up_and_shows_the_value(relay, interruptible):
    campaign = plain_campaign(strandline.connect(relay.url))
    relay.spoil("/tell", ctrl_c, ctrl_c)
    with pytest.raises(KeyboardInterrupt, match="7.125"):
        campaign.run(lambda x, y: 7.125)
    assert len(campaign.observations()) == 0
    assert [reading.value for reading in campaign.untold] == [7.125]


def test_connecting_to_nothing_fails_without_waiting():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(strandline.Unavailable, match=f"no answer from {url}"):
            strandline.connect(url, patience=float("inf"))


def test_an_answer_from_something_else_is_no_acknowledgement(relay):
    campaign = plain_campaign(strandline.connect(relay.url))
    relay.spoil("/tell", 200)
    with pytest.raises(strandline.Error, match="not from a Strandline server"):
        campaign.run(lambda x, y: 7.125)
    assert [reading.value for reading in campaign.untold] == [7.125]


def test_connect_reads_the_command_lines_variable(lab, monkeypatch):
    monkeypatch.setenv("STRANDLINE_URL", f"{lab.url}/")
    assert strandline.connect().url == lab.url


def test_a_malformed_token_or_address_is_not_quoted(lab):
    with_password = lab.url.replace("//", "//me:s3cret@")
    for url, token in [(lab.url, "s3cret\nmore"), (with_password, None), ("s3cret", lab.url)]:
        with pytest.raises(strandline.Invalid) as refused:
            strandline.connect(url, token)
        assert "s3cret" not in str(refused.value)
