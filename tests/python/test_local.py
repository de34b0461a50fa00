"""The server that `local` starts, and that it never outlives its use."""

import gc
import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import psutil
import pytest
from jupyter_client.manager import start_new_kernel

import strandline
from samples import plain_campaign

PROGRAM = Path(sysconfig.get_path("scripts"), "strandline")
LONG_ENOUGH = 60


def servers(parent=None):
    return {one for one in psutil.Process(parent).children() if "serve" in one.cmdline()}


def assert_ends(process):
    """Where nothing collects an orphan, it stays a zombie."""
    for _ in range(LONG_ENOUGH * 20):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return
            process.wait(0.05)
        except psutil.NoSuchProcess:
            return
        except psutil.TimeoutExpired:
            continue
    pytest.fail("the server is still running")


def script(code):
    """Starts Python as a terminal would, with no PATH, and waits until it prints a line."""
    child = subprocess.Popen(
        [sys.executable, "-uc", f"import os, sys, time, strandline\n{code}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={"PATH": ""},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
        text=True,
    )
    assert child.stdout.readline() == "ready\n"
    return child


@pytest.mark.parametrize("name", ["lab.db", "a b/c?mode=ro#d%41 é.db", ":memory:"])
def test_a_database_is_made_where_it_is_named_and_found_again(name):
    Path(name).parent.mkdir(exist_ok=True)
    with strandline.local(name) as lab:
        plain_campaign(lab, name="kept").tell({"x": 1, "y": 2}, 3.5)
    assert Path(name).is_file()
    with strandline.local(Path(name)) as lab:
        assert lab.campaign("kept").observations()["value"].tolist() == [3.5]


def test_an_exception_in_the_block_stops_the_server():
    before = servers()
    with pytest.raises(ZeroDivisionError), strandline.local() as lab:
        campaign = plain_campaign(lab)
        assert len(servers() - before) == 1
        raise ZeroDivisionError
    assert servers() == before
    with pytest.raises(strandline.Unavailable, match="this lab is closed"):
        campaign.ask()


def test_the_server_lives_as_long_as_a_campaign_is_in_use():
    before = servers()
    campaign = plain_campaign(strandline.local())
    gc.collect()
    assert set(campaign.ask().point) == {"x", "y"}
    del campaign
    gc.collect()
    assert servers() == before


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_server_ends_however_python_does(ending):
    with script("lab = strandline.local(); print('ready'); sys.stdin.read()") as child:
        (server,) = servers(child.pid)
        if ending:
            os.killpg(child.pid, ending)
            child.wait()
    assert_ends(server)


def test_a_forked_process_can_use_the_server_and_does_not_keep_it():
    code = """
lab = strandline.local()
if os.fork() == 0:
    print('ready' if lab.campaigns() == [] else 'wrong')
sys.stdin.read()"""
    with script(code) as child:
        (server,) = servers(child.pid)
        child.kill()
        assert_ends(server)


def test_ctrl_c_stops_a_run_and_spares_the_server():
    code = """
axes = [{'name': 'x', 'min': 0, 'max': 9}]
campaign = strandline.local().create(domain={'axes': axes}, threshold=5, side='above')
try:
    campaign.run(lambda x: (print('ready'), time.sleep(600)), progress=False)
except KeyboardInterrupt:
    print(campaign.run(lambda x: x, count=3, progress=False).readings)"""
    with script(code) as child:
        os.killpg(child.pid, signal.SIGINT)
        assert child.stdout.read() == "3\n"


def test_a_kernel_keeps_its_server_through_an_interrupt_and_loses_it_on_a_restart():
    manager, client = start_new_kernel()

    def status(code):
        return client.execute_interactive(code, timeout=LONG_ENOUGH)["content"]["status"]

    try:
        assert status("import strandline; lab = strandline.local()") == "ok"
        (server,) = servers(manager.provisioner.pid)
        manager.interrupt_kernel()
        assert status("assert lab.campaigns() == []") == "ok"
        manager.restart_kernel(now=True)
        assert_ends(server)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_the_environment_cannot_redirect_a_local_lab(monkeypatch, relay):
    relay.spoil("", *[502] * 9)
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "STRANDLINE_URL"):
        monkeypatch.setenv(name, relay.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    own = {"DATABASE_URL": "sqlite://other.db", "WORKERS": "0", "LOG": "off", "TOKEN": "x" * 30}
    for name, value in own.items():
        monkeypatch.setenv(f"STRANDLINE_{name}", value)
    with strandline.local("lab.db") as lab:
        assert plain_campaign(lab).summary.stop.recommended is False
        assert httpx.get(f"{lab.url}/v1/campaigns", trust_env=False).status_code == 200
    assert [path.name for path in Path().glob("*.db")] == ["lab.db"]
    assert relay.keys == []


def test_a_database_with_tokens_opens_and_stays_guarded():
    strandline.local().close()
    create = [PROGRAM, "token", "create", "viewer", "--role", "read"]
    token = subprocess.check_output(create, text=True)
    with strandline.local() as lab:
        campaign = plain_campaign(lab)
        with pytest.raises(strandline.Denied) as refused:
            strandline.connect(lab.url, "not-the-token")
        viewer = strandline.connect(lab.url, token)
        assert (lab.role, viewer.role) == ("manage", "read")
        with pytest.raises(strandline.Denied) as too_weak:
            viewer.campaign(campaign.id).ask()
        shown = [repr(viewer), viewer._repr_html_(), repr(vars(viewer)), repr(too_weak.value)]
    assert (refused.value.status, too_weak.value.status) == (401, 403)
    assert token.strip() not in "".join(shown)


def test_a_failed_start_gives_the_servers_words():
    Path("notes.txt").write_text("These are notes, and no database. " * 99)
    before = servers()
    with pytest.raises(strandline.Unavailable, match="not a database"):
        strandline.local("notes.txt")
    assert servers() == before


def test_a_server_that_died_is_not_waited_for():
    before = servers()
    with strandline.local(patience=float("inf")) as lab:
        (server,) = servers() - before
        server.kill()
        with pytest.raises(strandline.Unavailable, match="ended with the code -9"):
            lab.campaigns()


def test_the_urls_lead_to_the_dashboard(lab):
    campaign = plain_campaign(lab)
    assert campaign.url == f"{lab.url}/#/campaigns/{campaign.id}"
    assert "Strandline" in httpx.get(campaign.url, trust_env=False).text


def test_the_program_and_the_package_are_one_release():
    printed = subprocess.check_output([PROGRAM, "--version"], text=True)
    assert printed.split() == ["strandline", strandline.__version__]


def test_a_heavy_library_is_loaded_only_on_use_and_names_its_extra():
    code = """
heavy = ['pandas', 'xarray', 'matplotlib', 'bluesky']
axes = [{'name': 'x', 'min': 0, 'max': 9}]
campaign = strandline.local().create(domain={'axes': axes}, threshold=5, side='above')
campaign.run(lambda x: x, count=3, progress=False)
shown = campaign.map()
print('ready' if not sys.modules.keys() & heavy else 'loaded')
sys.modules.update(dict.fromkeys(heavy))
for use in shown.to_pandas, shown.to_xarray, campaign.plot, lambda: __import__('strandline.bluesky'):
    try:
        use()
    except ImportError as error:
        print(str(error).split()[-1])"""
    with script(code) as child:
        extras = ["pandas", "xarray", "matplotlib", "bluesky"]
        assert child.stdout.read().split() == [f"'strandline[{extra}]'" for extra in extras]
