//! Outputs in work lists and tables of runs.

use serde_json::json;

use super::*;

fn of_two_experiments(server: &Client) -> Campaign {
    let experiments = [
        experiment("=e", vec![1.0, 2.0]),
        experiment("value", vec![3.0]),
    ];
    server.create(calibration(json!(experiments)))
}

fn stored(campaign: &Campaign, field: &str) -> Value {
    column(&campaign.read("/observations")["items"], field)
}

#[test]
fn a_work_list_has_a_column_for_each_output() {
    let server = TestServer::start();
    let campaign = of_two_experiments(&server);
    let sheet = campaign.post("/ask?format=csv", json!({"count": 2}));
    let lines: Vec<_> = sheet.text().lines().collect();
    assert!(
        lines[0].ends_with(",failed,'=e[1],'=e[2],value[1]"),
        "{}",
        lines[0]
    );

    let filled = format!(
        "{}\n{}1,4,5\n{}\n",
        lines[0],
        lines[1].strip_suffix(",,").unwrap(),
        lines[2]
    );
    for (count, expected) in [("stored", 1), ("already_stored", 1), ("skipped", 1)] {
        let told = campaign.send("POST", "/tell", &filled).expect(201).json();
        assert_eq!(told[count], expected, "{told}");
    }
    assert_eq!(
        stored(&campaign, "outputs"),
        json!([{"=e": [1.0, 4.0], "value": [5.0]}])
    );
}

#[test]
fn the_table_of_one_campaigns_runs_can_be_told_to_another() {
    let server = TestServer::start();
    let (first, second) = (of_two_experiments(&server), of_two_experiments(&server));
    first.tell(json!({"observations": [
        {"point": {"x": 0, "y": 1}, "outputs": {"value": [0.1 + 0.2], "=e": [-1e-30, 2]}},
        {"point": {"x": 2, "y": 3}, "value": 7},
    ]}));
    let table = first.get("/observations.csv").expect(200).body;
    second.send("POST", "/tell", table).expect(201);

    for field in ["point", "outputs", "value", "metadata"] {
        assert_eq!(stored(&second, field), stored(&first, field));
    }
}

#[test]
fn a_column_named_after_an_experiment_holds_its_output() {
    let server = TestServer::start();
    let campaign = server.create(calibration(json!([experiment("drag", vec![3.0])])));
    campaign
        .send("POST", "/tell", "x,y,drag\n0,1,5\n")
        .expect(201);

    assert_eq!(stored(&campaign, "outputs"), json!([{"drag": [5.0]}]));
    assert_eq!(numbers(&stored(&campaign, "value")), [4.0]);
}
