use serde_json::{Value, json};

use super::Desk;
use crate::support::{TestServer, column};

const GOAL: &str = "--threshold 3.5 --side below --name lot";

/// A desk with `lot.csv`: on 5 × 5 sites, `slot1` to `slot4` are x + y, plus a tenth for each slot.
fn lab() -> (TestServer, Desk) {
    let server = TestServer::start();
    let desk = Desk::at(server.address);
    let row = |site: u32| {
        let (x, y) = (site / 5, site % 5);
        let values = [1, 2, 3, 4].map(|slot| format!("{}.{slot}", x + y));
        format!("{x},{y},{}\n", values.join(","))
    };
    let rows: String = (0..25).map(row).collect();
    desk.write("lot.csv", format!("x,y,slot1,slot2,slot3,slot4\n{rows}"));
    (server, desk)
}

fn samples(desk: &Desk, series: &str) -> Value {
    desk.expect(0, &format!("series samples {series} --json"))
        .json()["items"]
        .take()
}

#[test]
fn a_history_is_uploaded_added_to_thinned_and_moved() {
    let (_server, desk) = lab();
    let created = desk.expect(0, &format!("series create --history lot.csv {GOAL}"));
    desk.expect(0, "series list")
        .says(created.out.trim())
        .says("below 3.5");
    // By hand: x + y is at most 3 at ten of the 25 sites.
    desk.expect(0, "series samples lot")
        .says("slot4")
        .says("40.0%");

    desk.write(
        "long.csv",
        "wafer,x,y,t\nA,0,0,1\nB\x1b,0,0,2\nA,4,4,8\nB\x1b,4,4,9\n",
    );
    desk.expect(3, "series add lot long.csv").says("sample=1");
    desk.expect(0, "series add lot long.csv --sample wafer")
        .says("added: 2");
    desk.expect(0, "series samples lot").says(r"B\u001b");
    desk.expect(4, "series exclude lot A slot9")
        .says("no sample");
    desk.expect(0, "series exclude lot slot2 slot3");
    desk.expect(0, "series include lot slot3");
    let excluded = json!([false, true, false, false, false, false]);
    assert_eq!(column(&samples(&desk, "lot"), "excluded"), excluded);
    desk.expect(0, "series status lot").says("Excluded  slot2");

    desk.expect(0, "series export lot -o lot.json");
    let copy = desk.expect(0, "series import lot.json").out;
    desk.expect(5, "series status lot").says("several series");
    desk.expect(2, &format!("series delete {}", created.out.trim()));
    desk.expect(0, &format!("series delete {} --yes", created.out.trim()));
    desk.expect(0, "series status lot").says(copy.trim());
    assert_eq!(column(&samples(&desk, "lot"), "excluded"), excluded);

    desk.expect(2, "series remove lot slot1");
    desk.expect(4, "series remove lot slot1 slot9 --yes");
    desk.expect(0, "series remove lot slot2 A --yes")
        .says("Deleted A.");
    let left = json!(["slot1", "slot3", "slot4", "B\x1b"]);
    assert_eq!(column(&samples(&desk, "lot"), "name"), left);
}

#[test]
fn a_plan_is_a_work_list_for_the_next_sample_and_savings_are_a_table() {
    let (_server, desk) = lab();
    let travel = "--speed x:5,y:2 --reading-seconds 3";
    desk.expect(
        0,
        &format!("series create --history lot.csv {GOAL} {travel}"),
    );
    desk.expect(0, "series plan lot -n 3 -o plan.csv")
        .says("these 3 sites");
    let plan = desk.lines("plan.csv");
    desk.write(
        "filled.csv",
        format!("{}\n{}2\n", plan[0], plan[1..].join("2\n")),
    );
    desk.expect(0, "series next lot --name slot5");
    desk.expect(0, "tell slot5 --file filled.csv");
    let campaign = desk.expect(0, "status slot5 --json").json();
    assert_eq!(campaign["observation_count"], 3);
    assert_eq!(campaign["travel"]["speed"]["y"], 2.0);
    assert_eq!(campaign["travel"]["reading_seconds"], 3.0);
    desk.expect(0, "series savings lot")
        .says("on 4 samples")
        .says("NO PRIOR");
}

#[cfg(unix)]
mod running {
    use std::fs;
    use std::process::Command;

    use super::super::{finish, start};
    use super::*;
    use crate::support::wait_until;

    const MEASURE: &str = "echo >>measured; echo $(($1 + $2))";

    fn run(desk: &Desk, flags: &str, script: &str) -> Command {
        let mut command = desk.command(&["run", "--series", "lot"]);
        command.args(flags.split_whitespace());
        command.args(["--", "sh", "-c", script, "measure"]);
        command
    }

    fn campaigns(desk: &Desk) -> Value {
        desk.expect(0, "list --json").json()["items"].take()
    }

    fn empty_series() -> (TestServer, Desk) {
        let (server, desk) = lab();
        desk.write("sites.csv", "x,y\n0,0\n0,4\n4,0\n4,4\n2,2\n");
        desk.expect(
            0,
            &format!("series create --candidates sites.csv {GOAL} --budget 3"),
        );
        (server, desk)
    }

    #[test]
    fn each_run_measures_one_sample_and_an_unfinished_one_comes_first() {
        let (_server, desk) = empty_series();
        finish(0, &mut run(&desk, "--name a", MEASURE));
        finish(0, &mut run(&desk, "--name b -n 1", MEASURE));
        finish(1, &mut run(&desk, "--name c", MEASURE)).says("\"b\" is unfinished");
        finish(0, &mut run(&desk, "", MEASURE)).says("going on with b");
        finish(0, &mut run(&desk, "-n 0", MEASURE)).says("No sample");
        finish(0, &mut run(&desk, "--name c -n 1", MEASURE));
        finish(0, &mut run(&desk, "--name d --new", MEASURE));
        assert_eq!(
            column(&campaigns(&desk), "observation_count"),
            json!([3, 3, 1, 3])
        );
        assert_eq!(
            column(&samples(&desk, "lot"), "name"),
            json!(["a", "b", "d"])
        );
        desk.expect(0, "series status lot").says("c (1 measured)");
    }

    #[test]
    fn after_a_crash_the_same_campaign_gets_the_reading_from_its_spool() {
        let (_server, desk) = empty_series();
        let slow = format!(
            "touch started; until [ -e go ] || [ ! -e started ]; do sleep 0.01; done; {MEASURE}"
        );
        let mut crashing = start(&mut run(&desk, "--name a --timeout 100", &slow));
        wait_until(|| desk.path("started").exists());
        crashing.0.kill().unwrap();
        desk.write("go", "");
        finish(0, &mut run(&desk, "--name a", MEASURE)).says("left in the spool: 1");
        assert_eq!(column(&campaigns(&desk), "observation_count"), json!([3]));
        assert_eq!(desk.lines("measured").len(), 3);
    }

    #[test]
    fn a_crash_before_the_new_campaign_was_noted_makes_no_second() {
        let (_server, desk) = empty_series();
        finish(0, &mut run(&desk, "--name a -n 1", MEASURE));
        let series = desk.expect(0, "series status lot --json").json();
        let folder = format!("strandline-spool/series-{}", series["id"].as_str().unwrap());
        let path = desk.path(&folder).join("sample.json");
        let mut note: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        note["campaign"].take();
        fs::write(path, note.to_string()).unwrap();
        finish(0, &mut run(&desk, "--name a", MEASURE));
        assert_eq!(column(&campaigns(&desk), "observation_count"), json!([3]));
    }
}
