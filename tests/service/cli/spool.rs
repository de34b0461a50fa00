//! `strandline run` under crashes and Ctrl-C.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;
use std::{fs, thread};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use super::{Desk, finish, observations, start, suggestions_in};
use crate::support::{
    Campaign, Database, Process, TestServer, column, distinct, square, text, wait_until,
};

/// Prints `81`, notes its own and its supervisor's process ids, and waits for the file `go`.
const PAUSING: &str = r#"printf 81; echo $$ $PPID >>started
    until [ -e go ] || [ ! -e started ]; do sleep 0.01; done; echo .5"#;

struct Paused {
    run: Process,
    desk: Desk,
    campaign: Campaign,
    _server: TestServer,
}

impl Paused {
    /// A run whose first measurement is half written.
    fn start(script: &str) -> Self {
        let server = TestServer::start();
        let (campaign, desk) = (server.create(square(3)), Desk::at(server.address));
        let run = start(&mut desk.run(&campaign, "", script));
        wait_until(|| !desk.lines("started").is_empty());
        Self {
            run,
            desk,
            campaign,
            _server: server,
        }
    }

    fn kill_run(&mut self) {
        self.run.0.kill().unwrap();
        self.run.0.wait().unwrap();
    }

    /// Kills every process of the run, the supervisor before it can see its program die.
    fn cut_power(&mut self) {
        self.kill_run();
        for id in self.desk.lines("started")[0].split(' ').rev() {
            kill_process(Pid::from_raw(id.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
        }
    }

    fn press_ctrl_c(&self) {
        kill_process(Pid::from_child(&self.run.0), Signal::INT).unwrap();
    }

    fn tell_spool(&self) {
        finish(0, &mut self.desk.run(&self.campaign, "--count 0", "exit 1"));
    }

    fn values(&self) -> serde_json::Value {
        column(&json!(observations(&self.campaign)), "value")
    }
}

#[test]
fn a_restart_waits_for_a_program_that_outlived_its_run() {
    let mut lab = Paused::start(PAUSING);
    lab.kill_run();
    let mut again = start(&mut lab.desk.run(&lab.campaign, "-n 1", "test -e go && echo 2"));
    thread::sleep(Duration::from_millis(300));
    assert_eq!(lab.values(), json!([]));
    lab.desk.write("go", "");
    assert!(again.0.wait().unwrap().success());
    assert_eq!(lab.values(), json!([81.5, 2.0]));
}

#[test]
fn a_program_that_fails_after_its_run_was_killed_gives_no_reading() {
    let mut lab = Paused::start(&format!("{PAUSING}; exit 1"));
    lab.kill_run();
    lab.desk.write("go", "");
    lab.tell_spool();
    assert_eq!(lab.values(), json!([]));
    assert_eq!(suggestions_in(&lab.campaign, "retry").len(), 1);
}

#[test]
fn after_a_power_cut_only_a_finished_line_is_a_reading() {
    for (start, stored) in [("printf 81", json!([])), ("echo 81", json!([81.0]))] {
        let mut lab = Paused::start(&PAUSING.replace("printf 81", start));
        lab.cut_power();
        lab.tell_spool();
        assert_eq!(lab.values(), stored);
        assert!(lab.desk.spooled(&lab.campaign, "pending").is_empty());
    }
}

#[test]
fn only_its_owner_may_look_into_a_spool() {
    let lab = Paused::start(PAUSING);
    let entry = lab.desk.spooled(&lab.campaign, "pending").remove(0);
    let spool = entry.ancestors().nth(2).unwrap().metadata().unwrap();
    assert_eq!(spool.permissions().mode() & 0o777, 0o700);
}

#[test]
fn a_second_run_on_one_spool_is_refused() {
    let lab = Paused::start(PAUSING);
    finish(1, &mut lab.desk.run(&lab.campaign, "", PAUSING)).says("another `strandline run`");
    assert_eq!(lab.desk.lines("started").len(), 1);
}

#[test]
fn ctrl_c_lets_the_measurement_finish_and_tells_it() {
    let mut lab = Paused::start(PAUSING);
    lab.press_ctrl_c();
    thread::sleep(Duration::from_millis(300));
    lab.desk.write("go", "");
    assert_eq!(lab.run.0.wait().unwrap().code(), Some(130));
    assert_eq!(lab.values()[0], 81.5);
    assert_eq!(lab.campaign.read("")["open_suggestions"], 0);
}

#[test]
fn ctrl_c_again_ends_the_measurement() {
    let mut lab = Paused::start(PAUSING);
    wait_until(|| {
        lab.press_ctrl_c();
        thread::sleep(Duration::from_millis(100));
        lab.run.0.try_wait().unwrap().is_some()
    });
    lab.tell_spool();
    assert_eq!(lab.values(), json!([]));
    assert_eq!(suggestions_in(&lab.campaign, "retry").len(), 1);
}

#[test]
fn every_complete_reading_is_stored_once_whenever_the_server_and_the_run_are_killed() {
    // The reading comes in two writes, and the program keeps its own account of what it finished.
    let script = r#"printf "$1"; sleep 0.02; echo ".${2}5"
        echo "$STRANDLINE_SUGGESTION $1.${2}5" >>finished"#;
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let mut pause = || thread::sleep(Duration::from_millis(rng.random_range(0..120)));
    let database = Database::sqlite();
    let (mut server, mut client) = Process::serve(&database, &[]);
    let id = client.create(square(30)).id;
    let mut desk = Desk::at(client.address);
    for _ in 0..6 {
        let (campaign, before) = (client.campaign(&id), desk.lines("finished").len());
        let run = start(&mut desk.run(&campaign, "--parallel 3 --ignore-advice", script));
        wait_until(|| desk.lines("finished").len() > before);
        pause();
        drop(server);
        pause();
        drop(run);
        (server, client) = Process::serve(&database, &[]);
        desk.url = client.address.to_string();
    }
    let campaign = client.campaign(&id);
    finish(0, &mut desk.run(&campaign, "--count 0", script));

    let sorted = |mut lines: Vec<String>| {
        lines.sort();
        lines
    };
    let stored = observations(&campaign);
    let accounts = stored
        .iter()
        .map(|row| format!("{} {}", text(&row["suggestion"]), row["value"]));
    let spooled = desk.spooled(&campaign, "told").into_iter().map(|entry| {
        let output = fs::read_to_string(entry.join("stdout")).unwrap();
        format!("{} {}", entry.file_name().unwrap().display(), output.trim())
    });
    let finished = sorted(desk.lines("finished"));
    assert!(finished.len() >= 6);
    assert_eq!(sorted(accounts.collect()), finished);
    assert_eq!(sorted(spooled.collect()), finished);
    assert!(desk.spooled(&campaign, "pending").is_empty());
    let points: Vec<_> = stored.iter().map(|row| row["point"].clone()).collect();
    assert_eq!(
        distinct(&points),
        points.len(),
        "a point was measured twice"
    );
}
