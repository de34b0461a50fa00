//! Passes and fails, limits and several outcomes on the command line.

use serde_json::json;

use super::{Desk, finish, observations};
use crate::support::{TestServer, column, xy};

const SITES: &str = "x,y\n0,0\n1,0\n2,0\n0,1\n1,1\n2,1\n";

#[test]
fn a_tester_that_prints_pass_or_fail_gives_a_boundary() {
    let server = TestServer::start();
    let desk = Desk::at(server.address);
    desk.write(
        "last.csv",
        "x\\y,0,1,2,3\n0,F,P,P,P\n1,F,F,P,P\n2,F,F,F,P\n",
    );
    let created = desk.expect(
        0,
        "create --prior last.csv --type pass_fail --monotonic y:increasing --name chip",
    );
    let campaign = server.campaign(created.says("where the test passes").out.trim());
    finish(
        9,
        &mut desk.run(&campaign, "--max-failures 1", "echo FAIL; exit 1"),
    )
    .says("exit with 0");
    let tester = r#"[ "$2" -gt "$1" ] && echo PASS || echo FAIL"#;
    finish(0, &mut desk.run(&campaign, "-n 12 --ignore-advice", tester))
        .says("  fail")
        .says("is where the test passes");
    for observation in observations(&campaign) {
        let [x, y] = xy(&observation["point"]);
        assert_eq!(observation["value"], y > x);
    }
    desk.expect(0, "tell chip --point x=0 --point y=0 --value fail");
    desk.expect(0, "boundary chip --along y")
        .says("TARGET")
        .says("above");
    desk.expect(0, "boundary chip --along y -o least.csv");
    assert_eq!(desk.lines("least.csv")[0], "x,y,lower,upper,target,sure");
}

#[test]
fn several_outcomes_are_named_in_flags_and_in_what_a_program_prints() {
    let server = TestServer::start();
    let desk = Desk::at(server.address);
    desk.write("sites.csv", SITES);
    let created = desk.expect(0, "create --candidates sites.csv --outcome lead:below:60:log --outcome grows:pass_fail --name plot");
    let campaign = server.campaign(
        created
            .says("where lead is below 60 and grows passes")
            .out
            .trim(),
    );
    desk.expect(
        0,
        "tell plot --point x=0 --point y=0 --value lead=<=5 --value grows=yes",
    );
    desk.expect(1, "tell plot --point x=0 --point y=0 --value lead=ND");
    desk.write("lab.csv", "x,y,ppm\n1,0,70\n");
    desk.expect(0, "tell plot --file lab.csv --outcome lead");
    finish(
        0,
        &mut desk.run(&campaign, "-n 1", "echo 'lead=<2 grows=FAIL'"),
    )
    .says("lead=<2 grows=fail");
    let expected =
        json!([{"lead": "<=5", "grows": true}, {"lead": 70.0}, {"lead": "<2", "grows": false}]);
    assert_eq!(column(&observations(&campaign).into(), "values"), expected);
    desk.expect(0, "status plot")
        .says("Outcome lead")
        .says("is the limit on");
    desk.expect(0, "ask plot").says("likely in the target");

    let flags = "--candidates sites.csv --outcome lead:below:60 --outcome ph:between:6,8";
    desk.expect(0, &format!("series create {flags}"));
    desk.expect(0, "series list")
        .says("where lead is below 60 and ph is between 6 and 8");
}
