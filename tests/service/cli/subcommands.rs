use std::fs;

use serde_json::json;

use super::{Desk, finish, observations};
use crate::support::{TestServer, column, square, text, with};

#[test]
fn a_campaign_goes_from_a_file_to_a_map_and_to_another_server() {
    let server = TestServer::start();
    let desk = Desk::at(server.address);
    desk.write(
        "last.csv",
        "x,y,a,b\n-1,0,9,-3\n-1,1,9,-2\n0,0,9,-999\n0,1,9,1\n",
    );
    let create = "create --prior last.csv --threshold -1.5e-1 --side below --name cold";
    desk.expect(3, create).says("--NAME VALUE");
    let created = desk.expect(0, &format!("{create} --axes x,y --value b --missing -999"));
    created.says("last.csv (3 values)");
    let campaign = server.campaign(created.out.trim());
    assert_eq!(campaign.read("")["threshold"], -0.15);

    desk.expect(
        0,
        "tell cold --point x=-1 --point y=1 --value -2.5e-3 --sd 0.1",
    );
    let asked = desk.expect(0, "ask cold --json").json();
    let suggestion = text(&asked["suggestions"][0]["id"]);
    desk.expect(0, &format!("tell cold --suggestion {suggestion} --value 4"));
    let again = format!("tell cold --suggestion {suggestion} --value 5");
    desk.expect(5, &again).says("stored 4.0, sent 5.0");
    desk.expect(0, &format!("{again} --changed correct"));
    let stored = json!(observations(&campaign));
    assert_eq!(column(&stored, "value"), json!([-0.0025, 5.0]));
    assert_eq!(stored[0]["point"], json!({"x": -1, "y": 1}));

    desk.expect(0, "status cold").says("below -0.15");
    desk.expect(0, "list").says(&campaign.id).says("cold");
    let map = desk.expect(0, "map cold").out;
    assert_eq!(map, campaign.get("/map.csv").text());
    desk.expect(0, "map cold -o map.png");
    assert!(
        fs::read(desk.path("map.png"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );

    desk.expect(0, "export cold -o cold.json");
    let other = TestServer::start();
    let url = other.address;
    let imported = desk.expect(0, &format!("import cold.json --json --url {url}"));
    assert_eq!(imported.json()["observation_count"], 2);
    assert_eq!(desk.expect(0, &format!("map cold --url {url}")).out, map);
}

#[test]
fn a_site_goes_from_its_outline_to_polygons_a_raster_and_a_report() {
    let server = TestServer::start();
    let desk = Desk::at(server.address);
    desk.write("spec.json", square(5).to_string());
    let corners = json!([[[0, 0], [4, 0], [4, 2], [0, 2]]]);
    desk.write(
        "site.geojson",
        json!({"type": "Polygon", "coordinates": corners}).to_string(),
    );
    let create = "create --spec spec.json --name site --region site.geojson --crs EPSG:28992 \
        --axis-units x:m,y:m --unit mg/kg --share-at-most 0.1 --smallest-feature";
    desk.expect(2, &format!("{create} wide")).says("x:5,y:20");
    let state = desk.expect(0, &format!("{create} x:1,y:2.5 --json")).json();
    assert_eq!(state["require"], json!({"share_at_most": 0.1}));
    assert_eq!(state["smallest_feature"], json!({"x": 1.0, "y": 2.5}));

    let whole = desk.expect(0, "map site --probability 0").json();
    assert_eq!(
        (&whole["area"], &whole["area_unit"]),
        (&json!(8.0), &json!("m²"))
    );
    let campaign = server.campaign(text(&state["id"]));
    for (command, file, route) in [
        ("map site --format regions", "zone.geojson", "/regions"),
        ("map site", "map.tiff", "/map.tif"),
        ("report site", "site.html", "/report.html"),
    ] {
        desk.expect(0, &format!("{command} -o {file}"));
        assert_eq!(
            fs::read(desk.path(file)).unwrap(),
            campaign.get(route).expect(200).body
        );
    }
    assert!(desk.lines("site.html").concat().contains("above 0.5 mg/kg"));
}

#[test]
fn a_work_list_is_filled_in_and_told_until_nothing_is_left() {
    let server = TestServer::start();
    let desk = Desk::at(server.address);
    desk.write("spec.json", square(2).to_string());
    let created = desk.expect(0, "create --spec spec.json --name small");
    let campaign = server.campaign(created.out.trim());

    desk.write("list.csv", "yesterday's readings");
    desk.expect(1, "ask small -n 4 -o list.csv").says("--force");
    assert_eq!(desk.lines("list.csv"), ["yesterday's readings"]);
    assert_eq!(campaign.read("")["open_suggestions"], 0);

    desk.expect(0, "ask small -n 4 -o list.csv --force");
    let mut rows = desk.lines("list.csv");
    rows[1] = format!("{}7.5,,", rows[1].strip_suffix(",,").unwrap());
    desk.write("list.csv", rows.join("\n"));
    let told = desk.expect(0, "tell small --file list.csv");
    told.says("1 stored").says("3 blank");
    desk.expect(8, "ask small").says("wait for answers");
    desk.expect(8, "ask small --csv");
}

#[test]
fn a_label_that_looks_like_a_number_is_told_as_that_label() {
    let server = TestServer::start();
    let axes = json!({"axes": [{"name": "lot=id", "values": ["7", "007"]}]});
    let campaign = server.create(with(square(2), json!({"domain": axes, "name": "lots"})));
    Desk::at(server.address).expect(0, "tell lots --point lot=id=007 --value 1");
    assert_eq!(
        observations(&campaign)[0]["point"],
        json!({"lot=id": "007"})
    );
}

#[test]
fn each_kind_of_mistake_has_its_exit_code_and_stores_nothing() {
    let server = TestServer::start();
    let named = |name| server.create(with(square(3), json!({"name": name})));
    let (campaign, _, _) = (named("one"), named("twin"), named("twin"));
    let desk = Desk::at(server.address);
    desk.expect(2, "tell one --value 1");
    desk.expect(1, "tell one --point x=1 --point y=1 --value 81,4")
        .says("81,4");
    desk.expect(1, "tell one --point x=1 --point x=2 --value 1")
        .says("twice");
    desk.expect(3, "tell one --point x=1 --point y=1000 --value 1")
        .says("at /point/y");
    desk.expect(1, "map one -o map.jpg").says(".png");
    desk.expect(4, "status none");
    desk.expect(4, &format!("status {}", uuid::Uuid::nil()));
    desk.expect(5, "status twin");
    assert_eq!(observations(&campaign).len(), 0);
}

#[test]
fn names_cannot_act_on_a_terminal() {
    let server = TestServer::start();
    let name = "a\x1b]0;title\x07\u{9b}2J\rb";
    let domain = json!({"axes": [{"name": "x", "values": ["\u{202e}a", "b"]}]});
    let id = server
        .create(with(square(2), json!({"name": name, "domain": domain})))
        .id;
    let desk = Desk::at(server.address);
    let commands: [&[&str]; 5] = [
        &["list"],
        &["list", "--json"],
        &["status", &id],
        &["status", &id, "--json"],
        &["ask", &id, "-n2"],
    ];
    for words in commands {
        let out = finish(0, &mut desk.command(words)).out;
        assert!(
            !out.contains(['\x1b', '\x07', '\u{9b}', '\r', '\u{202e}']),
            "{out:?}"
        );
    }
    assert_eq!(
        desk.expect(0, "list --json").json()["items"][0]["name"],
        name
    );
}

#[test]
fn completions_know_the_subcommands_and_their_flags() {
    let desk = Desk::at(([127, 0, 0, 1], 0).into());
    desk.expect(0, "completions bash")
        .says("export")
        .says("--parallel");
}

#[test]
fn travel_survives_an_export_and_puts_a_work_list_in_the_order_of_its_route() {
    let server = TestServer::start();
    let desk = Desk::at(server.address);
    let sites: String = (0..=40).map(|x| format!("{x}\n")).collect();
    desk.write("sites.csv", format!("x\n{sites}"));
    let create = "create --candidates sites.csv --threshold 5 --side above --reading-seconds 2";
    desk.expect(3, &format!("{create} --speed y:1"))
        .says("/travel/speed/y");
    desk.expect(0, &format!("{create} --speed x:1 --name line"));
    desk.expect(0, "tell line --point x=0 --value 1");
    desk.expect(0, "export line -o line.json");
    let copy = desk.expect(0, "import line.json").out;
    desk.expect(0, &format!("ask {} --count 6 -o list.csv", copy.trim()));
    let x = |line: &String| line.split(',').nth(1).unwrap().parse::<f64>().unwrap();
    let route: Vec<f64> = desk.lines("list.csv")[1..].iter().map(x).collect();
    assert!(route.len() == 6 && route.is_sorted(), "{route:?}");
}

#[test]
fn campaigns_are_tagged_and_listed_by_tag_name_and_series() {
    let server = TestServer::start();
    let desk = Desk::at(server.address);
    desk.write("last.wafer.csv", "x,y,value\n0,0,1\n0,1,2\n1,0,3\n1,1,4\n");
    let goal = "--threshold 2 --side below";
    desk.expect(
        0,
        &format!("create --prior last.wafer.csv {goal} --tag a,b --tag 7"),
    );
    desk.expect(
        0,
        &format!("series create --history last.wafer.csv {goal} --name lot --tag a"),
    );
    desk.expect(0, "series next lot --name slot");
    let names = |line: &str| {
        column(
            &desk.expect(0, &format!("{line} --json")).json()["items"],
            "name",
        )
    };

    assert_eq!(names("list --tag a"), json!(["last.wafer", "slot"]));
    assert_eq!(names("list --tag a --tag 7"), json!(["last.wafer"]));
    assert_eq!(names("list --name SLO"), json!(["slot"]));
    assert_eq!(names("list --series lot"), json!(["slot"]));
    assert_eq!(names("series list --tag b"), json!([]));
    desk.expect(0, "list --tag c").says("No campaign matches");
    desk.expect(0, "status last.wafer").says("a, b, 7");
}
